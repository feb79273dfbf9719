"""A grid game's forward model in plain Python, for a plugin's sensor or heuristic.

It is `core.games.vgdl.rollouts.roll_out` a step at a time, and draws the same random numbers.
"""

import numpy as np

from core.contracts.game import RUNNING
from core.contracts.records import Rollouts
from core.games.vgdl.game import GridGame
from core.games.vgdl.model import avatar_place, copy_state, reseed
from core.games.vgdl.novelty import novelty_of
from core.games.vgdl.object_sensor import ObjectSensor, sense
from core.games.vgdl.rollouts import GridModel
from core.games.vgdl.state_view import GridState
from core.neat.network import choose, wire
from core.plugins.call import Call
from core.plugins.sensor import PluginSensor
from core.sensors.clock import tell_time
from core.streams import bits


class PluginModel(GridModel):
    def __init__(
        self,
        game: GridGame,
        twin: GridGame,
        sensor: ObjectSensor,
        heuristic: Call | None,
        stream: np.ndarray,
    ) -> None:
        """`twin` is a second game of the same level, on which the rollouts are played."""
        super().__init__(game, sensor, stream)
        self._twin, self._state, self._heuristic = twin, GridState(twin, sensor), heuristic

    def run_plans(
        self, plans: np.ndarray, first: int, stop: int, fitness: np.ndarray, rollouts: Rollouts
    ) -> int:
        for row in range(first, stop):
            if self.calls_left < self.length:
                return row
            fitness[row] = self._roll_out(plans, row, rollouts)
            self.calls_left -= rollouts.lengths.item(row)
        return stop

    def _roll_out(self, plans: np.ndarray, row: int, rollouts: Rollouts) -> float:
        twin, path = self._twin, rollouts.paths[row]
        copy_state(self._game.state, twin.state)
        reseed(twin.state, bits(self.stream))
        if len(plans) == 0:
            wire(self._pool, row, self._network)
        path[0] = avatar_place(twin.state)
        step, total, weight = 0, 0.0, 1.0
        while step < self.length and twin.outcome == RUNNING:
            action = plans.item(row, step) if len(plans) else self._choose(step)
            twin.step(action)
            rollouts.actions[row, step] = action
            step += 1
            path[step] = avatar_place(twin.state)
            if self.discount >= 0:
                total += weight * self._value()
                weight *= self.discount
        rollouts.lengths[row] = step
        total = self._value() if self.discount < 0 else total
        if self.novelty:
            total += self.novelty * novelty_of(self.trail, twin.block, rollouts.paths, row, step)
        return total

    def _choose(self, step: int) -> int:
        values, sensor = self._values[0], self._sensor
        if isinstance(sensor, PluginSensor):
            values[: len(sensor.names)] = sensor.inputs(self._state)
        else:
            sense(self._twin.rules, self._twin.state, sensor.plan, values)
        if self.clock[0]:
            tell_time(self.clock, self._now + step, values, self.input_count)
        return choose(self._network, values, self.action_count)

    def _value(self) -> float:
        if self._heuristic is None:
            return self._state.value
        return self._heuristic.number(self._heuristic(self._state))
