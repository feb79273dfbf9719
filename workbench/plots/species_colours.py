"""A colour for each species, which no other has while it lives."""

from functools import reduce
from itertools import islice
from operator import or_
from weakref import WeakKeyDictionary

import numpy as np

from core.runs.records import Setup
from workbench.plots.canvas import mixed
from workbench.shell.theme import SPECIES_COLOURS

_SHADES = (("#000000", 0.0), ("#000000", 0.35), ("#ffffff", 0.45), ("#000000", 0.55))
_COLOURS = [mixed(colour, *shade) for shade in _SHADES for colour in SPECIES_COLOURS]
_HUES = len(SPECIES_COLOURS)
_REMEMBERED = 20_000


class SpeciesColours:
    """A species takes a free colour when it is first seen, and keeps it.

    Only if two that were first seen apart turn out to have lived together does the younger change.
    """

    def __init__(self) -> None:
        self._places: dict[int, int] = {}  # in _COLOURS; the species last seen come last

    def __call__(self, species: int) -> str:
        return _COLOURS[self._places.get(int(species), int(species) % _HUES)]

    def meet(self, species: np.ndarray, times: np.ndarray | None = None) -> None:
        """Take note of species that live together or, with `times`, of each at its time."""
        times = np.zeros(len(species), int) if times is None else times.astype(int)
        met, rows = np.unique(species, return_inverse=True)
        places = self._places
        known = np.array([places.get(each, -1) for each in met.tolist()], int)[rows]
        places.update({each: places.pop(each) for each in met.tolist() if each in places})
        pairs = (times * len(_COLOURS) + known)[known >= 0]
        if len(np.unique(pairs)) == len(pairs):  # none has to change, so only the new need a look
            wanted = np.isin(times, times[known < 0])
            species, times = species[wanted], times[wanted]
        self._assign(species.tolist(), times.tolist())
        for each in list(islice(places, max(len(places) - max(_REMEMBERED, len(met)), 0))):
            del places[each]

    def _assign(self, species: list[int], when: list[int]) -> None:
        lives: dict[int, list[int]] = {}
        for each, time in zip(species, when, strict=True):
            lives.setdefault(each, []).append(time)
        taken, places = dict.fromkeys(when, 0), self._places  # a bit for each colour
        for each in sorted(lives, key=lambda each: (each not in places, each)):
            others = reduce(or_, map(taken.__getitem__, lives[each]))
            place = places.pop(each, each % _HUES)
            if others >> place & 1:
                turns = (k // _HUES * _HUES + (each + k) % _HUES for k in range(len(_COLOURS)))
                place = next((turn for turn in turns if not others >> turn & 1), place)
            places[each] = place
            for time in lives[each]:
                taken[time] |= 1 << place


_OF_RUNS: WeakKeyDictionary[Setup, SpeciesColours] = WeakKeyDictionary()


def species_colours(setup: Setup | None) -> SpeciesColours:
    """Those of a run, which all its views share."""
    return SpeciesColours() if setup is None else _OF_RUNS.setdefault(setup, SpeciesColours())
