"""The game's random numbers: the 48-bit generator that Java's documentation specifies."""

from core.games.vgdl.layout import CHANCED, RANDOM
from core.games.vgdl.memory import Words, set_wide, wide
from core.kernels import inlined, routine

_MULTIPLIER, _MASK = 0x5DEECE66D, 2**48 - 1


@inlined
def sow(state: Words, seed: int) -> None:
    set_wide(state, RANDOM, (seed ^ _MULTIPLIER) & _MASK)


@inlined
def _bits(state: Words, count: int) -> int:
    value = (wide(state, RANDOM) * _MULTIPLIER + 11) & _MASK
    set_wide(state, RANDOM, value)
    return value >> (48 - count)


@inlined
def pick(state: Words, count: int) -> int:
    """A whole number in [0, count)."""
    drawn = _bits(state, 31)
    state[CHANCED] |= count > 1
    if count & (count - 1) == 0:
        return count * drawn >> 31
    while drawn - drawn % count + count > 2**31:
        drawn = _bits(state, 31)
    return drawn % count


@inlined
def coarse(state: Words) -> float:
    """A number in [0, 1), from one draw. The caller knows whether it counts as CHANCED."""
    return _bits(state, 24) * 2.0**-24


@routine
def fine(state: Words) -> float:
    """A number in [0, 1), from two draws."""
    state[CHANCED] = 1
    high = _bits(state, 26)
    return ((high << 27) + _bits(state, 27)) * 2.0**-53
