"""An Atari game's forward model: each rollout is a job, played from a snapshot of the emulator."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.contracts.agent import Task
from core.contracts.forward_model import ForwardModel
from core.contracts.game import RUNNING
from core.contracts.records import Rollouts
from core.execution.batch import finish, gather
from core.execution.player import sight_of
from core.execution.trials import game_of
from core.games.atari.game import AtariGame
from core.neat.network import Network, choose, new_network, wire
from core.neat.pool import Pool
from core.sensors.attention import Attention, input_names
from core.sensors.clock import Clock, tell_time
from core.sensors.settings import AttentionSettings
from core.streams import bits

Eyes = tuple[AttentionSettings, np.ndarray]  # attention's settings and parameters
Policy = np.ndarray | Network  # a plan of actions, or a network that chooses them
_kept = threading.local()  # a cluster's worker may run several threads


@dataclass(frozen=True, eq=False)
class Origin:
    """What the rollouts of one decision share. With it, any worker anywhere can play one."""

    task: Task
    snapshot: bytes
    eyes: Eyes | None
    inputs: np.ndarray  # as the real game gives them now, the clock's included
    memory: np.ndarray  # attention's, once it has given those
    clock: Clock
    now: int  # the clock's time
    length: int
    repeat: int
    life_cost: float
    discount: float


class AtariModel(ForwardModel):
    """One call plays an action for `repeat` ticks. Rollouts have no paths, and earn no novelty.

    Without `eyes` there are no inputs. Without an `executor`, rollouts are played in this
    process, though never on the real game's emulator.
    """

    def __init__(
        self,
        game: AtariGame,
        task: Task,
        eyes: Eyes | None,
        executor: Executor | None,
        stream: np.ndarray,
    ) -> None:
        super().__init__(stream)
        self.action_count = len(game.actions)
        self.repeat, self.life_cost = 1, 0.0
        self.moves = 0  # decided in this episode; the clock's time
        self._game, self._task, self._eyes, self._executor = game, task, eyes, executor
        self.forget()

    def forget(self) -> None:
        """An episode begins."""
        self.moves, self._attention = 0, None
        if self._eyes is not None:
            self._attention = _new_attention(self._eyes, self._game)

    @property
    def memory(self) -> np.ndarray:
        """What attention carries from one look to the next. Not a copy."""
        return np.zeros(0) if self._attention is None else self._attention.memory

    def look(self) -> tuple[str, ...]:
        self._snapshot, self.memory_before = self._game.snapshot(), self.memory.copy()
        if self._attention is None or self._eyes is None:
            return self._set_inputs((), np.zeros(0), self.moves)
        inputs = self._attention.watch(self._game).copy()
        self.sight = sight_of(self._attention)
        return self._set_inputs(input_names(self._eyes[0]), inputs, self.moves)

    def prepare(self, workers: int) -> None:
        """Have workers load the game and their kernels, which would hold up the first decision."""
        finish(gather(self._executor, [partial(_prepare, self._task, self._eyes)] * workers))

    def run_networks(self, pool: Pool) -> tuple[np.ndarray, Rollouts, int]:
        def network(row: int) -> Network:
            wire(pool, row, wired := new_network(pool))
            return wired

        fitness, rollouts = self.new_batch(len(pool[0]))
        return fitness, rollouts, self._run(network, 0, len(fitness), fitness, rollouts)

    def run_plans(
        self, plans: np.ndarray, first: int, stop: int, fitness: np.ndarray, rollouts: Rollouts
    ) -> int:
        return self._run(plans.__getitem__, first, stop, fitness, rollouts)

    def _run(
        self,
        policy: Callable[[int], Policy],
        row: int,
        stop: int,
        fitness: np.ndarray,
        rollouts: Rollouts,
    ) -> int:
        """Start together all that the budget is sure to allow, so that workers change nothing."""
        origin = Origin(
            self._task, self._snapshot, self._eyes, self.inputs, self.memory.copy(), self.clock,
            self._now, self.length, self.repeat, self.life_cost, self.discount,
        )  # fmt: skip
        while rows := range(row, min(stop, row + self.calls_left // self.length)):
            jobs = [partial(roll_out, origin, policy(each), bits(self.stream)) for each in rows]
            for value, actions in finish(gather(self._executor, jobs)):
                fitness[row], rollouts.lengths[row] = value, len(actions)
                rollouts.actions[row, : len(actions)] = actions
                self.calls_left -= len(actions)
                row += 1
        return row


def roll_out(origin: Origin, policy: Policy, seed: int) -> tuple[float, list[int]]:
    """A rollout's fitness and actions. Its skips and stickiness come from `seed`."""
    game = game_of(origin.task)
    assert isinstance(game, AtariGame)
    game.restore(origin.snapshot)
    game.reseed(seed)
    act = policy.item if isinstance(policy, np.ndarray) else _steering(origin, policy, game)
    actions: list[int] = []
    value = total = 0.0
    lost, weight = 0, 1.0
    while len(actions) < origin.length and game.outcome == RUNNING:
        actions.append(act(len(actions)))
        for _ in range(origin.repeat):
            lives = game.lives
            game.step(actions[-1])
            lost += max(lives - game.lives, 0)
            if game.outcome != RUNNING:
                break
        value = game.score - origin.life_cost * lost
        total += weight * value
        weight *= origin.discount
    return value if origin.discount < 0 else total, actions


def _steering(origin: Origin, network: Network, game: AtariGame) -> Callable[[int], int]:
    """The network's action at each step of a rollout that is about to begin."""
    assert origin.eyes is not None
    attention, count = _attention_of(origin.eyes, game), len(origin.inputs)
    values = np.zeros(len(network[-1]))
    values[:count], attention.memory[:] = origin.inputs, origin.memory

    def act(step: int) -> int:
        if step:
            sensed = attention.watch(game)
            values[: len(sensed)] = sensed
            tell_time(origin.clock, origin.now + step, values, count)
        return choose(network, values, len(game.actions))

    return act


def _new_attention(eyes: Eyes, game: AtariGame) -> Attention:
    return Attention(eyes[0], game.observe().shape, eyes[1])


def _attention_of(eyes: Eyes, game: AtariGame) -> Attention:
    """This thread's own, kept between jobs because it then projects only what has changed."""
    key = eyes[0], eyes[1].tobytes(), game.name
    if getattr(_kept, "key", None) != key:
        _kept.attention, _kept.key = _new_attention(eyes, game), key
    return _kept.attention


def _prepare(task: Task, eyes: Eyes | None) -> None:
    game = game_of(task)
    assert isinstance(game, AtariGame)
    game.reset(0)
    game.step(0)
    if eyes is not None:
        _attention_of(eyes, game).watch(game)
