"""What every planner offers to the run that drives it."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from core.contracts.forward_model import ForwardModel
from core.contracts.records import Decision, Generation
from core.kernels import kernel
from core.streams import below


class Planner(ABC):
    """Each tick: `begin`, then `think` while the budget lasts, then `decide`."""

    shows_genomes = True  # whether records hold them; copying them out takes time

    def __init__(self, model: ForwardModel, settings: Any, stream: np.ndarray) -> None:
        self.model = model
        self.settings = settings  # this planner's own section; the run replaces it on an edit
        self.stream = stream

    def restart(self) -> None:  # noqa: B027  (most planners remember nothing)
        """Forget everything: an episode begins, or the sensor's inputs have changed."""

    @abstractmethod
    def begin(self, generation: int) -> None:
        """A tick begins, and its first generation will have this number."""

    @abstractmethod
    def think(self, generation: int) -> Generation | None:
        """Score one generation, as far as the model's budget goes. None: no thought is needed."""

    @abstractmethod
    def decide(self) -> Decision: ...

    def state(self) -> dict[str, Any]:
        """What is remembered between ticks, as plain data."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:  # noqa: B027
        """Go back to a `state`."""


@kernel(_nrt=False)
def fittest(fitness: np.ndarray, stream: np.ndarray) -> int:
    """The place of the highest value, never a NaN's. Most rollouts tie, so ties go by lot."""
    best, highest, ties = 0, -np.inf, 0
    for place in range(len(fitness)):
        if fitness[place] > highest:
            best, highest, ties = place, fitness[place], 1
        elif fitness[place] == highest:
            ties += 1
            if below(stream, ties) == 0:
                best = place
    return best
