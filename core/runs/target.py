"""The target fitness, which ends a training run."""

import math
from typing import Any

import numpy as np

from core import stored
from core.contracts.records import Generation
from core.contracts.settings import TrainingSettings

_FIGURES = {
    "best": "best fitness",
    "mean": "mean fitness",
    "worst": "worst fitness",
    "unseen": "score on unseen seeds",
}


class Target:
    """It keeps every figure of the latest generation, since the target can be edited."""

    def __init__(self) -> None:
        self._figures = dict.fromkeys(_FIGURES, math.nan)

    def note(self, scored: Generation) -> None:
        """A candidate without a finite score keeps the mean and the worst from any target."""
        fitness = scored.fitness
        figures = (
            np.fmax.reduce(fitness),
            fitness.sum() / len(fitness),
            fitness.min(),
            scored.unseen,
        )
        self._figures = dict(zip(_FIGURES, map(float, figures), strict=True))

    def is_reached(self, settings: TrainingSettings) -> bool:
        return self._figures.get(settings.target, math.nan) >= settings.target_fitness

    def notice(self, settings: TrainingSettings) -> str:
        return (
            f"The {_FIGURES[settings.target]}, {self._figures[settings.target]:,.6g}, has reached "
            f"the target of {settings.target_fitness:,g}."
        )

    def state(self) -> dict[str, Any]:
        return {"target": list(self._figures.values())}

    def restore(self, state: dict[str, Any]) -> None:
        """From a state that may lack it, as those of format version 1 do."""
        figures = zip(_FIGURES, state.get("target", [math.nan] * len(_FIGURES)), strict=True)
        self._figures = {name: stored.number(each, "a fitness") for name, each in figures}
