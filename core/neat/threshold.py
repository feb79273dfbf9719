"""The species threshold: moving it, and telling when it is too low to group genomes."""

from collections import Counter
from typing import Any

import numpy as np

from core import stored
from core.parameters import parameter

_FEWEST_GENOMES = 5  # so few may all differ by chance
_LOWEST, _HIGHEST = 0.001, 1000.0
PULL = 0.25  # with twice the species wanted, the threshold rises by 2 to this power


def target_parameter(basic: bool = False) -> Any:
    return parameter(
        0, "Target species",
        "After each generation the threshold moves, so as to give this many species. It starts "
        "from its setting, and again whenever that is changed. 0 keeps it still.",
        within=(0, 200), basic=basic,
    )  # fmt: skip


class MovingThreshold:
    """In each generation, `use` it and then let it `follow` the number of species."""

    def __init__(self, pull: float = PULL) -> None:
        self._pull, self._setting, self._value = pull, -1.0, -1.0

    def use(self, setting: float, target: int) -> float:
        if setting != self._setting or not target:
            self._setting = self._value = float(setting)
        return self._value

    def follow(self, species: int, target: int) -> None:
        if target:
            moved = self._value * (species / target) ** self._pull
            self._value = min(max(moved, _LOWEST), _HIGHEST)

    def state(self) -> dict[str, Any]:
        return {"threshold": [self._setting, self._value]}

    def restore(self, state: dict[str, Any]) -> None:
        """From a state that may lack it, as those of format version 1 do."""
        numbers = np.array(state.get("threshold", [-1, -1]), float)
        self._setting, self._value = stored.finite(numbers, "the threshold", (2,)).tolist()


def are_mostly_alone(species: np.ndarray) -> bool:
    """Whether over half of the genomes with these species' ids have a species to themselves."""
    ids = species.tolist()  # numpy is slower on a planner's few genomes
    if len(ids) < _FEWEST_GENOMES or 2 * len(set(ids)) <= len(ids):
        return False
    return 2 * list(Counter(ids).values()).count(1) > len(ids)


def threshold_notice(key: str) -> str:
    return (
        "Most genomes are alone in their species, so there is little selection among them. "
        f"Raise {key}."
    )
