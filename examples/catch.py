"""An easy game of pixels: move the bat under each of 20 falling balls.

neatbench train examples/catch.py:Catch --agent deep_ga --preset quick --steps 200000
"""

from typing import Any

import gymnasium
import numpy as np

CELLS, PIXELS, BALLS = 7, 8, 20  # the board's side, a cell's side, and an episode's length
BALL, BAT = (255, 255, 0), (0, 255, 255)


class Catch(gymnasium.Env):
    """The actions are left, stay and right. A catch scores 1."""

    observation_space = gymnasium.spaces.Box(0, 255, (CELLS * PIXELS, CELLS * PIXELS, 3), np.uint8)
    action_space = gymnasium.spaces.Discrete(3)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self.columns = self.np_random.integers(CELLS, size=BALLS + 1)
        self.bat, self.ticks = CELLS // 2, 0
        return self.picture(), {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        self.bat = min(max(self.bat + action - 1, 0), CELLS - 1)
        ball, row = divmod(self.ticks, CELLS - 1)
        is_caught = row == CELLS - 2 and self.bat == self.columns[ball]
        self.ticks += 1
        return self.picture(), float(is_caught), self.ticks == BALLS * (CELLS - 1), False, {}

    def picture(self) -> np.ndarray:
        board = np.zeros((CELLS, CELLS, 3), np.uint8)
        ball, row = divmod(self.ticks, CELLS - 1)
        board[-1, self.bat] = BAT
        if row:  # each ball starts out of sight
            board[row, self.columns[ball]] = BALL
        return board.repeat(PIXELS, axis=0).repeat(PIXELS, axis=1)
