"""Tell a game's states apart by what bears on its future, leaving out its random stream."""

import numpy as np

from core.games.vgdl import layout as at
from core.games.vgdl.memory import Words, constants, wide, words
from core.games.vgdl.tables import UNBOUNDED
from core.kernels import inlined, kernel, routine


@inlined
def mixed(one: int, other: int) -> int:
    value = (one ^ other) * 0x2545F4914F6CDD1D + 0x632BE59BD9B4E019
    return (value ^ (value >> 29 & 0x7FFFFFFFF)) * 0x1CE4E5B9BF58476D


@kernel(_nrt=False)
def state_hash(rules: np.ndarray, state: np.ndarray, facts: np.ndarray) -> tuple[int, int]:
    """The hash, and how many of `facts` it has filled with hashes of sprites in their places.

    Sprites of a type may change places. The score, the tick and the timers are left out.
    """
    table, now, total, count = constants(rules), words(state), 0, 0
    for item in range(table[at.ORDER] + 1, table[table[at.ORDER]]):
        kind = table[item]
        record = now[kind + at.HEAD]
        while record:
            facts[count] = mixed(mixed(kind, now[record + at.X] << 12), now[record + at.Y])
            total += _record_hash(table, now, record, kind, facts[count])
            record, count = now[record + at.NEXT], count + 1
    for word in range(table[at.TILE_STATES], table[at.FIRST_RECORD]):
        if now[word]:
            facts[count] = mixed(word << 32, now[word])
            total, count = total + facts[count], count + 1
    return total, count


@routine
def _record_hash(rules: Words, state: Words, record: int, kind: int, value: int) -> int:
    value = mixed(mixed(value, wide(state, record + at.SPEED)), state[record + at.HEALTH])
    value = mixed(value, min(state[record + at.WAITED], rules[kind + at.COOLDOWN] - 1))
    if rules[kind + at.LIFETIME] != UNBOUNDED:
        value = mixed(value, state[record + at.AGE])
    # A box faces the way that it was last pushed, which changes nothing.
    if state[record + at.FLAGS] & at.ORIENTED or rules[kind + at.BEHAVIOUR] != at.PLAIN:
        value = mixed(mixed(value, wide(state, record + at.FACE_X)), state[record + at.FLAGS])
    for store in range(rules[at.FIRST_STORE], rules[at.RECORD_SIZE]):
        value = mixed(value, state[record + store])
    return value


@routine
def stop_idle_counters(rules: Words, state: Words) -> None:
    """Hold those that only count on to no effect, so that like states have like words."""
    for item in range(rules[at.ORDER] + 1, rules[rules[at.ORDER]]):
        kind = rules[item]
        is_ageless = (
            rules[kind + at.BEHAVIOUR] == at.PLAIN and rules[kind + at.LIFETIME] == UNBOUNDED
        )
        record = state[kind + at.HEAD]
        while record:
            state[record + at.WAITED] = min(state[record + at.WAITED], rules[kind + at.COOLDOWN])
            state[record + at.AGE] *= not is_ageless
            record = state[record + at.NEXT]
