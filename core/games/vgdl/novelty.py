"""A trail that the avatar leaves in the real game, and a bonus for rollouts that keep off it."""

import numpy as np

from core.kernels import kernel


@kernel(_nrt=False)
def _cell(trail: np.ndarray, block: int, x: int, y: int) -> tuple[int, int]:
    rows, columns = trail.shape
    row, column = (y + block // 2) // block, (x + block // 2) // block
    return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)


@kernel(_nrt=False)
def leave_trail(trail: np.ndarray, block: int, x: int, y: int) -> None:
    """Mark every cell, the nearest most: far-off marks are what leads out of well-trodden parts."""
    at_row, at_column = _cell(trail, block, x, y)
    for row in range(trail.shape[0]):
        for column in range(trail.shape[1]):
            trail[row, column] += 1.0 / (1 + (row - at_row) ** 2 + (column - at_column) ** 2)


@kernel(_nrt=False)
def novelty_of(trail: np.ndarray, block: int, paths: np.ndarray, row: int, length: int) -> float:
    """From 1 for a path far from the trail, down towards 0."""
    total = 0.0
    for step in range(1, length + 1):
        total += trail[_cell(trail, block, paths[row, step, 0], paths[row, step, 1])]
    return 1.0 / (1.0 + total / length)
