"""The nearest sprite of each type, for agents that are trained on a grid game's sprites."""

import math

import numpy as np

from core.games.vgdl import layout as at
from core.games.vgdl.memory import constants, words
from core.games.vgdl.sprites import following, position, unit
from core.kernels import kernel


@kernel(_nrt=False)
def sense_types(
    rules: np.ndarray, state: np.ndarray, kinds: np.ndarray, values: np.ndarray
) -> None:
    """Fill `values` as `ObservedGame.observe_sprites` says. Among equals, the oldest counts."""
    table, now = constants(rules), words(state)
    avatar, block = now[at.PLAYER], table[at.BLOCK]
    x, y = now[avatar + at.X], now[avatar + at.Y]
    values[0], values[1] = (x + block / 2) / table[at.WIDTH], (y + block / 2) / table[at.HEIGHT]
    values[2], values[3] = unit(now[avatar + at.FACE_X], now[avatar + at.FACE_Y])
    for item in range(len(kinds)):
        kind, least, best_x, best_y = constants(kinds)[item], math.inf, 0.0, 0.0
        sprite = following(table, now, kind, 0)
        while sprite:
            left, top = position(table, now, sprite)
            across, down = float(left - x), float(top - y)
            if across * across + down * down < least:
                least, best_x, best_y = across * across + down * down, across, down
            sprite = following(table, now, kind, sprite)
        distance = math.sqrt(least)
        values[4 + 2 * item] = best_x / max(distance, 1.0)
        values[5 + 2 * item] = best_y / max(distance, 1.0)
        values[4 + 2 * len(kinds) + item] = 1 / (1 + distance / block)
