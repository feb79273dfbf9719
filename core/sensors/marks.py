"""Pictures recoloured by what their colours mean, so that a linear map can tell things apart."""

import math

import numpy as np

from core.kernels import kernel


def with_moving_key(table: np.ndarray) -> np.ndarray:
    """Attention's table with one more dimension, whose query is 0, so that it changes nothing.

    Its key is the base-2 score that a patch's green alone gets from the query's biases. It is
    computed along with the others, at almost no cost.
    """
    wider = np.pad(table, [(0, 0), (0, 1), (0, 0)])
    scale = math.sqrt(table.shape[-1] - 1) * math.log(2)
    wider[1, -1, 1:-1:3] = table[0, :, -1] @ table[1, :, 1:-1:3] / scale
    return wider


@kernel(_nrt=False)
def recolour(pixels: np.ndarray, table: np.ndarray, marked: np.ndarray) -> None:
    for place in range(len(pixels)):
        pixel = pixels[place]
        marked[place] = table[np.uint32(pixel >> 3 & 31 | pixel >> 6 & 992 | pixel >> 9 & 31744)]


def recoloured(picture: np.ndarray, table: np.ndarray) -> np.ndarray:
    marked = np.empty(picture.shape, np.uint32)
    recolour(picture.reshape(-1), table, marked.reshape(-1))
    return marked
