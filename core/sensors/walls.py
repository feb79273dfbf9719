"""What stands still around the player, in a marked picture: how near it is, and what it hides."""

import math

import numpy as np

from core.kernels import kernel

REACHES = 0.3, 1.0, 5.0  # patch sides, at which a wall's nearness has fallen to 1/e
_PLAYER, _MOVER = 128, 13  # the least red and green of a pixel that is marked as such
_MARGIN = 2  # pixels beside the player, since it may also move sideways


@kernel(inline="always")
def _is_wall(pixel: int, background: int) -> bool:
    return pixel != background and pixel & 255 < _PLAYER and pixel >> 8 & 255 < _MOVER


@kernel(_nrt=False)
def _outline(marked: np.ndarray, y: int, x: int, size: int) -> tuple[int, int, int, int]:
    """The first and last row, and first and last column, of the player's pixels near a point."""
    top, bottom, left, right = y, y, x, x
    for row in range(max(y - 2 * size, 0), min(y + 2 * size + 1, marked.shape[0])):
        for column in range(max(x - size, 0), min(x + size + 1, marked.shape[1])):
            if marked[row, column] & 255 >= _PLAYER:
                top, bottom = min(top, row), max(bottom, row)
                left, right = min(left, column), max(right, column)
    return top, bottom, left, right


@kernel(_nrt=False)
def _gap(marked: np.ndarray, background: int, edge: int, way: int, first: int, last: int) -> float:
    """The free rows beyond the row `edge`, between two columns. Infinite if the way is open."""
    row = edge + way
    while 0 <= row < marked.shape[0]:
        for column in range(max(first - _MARGIN, 0), min(last + _MARGIN + 1, marked.shape[1])):
            if _is_wall(marked[row, column], background):
                return abs(row - edge) - 1.0
        row += way
    return math.inf


@kernel
def feel_walls(
    marked: np.ndarray, background: int, y: int, x: int, size: int, values: np.ndarray
) -> None:
    """For each reach, the nearness of a wall below less that of one above; then right and left."""
    top, bottom, left, right = _outline(marked, y, x, size)
    gaps = (
        (
            _gap(marked, background, top, -1, left, right),
            _gap(marked, background, bottom, 1, left, right),
        ),
        (
            _gap(marked.T, background, left, -1, top, bottom),
            _gap(marked.T, background, right, 1, top, bottom),
        ),
    )
    for axis, (before, after) in enumerate(gaps):
        for place, reach in enumerate(REACHES):
            nearness = math.exp(-after / (reach * size)) - math.exp(-before / (reach * size))
            values[axis * len(REACHES) + place] = nearness


@kernel(_nrt=False)
def drop_hidden(
    marked: np.ndarray,
    background: int,
    size: int,
    stride: int,
    found: int,
    patches: np.ndarray,
    places: np.ndarray,
) -> int:
    """Leave out the patches that a wall hides from the first, and return how many remain."""
    y, x = places[0, 0] * stride + size // 2, places[0, 1] * stride + size // 2
    kept = 1
    for rank in range(1, found):
        down, across = (
            (places[rank, 0] - places[0, 0]) * stride,
            (places[rank, 1] - places[0, 1]) * stride,
        )
        steps, is_hidden = int(max(abs(down), abs(across))), False
        for step in range(1, steps):
            pixel = marked[int(y + down * step / steps), int(x + across * step / steps)]
            is_hidden |= _is_wall(pixel, background)
        if not is_hidden:
            patches[kept] = patches[rank]
            places[kept, 0], places[kept, 1] = places[rank, 0], places[rank, 1]
            kept += 1
    return kept
