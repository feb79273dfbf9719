"""A batch of rollouts in a grid game, as one compiled call (the rhNEAT paper, section 3.2)."""

from functools import partial
from typing import NamedTuple

import numpy as np

from core.contracts.game import RUNNING
from core.games.vgdl.cell_sensor import Substrates, choose_by_cells
from core.games.vgdl.java_random import UNREPEATABLE, scrambled, skip_draws
from core.games.vgdl.known_steps import (
    ALIKE,
    CHILDREN,
    DRAWS,
    FLOOR,
    INPUTS,
    OUTCOME,
    SENSED,
    WORTH,
    KnownSteps,
    X,
    Y,
    add_node,
    find_root,
    leave,
    note,
    note_inputs,
)
from core.games.vgdl.model import advance, draws_of
from core.games.vgdl.move_sensor import Moves, best_rated, sense_moves
from core.games.vgdl.novelty import novelty_of
from core.games.vgdl.object_sensor import sense_some, standing
from core.kernels import int64, kernel, routine, unsigned
from core.neat.plain import PlainNetwork, choose_with_lead, wire_plain
from core.neat.pool import Fields, Pool
from core.sensors.clock import Clock, tell_time
from core.streams import bits

_NOWHERE = 0, 0, -(2**40)  # as a `standing`
_ROUNDING = 1e-6  # far more than the sums can be out by


class Simulation(NamedTuple):
    rules: np.ndarray
    real: np.ndarray  # the real game's state, which is only read
    state: np.ndarray  # room for a copy
    known: Fields  # of `KnownSteps`


class Sensing(NamedTuple):
    plan: np.ndarray  # the object sensor's
    values: np.ndarray  # room for the nodes' values, and for the inputs last chosen on
    clock: Clock
    now: int  # the clock's time in the real game


class Batch(NamedTuple):
    """A row for each rollout, to be filled in."""

    fitness: np.ndarray
    lengths: np.ndarray
    actions: np.ndarray
    paths: np.ndarray


class Reward(NamedTuple):
    discount: float  # negative counts only the last state
    novelty: float
    trail: np.ndarray
    block: int  # pixels along a side of the trail's cells
    risks: np.ndarray  # for each first action, what it takes from a rollout's fitness


@kernel(_nrt=False)
def roll_out(
    simulation_fields: Fields,
    sensing_fields: Fields,
    pool_fields: Fields,
    network_fields: Fields,
    plans: np.ndarray,
    substrates: Substrates | None,
    moves_fields: Fields | None,
    first: int,
    stop: int,
    batch_fields: Fields,
    reward_fields: Fields,
    calls: int,
    stream: np.ndarray,
) -> tuple[int, int]:
    """Play rows of `substrates`, or of `plans`, or of the pool, whose networks may rate moves.

    Returns the row reached and the calls left. One kernel serves plans and networks, because each
    caller of `advance` compiles the whole engine again. With substrates or moves it is compiled
    apart, when it is first given some.
    """
    rules, real, state, known_fields = Simulation(*simulation_fields)
    sensing, pool = Sensing(*sensing_fields), Pool(*pool_fields)
    network = PlainNetwork(*network_fields)
    batch, reward, known = Batch(*batch_fields), Reward(*reward_fields), KnownSteps(*known_fields)
    values, before, influence = sensing.values[0], sensing.values[1], network.influence
    facts, numbers, is_network = known.facts, known.numbers, substrates is None and len(plans) == 0
    length, inputs, outputs, lead = batch.actions.shape[1], 0, 0, 0.0
    # Substrates and moves are sensed in a copy at every step, so they would look nothing up.
    root = find_root(known, real) if substrates is None and moves_fields is None else 0
    for row in range(first, stop):
        if calls < length:
            return row, calls
        if is_network:
            wire_plain(pool, row, network)
            inputs, outputs = int64(pool.heads[row].inputs), int64(pool.heads[row].outputs)
        node, is_copied, random = unsigned(root), False, scrambled(bits(stream))
        parent, stood = unsigned(0), _NOWHERE
        if not root:
            note(known, node, real)
        step, total, weight, action = 0, 0.0, 1.0, 0
        batch.paths[row, 0, 0], batch.paths[row, 0, 1] = facts[node, X], facts[node, Y]
        while step < length and facts[node, OUTCOME] == RUNNING:
            is_sensed = facts[node, SENSED] > 0
            if not (is_copied or is_sensed or len(plans)):
                leave(known, node, real, state, random)
                is_copied = True
            if substrates is not None:
                action = choose_by_cells(rules, state, substrates, row)
            elif moves_fields is not None:
                moves, played = Moves(*moves_fields), batch.actions[row, :step]
                sense_moves(rules, state, moves, influence, played, batch.paths[row])
                action = best_rated(moves, network, values, stream)
            elif not is_network:
                action = int64(plans[row, step])
            elif step == 0 or sensing.clock[0] or not facts[node, ALIKE]:
                if is_sensed:
                    stood = _NOWHERE
                    for place in range(facts[node, SENSED]):
                        values[place] = numbers[node, INPUTS + place]
                else:
                    is_still, stood = stood == standing(state), standing(state)
                    count = sense_some(
                        rules, state, sensing.plan, values, influence, node != 0, is_still
                    )
                    if node:
                        note_inputs(known, node, parent, values, count)
                tell_time(sensing.clock, sensing.now + step, values, inputs)
                swing = _swing(influence, values, before, inputs)
                # Mostly the inputs have moved too little for another action to take the lead.
                if step == 0 or (swing > 0 and swing > lead - _ROUNDING):
                    action, lead = choose_with_lead(network, values, outputs)
                    for place in range(inputs):
                        before[place] = values[place]

            child = unsigned(facts[node, CHILDREN + action])
            if not is_copied:
                later, is_known = skip_draws(random, facts[child, DRAWS], facts[child, FLOOR])
                if child and is_known:
                    random = later
                else:
                    leave(known, node, real, state, random)
                    is_copied = True
            if is_copied:
                advance(rules, state, action)
                if not node or draws_of(state)[1] == UNREPEATABLE:
                    child = unsigned(0)
                    note(known, child, state)
                elif not child:
                    facts[node, CHILDREN + action] = child = unsigned(add_node(known, state))
            parent, node = node, child
            batch.actions[row, step] = action
            step += 1
            batch.paths[row, step, 0], batch.paths[row, step, 1] = facts[node, X], facts[node, Y]
            total += weight * numbers[node, WORTH]
            weight *= reward.discount
        batch.fitness[row] = numbers[node, WORTH] if reward.discount < 0 else total
        if reward.novelty:
            novelty = novelty_of(reward.trail, reward.block, batch.paths, row, step)
            batch.fitness[row] += reward.novelty * novelty
        batch.fitness[row] -= reward.risks[batch.actions[row, 0]]
        batch.lengths[row] = step
        calls -= step
    return stop, calls


@partial(routine, forceinline=True, fastmath={"reassoc"})
def _swing(influence: np.ndarray, values: np.ndarray, before: np.ndarray, inputs: int) -> float:
    """The most that the change in the inputs can have taken from an action's lead."""
    swing = 0.0
    for place in range(inputs):
        swing += influence[place] * abs(values[place] - before[place])
    return swing
