"""The sprite of an observation category that is nearest to a place."""

from core.games.vgdl import layout as at
from core.games.vgdl.memory import Words
from core.games.vgdl.sprites import position, tile_state
from core.games.vgdl.strays import flight
from core.kernels import inlined, routine

NOWHERE = 2.0**80  # as a squared distance


@inlined
def nearest(
    rules: Words, state: Words, category: int, x: int, y: int
) -> tuple[float, float, float]:
    """The squared distance and the offset. Among equals: the lowest type id, then the oldest."""
    least, best_x, best_y = NOWHERE, 0.0, 0.0
    shot = at.SHOT if category == at.FROM_AVATAR else 0
    tested = at.SHOT if category == at.MOVABLE else shot
    kinds = rules[at.CATEGORIES + category]
    for item in range(kinds + 1, rules[kinds]):
        kind = rules[item]
        if state[kind + at.TILE_COUNT] and not shot:
            tile_x, tile_y = position(rules, state, -nearest_tile(rules, state, kind, x, y))
            across, down = float(tile_x - x), float(tile_y - y)
            if across * across + down * down < least:
                least, best_x, best_y = across * across + down * down, across, down
        record, best, birth = state[kind + at.HEAD], 0, 0
        while record:  # with no branch on the distance, which a processor cannot foresee
            across, down = float(state[record + at.X] - x), float(state[record + at.Y] - y)
            distance = across * across + down * down
            distance = distance if state[record + at.FLAGS] & tested == shot else NOWHERE
            best += (record - best) * (distance < least)
            least, record = min(least, distance), state[record + at.NEXT]
        if best:
            best_x, best_y = float(state[best + at.X] - x), float(state[best + at.Y] - y)
            birth = state[best + at.BIRTH]
        record = state[kind + at.STRAYS]
        while record and state[record + at.FLAGS] & tested == shot:
            flown_x, flown_y = flight(state, record, kind)
            if float(flown_x + flown_y) ** 2 > least:
                break
            across = float(state[record + at.X] + flown_x - x)
            down = float(state[record + at.Y] + flown_y - y)
            distance = across * across + down * down
            if distance < least or (distance == least and state[record + at.BIRTH] < birth):
                least, best_x, best_y, birth = distance, across, down, state[record + at.BIRTH]
            record = state[record + at.NEXT]
    return least, best_x, best_y


@inlined
def are_tiles(rules: Words, state: Words, category: int) -> bool:
    """Whether a category has no other sprites."""
    kinds, others = rules[at.CATEGORIES + category], 0
    item = kinds + 1
    while item < rules[kinds]:
        others |= state[rules[item] + at.HEAD] | state[rules[item] + at.STRAYS]
        item += 1
    return others == 0


@inlined
def nearest_tile(rules: Words, state: Words, kind: int, x: int, y: int) -> int:
    """From a whole cell it is looked up, unless that tile is gone."""
    block = rules[at.BLOCK]
    column = max(0, min(x, rules[at.WIDTH] - block)) * rules[at.INVERSE] >> 30
    row = max(0, min(y, rules[at.HEIGHT] - block)) * rules[at.INVERSE] >> 30
    if column * block == x and row * block == y:
        tile = rules[rules[kind + at.NEAREST] + (row + 1) * rules[at.COLUMNS] + column + 1]
        if not tile_state(rules, state, tile) & at.GONE:
            return tile
    return _search(rules, state, kind, x, y, column, row)


@routine
def _search(rules: Words, state: Words, kind: int, x: int, y: int, column: int, row: int) -> int:
    """Look through rings of cells around one, or through the tiles themselves if that is less."""
    block, columns = rules[at.BLOCK], rules[at.COLUMNS]
    rows = rules[at.HEIGHT] * rules[at.INVERSE] >> 30
    first, end = rules[kind + at.FIRST_TILE], rules[kind + at.END_TILE]
    best, least, ring = 0, NOWHERE, 0
    slack = max(abs(x - column * block), abs(y - row * block))
    while slack < block and 4 * ring * ring < end - first - 4:
        reach = float(ring * block - slack)
        if reach > 0 and reach * reach > least:
            return best
        for down in range(max(row - ring, 0), min(row + ring + 1, rows)):
            across = column - ring
            while across <= column + ring:
                if 0 <= across < columns - 2:
                    tile = rules[rules[kind + at.TILE_MAP] + (down + 1) * columns + across + 1]
                    if tile:
                        best, least = _closer(rules, state, tile, x, y, best, least)
                across += 1 if abs(down - row) == ring else 2 * ring
        ring += 1
    for tile in range(first, end):
        best, least = _closer(rules, state, tile, x, y, best, least)
    return best


@inlined
def _closer(
    rules: Words, state: Words, tile: int, x: int, y: int, best: int, least: float
) -> tuple[int, float]:
    tile_x, tile_y = position(rules, state, -tile)
    across, down = float(tile_x - x), float(tile_y - y)
    distance = across * across + down * down
    closer = distance < least or (distance == least and tile < best)
    if closer and not tile_state(rules, state, tile) & at.GONE:
        return tile, distance
    return best, least
