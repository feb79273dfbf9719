"""An Atari game's forward model: each rollout is a job, played from a snapshot of the emulator."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from core import stored
from core.contracts.agent import Reader, Sensor
from core.contracts.family import GameSpec
from core.contracts.forward_model import ForwardModel, Steering
from core.contracts.game import RUNNING
from core.contracts.records import Rollouts
from core.contracts.settings import SettingsView
from core.execution.batch import finish, gather
from core.execution.trials import game_of
from core.games.atari.game import AtariGame
from core.games.atari.settings import LookaheadSettings
from core.neat.plain import PlainNetwork, choose, plain_network, wire_plain
from core.neat.pool import Pool
from core.sensors.clock import Clock, tell_time, with_clock
from core.streams import bits

ActionSource = np.ndarray | Steering  # a plan of actions, or what chooses them
_thread_local = threading.local()  # a cluster's worker may run several threads


@dataclass(frozen=True, eq=False)
class RolloutStart:
    """What the rollouts of one decision share. With it, any worker anywhere can play one."""

    game: GameSpec
    snapshot: bytes
    sensor: Sensor | None
    inputs: np.ndarray  # as the real game gives them now, the clock's included
    memory: np.ndarray  # the sensor's, once it has given those
    clock: Clock
    now: int  # the clock's time
    length: int
    repeat: int
    life_cost: float
    discount: float


class PictureState:
    """An Atari game as a plugin sees it."""

    def __init__(self, game: AtariGame) -> None:
        self._game = game

    @property
    def score(self) -> float:
        return self._game.score

    @property
    def ticks(self) -> int:
        return self._game.ticks

    @property
    def picture(self) -> np.ndarray:
        return self._game.frame().rgb.copy()


class AtariModel(ForwardModel):
    """One call plays an action for `repeat` ticks. Rollouts have no paths, and earn no novelty.

    Without a `sensor` there are no inputs. Without an `executor`, rollouts are played in this
    process, though never on the real game's emulator.
    """

    game: AtariGame

    def __init__(
        self,
        game: AtariGame,
        spec: GameSpec,
        sensor: Sensor | None,
        executor: Executor | None,
        stream: np.ndarray,
    ) -> None:
        super().__init__(game, stream)
        self._spec, self._sensor, self._executor = spec, sensor, executor
        self._names = () if sensor is None else sensor.names(game)
        self.life_cost = 0.0

    def configure(self, settings: SettingsView) -> None:
        super().configure(settings)
        lookahead = settings.section(LookaheadSettings)
        self.repeat, self.life_cost = lookahead.repeat, lookahead.life_cost

    def prepare(self, workers: int) -> None:
        finish(gather(self._executor, [partial(_prepare, self._spec, self._sensor)] * workers))

    def reset(self, seed: int) -> None:
        self.game.reset(seed)
        self._reader = None if self._sensor is None else self._sensor.start(self.game)

    def play(self, action: int) -> bool:
        self.game.step(action)
        return False

    def look(self, decisions: int) -> None:
        self._snapshot, self._memory_before = self.game.snapshot(), self._memory.copy()
        inputs, self._now = np.zeros(0), decisions
        if self._reader is not None:
            inputs, self.sight = self._reader.read(self.game).copy(), self._reader.sight()
        self.input_names, self.inputs = with_clock(self.clock, decisions, self._names, inputs)

    @property
    def view(self) -> PictureState:
        return PictureState(self.game)

    def state(self) -> dict[str, Any]:
        return {"seen": self._memory_before}

    def restore(self, state: dict[str, Any]) -> None:
        self._memory[:] = stored.finite(state["seen"], "attention's memory", self._memory.shape)

    def run_plans(
        self, plans: np.ndarray, first: int, stop: int, fitness: np.ndarray, rollouts: Rollouts
    ) -> int:
        return self._run(plans.__getitem__, first, stop, fitness, rollouts, self._executor)

    def run_networks(self, pool: Pool) -> tuple[np.ndarray, Rollouts, int]:
        def steering(row: int) -> Steering:
            wire_plain(pool, row, network := plain_network(pool))
            return partial(_choose, network, pool.nodes.shape[1], self.action_count)

        fitness, rollouts = self.new_batch(len(pool.heads))
        count = self._run(steering, 0, len(fitness), fitness, rollouts, self._executor)
        return fitness, rollouts, count

    def run_steered(self, steerings: Sequence[Steering]) -> tuple[np.ndarray, Rollouts, int]:
        fitness, rollouts = self.new_batch(len(steerings))
        count = self._run(steerings.__getitem__, 0, len(fitness), fitness, rollouts, None)
        return fitness, rollouts, count

    @property
    def _memory(self) -> np.ndarray:
        """What the sensor carries from one look to the next. Not a copy."""
        return np.zeros(0) if self._reader is None else self._reader.memory

    def _run(
        self,
        source: Callable[[int], ActionSource],
        row: int,
        stop: int,
        fitness: np.ndarray,
        rollouts: Rollouts,
        executor: Executor | None,
    ) -> int:
        """Start together all that the budget is sure to allow, so that workers change nothing."""
        start = RolloutStart(
            self._spec, self._snapshot, self._sensor, self.inputs, self._memory.copy(), self.clock,
            self._now, self.length, self.repeat, self.life_cost, self.discount,
        )  # fmt: skip
        while rows := range(row, min(stop, row + self.calls_left // self.length)):
            jobs = [partial(roll_out, start, source(each), bits(self.stream)) for each in rows]
            for value, actions in finish(gather(executor, jobs)):
                fitness[row], rollouts.lengths[row] = value, len(actions)
                rollouts.actions[row, : len(actions)] = actions
                self.calls_left -= len(actions)
                row += 1
        return row


def roll_out(start: RolloutStart, source: ActionSource, seed: int) -> tuple[float, list[int]]:
    """A rollout's fitness and actions. Its skips and stickiness come from `seed`."""
    game = game_of(start.game)
    assert isinstance(game, AtariGame)
    game.restore(start.snapshot)
    game.reseed(seed)
    act = source.item if isinstance(source, np.ndarray) else _steered(start, source, game)
    actions: list[int] = []
    value = total = 0.0
    lost, weight = 0, 1.0
    while len(actions) < start.length and game.outcome == RUNNING:
        actions.append(act(len(actions)))
        for _ in range(start.repeat):
            lives = game.lives
            game.step(actions[-1])
            lost += max(lives - game.lives, 0)
            if game.outcome != RUNNING:
                break
        value = game.score - start.life_cost * lost
        total += weight * value
        weight *= start.discount
    return value if start.discount < 0 else total, actions


def _steered(start: RolloutStart, steering: Steering, game: AtariGame) -> Callable[[int], int]:
    """The action at each step of a rollout that is about to begin."""
    assert start.sensor is not None
    reader, inputs = _reader_of(start.sensor, game), start.inputs.copy()
    reader.memory[:] = start.memory

    def act(step: int) -> int:
        if step:
            sensed = reader.read(game)
            inputs[: len(sensed)] = sensed
            tell_time(start.clock, start.now + step, inputs, len(inputs))
        return steering(inputs)

    return act


def _choose(network: PlainNetwork, nodes: int, outputs: int, inputs: np.ndarray) -> int:
    values = np.zeros(nodes)
    values[: len(inputs)] = inputs
    return choose(network, values, outputs)


def _reader_of(sensor: Sensor, game: AtariGame) -> Reader:
    """This thread's own, kept between jobs because attention then projects only what changed."""
    key = sensor.values(), sensor.identity, game.name
    if getattr(_thread_local, "key", None) != key:
        _thread_local.reader, _thread_local.key = sensor.start(game), key
    return _thread_local.reader


def _prepare(spec: GameSpec, sensor: Sensor | None) -> None:
    game = game_of(spec)
    assert isinstance(game, AtariGame)
    game.reset(0)
    game.step(0)
    if sensor is not None:
        _reader_of(sensor, game).read(game)
