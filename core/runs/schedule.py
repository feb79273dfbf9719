"""A plugin's schedule: a rule that sees the run, and edits its parameters."""

import math
import reprlib
from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np

from core import stored
from core.errors import NeatbenchError
from core.parameters import Value
from core.plugins.call import Call
from core.runs.records import Moment
from core.runs.settings import Settings


@dataclass(frozen=True)
class _Seen:
    score: float = math.nan
    best_fitness: float = math.nan
    mean_fitness: float = math.nan
    species: int = 0
    stagnation: int = 0
    highest: float = -math.inf  # the score, or in training the fitness, that it has to beat


@dataclass(frozen=True, kw_only=True)
class RunView(_Seen):
    """How a run stands, for a plugin's `@schedule`. What is not known yet is NaN.

    Attributes:
        tick, generation: How many are finished.
        settings: As they are now, by key.
        score: The game's or, in training, the last champion's on unseen seeds.
        best_fitness, mean_fitness, species: Of the latest generation.
        stagnation: The ticks since the episode's score was last at a new high or, in training, the
            generations since the best fitness was.

    Example:
        >>> run.settings["neat.threshold"] * (1.1 if run.species > 8 else 0.9)
    """

    tick: int
    generation: int
    settings: Settings


class Schedule:
    def __init__(self, call: Call) -> None:
        self._call, self._seen = call, _Seen()

    def note(self, moment: Moment) -> None:
        seen, scored, scene = self._seen, moment.scored, moment.scene
        if scored and moment.ends_generation:
            known = scored.fitness[np.isfinite(scored.fitness)]
            best, mean = (
                (float(known.max()), float(known.mean())) if len(known) else (math.nan,) * 2
            )
            species = len(set(scored.species.tolist()) - {0})
            seen = replace(seen, best_fitness=best, mean_fitness=mean, species=species)
            if scene is None:
                seen = _reached(replace(seen, score=scored.unseen), best)
        self._seen = seen

    def note_score(self, score: float, is_first: bool) -> None:
        """Before each tick of a play."""
        highest = -math.inf if is_first else self._seen.highest
        self._seen = _reached(replace(self._seen, score=score, highest=highest), score)

    def edits(self, settings: Settings, tick: int, generation: int) -> list[tuple[str, Value]]:
        """Those of the rule's values that are a change."""
        view = RunView(*astuple(self._seen), tick=tick, generation=generation, settings=settings)
        if (asked := self._call(view)) is None:
            return []
        if not isinstance(asked, Mapping):
            raise self._call.mistake(f"gave {reprlib.repr(asked)}, not a dict of values by key")
        try:
            pairs = (
                Settings.checked(str(key), _plain(asked[key]), settings.parts) for key in asked
            )
            changes = {key: value for key, value in pairs if value != settings[key]}
            for key in changes:
                if settings.declared(key).restart:
                    raise NeatbenchError(f"{key} cannot change during a run.")
                if key not in settings.bearing():
                    raise NeatbenchError(f"{key} has no effect on this run.")
            if changes and settings.changed(changes).planner.hold > settings.planner.hold:
                raise NeatbenchError("With planner.hold on, the tick would never end.")
        except NeatbenchError as error:
            reason = str(error).removesuffix(".")
            raise self._call.mistake(f"asked for what cannot be: {reason}") from None
        return list(changes.items())

    def state(self) -> np.ndarray:
        return np.array(astuple(self._seen), float)

    def restore(self, state: Any) -> None:
        *figures, species, stagnation, highest = stored.like(state, "a schedule", self.state())
        stored.require(
            0 <= species < 2**31 and 0 <= stagnation < 2**53, "a schedule is out of range"
        )
        score, best, mean = map(float, figures)
        self._seen = _Seen(score, best, mean, int(species), int(stagnation), float(highest))


def _reached(seen: _Seen, value: float) -> _Seen:
    if value > seen.highest:
        return replace(seen, highest=value, stagnation=0)
    return replace(seen, stagnation=seen.stagnation + 1)


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else value
