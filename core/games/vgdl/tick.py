"""One tick, in GVGAI's order: updates, timers, edges, collisions, removals, endings."""

from core.contracts.game import LOST, RUNNING, WON
from core.games.vgdl import layout as at
from core.games.vgdl.behaviours import play, update
from core.games.vgdl.effects import apply, schedule
from core.games.vgdl.language import LAST_TICK
from core.games.vgdl.memory import Words, set_wide, wide
from core.games.vgdl.sprites import (
    corners,
    note_places,
    put,
    release,
    remove_marked,
    stand_in,
    tile_state,
)
from core.games.vgdl.strays import recall
from core.kernels import inlined, routine

_NONE = 2**31


@routine
def tick(rules: Words, state: Words, action: int) -> None:
    state[at.STAMP] = state[at.STAMP] + 1 & 0x7FFFFFFF
    for word in range(rules[at.GRID], 0 if state[at.STAMP] else rules[at.DOOMED]):
        state[word] = 0  # the stamps have begun again
    state[at.OUTSIDE] = state[at.DOOMED_COUNT] = state[at.DRAWS] = state[at.FLOOR] = 0
    set_wide(state, at.PENDING, 0)
    play(rules, state, action)
    for item in range(rules[at.ORDER] + 1, rules[rules[at.ORDER]]):
        if state[rules[item] + at.HEAD] | state[rules[item] + at.STRAYS]:
            update(rules, state, rules[item])

    while state[at.TIMERS] and state[state[at.TIMERS] + at.DUE] <= state[at.TICK]:
        _ring(rules, state)
    rule = rules[at.EDGE_RULES] + 1
    while state[at.OUTSIDE] and rule < rules[rules[at.EDGE_RULES]]:
        if state[at.OUTSIDE] & rules[rule + at.FIRST_BITS]:
            _apply_to_each(rules, state, rule, True)
        rule += at.RULE_SIZE
    rule, end = rules[at.PAIR_RULES] + 1, rules[rules[at.PAIR_RULES]]
    while True:
        if state[at.RECALL] == at.ASKED:
            _recall_all(rules, state)
        pending = wide(state, at.PENDING)
        while rule < end and pending and not pending >> rules[rule + at.PAIR_BIT] & 1:
            rule += at.RULE_SIZE
        if rule == end or not pending:
            break
        _collide(rules, state, rule)
        rule += at.RULE_SIZE

    if state[at.DOOMED_COUNT]:
        remove_marked(rules, state)
    if state[at.CHANGED] or state[at.TICK] >= rules[at.FIRST_TIMEOUT]:
        state[at.CHANGED], state[at.OUTCOME] = 0, _verdict(rules, state)
    state[at.TICK] += 1


@routine
def _recall_all(rules: Words, state: Words) -> None:
    state[at.RECALL] |= at.DONE
    for item in range(rules[at.ORDER] + 1, rules[rules[at.ORDER]]):
        kind = rules[item]
        if state[kind + at.STRAYS]:
            recall(state, kind)
            note_places(rules, state, state[kind + at.HEAD], 0, kind)


@inlined
def _earn(state: Words, points: int) -> None:
    set_wide(state, at.SCORE, wide(state, at.SCORE) + points)


@routine
def _ring(rules: Words, state: Words) -> None:
    """Run the first timer's rule."""
    timer = state[at.TIMERS]
    rule, state[at.TIMERS] = state[timer + at.RULE], state[timer + at.NEXT]
    release(state, timer)
    state[at.TIMER_COUNT] -= 1
    if rules[rule + at.FIRSTS]:
        _apply_to_each(rules, state, rule, False)
    else:
        if at.KILL_ALL <= rules[rule + at.EFFECT] < at.KILL_SPRITE:
            apply(rules, state, rule, 0, 0)
        _earn(state, rules[rule + at.POINTS])
    if rules[rule + at.REPEATS]:
        schedule(rules, state, rule, state[at.TICK] + rules[rule + at.PERIOD])


@routine
def _apply_to_each(rules: Words, state: Words, rule: int, at_edge: bool) -> None:
    """Run a rule of EOS or TIME. One of TIME earns its points whatever comes of it."""
    right, bottom = rules[at.WIDTH] - rules[at.BLOCK], rules[at.HEIGHT] - rules[at.BLOCK]
    for item in range(rules[rule + at.FIRSTS] + 1, rules[rules[rule + at.FIRSTS]]):
        record, births = state[rules[item] + at.HEAD], state[at.BIRTHS]
        while record and state[record + at.BIRTH] < births:
            inside = 0 <= state[record + at.X] <= right and 0 <= state[record + at.Y] <= bottom
            if not (at_edge and inside) and not state[record + at.FLAGS] & (at.MARKED | at.DEAD):
                points = apply(rules, state, rule, record, 0)
                _earn(state, points if at_edge else rules[rule + at.POINTS])
            record = state[record + at.NEXT]


@routine
def _collide(rules: Words, state: Words, rule: int) -> None:
    if rules[rule + at.SHIELD] and state[rules[rule + at.SHIELD]] > state[at.TICK]:
        return
    births, wanted = state[at.BIRTHS], rules[rule + at.SECOND_BITS]
    solid, among_records = rules[rule + at.SOLID_BITS], False
    for item in range(rules[rule + at.SECONDS] + 1, rules[rules[rule + at.SECONDS]]):
        among_records |= state[rules[item] + at.HEAD] != 0
    for item in range(rules[rule + at.FIRSTS] + 1, rules[rules[rule + at.FIRSTS]]):
        kind, tile = rules[item], 0
        while among_records and state[kind + at.TILE_COUNT]:
            tile = _next_touched(rules, state, rule, kind, tile, births)
            if tile == _NONE:
                break
            _meet(rules, state, rule, stand_in(rules, state, kind, tile, 0), 0, births)
        record = state[kind + at.HEAD]
        while record and state[record + at.BIRTH] < births:
            tiles = state[record + at.TILES_NEAR]
            if tiles & solid:
                if not state[record + at.FLAGS] & at.MARKED:
                    put(rules, state, record, state[record + at.LAST_X], state[record + at.LAST_Y])
            elif tiles & wanted or (among_records and _visited(rules, state, record) & wanted):
                _meet(rules, state, rule, record, tiles, births)
            record = state[record + at.NEXT]


@inlined
def _visited(rules: Words, state: Words, record: int) -> int:
    """The BITs of the records that have shared its cells during this tick."""
    cell, right, below = corners(rules, state, record)
    upper = rules[at.GRID] + 2 * cell
    lower = upper + 2 * below
    bits = wide(state, upper) | wide(state, upper + 2 * right)
    bits |= wide(state, lower) | wide(state, lower + 2 * right)
    return bits if bits & at.CROWDED else 0


@inlined
def _tile_at(rules: Words, state: Words, kind: int, cell: int) -> int:
    tile = rules[rules[kind + at.TILE_MAP] + cell]
    return 0 if tile_state(rules, state, tile) & at.GONE else tile


@inlined
def _next_touched(rules: Words, state: Words, rule: int, kind: int, after: int, births: int) -> int:
    """The first tile of a kind, past `after`, under one of the rule's second sprites."""
    first = _NONE
    for item in range(rules[rule + at.SECONDS] + 1, rules[rules[rule + at.SECONDS]]):
        record = state[rules[item] + at.HEAD]
        while record and state[record + at.BIRTH] < births:
            if state[record + at.TILES_NEAR] & rules[kind + at.BIT]:
                cell, right, below = corners(rules, state, record)
                for corner in range(4):
                    near = cell + (corner & 1) * right + (corner >> 1) * below
                    tile = _tile_at(rules, state, kind, near)
                    if after < tile < first:
                        first = tile
            record = state[record + at.NEXT]
    return first


@inlined
def _overlaps(rules: Words, state: Words, record: int, x: int, y: int) -> bool:
    apart = max(abs(state[record + at.X] - x), abs(state[record + at.Y] - y))
    return apart < rules[at.BLOCK]


@routine
def _meet(rules: Words, state: Words, rule: int, a: int, tiles: int, births: int) -> None:
    """Run a rule between `a` and each second sprite that it overlaps now, and still does then."""
    if state[a + at.FLAGS] & at.MARKED:
        return
    x, y = state[a + at.X], state[a + at.Y]
    end = found = rules[at.FOUND]
    for item in range(rules[rule + at.SECONDS] + 1, rules[rules[rule + at.SECONDS]]):
        kind = rules[item]
        if tiles & rules[kind + at.BIT] and state[kind + at.TILE_COUNT]:
            cell, right, below = corners(rules, state, a)
            latest = 0
            for corner in range(4):
                near = cell + (corner & 1) * right + (corner >> 1) * below
                tile = _tile_at(rules, state, kind, near)
                if tile > latest:
                    state[end], state[end + 1], latest = -tile, kind, tile
                    end += 2
        b = state[kind + at.HEAD]
        while b:
            if _overlaps(rules, state, b, x, y) and b != a and state[b + at.BIRTH] < births:
                state[end] = b
                end += 2
            b = state[b + at.NEXT]
    while found < end and not state[a + at.FLAGS] & at.MARKED:
        b = state[found]
        if b < 0:
            b = stand_in(rules, state, state[found + 1], -b, 1)
        if _overlaps(rules, state, b, state[a + at.X], state[a + at.Y]):
            _earn(state, apply(rules, state, rule, a, b))
            tile = -state[a + at.TILE]
            if tile > 0 and tile_state(rules, state, tile):
                return  # marked by way of another stand-in
        found += 2


@routine
def _verdict(rules: Words, state: Words) -> int:
    for ending in range(rules[at.ENDINGS] + 1, rules[rules[at.ENDINGS]], at.ENDING_SIZE):
        total = _living(rules, state, rules[ending + at.COUNTED])
        if state[at.TICK] < rules[ending + at.FROM_TICK]:
            continue
        if not rules[ending + at.LEAST] <= total <= rules[ending + at.MOST]:
            continue
        variety = rules[ending + at.VARIETY]
        if variety != at.ANY_VARIETY and variety != _variety(rules, state, ending):
            continue
        if rules[ending + at.VERDICT] == at.BY_SCORE:
            return WON if wide(state, at.SCORE) else LOST
        return rules[ending + at.VERDICT]
    return LOST if state[at.TICK] >= LAST_TICK else RUNNING


@inlined
def _living(rules: Words, state: Words, kinds: int) -> int:
    total, item = 0, kinds + 1
    while item < rules[kinds]:
        total += state[rules[item] + at.COUNT] - state[rules[item] + at.DEAD_COUNT]
        item += 1
    return total


@inlined
def _variety(rules: Words, state: Words, ending: int) -> int:
    """How many of an ending's kinds are present."""
    present = 0
    for item in range(rules[ending + at.COUNTED] + 1, rules[rules[ending + at.COUNTED]]):
        kind = rules[item]
        present += (
            state[kind + at.COUNT] > 0 and _living(rules, state, rules[kind + at.MEMBERS]) > 0
        )
    return present
