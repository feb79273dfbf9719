"""The things that move around the player, followed from one step to the next."""

import math

import numpy as np

from core.kernels import kernel
from core.sensors.features import locate, movements
from core.sensors.selection import nearest_moving, refresh

FOLLOWED = 64  # things, the nearest; more than are selected, so that a newcomer has a past
FLEEING = 0.35  # patch sides a step: what leaves faster is taken for the player's own shot


def memory_size(patch_count: int) -> int:
    """The things' count and places, then each patch's hash and freshness."""
    return 1 + 2 * FOLLOWED + 2 * patch_count


@kernel(_nrt=False)
def weigh_by_key(keys: np.ndarray, background: int, importance: np.ndarray) -> None:
    """Importance as a multiple of the background's, from scores in base 2."""
    for patch in range(len(keys)):
        lead = keys[patch] - keys[background]
        importance[patch] = 2.0 ** min(lead, 100.0) if lead else 1.0


@kernel
def follow(
    importance: np.ndarray,
    plain: float,
    hashes: np.ndarray,
    reach: int,
    side: float,
    memory: np.ndarray,
    patches: np.ndarray,
    places: np.ndarray,
) -> int:
    """Fill the `patches` and `places` after the player's, and return how many are filled in all.

    `reach`, and a patch's `side`, are in strides.
    """
    before, ages = memory[1 : 1 + 2 * FOLLOWED].reshape(-1, 2), memory[1 + 2 * FOLLOWED :]
    last, freshness = ages[: len(hashes)], ages[len(hashes) :]
    refresh(hashes, last, freshness)
    things = np.empty(FOLLOWED, np.int16)
    count = nearest_moving(importance, plain, freshness, reach, patches[0], things)
    now, moves = np.empty((count, 2)), np.empty((count, 2))
    locate(things[:count], importance, plain, reach > 0, now)
    movements(now, before[: int(memory[0])], side, moves)
    memory[0], found = count, 1
    for thing in range(count):
        y, x = before[thing, 0], before[thing, 1] = now[thing, 0], now[thing, 1]
        down, across = y - places[0, 0], x - places[0, 1]
        away = moves[thing, 0] * down + moves[thing, 1] * across
        if found < len(patches) and away <= FLEEING * math.hypot(down, across):
            patches[found], places[found, 0], places[found, 1] = things[thing], y, x
            found += 1
    return found
