"""How wanderers and chasers choose their way. Each gives a direction, or NIL to stay."""

from core.games.vgdl import layout as at
from core.games.vgdl.java_random import fine, pick
from core.games.vgdl.memory import Words, real
from core.games.vgdl.sprites import arrow, count, following, position
from core.kernels import inlined, routine

_FAR = 2**40


@inlined
def wander(rules: Words, state: Words, record: int, kind: int) -> int:
    if state[record + at.COUNTER] < rules[kind + at.LIMIT]:
        state[record + at.COUNTER] += 1
    else:
        state[record + at.COUNTER], state[record + at.MEMORY] = 0, pick(state, 4)
    return state[record + at.MEMORY]


@inlined
def _in_sight(direction: int, x: int, y: int) -> bool:
    across, down = arrow(direction)
    return direction != at.NIL and x * down == y * across and x * across + y * down >= 0


@inlined
def _survey(rules: Words, state: Words, record: int, kind: int) -> tuple[int, int, int]:
    """The first of the nearest targets, its distance, and how many ways lead to or from them.

    The ways are left in FOUND, once for each target that they serve.
    """
    traits, found = rules[kind + at.TRAITS], rules[at.FOUND]
    item, end = rules[kind + at.TARGETS] + 1, rules[rules[kind + at.TARGETS]]
    if rules[kind + at.BEHAVIOUR] >= at.ALTERNATE_CHASER:
        targets = _alternate_targets(rules, state, kind)
        item, end = targets + 1, rules[targets]
    elif state[rules[item] + at.COUNT]:
        end = item + 1  # a type's own sprites hide its other members
    nearest, least, ways = 0, _FAR, 0
    from_x, from_y = state[record + at.X], state[record + at.Y]
    while item < end:
        other = rules[item]
        target = state[other + at.HEAD]
        if state[other + at.TILE_COUNT]:
            target = following(rules, state, other, 0)
        while target:
            x, y = position(rules, state, target)
            x, y = x - from_x, y - from_y
            distance = abs(x) + abs(y)
            if distance <= least and (
                not traits & at.SEES_AHEAD or _in_sight(state[record + at.MEMORY], x, y)
            ):
                if distance < least:
                    nearest, least, ways = target, distance, 0
                flees = traits & at.FLEES != 0
                state[found + ways] = at.UP
                ways += (y < 0) != flees
                state[found + ways] = at.LEFT
                ways += (x < 0) != flees
                state[found + ways] = at.DOWN
                ways += (y > 0) != flees
                state[found + ways] = at.RIGHT
                ways += (x > 0) != flees
            target = (
                state[target + at.NEXT] if target > 0 else following(rules, state, other, target)
            )
        item += 1
    return nearest, least, ways


@routine
def _alternate_targets(rules: Words, state: Words, kind: int) -> int:
    """One of the lists in TARGETS. GVGAI picks with an unseeded generator, we with the game's."""
    lists = rules[kind + at.TARGETS]
    size = rules[lists] - lists - 1
    return rules[lists + 1 + (pick(state, size) if size > 1 else 0)]


@inlined
def chase(rules: Words, state: Words, record: int, kind: int) -> int:
    _, distance, ways = _survey(rules, state, record, kind)
    if ways and distance <= rules[kind + at.REACH]:
        return state[rules[at.FOUND] + pick(state, ways)]
    return wander(rules, state, record, kind)


@routine
def errs(rules: Words, state: Words, kind: int) -> bool:
    return rules[kind + at.TRAITS] & at.ERRS != 0 and fine(state) < real(rules, kind + at.CHANCE)


@routine
def track(rules: Words, state: Words, record: int, kind: int) -> int:
    """The rarer chasers: those that follow paths, and the alternating ones."""
    behaviour = rules[kind + at.BEHAVIOUR]
    x, y = state[record + at.X], state[record + at.Y]
    if behaviour == at.PURSUER and state[record + at.QUARRY]:
        if state[record + at.QUARRY] > 0:
            _aim(rules, state, record, state[record + at.QUARRY])
        if x != state[record + at.QUARRY_X] or y != state[record + at.QUARRY_Y]:
            return _pursue(rules, state, record)
    ways = 0
    if rules[kind + at.TRAITS] & at.ANY_TARGET:
        target = _any_target(rules, state, _alternate_targets(rules, state, kind))
    else:
        target, _, ways = _survey(rules, state, record, kind)
    if behaviour == at.PATH_CHASER:
        if target == 0:
            return wander(rules, state, record, kind)
        state[record + at.COUNTER] = rules[kind + at.LIMIT]
        goal_x, goal_y = position(rules, state, target)
        return _first_step(rules, _cell(rules, x, y), _cell(rules, goal_x, goal_y))
    if behaviour == at.PURSUER and target:
        _aim(rules, state, record, target)
        return _pursue(rules, state, record)
    return state[rules[at.FOUND] + pick(state, ways)] if ways else pick(state, 4)


@routine
def _any_target(rules: Words, state: Words, kinds: int) -> int:
    total = count(rules, state, kinds)
    if total == 0:
        return 0
    place, item = pick(state, total), kinds + 1
    while place >= state[rules[item] + at.COUNT]:
        place -= state[rules[item] + at.COUNT]
        item += 1
    return nth(rules, state, rules[item], place)


@routine
def nth(rules: Words, state: Words, kind: int, place: int) -> int:
    sprite = 0
    while place >= 0:
        sprite = following(rules, state, kind, sprite)
        place -= 1
    return sprite


@inlined
def _aim(rules: Words, state: Words, record: int, target: int) -> None:
    state[record + at.QUARRY] = target
    state[record + at.QUARRY_X], state[record + at.QUARRY_Y] = position(rules, state, target)


@routine
def _pursue(rules: Words, state: Words, record: int) -> int:
    """Head for the quarry or, if no path leads there, for where it was last within reach."""
    here = _cell(rules, state[record + at.X], state[record + at.Y])
    goal = _cell(rules, state[record + at.QUARRY_X], state[record + at.QUARRY_Y])
    direction = _first_step(rules, here, goal)
    if direction == at.NIL and state[record + at.SEEN_AT]:
        return _first_step(rules, here, state[record + at.SEEN_AT] - 2)
    state[record + at.SEEN_AT] = goal + 2
    return direction


@routine
def _cell(rules: Words, x: int, y: int) -> int:
    """A place's number in PATHS, or -1. It is rounded as in GVGAI, at times to the cell before."""
    scale, columns = 1.0 / rules[at.BLOCK], rules[at.COLUMNS] - 2
    column, row = int(x * scale), int(y * scale)
    inside = 0 <= column < columns and 0 <= row * rules[at.BLOCK] < rules[at.HEIGHT]
    return row * columns + column if inside else -1


@routine
def _first_step(rules: Words, start: int, goal: int) -> int:
    if start < 0 or goal < 0:
        return at.NIL
    row = rules[rules[at.PATHS] + start]
    return rules[row + (goal >> 3)] >> 4 * (goal & 7) & 7
