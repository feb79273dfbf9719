"""Sprites in the state: finding, making, moving and removing them."""

import math

from core.games.vgdl import layout as at
from core.games.vgdl.language import MAX_SPRITES
from core.games.vgdl.memory import Words, real, set_wide, wide
from core.kernels import inlined, routine


@inlined
def tile_state(rules: Words, state: Words, tile: int) -> int:
    return state[rules[at.TILE_STATES] + (tile >> 3)] >> 2 * (tile & 7) & 3


@inlined
def following(rules: Words, state: Words, kind: int, sprite: int) -> int:
    """The next younger sprite of a kind, or 0 after the last. After 0 comes the oldest."""
    if sprite > 0:
        return state[sprite + at.NEXT]
    if state[kind + at.TILE_COUNT]:
        tile = 1 - sprite if sprite else rules[kind + at.FIRST_TILE]
        while tile < rules[kind + at.END_TILE]:
            if not tile_state(rules, state, tile) & at.GONE:
                return -tile
            tile += 1
    return state[kind + at.HEAD]


@inlined
def position(rules: Words, state: Words, sprite: int) -> tuple[int, int]:
    if sprite > 0:
        return state[sprite + at.X], state[sprite + at.Y]
    return rules[rules[at.TILES] - 2 * sprite], rules[rules[at.TILES] - 2 * sprite + 1]


@routine
def stand_in(rules: Words, state: Words, kind: int, tile: int, slot: int) -> int:
    """A record for a tile, in one of three slots, so that effects need not know about tiles."""
    record = rules[at.STAND_INS] + slot * rules[at.RECORD_SIZE]
    template, word = rules[kind + at.TEMPLATE], 0
    while word < rules[at.RECORD_SIZE]:
        set_wide(state, record + word, wide(rules, template + word))
        word += 2
    x, y = position(rules, state, -tile)
    state[record + at.X] = state[record + at.LAST_X] = x
    state[record + at.Y] = state[record + at.LAST_Y] = y
    state[record + at.TILE] = -tile
    if tile_state(rules, state, tile) & at.DOOMED_TILE:
        state[record + at.FLAGS] |= at.MARKED
    return record


@inlined
def corners(rules: Words, state: Words, record: int) -> tuple[int, int, int]:
    """The first cell that a record touches, and the offsets, maybe 0, to those right and below."""
    packed = state[record + at.CELL]
    return packed >> 2, packed & 1, (packed >> 1 & 1) * rules[at.COLUMNS]


@inlined
def bit_slot(bit: int) -> int:
    """A different number below 32 for each single bit, by a de Bruijn sequence."""
    return bit * 0x077CB531 >> 27 & 31


@inlined
def _enter(state: Words, entry: int, empty: int, bit: int) -> int:
    """Add a visitor to a cell's entry, and return those before. An earlier STAMP's is `empty`."""
    earlier = max(wide(state, entry), empty)
    crowded = earlier + (at.CROWDED - 1) & at.CROWDED  # any BIT carries over into it
    set_wide(state, entry, earlier | crowded | bit)
    return earlier


@routine
def note_places(rules: Words, state: Words, record: int, end: int, kind: int) -> None:
    """Enter a run of records in this tick's grid, and flag the rules that they may now set off.

    Each cell gathers the BITs of all kinds that have been in it during the tick. That may say too
    much but never too little, and lets a tick pass over the rules whose sprites are far apart.
    """
    block, inverse, columns = rules[at.BLOCK], rules[at.INVERSE], rules[at.COLUMNS]
    width, height, grid = rules[at.WIDTH], rules[at.HEIGHT], rules[at.GRID]
    bit, interest = rules[kind + at.BIT], rules[kind + at.INTEREST]
    under, empty, near = rules[at.TILES_UNDER], state[at.STAMP] << 32, 0
    next_x, next_y = state[record + at.X], state[record + at.Y]
    while record != end:
        # The next place is read early, or the processor would wait for the grid's addresses.
        x, y, after = next_x, next_y, state[record + at.NEXT]
        next_x, next_y = state[after + at.X], state[after + at.Y]
        column, row = x * inverse >> 30, y * inverse >> 30
        if x | y | width - block - x | height - block - y < 0:
            state[at.OUTSIDE] |= bit
            beyond = max(max(-x, x - width), max(-y, y - height))
            if beyond > at.FAR * block and rules[kind + at.TRAITS] & at.WATCHED:
                state[at.RECALL] |= at.ASKED
            x, y = max(-block, min(x, width)), max(-block, min(y, height))
            column, row = max(x * inverse >> 30, -1), max(y * inverse >> 30, -1)
        if interest:
            cell = (row + 1) * columns + column + 1
            upper, packed = grid + 2 * cell, 4 * cell
            near |= _enter(state, upper, empty, bit)
            if column * block != x:
                packed += 1
                near |= _enter(state, upper + 2, empty, bit)
            if row * block != y:
                packed += 2
                near |= _enter(state, upper + 2 * columns, empty, bit)
                if packed & 1:
                    near |= _enter(state, upper + 2 * columns + 2, empty, bit)
            state[record + at.CELL] = packed
            state[record + at.TILES_NEAR] = tiles = rules[under + packed]
            near |= tiles
        record = after
    near &= interest
    while near:
        lowest = near & -near
        contact = rules[kind + at.CONTACTS] + 2 * bit_slot(lowest)
        set_wide(state, at.PENDING, wide(state, at.PENDING) | wide(rules, contact))
        near ^= lowest


@inlined
def put(rules: Words, state: Words, record: int, x: int, y: int) -> None:
    """Set a sprite down outside its own update. A tile is only ever put where it is."""
    if state[record + at.TILE] >= 0:
        state[record + at.X], state[record + at.Y] = x, y
        note_places(rules, state, record, state[record + at.NEXT], state[record + at.KIND])


@inlined
def allocate(rules: Words, state: Words) -> int:
    record = state[at.FREE]
    if record:
        state[at.FREE] = state[record + at.NEXT]
        return record
    state[at.TOP] += rules[at.RECORD_SIZE]
    return state[at.TOP] - rules[at.RECORD_SIZE]


@inlined
def release(state: Words, record: int) -> None:
    state[record + at.NEXT], state[at.FREE] = state[at.FREE], record


@routine
def count(rules: Words, state: Words, kinds: int) -> int:
    """The sprites of a list of kinds, dead and marked ones too."""
    total, item = 0, kinds + 1
    while item < rules[kinds]:
        total += state[rules[item] + at.COUNT]
        item += 1
    return total


@routine
def create(rules: Words, state: Words, kind: int, x: int, y: int, forced: bool) -> int:
    """A new record, or 0 if there are too many sprites or, unless forced, a singleton forbids."""
    template = rules[kind + at.TEMPLATE]
    if state[at.POPULATION] > MAX_SPRITES or template == 0:
        return 0
    if not forced and count(rules, state, rules[kind + at.GUARDS]):
        return 0
    record, word = allocate(rules, state), 0
    while word < rules[at.RECORD_SIZE]:
        set_wide(state, record + word, wide(rules, template + word))
        word += 2
    state[record + at.LAST_X], state[record + at.LAST_Y] = x, y
    state[record + at.BIRTH] = state[at.BIRTHS]
    state[record + at.PREVIOUS] = last = state[kind + at.TAIL]
    state[last + at.NEXT if last else kind + at.HEAD] = state[kind + at.TAIL] = record
    state[kind + at.COUNT] += 1
    state[at.BIRTHS] += 1
    state[at.POPULATION] += 1
    state[at.CHANGED] = 1
    put(rules, state, record, x, y)
    return record


@routine
def kill(rules: Words, state: Words, record: int, consumed: bool) -> None:
    """Mark a sprite for removal. An avatar stays as a dead one, unless another has replaced it."""
    kind, flags = state[record + at.KIND], state[record + at.FLAGS]
    state[at.CHANGED] = 1
    if rules[kind + at.TRAITS] & at.AVATAR and (not consumed or record == state[at.PLAYER]):
        state[kind + at.DEAD_COUNT] += not flags & at.DEAD
        state[record + at.FLAGS] = flags | at.DEAD
        return
    state[record + at.FLAGS] = flags | at.MARKED
    sprite, tile = record, -state[record + at.TILE]
    if tile > 0:
        if tile_state(rules, state, tile):
            return
        state[rules[at.TILE_STATES] + (tile >> 3)] |= at.DOOMED_TILE << 2 * (tile & 7)
        sprite = -tile
    elif flags & at.MARKED:
        return
    entry = rules[at.DOOMED] + 2 * state[at.DOOMED_COUNT]
    state[entry], state[entry + 1] = sprite, kind
    state[at.DOOMED_COUNT] += 1


@routine
def remove_marked(rules: Words, state: Words) -> None:
    while state[at.DOOMED_COUNT]:
        state[at.DOOMED_COUNT] -= 1
        entry = rules[at.DOOMED] + 2 * state[at.DOOMED_COUNT]
        sprite, kind = state[entry], state[entry + 1]
        state[kind + at.COUNT] -= 1
        state[at.POPULATION] -= 1
        if sprite < 0:
            state[rules[at.TILE_STATES] + (-sprite >> 3)] |= at.GONE << 2 * (-sprite & 7)
            state[kind + at.TILE_COUNT] -= 1
            continue
        if rules[at.HAS_PURSUERS]:
            _leave_trace(rules, state, sprite)
        state[kind + at.DEAD_COUNT] -= state[sprite + at.FLAGS] & at.DEAD != 0
        unlink(state, sprite, kind)
        release(state, sprite)


@inlined
def unlink(state: Words, record: int, kind: int) -> None:
    before, after = state[record + at.PREVIOUS], state[record + at.NEXT]
    state[before + at.NEXT if before else kind + at.HEAD] = after
    state[after + at.PREVIOUS if after else kind + at.TAIL] = before


@routine
def _leave_trace(rules: Words, state: Words, removed: int) -> None:
    """A pursuer whose quarry is removed keeps heading for where that was."""
    item = rules[at.ORDER] + 1
    while item < rules[rules[at.ORDER]]:
        kind = rules[item]
        record = state[kind + at.HEAD] if rules[kind + at.BEHAVIOUR] == at.PURSUER else 0
        while record:
            if state[record + at.QUARRY] == removed:
                state[record + at.QUARRY] = -1
                state[record + at.QUARRY_X] = state[removed + at.X]
                state[record + at.QUARRY_Y] = state[removed + at.Y]
            record = state[record + at.NEXT]
        item += 1


@inlined
def arrow(direction: int) -> tuple[int, int]:
    """The vector of UP, LEFT, DOWN or RIGHT."""
    return (direction & 1) * (direction - 2), (~direction & 1) * (direction - 1)


@inlined
def face(state: Words, record: int, x: int, y: int) -> None:
    state[record + at.FACE_X], state[record + at.FACE_Y] = x, y


@routine
def heading(state: Words, record: int) -> tuple[int, int]:
    """The way a sprite has moved in this tick, as a facing."""
    x = state[record + at.X] - state[record + at.LAST_X]
    y = state[record + at.Y] - state[record + at.LAST_Y]
    if x and y:
        return 2 * x, 2 * y
    return int(x > 0) - int(x < 0), int(y > 0) - int(y < 0)


@inlined
def unit(x: int, y: int) -> tuple[float, float]:
    """A facing as a vector."""
    if -2 < x < 2:
        return float(x), float(y)
    length = math.sqrt(float(x) * x + float(y) * y)
    return x / length, y / length


@inlined
def step(rules: Words, state: Words, record: int, kind: int, x: int, y: int, speed: float) -> bool:
    """Move along a facing if the cooldown allows, by `speed` blocks in whole pixels."""
    if state[record + at.WAITED] < rules[kind + at.COOLDOWN] or x | y == 0:
        return False
    length = int(speed * rules[at.BLOCK])
    if length == 0:
        length = int(real(state, record + at.SPEED))
    if length == 0:
        return False
    if -2 < x < 2:
        x, y = x * length, y * length
    else:
        across, down = unit(x, y)
        x, y = int(across * length), int(down * length)
    state[record + at.X] += x
    state[record + at.Y] += y
    state[record + at.WAITED] = 0
    return True


@inlined
def drift(rules: Words, state: Words, record: int, kind: int) -> None:
    """The passive move: an oriented sprite goes on its way, from its second tick."""
    flags = state[record + at.FLAGS]
    if rules[kind + at.TRAITS] & at.STATIC:
        return
    if not flags & at.STARTED:
        state[record + at.FLAGS] = flags | at.STARTED
    elif flags & at.ORIENTED:
        speed = real(state, record + at.SPEED)
        x, y = state[record + at.FACE_X], state[record + at.FACE_Y]
        step(rules, state, record, kind, x, y, 1.0 if speed == -1 else speed)


@inlined
def walk(rules: Words, state: Words, record: int, kind: int, x: int, y: int, speed: float) -> bool:
    """The active move: turn on the spot if the sprite must, or step. Tells whether it stepped."""
    traits = rules[kind + at.TRAITS]
    if traits & (at.STATIONARY | at.ROTATES):
        if traits & at.STATIONARY or x | y == 0:
            return False
        turned = state[record + at.FACE_X] != x or state[record + at.FACE_Y] != y
        if turned and state[record + at.FLAGS] & at.ORIENTED:
            face(state, record, x, y)
            return False
    if speed == 0:
        speed = real(state, record + at.SPEED)
        speed = speed if speed > 0 else 1.0
    return step(rules, state, record, kind, x, y, speed)
