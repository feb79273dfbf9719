"""A grid game's forward model: each batch of rollouts is one compiled call."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.contracts.forward_model import ForwardModel
from core.contracts.game import RUNNING, WON
from core.contracts.records import WIN_VALUE, Rollouts
from core.games.vgdl.game import GridGame
from core.games.vgdl.model import advance, avatar_place, copy_state, outcome_of, reseed, score_of
from core.games.vgdl.novelty import leave_trail, novelty_of
from core.games.vgdl.object_sensor import ObjectSensor, sense
from core.kernels import kernel
from core.neat.network import Network, choose, new_network, wire
from core.neat.pool import Pool, new_pool
from core.sensors.clock import Clock, tell_time
from core.streams import bits

_NO_PLANS = np.zeros((0, 0), np.int8)
int64: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # one width, one compilation


class GridModel(ForwardModel):
    def __init__(self, game: GridGame, sensor: ObjectSensor, stream: np.ndarray) -> None:
        super().__init__(stream)
        self.action_count = len(game.actions)
        self.trail = np.zeros((game.height // game.block, game.width // game.block))
        self._game, self._sensor = game, sensor
        self._copy = np.empty_like(game.state)
        self._use(new_pool(0, 0, 0))

    def look(self) -> tuple[str, ...]:
        return self._set_inputs(self._sensor.names, self._sensor.read(), self._game.ticks)

    def mark_place(self) -> None:
        """Leave the avatar's trail, if novelty counts."""
        if self.novelty:
            game = self._game
            leave_trail(self.trail, game.block, *avatar_place(game.state))

    def run_networks(self, pool: Pool) -> tuple[np.ndarray, Rollouts, int]:
        if pool is not self._pool:
            self._use(pool)
        fitness, rollouts = self.new_batch(len(pool[0]))
        return fitness, rollouts, self.run_plans(_NO_PLANS, 0, len(fitness), fitness, rollouts)

    def run_plans(
        self, plans: np.ndarray, first: int, stop: int, fitness: np.ndarray, rollouts: Rollouts
    ) -> int:
        row, self.calls_left = roll_out(
            (self._game.rules, self._game.state, self._copy, self._sensor.plan),
            (self._pool, self._network, self._values, self.clock, self._now),
            plans,
            first,
            stop,
            (fitness, rollouts.lengths, rollouts.actions, rollouts.paths),
            (self.discount, self.novelty, self.trail, self._game.block),
            self.calls_left,
            self.stream,
        )
        return row

    def _use(self, pool: Pool) -> None:
        self._pool, self._network = pool, new_network(pool)
        self._values = np.zeros((2, pool[1].shape[1]))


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
