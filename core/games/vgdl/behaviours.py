"""What each class of sprite does on its own, before any interaction."""

from core.games.vgdl import layout as at
from core.games.vgdl.chasing import chase, errs, track, wander
from core.games.vgdl.java_random import fine, happens, pick
from core.games.vgdl.memory import Words, real
from core.games.vgdl.sprites import (
    arrow,
    create,
    drift,
    face,
    heading,
    kill,
    note_places,
    unit,
    walk,
)
from core.games.vgdl.strays import set_aside
from core.kernels import inlined, routine, unsigned


@inlined
def _prepare(state: Words, record: int) -> None:
    state[record + at.LAST_X] = state[record + at.X]
    state[record + at.LAST_Y] = state[record + at.Y]
    state[record + at.WAITED] += 1


@inlined
def has_left(rules: Words, state: Words, record: int) -> bool:
    """Whether a sprite is clear of where it was when the tick began."""
    x = state[record + at.X] - state[record + at.LAST_X]
    y = state[record + at.Y] - state[record + at.LAST_Y]
    return max(abs(x), abs(y)) >= rules[at.BLOCK]


@inlined
def play(rules: Words, state: Words, action: int) -> None:
    """The avatar's turn."""
    record = state[at.PLAYER]
    if state[record + at.FLAGS] & at.DEAD:
        return
    kind = state[record + at.KIND]
    behaviour = rules[kind + at.BEHAVIOUR]
    if not rules[kind + at.MOVES] >> action & 1:
        action = at.NIL
    _prepare(state, record)
    x, y = arrow(action)
    if behaviour >= at.DRIFTING:
        ahead = x * state[record + at.FACE_X] + y * state[record + at.FACE_Y]
        steers = behaviour == at.ONGOING or (behaviour == at.ONGOING_TURNING and ahead == 0)
        if steers and action < at.USE and state[record + at.FLAGS] & at.ORIENTED:
            face(state, record, x, y)
        drift(rules, state, record, kind)
        if behaviour == at.ONGOING_TURNING and has_left(rules, state, record):
            x, y = state[record + at.LAST_X], state[record + at.LAST_Y]
            create(rules, state, rules[rules[kind + at.MAKES] + 1], x, y, False)
    elif action < at.USE:
        stepped = walk(rules, state, record, kind, x, y, real(state, record + at.SPEED))
        if stepped and behaviour == at.TURNING:
            x, y = heading(state, record)
            face(state, record, x, y)
    if action == at.USE:
        _shoot(rules, state, record, kind)


@routine
def _shoot(rules: Words, state: Words, record: int, kind: int) -> None:
    """Fire the first weapon that has ammunition."""
    weapon, store = rules[kind + at.MAKES] + 1, rules[kind + at.AMMO] + 1
    while rules[store] and state[record + rules[store]] <= rules[kind + at.AMMO_FLOOR]:
        weapon, store = weapon + 1, store + 1
        if weapon == rules[rules[kind + at.MAKES]]:
            return
    aimed = rules[kind + at.BEHAVIOUR] != at.FLAK
    x, y = state[record + at.X], state[record + at.Y]
    face_x, face_y = state[record + at.FACE_X], state[record + at.FACE_Y]
    if aimed:
        across, down = unit(face_x, face_y)
        x, y = int(x + across * rules[at.BLOCK]), int(y + down * rules[at.BLOCK])
    shot = create(rules, state, rules[weapon], x, y, False)
    if shot:
        state[shot + at.FLAGS] |= at.SHOT
        if aimed and state[shot + at.FLAGS] & at.ORIENTED:
            face(state, shot, face_x, face_y)
        if rules[store]:
            state[record + rules[store]] -= rules[kind + at.AMMO_COST]


@inlined
def update(rules: Words, state: Words, kind: int) -> None:
    """The turn of a kind's sprites. Each is entered in the grid where it ends up."""
    behaviour = rules[kind + at.BEHAVIOUR]
    if behaviour == at.PLAIN:
        _drift_all(rules, state, kind)
        if rules[kind + at.TRAITS] & at.MAY_STRAY:
            set_aside(rules, state, kind)
    elif behaviour == at.WANDERER:
        _wander_all(rules, state, kind)
    elif at.IDLE < behaviour < at.WALKING:
        _act_all(rules, state, kind)
    note_places(rules, state, state[kind + at.HEAD], 0, kind)


@routine
def _drift_all(rules: Words, state: Words, kind: int) -> None:
    """Missiles, flickers and boxes are most of what moves, so they have a short loop."""
    record, lifetime = state[kind + at.HEAD], rules[kind + at.LIFETIME]
    while record:
        _prepare(state, record)
        drift(rules, state, record, kind)
        state[record + at.AGE] = age = state[record + at.AGE] + 1
        if age > lifetime:
            kill(rules, state, record, False)
        record = state[record + at.NEXT]


@routine
def _wander_all(rules: Words, state: Words, kind: int) -> None:
    record = state[kind + at.HEAD]
    while record:
        _prepare(state, record)
        drift(rules, state, record, kind)
        _go(rules, state, record, kind, wander(rules, state, record, kind))
        record = state[record + at.NEXT]


@inlined
def _go(rules: Words, state: Words, record: int, kind: int, direction: int) -> None:
    if direction != at.NIL:
        x, y = arrow(direction)
        walk(rules, state, record, kind, x, y, real(state, record + at.SPEED))


@routine
def _act_all(rules: Words, state: Words, kind: int) -> None:
    behaviour = rules[kind + at.BEHAVIOUR]
    record, last = state[kind + at.HEAD], state[kind + at.TAIL]
    while True:
        _prepare(state, record)
        _act(rules, state, record, kind, behaviour)
        if record == last:
            return
        record = state[record + at.NEXT]


@inlined
def _act(rules: Words, state: Words, record: int, kind: int, behaviour: int) -> None:
    spawns = at.SPAWNER <= behaviour <= at.MIXED_BOMBER
    if spawns:
        _spawn(rules, state, record, kind, behaviour)
    elif behaviour == at.RANDOM_MISSILE and (
        state[record + at.FACE_X] == state[record + at.FACE_Y] == -1
    ):
        x, y = arrow(pick(state, 4))
        face(state, record, x, y)
    drift(rules, state, record, kind)

    if behaviour == at.CHASER:
        direction = chase(rules, state, record, kind)
    elif behaviour >= at.PATH_CHASER:
        direction = (
            pick(state, 4) if errs(rules, state, kind) else track(rules, state, record, kind)
        )
    else:
        state[record + at.AGE] = age = state[record + at.AGE] + 1
        spent = spawns and state[record + at.COUNTER] >= rules[kind + at.LIMIT]
        if age > rules[kind + at.LIFETIME] or spent:
            kill(rules, state, record, False)
        if behaviour == at.SPREADER and age == 2:
            _spread(rules, state, record, kind)
        return
    _go(rules, state, record, kind, direction)


@inlined
def _spawn(rules: Words, state: Words, record: int, kind: int, behaviour: int) -> None:
    item, end = rules[kind + at.MAKES] + 1, rules[rules[kind + at.MAKES]]
    if behaviour == at.RANDOM_BOMBER:
        x, y = arrow(pick(state, 4))
        walk(rules, state, record, kind, x, y, real(state, record + at.SPEED))
    elif behaviour == at.MIXED_BOMBER:
        item += pick(state, end - item)
        end = item + 1
    if state[record + at.AGE] == 0:
        state[record + at.MEMORY] = state[at.TICK]
    cooldown = rules[kind + at.COOLDOWN]
    is_due = (
        cooldown == 1
        or unsigned(state[record + at.MEMORY] + state[at.TICK]) % unsigned(cooldown) == 0
    )
    if not happens(state, real(rules, kind + at.CHANCE) if is_due else 0.0):
        return
    while item < end:
        child = create(rules, state, rules[item], state[record + at.X], state[record + at.Y], False)
        if child:
            state[record + at.COUNTER] += 1
            if rules[kind + at.CHILD_X] or rules[kind + at.CHILD_Y]:
                face(state, child, rules[kind + at.CHILD_X], rules[kind + at.CHILD_Y])
            elif state[child + at.FACE_X] == state[child + at.FACE_Y] == 0:
                face(state, child, state[record + at.FACE_X], state[record + at.FACE_Y])
        item += 1


@routine
def _spread(rules: Words, state: Words, record: int, kind: int) -> None:
    direction = 0
    while direction < 4:
        if fine(state) < real(rules, kind + at.CHANCE):
            x, y = arrow(direction)
            x = state[record + at.LAST_X] + x * rules[at.BLOCK]
            y = state[record + at.LAST_Y] + y * rules[at.BLOCK]
            create(rules, state, rules[rules[kind + at.MAKES] + 1], x, y, False)
        direction += 1
