"""A picture shrunk to cells, during one episode."""

import math

import numpy as np

from core.contracts.observed_game import ObservedGame
from core.kernels import kernel

_LIT = 128  # from which a pixel's red, green or blue counts as on


class CellReader:
    def __init__(self, cells: tuple[int, int, int], frames: int, changes_only: bool) -> None:
        count = math.prod(cells)
        # Whether it has read a frame, then the first frame, then the stack.
        self.memory = np.zeros(1 + count * (1 + frames))
        self._first = self.memory[1 : 1 + count]
        self._stack = self.memory[1 + count :].reshape(count, frames)
        self._cells, self._inputs = np.zeros(cells), np.zeros(count * frames)
        self._changes_only = changes_only

    def read(self, game: ObservedGame) -> np.ndarray:
        shrink(game.observe_merged(), self._cells)
        cells = self._cells.reshape(-1)
        if not self.memory[0]:
            self.memory[0], self._first[:], self._stack[:] = 1, cells, cells[:, None]
        _push(cells, self._first, self._changes_only, self._stack, self._inputs)
        return self._inputs

    def sight(self) -> None:
        return None


@kernel(_nrt=False)
def shrink(picture: np.ndarray, cells: np.ndarray) -> None:
    """Each cell's mean brightness from 0 to 1 or, with more channels, 1 for each of its colours."""
    height, width = picture.shape
    rows, columns, channels = cells.shape
    for row in range(rows):
        top = row * height // rows
        bottom = max((row + 1) * height // rows, top + 1)
        for column in range(columns):
            left = column * width // columns
            right = max((column + 1) * width // columns, left + 1)
            total = present = 0
            for y in range(top, bottom):
                for pixel in picture[y, left:right]:
                    red, green, blue = pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255
                    total += 299 * red + 587 * green + 114 * blue
                    present |= 1 << ((red >= _LIT) + 2 * (green >= _LIT) + 4 * (blue >= _LIT))
            for channel in range(channels):
                cells[row, column, channel] = present >> channel & 1
            if channels == 1:
                cells[row, column, 0] = total / (255_000 * (bottom - top) * (right - left))


@kernel(_nrt=False)
def _push(
    cells: np.ndarray, first: np.ndarray, changes_only: bool, stack: np.ndarray, inputs: np.ndarray
) -> None:
    """Add a frame to the stack, and fill the inputs. Changes are scaled to a mean square of 1."""
    frames, squares = stack.shape[1], 0.0
    for cell in range(len(cells)):
        for frame in range(frames):
            stack[cell, frame] = stack[cell, frame + 1] if frame < frames - 1 else cells[cell]
            value = stack[cell, frame] - changes_only * first[cell]
            inputs[cell * frames + frame] = value
            squares += value * value
    if changes_only and squares > 0:
        scale = math.sqrt(len(inputs) / squares)
        for place in range(len(inputs)):
            inputs[place] *= scale
