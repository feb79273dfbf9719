"""HyperNEAT's substrate: nodes at fixed places, whose weights a CPPN paints.

It is plain numpy, so that the views paint a recorded CPPN as its agent did.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from pydantic import ConfigDict, Field, model_validator

from core.contracts.joystick import positions
from core.neat.genome import Genome
from core.neat.pattern import outputs_at
from core.stored import FileModel

CPPN_INPUTS = ("from x", "from y", "to x", "to y", "distance")
CPPN_ACTIVATION = "tanh"  # of a node that has none of its own
MAX_WEIGHTS = 5_000_000
_Side = Annotated[int, Field(ge=1, le=3000)]
_Place = Annotated[float, Field(ge=-1, le=1)]


class Substrate(FileModel):
    """Sheets of inputs feed a hidden sheet, which feeds the actions. Each spans −1 to 1."""

    model_config = ConfigDict(frozen=True)

    sheets: tuple[str, ...] = Field(min_length=1, max_length=16)  # the inputs' names
    inputs: tuple[_Side, _Side]  # the rows and columns of each
    hidden: tuple[_Side, _Side]
    # Each action's x and y, and whether it presses the button, which has an output of its own.
    actions: tuple[tuple[_Place, _Place, bool], ...] = Field(min_length=1, max_length=1000)
    threshold: float = Field(ge=0, lt=1)  # an output of the CPPN that is weaker paints no link
    limit: float = Field(gt=0, le=100)  # the weight that an output of 1 paints

    @model_validator(mode="after")
    def _is_small(self) -> Self:
        inputs, hidden, actions = self.sizes
        if (inputs + actions) * hidden > MAX_WEIGHTS:
            raise ValueError(f"a substrate has at most {MAX_WEIGHTS:,} weights")
        return self

    @property
    def sizes(self) -> tuple[int, int, int]:
        """Its numbers of inputs, hidden nodes and actions."""
        cells = self.inputs[0] * self.inputs[1]
        return cells * len(self.sheets), self.hidden[0] * self.hidden[1], len(self.actions)

    @cached_property
    def cppn_outputs(self) -> tuple[str, ...]:
        button = ("to fire",) * any(presses for _, _, presses in self.actions)
        return *(f"from {name}" for name in self.sheets), "bias", "to actions", *button

    def into_hidden(self, cppn: Genome, nodes: Any = slice(None)) -> np.ndarray:
        """The weights of these hidden nodes, as (cell, sheet, node)."""
        sheets = list(range(len(self.sheets)))
        painted = self._paint(
            cppn, cell_places(*self.inputs), cell_places(*self.hidden)[nodes], sheets
        )
        return painted.transpose(1, 0, 2)

    def biases(self, cppn: Genome) -> np.ndarray:
        """Of the hidden nodes: each is painted as a link from the middle."""
        return self._paint(cppn, np.zeros((1, 2)), cell_places(*self.hidden), [len(self.sheets)])[
            0, 0
        ]

    def into_actions(self, cppn: Genome) -> np.ndarray:
        """As (hidden node, action)."""
        actions = np.array(self.actions, float)
        outputs = list(range(len(self.sheets) + 1, len(self.cppn_outputs)))
        painted = self._paint(cppn, cell_places(*self.hidden), actions[:, :2], outputs)
        return np.where(actions[:, 2], painted[-1], painted[0])

    def _paint(
        self, cppn: Genome, sources: np.ndarray, targets: np.ndarray, outputs: list[int]
    ) -> np.ndarray:
        """As (output, source, target)."""
        (x1, y1), (x2, y2) = sources.T[:, :, None], targets.T[:, None, :]
        inputs = x1, y1, x2, y2, np.hypot(x2 - x1, y2 - y1)
        values = outputs_at(cppn, CPPN_ACTIVATION, inputs, outputs).clip(-1, 1)
        beyond = values - values.clip(-self.threshold, self.threshold)
        return beyond * (self.limit / (1 - self.threshold))


def action_places(actions: Sequence[str]) -> tuple[tuple[float, float, bool], ...]:
    """Where each puts a joystick or, if their names do not tell them apart so, in one row."""
    stick = positions(actions)
    if len(np.unique(stick, axis=0)) == len(actions):
        return tuple((x, y, bool(fire)) for y, x, fire in stick.tolist())
    return tuple((x, 0.0, False) for x in spread(len(actions)).tolist())


def spread(count: int) -> np.ndarray:
    """So many places from −1 to 1. One lies in the middle."""
    return np.linspace(-1, 1, count) if count > 1 else np.zeros(1)


def cell_places(rows: int, columns: int) -> np.ndarray:
    """Each cell's x and y, row by row."""
    return np.stack(np.meshgrid(spread(columns), spread(rows)), axis=-1).reshape(-1, 2)
