"""Several runs in one lane: colour tells the run, and the kind of line the quantity."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.plots.legend import Key
from workbench.plots.names import shortened
from workbench.plots.plot import Curve, Lane
from workbench.plots.time_axis import Stretch
from workbench.shell.theme import SPECIES_COLOURS, Theme

_SEEDS = (
    "The mean of {} runs that differ only in their seeds, in a band from the lowest to the highest."
    " Once one has ended, it is of the others."
)


def run_colour(theme: Theme, place: int) -> str:
    first = (theme.positive, theme.negative, theme.good, theme.attention, theme.new)
    colours = (*first, *SPECIES_COLOURS[6:], theme.muted)
    return colours[place % len(colours)]


def run_keys(theme: Theme, stretches: Sequence[Stretch]) -> list[Key]:
    """For each run; those that are averaged have the same."""
    firsts = list(dict.fromkeys(each.seeds[0] for each in stretches))
    keys = []
    for each in stretches:
        name, tip = each.run.name, ""
        if len(each.seeds) > 1:
            names = [seed.run.name for seed in each.seeds]
            name = f"{len(names)} seeds: {', '.join(shortened(names, 4))}"
            name = name if len(name) < 30 else f"{len(names)} seeds of {names[0]}"
            tip = "\n".join([_SEEDS.format(len(names)), *names])
        colour = run_colour(theme, firsts.index(each.seeds[0]))
        keys.append(Key(name, colour, "box", tip=tip))
    return [replace(key, switch=f"run {key.label}") for key in keys]


def overlaid(theme: Theme, lanes: Sequence[tuple[Key, Lane]]) -> Lane:
    """The same lane of several runs, each with the run's key. Its legend has the quantities."""
    runs: dict[Key, dict[Key, list[Curve]]] = {}
    for run, lane in lanes:
        for curve in lane.curves:
            runs.setdefault(run, {}).setdefault(curve.key, []).append(curve)
    curves = []
    for run, kinds in runs.items():
        for kind, seeds in kinds.items():
            curve = seeds[0] if len(seeds) == 1 else _mean(seeds)
            band = curve.band if len(seeds) > 1 or len(runs) <= 2 else None
            switches = f"{run.switch}\n{kind.switch}"
            key = Key(f"{run.label}, {kind.label}", run.colour, kind.mark, switches)
            curves.append(replace(curve, key=key, band=band))
    quantities = dict.fromkeys(kind for kinds in runs.values() for kind in kinds)
    first = lanes[0][1]
    named = {key for _, lane in lanes for key in lane.keys}
    keys = [replace(key, colour=theme.muted) for key in quantities if key in named]
    return replace(first, keys=keys + [key for key, _ in first.levels], curves=curves)


def _mean(seeds: Sequence[Curve]) -> Curve:
    generations, x, y = (
        np.concatenate([getattr(curve, part) for curve in seeds])
        for part in ("generations", "x", "y")
    )
    known = np.isfinite(y)
    numbers, place, counts = np.unique(generations[known], return_inverse=True, return_counts=True)
    low, high = np.full((2, len(numbers)), np.nan)
    np.fmin.at(low, place, y[known])
    np.fmax.at(high, place, y[known])
    x, y = (np.bincount(place, each[known], len(numbers)) / counts for each in (x, y))
    x = np.maximum.accumulate(x)  # mean steps fall back when a run that spent many has ended
    return replace(seeds[0], generations=numbers, x=x, y=y, band=(low, high))
