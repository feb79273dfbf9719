"""A delayed cue: remember the sign of one marked number, while others stream past."""

import struct

import numpy as np

from core import stored
from core.contracts.game import VectorFrame
from core.contracts.observed_game import ObservedGame
from core.games.classic.family import CUE, CUE_INPUTS

ROUNDS, LENGTH, EARLY = 20, 20, 5  # a round's mark is in one of its EARLY ticks
_STATE = struct.Struct("<qii")


class CueGame(ObservedGame):
    """Only the action in a round's last tick counts, and scores 1 if it is right."""

    name = CUE
    actions = ("negative", "positive")
    observation_names = tuple(CUE_INPUTS)

    def __init__(self) -> None:
        self.reset(0)

    def reset(self, seed: int) -> None:
        """Half the cues are positive, so holding one action scores half."""
        random = np.random.default_rng(seed := seed % 2**63)
        self._seen = np.zeros((ROUNDS * LENGTH, 2))
        self._seen[:, 0] = random.uniform(0.25, 1, len(self._seen))
        self._seen[:, 0] *= random.choice((-1, 1), len(self._seen))
        answers = random.permutation(ROUNDS) % 2
        marks = LENGTH * np.arange(ROUNDS) + random.integers(EARLY, size=ROUNDS)
        self._seen[marks, 0], self._seen[marks, 1] = (
            abs(self._seen[marks, 0]) * (2 * answers - 1),
            1,
        )
        self._seed, self._answers = seed, answers.tolist()
        self._set(0, 0)

    def _set(self, ticks: int, score: float) -> None:
        self._ticks, self._score = ticks, float(score)
        self._over, self._won = ticks >= ROUNDS * LENGTH, score == ROUNDS

    def step(self, action: int) -> None:
        self._ticks += 1
        if not self._ticks % LENGTH:
            is_right = action == self._answers[self._ticks // LENGTH - 1]
            self._set(self._ticks, self._score + is_right)

    def observe(self) -> np.ndarray:
        return self._seen[self._ticks - self._over]

    def frame(self) -> VectorFrame:
        """Its values are the two inputs, the ticks into this round, and a round's length."""
        place = (self._ticks - self._over) % LENGTH
        return VectorFrame("cue", np.append(self.observe(), (place, LENGTH)), fps=10.0)

    def snapshot(self) -> bytes:
        return _STATE.pack(self._seed, self._ticks, int(self._score))

    def restore(self, snapshot: bytes) -> None:
        stored.require(len(snapshot) == _STATE.size, "this is not a state of the delayed cue")
        seed, ticks, score = _STATE.unpack(snapshot)
        stored.require(
            0 <= score <= ticks <= ROUNDS * LENGTH, "this is not a state of the delayed cue"
        )
        self.reset(seed)
        self._set(ticks, score)
