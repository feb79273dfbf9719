"""A picture shrunk to cells, during one episode."""

import math

import numpy as np

from core.contracts.observed_game import ObservedGame
from core.kernels import kernel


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


@kernel
def shrink(picture: np.ndarray, cells: np.ndarray) -> None:
    """Each cell's mean brightness from 0 to 1 or, with more channels, 1 for each of its colours."""
    height, width = picture.shape
    rows, columns, channels = cells.shape
    line = np.empty(width, np.uint32)  # a row of cells is first folded into one line of pixels
    for row in range(rows):
        top = row * height // rows
        bottom = max((row + 1) * height // rows, top + 1)
        line[:] = 0
        for y in range(top, bottom):
            if channels == 1:
                _add_brightness(picture[y], line)
            else:
                _add_colours(picture[y], line)
        for column in range(columns):
            left = column * width // columns
            right = max((column + 1) * width // columns, left + 1)
            total = present = 0
            for x in range(left, right):
                total += line[x]
                present |= line[x]
            for channel in range(channels):
                cells[row, column, channel] = present >> channel & 1
            if channels == 1:
                cells[row, column, 0] = total / (255_000 * (bottom - top) * (right - left))


@kernel(_nrt=False)
def _add_brightness(pixels: np.ndarray, line: np.ndarray) -> None:
    for x in range(len(line)):
        pixel = pixels[x]
        line[x] += 299 * (pixel & 255) + 587 * (pixel >> 8 & 255) + 114 * (pixel >> 16 & 255)


@kernel(_nrt=False)
def _add_colours(pixels: np.ndarray, line: np.ndarray) -> None:
    """A pixel's red, green or blue counts as on if its highest bit is."""
    for x in range(len(line)):
        pixel = pixels[x]
        line[x] |= 1 << ((pixel >> 7 & 1) | (pixel >> 14 & 2) | (pixel >> 21 & 4))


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
