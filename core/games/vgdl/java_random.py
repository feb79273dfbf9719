"""The game's random numbers: the 48-bit generator that Java's documentation specifies."""

import math

from core.games.vgdl.layout import DRAWS, FLOOR, RANDOM
from core.games.vgdl.memory import Words, set_wide, wide
from core.kernels import inlined, routine

_MULTIPLIER, _MASK = 0x5DEECE66D, 2**48 - 1
_COARSE = 24  # the bits of a draw that `happens` reads
UNREPEATABLE = 2**_COARSE  # as a FLOOR, which no draw reaches


@inlined
def scrambled(seed: int) -> int:
    return (seed ^ _MULTIPLIER) & _MASK


@inlined
def sow(state: Words, seed: int) -> None:
    set_wide(state, RANDOM, scrambled(seed))


@inlined
def _next(random: int) -> int:
    return (random * _MULTIPLIER + 11) & _MASK


@inlined
def skip_draws(random: int, draws: int, floor: int) -> tuple[int, bool]:
    """A generator's state after so many draws, and whether they all reach a FLOOR."""
    least = UNREPEATABLE
    for _ in range(draws):
        random = _next(random)
        least = min(least, random >> 48 - _COARSE)
    return random, least >= floor


@inlined
def _bits(state: Words, count: int) -> int:
    value = _next(wide(state, RANDOM))
    set_wide(state, RANDOM, value)
    return value >> (48 - count)


@inlined
def pick(state: Words, count: int) -> int:
    """A whole number in [0, count)."""
    drawn = _bits(state, 31)
    state[DRAWS] += 1
    state[FLOOR] = max(state[FLOOR], UNREPEATABLE * (count > 1))
    if count & (count - 1) == 0:
        return count * drawn >> 31
    while drawn - drawn % count + count > 2**31:
        drawn = _bits(state, 31)
    return drawn % count


@inlined
def happens(state: Words, chance: float) -> bool:
    """Whether one draw falls below the chance."""
    drawn, floor = _bits(state, _COARSE), math.ceil(min(chance, 1.0) * UNREPEATABLE)
    state[DRAWS] += 1
    if chance < 1:
        state[FLOOR] = UNREPEATABLE if drawn < floor else max(state[FLOOR], floor)
    return drawn < floor


@routine
def fine(state: Words) -> float:
    """A number in [0, 1), from two draws."""
    state[FLOOR] = UNREPEATABLE
    high = _bits(state, 26)
    return ((high << 27) + _bits(state, 27)) * 2.0**-53
