"""The colours of a marked picture. Nothing here needs the compiler.

A marked pixel's red says how far its colour is the player's, its green how far the colour belongs
to something that moves, and its blue how bright it was. A colour with no marks counts as moving.
"""

import numpy as np

CODES = 1 << 15  # colours are told apart by five bits of red, green and blue
_BRIGHTNESS = (np.arange(CODES)[:, None] >> [0, 5, 10] & 31).sum(axis=1) * 255 // 93
_UNMARKED = (64 << 8 | _BRIGHTNESS << 16).astype(np.uint32)


def colour_table(marks: np.ndarray) -> np.ndarray:
    """Each code's new colour. `marks` has rows of a code, then red and green from 0 to 1."""
    codes = marks[:, 0].astype(int) % CODES
    red, green = np.rint(255 * marks[:, 1:].clip(0, 1)).astype(int).T
    table = _UNMARKED.copy()
    table[codes] = red | green << 8 | _BRIGHTNESS[codes] << 16
    return table
