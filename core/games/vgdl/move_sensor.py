"""Inputs for each sprite type and relative to each action, and a network that rates them."""

from typing import NamedTuple

import numpy as np

from core.games.vgdl import layout as at
from core.games.vgdl.game import GridGame
from core.games.vgdl.inputs import OF_A_MOVE, move_inputs, sensed_types
from core.games.vgdl.memory import Words, constants, words
from core.games.vgdl.nearest import nearest_tile
from core.games.vgdl.sprites import arrow, position, tile_state
from core.games.vgdl.tables import kind_of
from core.kernels import inlined, kernel, routine
from core.neat.plain import PlainNetwork, output_sum
from core.streams import below

# Places among the inputs, in the order of `move_inputs`.
_WAIT, _AGAIN, _BEEN = range(_OWN := len(OF_A_MOVE))
_TOWARDS, _BESIDE = range(2)
_REACH = 3  # in blocks, at which a sprite is no longer beside a place
_NOWHERE = 2**40


class Moves(NamedTuple):
    kinds: np.ndarray
    inputs: np.ndarray  # room for a row for each action
    targets: np.ndarray  # and for the place to which each leads


def move_sensor(game: GridGame) -> tuple[tuple[str, ...], Moves]:
    """The inputs' names, and the sensor. It leaves out the types that this level cannot have."""
    types = {
        name: kind_of(place)
        for name, place in sensed_types(game.description).items()
        if game.rules[kind_of(place) + at.TEMPLATE]
    }
    names, actions = move_inputs(types, "ACTION_USE" in game.actions), len(game.actions)
    room = np.zeros((actions, len(names))), np.zeros((actions, 2), np.int64)
    return names, Moves(np.array(list(types.values()), np.int32), *room)


@kernel(_nrt=False)
def sense_moves(
    rules: np.ndarray,
    state: np.ndarray,
    moves: Moves,
    wanted: np.ndarray,
    actions: np.ndarray,
    path: np.ndarray,
) -> None:
    """Fill `moves.inputs`, but for the types of which no input is `wanted`.

    `actions` are the rollout's so far, and `path` has one place more.
    """
    table, now, inputs, steps = constants(rules), words(state), moves.inputs, len(actions)
    x, y = now[now[at.PLAYER] + at.X], now[now[at.PLAYER] + at.Y]
    last = table[table[at.ACTIONS] + 1 + actions[steps - 1]] if steps else at.NIL
    use = _OWN + 2 * len(moves.kinds)
    for action in range(len(inputs)):
        move = table[table[at.ACTIONS] + 1 + action]
        across, down = arrow(move) if move < at.USE else (0, 0)
        to_x, to_y = x + across * table[at.BLOCK], y + down * table[at.BLOCK]
        moves.targets[action, 0], moves.targets[action, 1] = to_x, to_y
        been = False
        for step in range(steps + 1):
            been |= (path[step, 0] == to_x) & (path[step, 1] == to_y)
        if steps and move == last:  # then the avatar may be pushing against something
            been |= (path[steps - 1, 0] == x) & (path[steps - 1, 1] == y)
        inputs[action, _WAIT] = move == at.NIL
        if use < inputs.shape[1]:
            inputs[action, use] = move == at.USE
        inputs[action, _AGAIN] = int(move == last) - int(move == last ^ 2) if move < at.USE else 0
        inputs[action, _BEEN] = been and move < at.USE
    for item in range(len(moves.kinds)):
        first, aimed = _OWN + 2 * item, use + 1 + item
        can_aim = aimed < inputs.shape[1]
        if wanted[first + _TOWARDS] or wanted[first + _BESIDE] or (can_aim and wanted[aimed]):
            aim = _sense_type(table, now, constants(moves.kinds)[item], moves, first)
            for action in range(len(inputs) if can_aim else 0):
                inputs[action, aimed] = aim * inputs[action, use]


@routine
def _sense_type(rules: Words, state: Words, kind: int, moves: Moves, first: int) -> float:
    """Fill its two inputs from `first`, and return how well the avatar is aimed at it."""
    inputs, targets, block, avatar = moves.inputs, moves.targets, rules[at.BLOCK], state[at.PLAYER]
    x, y = state[avatar + at.X], state[avatar + at.Y]
    least, best_x, best_y, reach = _NOWHERE, 0, 0, _REACH * block
    for action in range(len(inputs)):
        inputs[action, first + _BESIDE] = 0.0
    if state[kind + at.TILE_COUNT]:
        left, top = position(rules, state, -nearest_tile(rules, state, kind, x, y))
        least, best_x, best_y = abs(left - x) + abs(top - y), left - x, top - y
        for action in range(len(inputs) if least < reach else 0):
            is_on = _is_on_tile(rules, state, kind, targets[action, 0], targets[action, 1])
            inputs[action, first + _BESIDE] = is_on
    record = state[kind + at.HEAD]
    while record:
        left, top = state[record + at.X], state[record + at.Y]
        distance = abs(left - x) + abs(top - y)
        if distance < least:
            least, best_x, best_y = distance, left - x, top - y
        for action in range(len(inputs) if distance < reach + block else 0):
            apart = abs(left - targets[action, 0]) + abs(top - targets[action, 1])
            closeness = (max(reach - apart, 0) / reach) ** 2
            inputs[action, first + _BESIDE] = max(inputs[action, first + _BESIDE], closeness)
        record = state[record + at.NEXT]

    scale = 1 / (max(least, 1) * block)
    for action in range(len(inputs)):
        along = (targets[action, 0] - x) * best_x + (targets[action, 1] - y) * best_y
        inputs[action, first + _TOWARDS] = along * scale
    ahead = best_x * state[avatar + at.FACE_X] + best_y * state[avatar + at.FACE_Y]
    is_aimed = least < _NOWHERE and min(abs(best_x), abs(best_y)) < block and ahead >= 0
    return is_aimed * reach / (reach + least)


@inlined
def _is_on_tile(rules: Words, state: Words, kind: int, x: int, y: int) -> bool:
    x, y = x + rules[at.BLOCK] // 2, y + rules[at.BLOCK] // 2
    if not (0 <= x < rules[at.WIDTH] and 0 <= y < rules[at.HEIGHT]):
        return False
    column, row = x * rules[at.INVERSE] >> 30, y * rules[at.INVERSE] >> 30
    tile = rules[rules[kind + at.TILE_MAP] + (row + 1) * rules[at.COLUMNS] + column + 1]
    return tile != 0 and not tile_state(rules, state, tile) & at.GONE


@kernel(_nrt=False)
def best_rated(moves: Moves, network: PlainNetwork, values: np.ndarray, stream: np.ndarray) -> int:
    """The action for whose inputs a network's one output is highest. Ties go by lot."""
    best, highest, ties = 0, -np.inf, 0
    for action in range(len(moves.inputs)):
        for place in range(moves.inputs.shape[1]):
            values[place] = moves.inputs[action, place]
        rating = output_sum(network, values)
        ties = 1 if rating > highest else ties + (rating == highest)
        if rating > highest or (rating == highest and below(stream, ties) == 0):
            best, highest = action, rating
    return best
