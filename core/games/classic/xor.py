"""XOR as a game of four ticks, one for each case. An answer scores 1 less its squared error."""

import struct

import numpy as np

from core import stored
from core.contracts.game import VectorFrame
from core.contracts.observed_game import ObservedGame
from core.games.classic.family import XOR
from core.games.classic.scoring import wired
from core.kernels import kernel
from core.neat.forward import Network
from core.neat.network import step
from core.neat.pool import Fields

CASES = np.array([[0.0, 0.0, 0.0], [0.0, 1.0, 1.0], [1.0, 0.0, 1.0], [1.0, 1.0, 0.0]])
_STATE = struct.Struct("<ii2d")


class XorGame(ObservedGame):
    """Won if every answer is on the right side of one half."""

    name = XOR
    actions = ("a xor b",)
    observation_names = ("a", "b")
    takes_amounts = True

    def __init__(self) -> None:
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._set(0, 0, 0.0, 0.0)

    def _set(self, ticks: int, right: int, score: float, answer: float) -> None:
        self._ticks, self._right, self._score, self._answer = ticks, right, score, answer
        self._over, self._won = ticks >= len(CASES), right == len(CASES)

    def step(self, action: int) -> None:
        """The one action answers "true"; a network answers by degrees, through `respond`."""
        self.respond(np.ones(1))

    def respond(self, outputs: np.ndarray) -> None:
        answer, target = float(outputs[0]), float(self._case[2])
        error, right = answer - target, self._right + ((answer > 0.5) == target)
        self._set(self._ticks + 1, right, self._score + (1.0 - error * error), answer)

    @property
    def _case(self) -> np.ndarray:
        return CASES[min(self._ticks, len(CASES) - 1)]

    def observe(self) -> np.ndarray:
        return self._case[:2]

    def frame(self) -> VectorFrame:
        return self.frame_with(np.array([self._answer]))

    def frame_with(self, outputs: np.ndarray) -> VectorFrame:
        return VectorFrame("xor", np.append(self._case, outputs[0]))

    def snapshot(self) -> bytes:
        return _STATE.pack(self._ticks, self._right, self._score, self._answer)

    def restore(self, snapshot: bytes) -> None:
        stored.require(len(snapshot) == _STATE.size, "this is not a state of XOR")
        ticks, right, score, answer = _STATE.unpack(snapshot)
        stored.require(0 <= right <= ticks <= len(CASES), "this is not a state of XOR")
        self._set(ticks, right, score, answer)


@kernel(_nrt=False)
def score_xor(
    genes: tuple[np.ndarray, ...],
    network_fields: Fields,
    room: np.ndarray,
    form: tuple[int, int, int],
    first: int,
    most_steps: int,
    scores: np.ndarray,
) -> tuple[int, int]:
    """As `XorGame` scores them. See `score_all`."""
    network = Network(*network_fields)
    for place in range(first, len(scores)):
        before, values = wired(genes, place, network, room, form[1])
        for case in range(len(CASES)):
            values[0], values[1] = CASES[case, 0], CASES[case, 1]
            step(network, before, values, form[0])
            error = values[2] - CASES[case, 2]
            scores[place] += 1.0 - error * error
    return len(scores), len(CASES) * (len(scores) - first)
