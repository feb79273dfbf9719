"""What each effect does to its two sprites, `a` and `b`. Both are records, and `b` may be 0."""

from core.games.vgdl import layout as at
from core.games.vgdl.behaviours import has_left
from core.games.vgdl.chasing import nth
from core.games.vgdl.java_random import fine, pick
from core.games.vgdl.language import MAX_SPEED
from core.games.vgdl.memory import Words, real, set_real
from core.games.vgdl.sprites import (
    allocate,
    arrow,
    count,
    create,
    face,
    following,
    heading,
    kill,
    put,
    stand_in,
    step,
    unit,
    walk,
)
from core.kernels import inlined, routine

_THIRD = 2  # the stand-in for a tile that is neither a nor b


@routine
def apply(rules: Words, state: Words, rule: int, a: int, b: int) -> int:
    """Run a rule's effect, and return the points that it earns."""
    effect = rules[rule + at.EFFECT]
    if effect < at.KILL_ALL:
        _move(rules, state, rule, a, b)
        return rules[rule + at.POINTS]
    if effect < at.KILL_SPRITE:
        return _affect_all(rules, state, rule, a, b)
    if effect < at.TRANSFORM_TO:
        earned = _destroy(rules, state, rule, a, b)
    elif effect < at.CHANGE_RESOURCE:
        earned = _make(rules, state, rule, a, b)
    else:
        earned = _tally(rules, state, rule, a, b)
    return rules[rule + at.POINTS] if earned else 0


@routine
def _record(rules: Words, state: Words, kind: int, sprite: int) -> int:
    return sprite if sprite > 0 else stand_in(rules, state, kind, -sprite, _THIRD)


@routine
def _push(rules: Words, state: Words, record: int, x: int, y: int, speed: float) -> None:
    walk(rules, state, record, state[record + at.KIND], x, y, speed)


@routine
def _move(rules: Words, state: Words, rule: int, a: int, b: int) -> None:
    effect, block, switch = rules[rule + at.EFFECT], rules[at.BLOCK], rules[rule + at.SWITCH]
    x, y = state[a + at.X], state[a + at.Y]
    face_x, face_y = state[a + at.FACE_X], state[a + at.FACE_Y]
    if effect == at.STEP_BACK:
        across, down = heading(state, a) if switch and b else (0, 0)
        if across and not down:
            x = state[b + at.X] - across * block
        elif down and not across:
            y = state[b + at.Y] - down * block
        else:
            x, y = state[a + at.LAST_X], state[a + at.LAST_Y]
    elif effect == at.REVERSE_DIRECTION:
        face_x, face_y = -face_x, -face_y
    elif effect == at.FLIP_DIRECTION:
        face_x, face_y = arrow(pick(state, 4))
    elif effect == at.TURN_AROUND:
        state[a + at.X], state[a + at.Y] = state[a + at.LAST_X], state[a + at.LAST_Y]
        for _ in range(2):
            state[a + at.WAITED] = rules[state[a + at.KIND] + at.COOLDOWN]
            _push(rules, state, a, 0, 1, real(state, a + at.SPEED))
        x, y = state[a + at.X], state[a + at.Y]
        face_x, face_y = -state[a + at.FACE_X], -state[a + at.FACE_Y]
    elif effect == at.WRAP_AROUND:
        offset = real(rules, rule + at.AMOUNT)
        if face_x:
            x = int(offset * block if face_x > 0 else rules[at.WIDTH] - block * (1 + offset))
        elif face_y:
            y = int(offset * block if face_y > 0 else rules[at.HEIGHT] - block * (1 + offset))
        state[a + at.WAITED] = 0
    elif effect == at.BOUNCE_FORWARD:
        face_x, face_y = heading(state, b)
        face_x = -face_x if face_x * state[b + at.FACE_X] < 0 else face_x
        face_y = -face_y if face_y * state[b + at.FACE_Y] < 0 else face_y
        _push(rules, state, a, face_x, face_y, real(state, b + at.SPEED))
        x, y = state[a + at.X], state[a + at.Y]
    elif effect == at.PULL_WITH_IT:
        # PULLED holds the tick and, below it, a bit for each line that has pulled during it.
        pulled, now = state[a + at.PULLED], state[at.TICK] << at.PULL_BITS
        pulled = pulled if pulled >= now else now
        if pulled & rules[rule + at.VALUE]:
            return
        state[a + at.PULLED] = pulled | rules[rule + at.VALUE]
        across, down = heading(state, b)
        step(rules, state, a, state[a + at.KIND], across, down, real(state, b + at.SPEED))
        x, y = state[(b if switch else a) + at.X], state[(b if switch else a) + at.Y]
    elif effect == at.TELEPORT_TO_EXIT:
        kind = rules[state[b + at.KIND] + at.EXIT]
        if kind == 0:
            return
        if state[kind + at.COUNT] == 0:
            kill(rules, state, a, False)
            return
        sprite = nth(rules, state, kind, pick(state, state[kind + at.COUNT]))
        door = _record(rules, state, kind, sprite)
        x, y, state[a + at.WAITED] = state[door + at.X], state[door + at.Y], 0
        if state[door + at.FLAGS] & at.ORIENTED:
            face_x, face_y = state[door + at.FACE_X], state[door + at.FACE_Y]
    elif effect == at.ALIGN:
        x, y = state[b + at.X], state[b + at.Y]
        if switch:
            face_x, face_y = state[b + at.FACE_X], state[b + at.FACE_Y]
    elif state[a + at.FLAGS] & state[b + at.FLAGS] & at.ORIENTED and _lucky(rules, state, rule):
        face_x, face_y = state[b + at.FACE_X], state[b + at.FACE_Y]  # attractGaze
        if switch:
            x, y = (x, state[b + at.Y]) if face_x and not face_y else (state[b + at.X], y)
    face(state, a, face_x, face_y)
    put(rules, state, a, x, y)


@routine
def _lucky(rules: Words, state: Words, rule: int) -> bool:
    return fine(state) < real(rules, rule + at.PROBABILITY)


@routine
def _affect_all(rules: Words, state: Words, rule: int, a: int, b: int) -> int:
    """Effects on the sprites that the rule lists. A delayed one has no `a` either."""
    effect, listed = rules[rule + at.EFFECT], rules[rule + at.LISTED]
    for item in range(listed + 1, rules[listed]):
        kind, births = rules[item], state[at.BIRTHS]
        tiles_too = effect != at.UNDO_ALL
        sprite = following(rules, state, kind, 0) if tiles_too else state[kind + at.HEAD]
        while sprite and (sprite < 0 or state[sprite + at.BIRTH] < births):
            record = _record(rules, state, kind, sprite)
            if effect == at.KILL_ALL:
                kill(rules, state, record, False)
            elif effect == at.UNDO_ALL:
                x, y = state[record + at.LAST_X], state[record + at.LAST_Y]
                if x != state[record + at.X] or y != state[record + at.Y]:
                    put(rules, state, record, x, y)
            elif effect == at.TRANSFORM_TO_ALL or effect == at.TRANSFORM_TO_SINGLETON:
                _transform(rules, state, rule, rules[rule + at.OTHER_STYPE], record, b)
            elif effect == at.SUBTRACT_HEALTH_POINTS:
                a = record
                break
            else:
                speed, amount = real(state, record + at.SPEED), real(rules, rule + at.AMOUNT)
                if effect == at.INCREASE_SPEED_TO_ALL:
                    amount = speed + amount
                elif effect == at.DECREASE_SPEED_TO_ALL:
                    amount = max(speed - amount, 0.0)
                set_real(state, record + at.SPEED, max(-MAX_SPEED, min(amount, MAX_SPEED)))
            sprite = following(rules, state, kind, sprite)
    if effect == at.TRANSFORM_TO_SINGLETON:
        made = _transform(rules, state, rule, rules[rule + at.STYPE], a, b)
        if made and rules[rule + at.VALUE]:
            state[made + at.FLAGS] |= at.ORIENTED
            face(state, made, -state[b + at.FACE_X], -state[b + at.FACE_Y])
    elif effect == at.SUBTRACT_HEALTH_POINTS and a:
        state[a + at.HEALTH] -= rules[rule + at.VALUE]
        if state[a + at.HEALTH] <= rules[rule + at.AT_MOST]:
            kill(rules, state, a, False)
            return rules[rule + at.OTHER_POINTS]
    return rules[rule + at.POINTS]


@routine
def _transform(rules: Words, state: Words, rule: int, kind: int, old: int, b: int) -> int:
    """Replace a sprite with one of another kind, which is returned unless it cannot be made."""
    effect = rules[rule + at.EFFECT]
    forced = effect == at.TRANSFORM_TO_ALL or effect == at.TRANSFORM_IF_COUNT
    new = create(rules, state, kind, state[old + at.X], state[old + at.Y], forced)
    if new == 0:
        return 0
    plain = effect != at.TRANSFORM_TO_SINGLETON
    oriented = state[new + at.FLAGS] & state[old + at.FLAGS] & at.ORIENTED
    decided = plain and (state[new + at.FACE_X] or state[new + at.FACE_Y])
    if rules[rule + at.SWITCH] or (oriented and not decided):
        face(state, new, state[old + at.FACE_X], state[old + at.FACE_Y])
    state[new + at.LAST_X], state[new + at.LAST_Y] = state[old + at.LAST_X], state[old + at.LAST_Y]
    for store in range(rules[at.FIRST_STORE], rules[at.RECORD_SIZE]):
        state[new + store] = max(state[old + store], 0)
    if plain:
        state[new + at.HEALTH] = state[old + at.HEALTH]
    heir = rules[state[old + at.KIND] + at.TRAITS] & rules[kind + at.TRAITS] & at.AVATAR != 0
    if heir:
        state[at.PLAYER] = new
    kill(rules, state, old, heir)
    if b and rules[rule + at.KILL_SECOND]:
        kill(rules, state, b, True)
    return new


@routine
def _destroy(rules: Words, state: Words, rule: int, a: int, b: int) -> bool:
    effect, dies = rules[rule + at.EFFECT], True
    if effect == at.KILL_BOTH:
        kill(rules, state, b, False)
    elif effect == at.KILL_IF_ALIVE:
        if state[b + at.FLAGS] & at.MARKED:
            return True
    elif effect == at.KILL_IF_HAS_MORE or effect == at.KILL_IF_HAS_LESS:
        dies = _holds(rules, state, rule, a)
    elif effect == at.KILL_IF_OTHER_HAS_MORE:
        dies = _holds(rules, state, rule, b)
        if dies and rules[rule + at.SWITCH]:
            _add(state, b + rules[rule + at.HELD], -rules[rule + at.AT_LEAST])
    elif effect == at.KILL_IF_FROM_ABOVE:
        above = state[a + at.LAST_Y] > state[b + at.LAST_Y] + (rules[at.BLOCK] >> 1)
        dies = above and state[b + at.Y] > state[b + at.LAST_Y]
    elif effect != at.KILL_SPRITE:
        x, y = heading(state, a)
        other_x, other_y = heading(state, b)
        frontal = unit(x, y) == unit(-other_x, -other_y)
        dies = x | y == 0 or frontal == (effect == at.KILL_IF_FRONTAL)
    if dies:
        kill(rules, state, a, False)
    return dies


@inlined
def _holds(rules: Words, state: Words, rule: int, record: int) -> bool:
    amount = state[record + rules[rule + at.HELD]]
    return rules[rule + at.AT_LEAST] <= amount <= rules[rule + at.AT_MOST]


@inlined
def _add(state: Words, store: int, amount: int) -> None:
    state[store] = max(state[store] + amount, 0)


@routine
def _make(rules: Words, state: Words, rule: int, a: int, b: int) -> bool:
    effect, kind = rules[rule + at.EFFECT], rules[rule + at.STYPE]
    if effect < at.CLONE_SPRITE:
        listed, earned = rules[rule + at.LISTED], True
        if effect == at.TRANSFORM_TO_RANDOM_CHILD:
            size = rules[listed] - listed - 1
            kind = rules[listed + 1 + pick(state, size)] if size else 0
        elif effect == at.TRANSFORM_IF_COUNT:
            total = count(rules, state, listed)
            earned = rules[rule + at.AT_LEAST] <= total <= rules[rule + at.AT_MOST]
            kind = kind if earned else rules[rule + at.OTHER_STYPE]
        elif state[a + at.FLAGS] & at.DEAD:
            kind = 0
        if kind:
            _transform(rules, state, rule, kind, a, b)
        return earned

    x, y = state[a + at.X], state[a + at.Y]
    conditional = effect == at.SPAWN_IF_HAS_MORE or effect == at.SPAWN_IF_HAS_LESS
    if effect == at.CLONE_SPRITE:
        kind = state[a + at.KIND]
    elif not _lucky(rules, state, rule):
        return not conditional
    elif conditional:
        if not _holds(rules, state, rule, a):
            return False
        _add(state, a + rules[rule + at.HELD], -rules[rule + at.VALUE])
    elif effect != at.SPAWN:
        x, y = state[b + at.X], state[b + at.Y]
        if effect == at.SPAWN_BEHIND or rules[rule + at.SWITCH]:
            if not has_left(rules, state, b):
                return True
            x, y = state[b + at.LAST_X], state[b + at.LAST_Y]
        if effect != at.SPAWN_BEHIND:
            across, down = arrow(effect - at.SPAWN_ABOVE)
            x, y = x + across * rules[at.BLOCK], y + down * rules[at.BLOCK]
    create(rules, state, kind, x, y, False)
    return True


@routine
def _tally(rules: Words, state: Words, rule: int, a: int, b: int) -> bool:
    """Effects on resources, health, shields and timers."""
    effect, kind, value = rules[rule + at.EFFECT], state[a + at.KIND], rules[rule + at.VALUE]
    if effect == at.CHANGE_RESOURCE:
        if state[a + rules[rule + at.HELD]] + value > rules[rule + at.AT_MOST]:
            return False
        _add(state, a + rules[rule + at.HELD], value)
    elif effect == at.COLLECT_RESOURCE or effect == at.COLLECT_RESOURCE_IF_HELD:
        return rules[kind + at.STORE] == 0 or _collect(rules, state, rule, a, b)
    elif effect == at.SHIELD_FROM:
        listed = rules[rule + at.LISTED]
        for item in range(listed + 1, rules[listed], 2):
            if rules[item] == kind:
                state[rules[item + 1]] = state[at.TICK] + 1
        return True
    elif effect == at.ADD_TIMER:
        delay = max(rules[rule + at.PERIOD], 1)
        schedule(rules, state, rules[rule + at.DELAYED], state[at.TICK] + delay)
        return True
    else:
        health, limit = state[a + at.HEALTH] + value, rules[kind + at.HEALTH_LIMIT]
        if health >= limit and effect == at.ADD_HEALTH_POINTS:
            return False
        state[a + at.HEALTH] = health = min(health, limit)
        state[a + at.MAX_HEALTH] = max(health, state[a + at.MAX_HEALTH])
    if b and rules[rule + at.KILL_SECOND]:
        kill(rules, state, b, effect == at.CHANGE_RESOURCE)
    return True


@inlined
def _collect(rules: Words, state: Words, rule: int, a: int, b: int) -> bool:
    kind = state[a + at.KIND]
    store, worth = b + rules[kind + at.STORE], rules[kind + at.WORTH]
    room = rules[kind + at.STORE_LIMIT] - state[store]
    if rules[rule + at.EFFECT] == at.COLLECT_RESOURCE:
        taken = earned = room > 0
    else:
        taken = _holds(rules, state, rule, b)
        earned = taken and worth <= room
    if earned:
        _add(state, store, min(worth, room))
    if taken and rules[rule + at.SWITCH]:
        kill(rules, state, a, False)
    return earned


@routine
def schedule(rules: Words, state: Words, rule: int, due: int) -> None:
    """Queue a timed rule, ahead of those that are due in the same tick."""
    if state[at.TIMER_COUNT] == at.MAX_TIMERS:
        return
    state[at.TIMER_COUNT] += 1
    link = at.TIMERS
    while state[link] and state[state[link] + at.DUE] < due:
        link = state[link] + at.NEXT
    timer = allocate(rules, state)
    for word in range(rules[at.RECORD_SIZE]):
        state[timer + word] = 0
    state[timer + at.RULE], state[timer + at.DUE] = rule, due
    state[timer + at.NEXT], state[link] = state[link], timer
