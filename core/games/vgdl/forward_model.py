"""A grid game's forward model. Rollouts are compiled, unless a plugin has a part in them."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from core import stored
from core.contracts.extensions import Extensions
from core.contracts.forward_model import ForwardModel, Steering
from core.contracts.game import RUNNING
from core.contracts.records import Decision, Rollouts
from core.contracts.settings import PlannerSettings, SettingsView
from core.games.vgdl.categories import CATEGORIES
from core.games.vgdl.cell_sensor import Substrates, choose_by_cells, with_room
from core.games.vgdl.game import GridGame
from core.games.vgdl.known_steps import new_tree
from core.games.vgdl.lookahead import Lookahead, measure_risks
from core.games.vgdl.model import avatar_place, copy_state, reseed
from core.games.vgdl.move_sensor import Moves, best_rated, move_sensor, sense_moves
from core.games.vgdl.novelty import leave_trail, novelty_of
from core.games.vgdl.object_sensor import MOST_INPUTS, ObjectSensor, sense
from core.games.vgdl.rollouts import roll_out
from core.games.vgdl.state_view import GridState
from core.kernels import SameTypes
from core.neat.plain import choose, plain_network, wire_plain
from core.neat.pool import Pool, new_pool
from core.sensors.clock import tell_time, with_clock
from core.streams import bits

_NO_PLANS = np.zeros((0, 0), np.int8)
_NO_ACTIONS = np.zeros(0, np.int8)
_roll_out, _rate = SameTypes(roll_out), SameTypes(roll_out)
_Chooser = Callable[[int], int]  # the action at each step of a rollout


class GridModel(ForwardModel):
    game: GridGame
    sheets = CATEGORIES

    def __init__(
        self, open_game: Callable[[], GridGame], stream: np.ndarray, extensions: Extensions
    ) -> None:
        super().__init__(game := open_game(), stream)
        self.trail = np.zeros((game.height // game.block, game.width // game.block))
        self._open_game, self._sensor = open_game, ObjectSensor(game)
        self._own_sensor, self._heuristic = extensions.sensor, extensions.heuristic
        self._is_compiled = not (extensions.sensor or extensions.heuristic)
        self._known = new_tree(self.action_count, MOST_INPUTS)
        self._simulation = game.rules, game.state, np.zeros_like(game.state), tuple(self._known)
        self._use(new_pool(0, 0, 0))
        self._moves: Moves | None = None
        self._risks = np.zeros(self.action_count)
        self._lookahead = Lookahead(game)

    def configure(self, settings: SettingsView) -> None:
        super().configure(settings)
        self._planner = settings.section(PlannerSettings)

    def rate_moves(self) -> bool:
        if self._own_sensor is None:
            self._move_names, self._moves = move_sensor(self.game)
        return self._moves is not None

    def move_inputs(self, action: int) -> np.ndarray:
        assert self._moves is not None
        path = np.array([avatar_place(self.game.state)], np.int16)
        return self._sensed_moves(self.game, _NO_ACTIONS, path).inputs[action].copy()

    def look_ahead(self) -> Decision | None:
        if self._planner.search:
            found, self.calls_left, self.notices = self._lookahead.search(self.calls_left)
            if found:
                return found
        tries = min(self._planner.safety, self.calls_left // 2 // self.action_count)
        if tries:
            self.calls_left -= measure_risks(*self._simulation[:3], tries, self._risks, self.stream)
        return None

    def reset(self, seed: int) -> None:
        self.game.reset(seed)
        self._lookahead.reset(seed)
        self._sensor.reset()
        self._known.forget()
        if self._own_sensor:
            self._own_sensor.reset()
        self._refresh()
        self.trail.fill(0)

    def play(self, action: int) -> bool:
        game = self.game
        if self.novelty:
            leave_trail(self.trail, game.block, *avatar_place(game.state))
        game.step(action)
        self._lookahead.note(action)
        return game.outcome == RUNNING and self._refresh()

    def look(self, decisions: int) -> None:
        if self._moves is not None:
            names, inputs = self._move_names, self.move_inputs(self.action_count - 1)
        elif (own := self._own_sensor) is None:
            names, inputs = self._sensor.names, self._sensor.read()
        elif self.game.outcome == RUNNING:
            names, inputs = own.names, np.array(own.read(self.view))
        else:
            names, inputs = own.names, np.zeros(len(own.names))
        self._now = decisions
        self.input_names, self.inputs = with_clock(self.clock, decisions, names, inputs)

    @cached_property
    def view(self) -> GridState:
        return GridState(self.game, self._sensor)

    def state(self) -> dict[str, Any]:
        return {"trail": self.trail.copy(), **self._lookahead.state()}

    def restore(self, state: dict[str, Any]) -> None:
        trail = stored.finite(state["trail"], "the avatar's trail", self.trail.shape)
        stored.require((trail >= 0).all(), "the avatar's trail is negative")
        self.trail[:] = trail
        self._lookahead.restore(state)

    def run_plans(
        self, plans: np.ndarray, first: int, stop: int, fitness: np.ndarray, rollouts: Rollouts
    ) -> int:
        plans = np.ascontiguousarray(plans, np.int8)
        return self._run(plans, None, first, stop, fitness, rollouts)

    def run_substrates(
        self, into_hidden: np.ndarray, into_actions: np.ndarray
    ) -> tuple[np.ndarray, Rollouts, int]:
        substrates, batch = with_room(into_hidden, into_actions), self.new_batch(len(into_hidden))
        return *batch, self._run(_NO_PLANS, substrates, 0, len(into_hidden), *batch)

    def _run(
        self,
        plans: np.ndarray,
        substrates: Substrates | None,
        first: int,
        stop: int,
        fitness: np.ndarray,
        rollouts: Rollouts,
    ) -> int:
        moves = None if len(plans) or substrates else self._moves
        if not self._is_compiled:
            chooser = (lambda row: plans[row].item) if len(plans) else self._wired
            chooser = partial(self._by_cells, substrates) if substrates else chooser
            chooser = partial(self._by_rating, rollouts) if moves else chooser
            return self._run_in_python(chooser, first, stop, fitness, rollouts)
        compiled = roll_out if substrates else _rate.call if moves else _roll_out.call
        row, self.calls_left = compiled(
            self._simulation,
            (self._sensor.plan, self._values, self.clock, self._now),
            self._pool_fields,
            self._network_fields,
            plans,
            substrates,
            moves and tuple(moves),
            first,
            stop,
            (fitness, rollouts.lengths, rollouts.actions, rollouts.paths),
            (self.discount, self.novelty, self.trail, self.game.block, self._risks),
            self.calls_left,
            self.stream,
        )
        return row

    def run_networks(self, pool: Pool) -> tuple[np.ndarray, Rollouts, int]:
        if pool is not self._pool:
            self._use(pool)
        fitness, rollouts = self.new_batch(len(pool.heads))
        return fitness, rollouts, self._run(_NO_PLANS, None, 0, len(fitness), fitness, rollouts)

    def run_steered(self, steerings: Sequence[Steering]) -> tuple[np.ndarray, Rollouts, int]:
        def chooser(row: int) -> _Chooser:
            return lambda step: steerings[row](self._sensed(np.zeros(self.input_count), step))

        fitness, rollouts = self.new_batch(len(steerings))
        return fitness, rollouts, self._run_in_python(chooser, 0, len(fitness), fitness, rollouts)

    def _refresh(self) -> bool:
        self._risks.fill(0)
        has_more = self._moves is None and self._sensor.refresh()
        if has_more:
            self._known.forget()
        return self._own_sensor.refresh(self.view) if self._own_sensor else has_more

    def _use(self, pool: Pool) -> None:
        self._pool, self._network = pool, plain_network(pool)
        self._pool_fields, self._network_fields = tuple(pool), tuple(self._network)
        self._values = np.zeros((2, pool.nodes.shape[1]))

    # What follows is the kernel `roll_out` a step at a time. It draws the same random numbers.

    @cached_property
    def _scratch_game(self) -> GridGame:
        """A second game of the same level, on which those rollouts are played."""
        return self._open_game()

    @cached_property
    def _scratch_view(self) -> GridState:
        return GridState(self._scratch_game, self._sensor)

    def _run_in_python(
        self,
        chooser: Callable[[int], _Chooser],
        first: int,
        stop: int,
        fitness: np.ndarray,
        rollouts: Rollouts,
    ) -> int:
        for row in range(first, stop):
            if self.calls_left < self.length:
                return row
            fitness[row] = self._roll_out(chooser(row), row, rollouts)
            self.calls_left -= rollouts.lengths.item(row)
        return stop

    def _roll_out(self, action_at: _Chooser, row: int, rollouts: Rollouts) -> float:
        game, path = self._scratch_game, rollouts.paths[row]
        copy_state(self.game.state, game.state)
        reseed(game.state, bits(self.stream))
        path[0] = avatar_place(game.state)
        step, total, weight = 0, 0.0, 1.0
        while step < self.length and game.outcome == RUNNING:
            game.step(action := action_at(step))
            rollouts.actions[row, step] = action
            step += 1
            path[step] = avatar_place(game.state)
            if self.discount >= 0:
                total += weight * self._value()
                weight *= self.discount
        rollouts.lengths[row] = step
        total = self._value() if self.discount < 0 else total
        if self.novelty:
            total += self.novelty * novelty_of(self.trail, game.block, rollouts.paths, row, step)
        return total - self._risks[rollouts.actions[row, 0]]

    def _wired(self, row: int) -> _Chooser:
        wire_plain(self._pool, row, self._network)
        sensed = partial(self._sensed, self._values[0])
        return lambda step: choose(self._network, sensed(step), self.action_count)

    def _by_rating(self, rollouts: Rollouts, row: int) -> _Chooser:
        def action_at(step: int) -> int:
            played, path = rollouts.actions[row, :step], rollouts.paths[row]
            moves = self._sensed_moves(self._scratch_game, played, path)
            return best_rated(moves, self._network, self._values[0], self.stream)

        wire_plain(self._pool, row, self._network)
        return action_at

    def _sensed_moves(self, game: GridGame, played: np.ndarray, path: np.ndarray) -> Moves:
        moves = self._moves
        assert moves is not None
        sense_moves(game.rules, game.state, moves, np.ones(len(self._move_names)), played, path)
        return moves

    def _by_cells(self, substrates: Substrates, row: int) -> _Chooser:
        game = self._scratch_game
        return lambda _: choose_by_cells(game.rules, game.state, substrates, row)

    def _sensed(self, values: np.ndarray, step: int) -> np.ndarray:
        """`values`, with the copy's inputs at their start."""
        if (own := self._own_sensor) is not None:
            values[: len(own.names)] = own.read(self._scratch_view)
        else:
            sense(self._scratch_game.rules, self._scratch_game.state, self._sensor.plan, values)
        if self.clock[0]:
            tell_time(self.clock, self._now + step, values, self.input_count)
        return values

    def _value(self) -> float:
        return self._heuristic(self._scratch_view) if self._heuristic else self._scratch_view.value
