"""What each side of a seesaw has last done, for the panel that shows it."""

from dataclasses import replace

import numpy as np

from core.contracts.learner import Batch
from core.contracts.method import Method
from core.runs.records import Turn


class Turns:
    """It keeps nothing for a method that has no seesaw."""

    def __init__(self, method: Method) -> None:
        self._method = method
        self._done: dict[str, Turn] = {}  # by side, the latest last
        self._playing: tuple[Turn, np.ndarray] | None = None

    def begin(self, stage: str, generation: int, batch: Batch, scores: np.ndarray) -> None:
        """`scores` has a row for each candidate, which is filled as its episodes end."""
        if (side := self._method.stage(stage).varies) in self._method.sides:
            self._done.pop(side, None)
            self._playing = Turn(stage, generation, (), batch.step_size, batch.keeps), scores

    def end(self) -> None:
        if self._playing:
            turn = replace(self.latest()[-1], is_done=True)
            self._done[self._method.stage(turn.stage).varies], self._playing = turn, None

    def latest(self) -> tuple[Turn, ...]:
        if self._playing is None:
            return tuple(self._done.values())
        turn, scores = self._playing
        return *self._done.values(), replace(turn, fitness=tuple(scores.mean(axis=1).tolist()))
