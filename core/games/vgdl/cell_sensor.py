"""The cells around the avatar, a sheet for each category, and a substrate that acts on them."""

import math
from typing import NamedTuple

import numpy as np

from core.games.vgdl import layout as at
from core.games.vgdl.categories import CATEGORIES
from core.games.vgdl.memory import constants, words
from core.games.vgdl.sprites import tile_state
from core.kernels import kernel


class Substrates(NamedTuple):
    """The weights are as `ForwardModel.run_substrates` takes them."""

    into_hidden: np.ndarray
    into_actions: np.ndarray
    cells: np.ndarray  # room for what is sensed, as bool (rows, columns, categories)
    hidden: np.ndarray  # and for the hidden nodes' values


def with_room(into_hidden: np.ndarray, into_actions: np.ndarray) -> Substrates:
    side = math.isqrt(into_hidden.shape[1] // len(CATEGORIES))
    cells = np.zeros((side, side, len(CATEGORIES)), bool)
    return Substrates(into_hidden, into_actions, cells, np.zeros(into_hidden.shape[2]))


@kernel(_nrt=False)
def sense_cells(rules: np.ndarray, state: np.ndarray, cells: np.ndarray) -> None:
    """A sprite counts in the cell that its offset from the avatar rounds to."""
    table, now, side = constants(rules), words(state), len(cells)
    avatar, block = now[at.PLAYER], table[at.BLOCK]
    columns, rows = table[at.WIDTH] // block, table[at.HEIGHT] // block
    # The corner of the first cell, for a sprite's top left.
    left = now[avatar + at.X] - side // 2 * block - block // 2
    top = now[avatar + at.Y] - side // 2 * block - block // 2
    first_column, first_row = -(-left // block), -(-top // block)
    flat = cells.reshape(cells.size)
    for place in range(len(flat)):
        flat[place] = False
    for category in range(len(CATEGORIES)):
        shot = at.SHOT if category == at.FROM_AVATAR else 0
        tested = at.SHOT if category == at.MOVABLE else shot
        kinds = table[at.CATEGORIES + category]
        for item in range(kinds + 1, table[kinds]):
            kind = table[item]
            if now[kind + at.TILE_COUNT] and not shot:
                for row in range(max(first_row, 0), min(first_row + side, rows)):
                    line = table[kind + at.TILE_MAP] + (row + 1) * table[at.COLUMNS] + 1
                    for column in range(max(first_column, 0), min(first_column + side, columns)):
                        tile = table[line + column]
                        if tile and not tile_state(table, now, tile) & at.GONE:
                            cells[row - first_row, column - first_column, category] = True
            record = now[kind + at.HEAD]
            while record:
                across, down = now[record + at.X] - left, now[record + at.Y] - top
                is_inside = 0 <= across < side * block and 0 <= down < side * block
                if is_inside and now[record + at.FLAGS] & tested == shot:
                    cells[down // block, across // block, category] = True
                record = now[record + at.NEXT]


@kernel(_nrt=False)
def choose_by_cells(rules: np.ndarray, state: np.ndarray, substrates: Substrates, row: int) -> int:
    """The action with the highest sum, or the first of them."""
    into_hidden, into_actions = substrates.into_hidden[row], substrates.into_actions[row]
    hidden, cells = substrates.hidden, substrates.cells.reshape(substrates.cells.size)
    sense_cells(rules, state, substrates.cells)
    for node in range(len(hidden)):
        hidden[node] = into_hidden[len(cells), node]
    for cell in range(len(cells)):
        if cells[cell]:
            for node in range(len(hidden)):
                hidden[node] += into_hidden[cell, node]
    for node in range(len(hidden)):
        hidden[node] = math.tanh(hidden[node])
    best, highest = 0, -np.inf
    for action in range(into_actions.shape[1]):
        total = 0.0
        for node in range(len(hidden)):
            total += hidden[node] * into_actions[node, action]
        if total > highest:
            best, highest = action, total
    return best
