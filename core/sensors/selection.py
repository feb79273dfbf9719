"""Which patches a network sees, given their importance."""

import numpy as np

from core.kernels import kernel

STANDS_OUT = 1.25  # times the background's importance
FRESH_STEPS = 16  # for which a patch that changed counts as moving; invaders rest for about 11


@kernel(_nrt=False)
def _is_peak(importance: np.ndarray, row: int, column: int, reach: int) -> bool:
    """Whether a patch outranks all within `reach` rows and columns. The lower index wins a tie."""
    rows, columns = importance.shape
    own = importance[row, column]
    for y in range(max(row - reach, 0), min(row + reach + 1, rows)):
        for x in range(max(column - reach, 0), min(column + reach + 1, columns)):
            is_earlier = y * columns + x < row * columns + column
            if importance[y, x] > own or (is_earlier and importance[y, x] == own):
                return False
    return True


@kernel(_nrt=False)
def _enter(patches: np.ndarray, merits: np.ndarray, found: int, patch: int, merit: float) -> None:
    """Put a patch in its place among the `found` best so far; the worst may drop out."""
    rank = min(found, len(patches) - 1)
    while rank and merit > merits[rank - 1]:
        patches[rank], merits[rank] = patches[rank - 1], merits[rank - 1]
        rank -= 1
    patches[rank], merits[rank] = patch, merit


@kernel
def most_important(importance: np.ndarray, reach: int, patches: np.ndarray) -> int:
    """Rank the peaks of a map of importance. Returns how many places they fill."""
    merits, found = np.empty(len(patches)), 0
    for row in range(importance.shape[0]):
        for column in range(importance.shape[1]):
            merit = importance[row, column]
            is_wanted = found < len(patches) or merit > merits[-1]
            if is_wanted and _is_peak(importance, row, column, reach):
                _enter(patches, merits, found, row * importance.shape[1] + column, merit)
                found = min(found + 1, len(patches))
    return found


@kernel
def nearest_moving(
    importance: np.ndarray,
    plain: float,
    freshness: np.ndarray,
    reach: int,
    centre: int,
    patches: np.ndarray,
) -> int:
    """The peaks that move and stand out, the nearest to the patch `centre` first."""
    columns, least = importance.shape[1], STANDS_OUT * plain
    merits, found = np.empty(len(patches)), 0
    for patch in range(len(freshness)):
        if freshness[patch] and patch != centre:
            row, column = divmod(patch, columns)
            merit = -((row - centre // columns) ** 2 + (column - centre % columns) ** 2)
            is_wanted = importance[row, column] > least and (
                found < len(patches) or merit > merits[-1]
            )
            if is_wanted and _is_peak(importance, row, column, reach):
                _enter(patches, merits, found, patch, merit)
                found = min(found + 1, len(patches))
    return found


@kernel(_nrt=False)
def refresh(hashes: np.ndarray, last: np.ndarray, freshness: np.ndarray) -> None:
    """Count down the steps for which each patch is moving. `last` is all zeros at the start."""
    for patch in range(len(hashes)):
        now = 1.0 + (hashes[patch] >> np.uint64(12))  # exact in a float
        has_changed = last[patch] != 0 and last[patch] != now
        freshness[patch] = FRESH_STEPS if has_changed else max(freshness[patch] - 1, 0)
        last[patch] = now
