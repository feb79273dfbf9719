"""Compile a game and a level to the arrays that the kernels interpret."""

from dataclasses import dataclass

import numpy as np

from core.contracts.game import RUNNING
from core.errors import NeatbenchError
from core.games.vgdl import layout as at
from core.games.vgdl.compile_rules import write_endings, write_interactions
from core.games.vgdl.compile_types import actions_of, category_of, template_of, write_type
from core.games.vgdl.description import Description
from core.games.vgdl.language import MAX_PATH_CELLS, MAX_SPRITES
from core.games.vgdl.level import Level
from core.games.vgdl.paths import first_steps
from core.games.vgdl.tables import Tables, kind_of

_ACTION_NAMES = ("UP", "LEFT", "DOWN", "RIGHT", "USE", "NIL")


@dataclass(frozen=True, eq=False)
class Program:
    rules: np.ndarray
    start: np.ndarray  # the words in use of the state before the first tick
    state_size: int
    actions: tuple[str, ...]
    stores: dict[int, int]  # where a record keeps each resource, by type id


def compile_game(description: Description, level: Level, level_file: str) -> Program:
    tables = Tables(description, level)
    head, types, block = tables.head, description.types, level.block
    head[[at.BLOCK, at.INVERSE, at.COLUMNS]] = block, -(-(2**30) // block), level.columns + 2
    head[[at.WIDTH, at.HEIGHT]] = level.columns * block, level.rows * block
    for place in sorted(tables.present):
        write_type(tables, place)
    timers = write_interactions(tables)
    write_endings(tables)
    _write_tiles(tables)
    _write_orders(tables)

    avatar = next(types[made] for made, _, _ in level.sprites if types[made].is_avatar)
    if any("Path" in types[place].kind for place in tables.present):
        _write_paths(tables, len(actions_of(avatar)) == 3, level_file)
    later = (types[place] for place in sorted(tables.present) if types[place].is_avatar)
    moves = [*dict.fromkeys(move for each in (avatar, *later) for move in actions_of(each)), at.NIL]
    head[at.ACTIONS] = tables.add_list(moves)

    head[at.FIRST_RECORD] = tables.state_size
    start = _first_state(tables, timers)
    tables.reserve(at.MAX_RECORDS * tables.record_size)
    head[at.STAND_INS] = tables.reserve(3 * tables.record_size)
    head[at.GRID] = tables.reserve(2 * (level.columns + 2) * (level.rows + 2))
    head[at.DOOMED] = tables.reserve(2 * (MAX_SPRITES + 1))
    head[at.FOUND] = tables.reserve(8 * (MAX_SPRITES + 2))  # four ways to each target, seen twice
    actions = tuple(f"ACTION_{_ACTION_NAMES[move]}" for move in moves)
    return Program(tables.finish(), start, tables.state_size, actions, tables.stores)


def _write_orders(tables: Tables) -> None:
    types, head, updated = tables.types, tables.head, tables.description.update_order
    order = [*updated, *(place for place in range(len(types)) if place not in updated)]
    head[at.ORDER] = tables.add_kinds(place for place in order if place in tables.record_types)
    shown = [place for place in reversed(updated) if not types[place].options["invisible"]]
    head[at.DRAW_ORDER] = tables.add_kinds(place for place in shown if place in tables.present)

    categories = {place: category_of(types[place]) for place in sorted(tables.present)}
    shots = {
        each for sprite in types if sprite.is_avatar for each in sprite.options.get("stype", ())
    }
    for category in range(at.FROM_AVATAR):
        members = (place for place, found in categories.items() if found == category)
        head[at.CATEGORIES + category] = tables.add_kinds(members)
    movable = (place for place in sorted(shots) if categories.get(place) == at.MOVABLE)
    head[at.CATEGORIES + at.FROM_AVATAR] = tables.add_kinds(movable)


def _write_tiles(tables: Tables) -> None:
    level, head = tables.level, tables.head
    sprites = np.array(level.sprites)
    under = np.zeros((level.rows + 3, level.columns + 3), np.int32)
    places, first = [np.zeros((1, 2), int)], 1
    for place in sorted(tables.tile_types):
        kind, cells = kind_of(place), sprites[sprites[:, 0] == place, 1:]
        numbers = np.zeros((level.rows + 2, level.columns + 2), np.int64)
        numbers[cells[:, 1] + 1, cells[:, 0] + 1] = first + np.arange(len(cells))
        under[cells[:, 1] + 1, cells[:, 0] + 1] |= tables.bits.get(place, 0)
        head[kind + at.FIRST_TILE], head[kind + at.END_TILE] = first, first + len(cells)
        head[kind + at.TILE_MAP] = tables.add(numbers)
        if category_of(tables.types[place]) is not None:
            head[kind + at.NEAREST] = tables.add(_nearest(numbers))
        places.append(cells * level.block)
        first += len(cells)
    head[at.TILES] = tables.add(np.concatenate(places))
    head[at.TILE_STATES] = tables.reserve(first // 8 + 1)
    alone, beside = under[:, :-1], under[:, :-1] | under[:, 1:]
    ways = alone[:-1], beside[:-1], alone[:-1] | alone[1:], beside[:-1] | beside[1:]
    head[at.TILES_UNDER] = tables.add(np.stack(ways, axis=-1))


def _nearest(numbers: np.ndarray) -> np.ndarray:
    """For each cell, the nearest tile and, among equals, the oldest: a distance transform."""
    scale = MAX_SPRITES + 1
    keys = np.where(numbers > 0, numbers, 2**40)
    for _ in range(2):
        line = np.arange(len(keys))
        costs = (line[:, None] - line) ** 2 * scale
        keys = np.stack([(keys + cost[:, None]).min(axis=0) for cost in costs], axis=1)
    return keys % scale


def _write_paths(tables: Tables, sideways_only: bool, file: str) -> None:
    level = tables.level
    if level.columns * level.rows > MAX_PATH_CELLS:
        raise NeatbenchError(
            f"{file} has more than {MAX_PATH_CELLS:,} cells, the limit in games with path chasers."
        )
    blocked = np.zeros((level.rows, level.columns), bool)
    for made, column, row in level.sprites:
        if made in tables.description.options["obs"] and not tables.types[made].options["hidden"]:
            blocked[row, column] = True
    steps = first_steps(blocked, sideways_only)
    tables.head[at.PATHS] = tables.add(tables.add(steps) + steps.shape[1] * np.arange(len(steps)))


def _first_state(tables: Tables, timers: list[tuple[int, int]]) -> np.ndarray:
    level, size = tables.level, tables.record_size
    records = [sprite for sprite in level.sprites if sprite[0] not in tables.tile_types]
    top = tables.state_size
    state = np.zeros(top + size * (len(records) + len(timers)), np.int32)
    templates = {place: template_of(tables, place) for place in {each[0] for each in records}}
    for birth, (made, column, row) in enumerate(records):
        kind, record = kind_of(made), state[top : top + size]
        record[:] = templates[made]
        record[at.X] = record[at.LAST_X] = column * level.block
        record[at.Y] = record[at.LAST_Y] = row * level.block
        record[at.BIRTH], record[at.PREVIOUS] = birth, (last := state[kind + at.TAIL])
        state[last + at.NEXT if last else kind + at.HEAD] = state[kind + at.TAIL] = top
        state[kind + at.COUNT] += 1
        if tables.types[made].is_avatar:
            state[at.PLAYER] = top
        top += size
    for kind in map(kind_of, tables.tile_types):
        tiles = tables.head[kind + at.END_TILE] - tables.head[kind + at.FIRST_TILE]
        state[kind + at.COUNT] = state[kind + at.TILE_COUNT] = tiles
    link = at.TIMERS
    for rule, due in timers:
        state[[link, top + at.RULE, top + at.DUE]] = top, rule, due
        link, top = top + at.NEXT, top + size
    state[[at.TOP, at.OUTCOME, at.CHANGED, at.TIMER_COUNT]] = top, RUNNING, 1, len(timers)
    state[[at.BIRTHS, at.POPULATION]] = len(records), len(level.sprites)
    return state
