"""What a network is told of each selected patch. Each kernel fills a row for each patch."""

import numpy as np

from core.kernels import kernel


@kernel(_nrt=False)
def locate(
    patches: np.ndarray, importance: np.ndarray, plain: float, refine: bool, places: np.ndarray
) -> None:
    """Each patch's row and column; if refined, pulled towards its more important neighbours."""
    rows, columns = importance.shape
    for rank, patch in enumerate(patches):
        row, column = divmod(patch, columns)
        total = down = across = 0.0
        for y in range(max(row - refine, 0), min(row + refine + 1, rows)):
            for x in range(max(column - refine, 0), min(column + refine + 1, columns)):
                weight = max(importance[y, x] - plain, 0.0)
                total += weight
                down += weight * (y - row)
                across += weight * (x - column)
        places[rank, 0] = row + (down / total if total else 0.0)
        places[rank, 1] = column + (across / total if total else 0.0)


@kernel(_nrt=False)
def mean_colours(
    picture: np.ndarray, patches: np.ndarray, size: int, stride: int, features: np.ndarray
) -> None:
    """Red, green and blue, from 0 to 1."""
    columns = (picture.shape[1] - size) // stride + 1
    for rank, patch in enumerate(patches):
        top, left = patch // columns * stride, patch % columns * stride
        for colour in range(3):
            total = 0
            for y in range(top, top + size):
                for x in range(left, left + size):
                    total += picture[y, x] >> 8 * colour & 255
            features[rank, colour] = total / (255 * size * size)


@kernel(_nrt=False)
def movements(places: np.ndarray, before: np.ndarray, side: float, features: np.ndarray) -> None:
    """The way from the nearest place of the step before, in sides; 0 if none lay within two."""
    for rank in range(len(places)):
        least = 4.0
        features[rank, 0] = features[rank, 1] = 0.0
        for other in range(len(before)):
            y = (places[rank, 0] - before[other, 0]) / side
            x = (places[rank, 1] - before[other, 1]) / side
            if y * y + x * x < least:
                least, features[rank, 0], features[rank, 1] = y * y + x * x, y, x
