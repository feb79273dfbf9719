"""Gymnasium's spaces of actions, as a network's outputs set them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from core.contracts.game import Acting

MAX_NUMBERS = 512  # in an observation that is not a picture, and in an action


class ActionRanges:
    """A Box, MultiDiscrete or MultiBinary action, each part of which is set from 0 to 1."""

    SPACES = (spaces.Box, spaces.MultiDiscrete, spaces.MultiBinary)

    def __init__(self, space: Any) -> None:
        self._is_whole = space.dtype.kind != "f"
        if isinstance(space, spaces.Box):
            low, high = space.low, space.high
        elif isinstance(space, spaces.MultiDiscrete):
            low, high = space.start, space.start + space.nvec - 1
        else:
            low, high = np.zeros(space.shape), np.ones(space.shape)
        low, high = low.astype(float).ravel(), high.astype(float).ravel()
        # An open end is put at ±1, or 1 beyond the other end if that is further.
        self._low = np.where(np.isfinite(low), low, np.minimum(high - 1, -1))
        self._high = np.where(np.isfinite(high), high, np.maximum(low + 1, 1))
        spans = (self._high - self._low + self._is_whole).tolist()
        self._parts = list(zip(self._low.tolist(), spans, self._high.tolist(), strict=True))
        ends = tuple((low, high) for low, _, high in self._parts)
        self.acting = Acting(ranges=ends, is_whole=self._is_whole)
        self._dtype, self._shape = space.dtype, None if len(space.shape) == 1 else space.shape

    def __len__(self) -> int:
        return len(self._low)

    def amounts(self, outputs: np.ndarray, is_signed: bool = False) -> list[float]:
        """In plain Python, which for a few numbers is many times as fast as numpy."""
        amounts = []
        for output, (low, span, high) in zip(outputs.tolist(), self._parts):  # noqa: B905
            share = (output + 1) / 2 if is_signed else output
            step = span if share > 1 else share * span if share > 0 else 0.0  # NaN counts as 0
            amount = low + (step // 1 if self._is_whole else step)
            amounts.append(amount if amount < high else high)
        return amounts

    def action(self, amounts: Any) -> np.ndarray:
        action = np.array(amounts, self._dtype)
        return action if self._shape is None else action.reshape(self._shape)

    def constants(self, names: Sequence[str]) -> dict[str, np.ndarray]:
        """Every part at rest, which is as near to 0 as it goes; then each alone at either end."""
        rest = np.clip(0.0, self._low, self._high)
        found = {"at rest": rest}
        for place, name in enumerate(names):
            for end in (self._low[place], self._high[place]):
                if end != rest[place]:
                    found[f"{name} at {end:g}"] = np.where(np.arange(len(rest)) == place, end, rest)
        return found
