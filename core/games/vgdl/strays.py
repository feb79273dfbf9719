"""Missiles that have left the world for good, set aside so that they cost no time.

Some games never remove their shots. A stray keeps its last move and the turn in which it strayed,
which give its place at any time. Should anything that could meet one go far outside as well, all
return to their lists and none strays again, so no outcome ever depends on this.
"""

from core.games.vgdl import layout as at
from core.games.vgdl.memory import Words
from core.games.vgdl.sprites import unlink
from core.kernels import inlined, routine


@routine
def set_aside(rules: Words, state: Words, kind: int) -> None:
    """Called after the turn of a kind that MAY_STRAY. Its strays are all SHOT, or none is."""
    state[kind + at.TURNS] += 1
    margin = (at.FAR + 2) * rules[at.BLOCK]
    record = 0 if state[at.RECALL] else state[kind + at.HEAD]
    while record:
        after, x, y = state[record + at.NEXT], state[record + at.X], state[record + at.Y]
        across = int(x > rules[at.WIDTH] + margin) - int(x < -margin)
        down = int(y > rules[at.HEIGHT] + margin) - int(y < -margin)
        x, y = x - state[record + at.LAST_X], y - state[record + at.LAST_Y]
        other = state[kind + at.STRAYS] or record
        alike = not (state[record + at.FLAGS] ^ state[other + at.FLAGS]) & at.SHOT
        if x * across + y * down > 0 and x * y == 0 and alike:
            unlink(state, record, kind)
            state[record + at.AGE] = state[kind + at.TURNS]
            state[record + at.NEXT], state[kind + at.STRAYS] = state[kind + at.STRAYS], record
        record = after


@inlined
def flight(state: Words, record: int, kind: int) -> tuple[int, int]:
    """How far a stray has gone since it strayed. Each in the list has gone at least as far."""
    turns = state[kind + at.TURNS] - state[record + at.AGE]
    across = state[record + at.X] - state[record + at.LAST_X]
    return turns * across, turns * (state[record + at.Y] - state[record + at.LAST_Y])


@routine
def recall(state: Words, kind: int) -> None:
    """Return a kind's strays to their places, in the world and in its list."""
    while state[kind + at.STRAYS]:
        record = state[kind + at.STRAYS]
        state[kind + at.STRAYS] = state[record + at.NEXT]
        across, down = flight(state, record, kind)
        for field in (at.X, at.LAST_X):
            state[record + field] += across
            state[record + field + 1] += down
        before, after = 0, state[kind + at.HEAD]
        while after and state[after + at.BIRTH] < state[record + at.BIRTH]:
            before, after = after, state[after + at.NEXT]
        state[record + at.PREVIOUS], state[record + at.NEXT] = before, after
        state[before + at.NEXT if before else kind + at.HEAD] = record
        state[after + at.PREVIOUS if after else kind + at.TAIL] = record
