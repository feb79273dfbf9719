"""Shortest paths between all cells of a level, for the chasers that follow them."""

import numpy as np

from core.games.vgdl.layout import DOWN, LEFT, NIL, RIGHT, UP
from core.kernels import kernel


def first_steps(blocked: np.ndarray, sideways_only: bool) -> np.ndarray:
    """For each start, the first step towards each goal or NIL, packed eight to a word."""
    rows, columns = blocked.shape
    cells = np.arange(rows * columns).reshape(rows, columns)
    free = np.pad(np.where(blocked, -1, cells), 1, constant_values=-1)
    beside = [free[:-2, 1:-1], free[2:, 1:-1], free[1:-1, :-2], free[1:-1, 2:]]
    neighbours = np.stack(beside, axis=-1).reshape(-1, 4)
    if sideways_only:
        neighbours[:, :2] = -1
    steps = np.full((cells.size, -(-cells.size // 8) * 8), NIL, np.uint8)
    _search(
        cells[~blocked], neighbours, steps, np.zeros(cells.size, int), np.zeros(cells.size, int)
    )
    return (steps[:, ::2] | steps[:, 1::2] << 4).view("<i4")


@kernel(_nrt=False)
def _search(
    starts: np.ndarray, neighbours: np.ndarray, steps: np.ndarray, heap: np.ndarray, far: np.ndarray
) -> None:
    """Among equal paths GVGAI takes the one that a binary heap finds first, so we use one too."""
    ways = (UP, DOWN, LEFT, RIGHT)
    for start in starts:
        heap[0], far[start], size = start, 0, 1
        while size:
            cell, size, hole = heap[0], size - 1, 0
            while 2 * hole + 1 < size:
                child = 2 * hole + 1
                child += child + 1 < size and far[heap[child + 1]] < far[heap[child]]
                if far[heap[size]] <= far[heap[child]]:
                    break
                heap[hole], hole = heap[child], child
            heap[hole] = heap[size]
            for way in range(4):
                other = neighbours[cell, way]
                if other >= 0 and other != start and steps[start, other] == NIL:
                    steps[start, other] = ways[way] if cell == start else steps[start, cell]
                    # Nothing in the heap is farther than this, so it need not rise.
                    heap[size], far[other], size = other, far[cell] + 1, size + 1
