"""Frames as the autoencoder takes them: in play, and gathered to learn from."""

import numpy as np

from core.contracts.family import GameSpec
from core.contracts.game import RUNNING
from core.contracts.observed_game import ObservedGame
from core.execution.dense import DenseController
from core.execution.trials import game_of
from core.sensors.cells import shrink
from core.streams import bits, new_stream

STEPS_APART = 4
GAIN = 4  # of the encoder's inputs, since shrinking dims small sprites


class CodeReader:
    memory = np.zeros(0)

    def __init__(self, encoder: DenseController, background: np.ndarray) -> None:
        self._encoder, self._background = encoder, background.ravel().astype(float)
        self._cells = np.zeros((*background.shape, 1))

    def read(self, game: ObservedGame) -> np.ndarray:
        return self._encoder.act((_grey(game, self._cells) - self._background) * (GAIN / 255))

    def sight(self) -> None:
        return None


def random_frames(spec: GameSpec, side: int, count: int, seed: int, hold: int = 1) -> np.ndarray:
    """As uint8 (frame, row, column). Each takes STEPS_APART steps, and each action `hold`."""
    spec.load()
    game, stream = game_of(spec), new_stream(seed, "frames")
    frames, cells = np.zeros((count, side, side), np.uint8), np.zeros((side, side, 1))
    game.reset(bits(stream))
    for place, frame in enumerate(frames):
        for step in range(place * STEPS_APART, (place + 1) * STEPS_APART):
            if game.outcome != RUNNING:
                game.reset(bits(stream))
            game.step_at_random(stream.copy() if (step + 1) % hold else stream)  # a copy repeats
        frame[:] = _grey(game, cells).reshape(side, side)
    return frames


def _grey(game: ObservedGame, cells: np.ndarray) -> np.ndarray:
    """Whole numbers from 0 to 255, so that an unchanged cell equals the background exactly."""
    shrink(game.observe_merged(), cells)
    return np.rint(255 * cells.ravel())
