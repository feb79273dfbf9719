"""A batch of rollouts in a grid game, as one compiled call (the rhNEAT paper, section 3.2)."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from core.contracts.game import RUNNING, WON
from core.contracts.records import WIN_VALUE
from core.games.vgdl.cell_sensor import Substrates, choose_by_cells
from core.games.vgdl.model import advance, avatar_place, copy_state, outcome_of, reseed, score_of
from core.games.vgdl.novelty import novelty_of
from core.games.vgdl.object_sensor import sense
from core.kernels import kernel
from core.neat.forward import Network
from core.neat.network import choose, wire
from core.neat.pool import Fields, Pool
from core.sensors.clock import Clock, tell_time
from core.streams import bits

int64: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # one width, one compilation


class Simulation(NamedTuple):
    rules: np.ndarray
    real: np.ndarray  # the real game's state, which is only read
    state: np.ndarray  # room for a copy


class Sensing(NamedTuple):
    plan: np.ndarray  # the object sensor's
    values: np.ndarray  # two rows of room: for the nodes' values, and for the last step's inputs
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


@kernel(_nrt=False)
def _heuristic(state: np.ndarray) -> float:
    outcome = outcome_of(state)
    if outcome == RUNNING:
        return float(score_of(state))
    return WIN_VALUE if outcome == WON else -WIN_VALUE


@kernel(_nrt=False)
def roll_out(
    simulation_fields: Fields,
    sensing_fields: Fields,
    pool_fields: Fields,
    network_fields: Fields,
    plans: np.ndarray,
    substrates: Substrates | None,
    first: int,
    stop: int,
    batch_fields: Fields,
    reward_fields: Fields,
    calls: int,
    stream: np.ndarray,
) -> tuple[int, int]:
    """Play rows of `substrates`, or of `plans`, or of the pool.

    Returns the row reached and the calls left.
    One kernel serves plans and networks, because each caller of `advance` compiles the whole engine
    again. With substrates it is compiled apart, when it is first given some.
    """
    rules, real, state = Simulation(*simulation_fields)
    sensing, pool, network = Sensing(*sensing_fields), Pool(*pool_fields), Network(*network_fields)
    batch, reward = Batch(*batch_fields), Reward(*reward_fields)
    values, before = sensing.values[0], sensing.values[1]
    length = batch.actions.shape[1]
    for row in range(first, stop):
        if calls < length:
            return row, calls
        copy_state(real, state)
        reseed(state, bits(stream))
        if substrates is None and len(plans) == 0:
            wire(pool, row, network)
        batch.paths[row, 0, 0], batch.paths[row, 0, 1] = avatar_place(state)
        step, total, weight, action = 0, 0.0, 1.0, 0
        while step < length and outcome_of(state) == RUNNING:
            if substrates is not None:
                action = choose_by_cells(rules, state, substrates, row)
            elif len(plans) == 0:
                inputs, changed = int64(pool.heads[row].inputs), step == 0
                sense(rules, state, sensing.plan, values)
                tell_time(sensing.clock, sensing.now + step, values, inputs)
                for place in range(inputs):
                    changed |= values[place] != before[place]
                    before[place] = values[place]
                if changed:  # often nothing has: the avatar is pushing at a wall
                    action = choose(network, values, int64(pool.heads[row].outputs))
            else:
                action = int64(plans[row, step])
            advance(rules, state, action)
            batch.actions[row, step] = action
            step += 1
            batch.paths[row, step, 0], batch.paths[row, step, 1] = avatar_place(state)
            total += weight * _heuristic(state)
            weight *= reward.discount
        batch.fitness[row] = _heuristic(state) if reward.discount < 0 else total
        if reward.novelty:
            novelty = novelty_of(reward.trail, reward.block, batch.paths, row, step)
            batch.fitness[row] += reward.novelty * novelty
        batch.lengths[row] = step
        calls -= step
    return stop, calls
