"""A batch of rollouts in a grid game, as one compiled call."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.contracts.game import RUNNING, WON
from core.contracts.records import WIN_VALUE
from core.games.vgdl.model import advance, avatar_place, copy_state, outcome_of, reseed, score_of
from core.games.vgdl.novelty import novelty_of
from core.games.vgdl.object_sensor import sense
from core.kernels import kernel
from core.neat.network import Network, choose, wire
from core.neat.pool import Pool
from core.sensors.clock import Clock, tell_time
from core.streams import bits

int64: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # one width, one compilation


@kernel(_nrt=False)
def _heuristic(state: np.ndarray) -> float:
    outcome = outcome_of(state)
    if outcome == RUNNING:
        return float(score_of(state))
    return WIN_VALUE if outcome == WON else -WIN_VALUE


@kernel(_nrt=False)
def roll_out(
    game: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    brains: tuple[Pool, Network, np.ndarray, Clock, int],
    plans: np.ndarray,
    first: int,
    stop: int,
    batch: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    reward: tuple[float, float, np.ndarray, int],
    calls: int,
    stream: np.ndarray,
) -> tuple[int, int]:
    """Play rows of `plans` or, with none, of the pool. Returns the row reached and calls left.

    One kernel serves both, because each caller of `advance` compiles the whole engine again.
    """
    rules, real, state, sensor = game
    pool, network, both, clock, now = brains
    values, before = both[0], both[1]
    discount, novelty, trail, block = reward
    fitness, lengths, actions, paths = batch
    length = actions.shape[1]
    for row in range(first, stop):
        if calls < length:
            return row, calls
        copy_state(real, state)
        reseed(state, bits(stream))
        if len(plans) == 0:
            wire(pool, row, network)
        paths[row, 0, 0], paths[row, 0, 1] = avatar_place(state)
        step, total, weight, action = 0, 0.0, 1.0, 0
        while step < length and outcome_of(state) == RUNNING:
            if len(plans) == 0:
                inputs, changed = int64(pool[0][row].inputs), step == 0
                sense(rules, state, sensor, values)
                tell_time(clock, now + step, values, inputs)
                for place in range(inputs):
                    changed |= values[place] != before[place]
                    before[place] = values[place]
                if changed:  # often nothing has: the avatar is pushing at a wall
                    action = choose(network, values, int64(pool[0][row].outputs))
            else:
                action = int64(plans[row, step])
            advance(rules, state, action)
            actions[row, step] = action
            step += 1
            paths[row, step, 0], paths[row, step, 1] = avatar_place(state)
            total += weight * _heuristic(state)
            weight *= discount
        fitness[row] = _heuristic(state) if discount < 0 else total
        if novelty:
            fitness[row] += novelty * novelty_of(trail, block, paths, row, step)
        lengths[row] = step
        calls -= step
    return stop, calls
