"""XOR as a game of four ticks, one for each case. An answer scores 1 less its squared error."""

import struct

import numpy as np

from core.games.contract import LOST, RUNNING, WON, VectorFrame
from core.games.names import XOR
from core.games.observed import ObservedGame

CASES = np.array([[0.0, 0.0, 0.0], [0.0, 1.0, 1.0], [1.0, 0.0, 1.0], [1.0, 1.0, 0.0]])
_STATE = struct.Struct("<ii2d")


class XorGame(ObservedGame):
    """Won if every answer is on the right side of one half."""

    name = XOR
    actions = ("a xor b",)
    observation_names = ("a", "b")

    def __init__(self) -> None:
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._ticks, self._right, self._score, self._answer = 0, 0, 0.0, 0.0

    def step(self, action: int) -> None:
        """The one action answers "true"; a network answers by degrees, through `respond`."""
        self.respond(np.ones(1))

    def respond(self, outputs: np.ndarray) -> None:
        self._answer = float(outputs[0])
        error = self._answer - float(self._case[2])
        self._score += 1.0 - error * error
        self._right += bool((self._answer > 0.5) == self._case[2])
        self._ticks += 1

    @property
    def _case(self) -> np.ndarray:
        return CASES[min(self._ticks, len(CASES) - 1)]

    @property
    def score(self) -> float:
        return self._score

    @property
    def ticks(self) -> int:
        return self._ticks

    @property
    def outcome(self) -> int:
        if self._ticks < len(CASES):
            return RUNNING
        return WON if self._right == len(CASES) else LOST

    def observe(self) -> np.ndarray:
        return self._case[:2]

    def frame(self) -> VectorFrame:
        return self.frame_with(np.array([self._answer]))

    def frame_with(self, outputs: np.ndarray) -> VectorFrame:
        return VectorFrame("xor", np.append(self._case, outputs[0]))

    def snapshot(self) -> bytes:
        return _STATE.pack(self._ticks, self._right, self._score, self._answer)

    def restore(self, snapshot: bytes) -> None:
        self._ticks, self._right, self._score, self._answer = _STATE.unpack(snapshot)
