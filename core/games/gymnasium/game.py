"""Gymnasium's games, Atari aside: seen as a vector or a picture, with any usual kind of action."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np
from gymnasium import spaces

from core.contracts.game import Frame, PixelFrame, VectorFrame
from core.contracts.observed_game import ObservedGame, unpacked
from core.errors import NeatbenchError
from core.games.gymnasium.actions import MAX_NUMBERS, ActionRanges
from core.games.gymnasium.board_picture import draw_board
from core.games.gymnasium.global_random import GlobalRandom
from core.games.gymnasium.lookup import find_spec, is_self_contained, make
from core.games.gymnasium.names import title_of
from core.games.gymnasium.observation import Observer
from core.games.gymnasium.own_module import OLD_API, describe, require_imported
from core.streams import uniform

_SHORT_SEEDS = 2**31
_NAMES = {
    "cartpole": (("position", "velocity", "angle", "spin"), ("left", "right")),
    "mountaincar": (("position", "velocity"), ("left", "coast", "right")),
    "mountaincarcontinuous": (("position", "velocity"), ("force",)),
    "acrobot": (
        ("cos 1", "sin 1", "cos 2", "sin 2", "spin 1", "spin 2"),
        ("torque −1", "no torque", "torque +1"),
    ),
    "pendulum": (("cos", "sin", "spin"), ("torque",)),
    "carracing": ((), ("steer", "gas", "brake")),
    "lunarlander": (
        ("x", "y", "speed x", "speed y", "angle", "spin", "left leg", "right leg"),
        ("coast", "left engine", "main engine", "right engine"),
    ),
}


def open_gym(name: str, legacy: bool = False) -> "GymGame":
    require_imported(name)
    with GlobalRandom():
        env = make(name, find_spec(name))
    if isinstance(env.action_space, spaces.Discrete):
        return GymGame(name, env, legacy)
    if isinstance(env.action_space, ActionRanges.SPACES):
        return ContinuousGame(name, env, legacy)
    raise NeatbenchError(
        f"{name} cannot be trained: its actions are a {type(env.action_space).__name__}, not a "
        "Discrete, Box, MultiDiscrete or MultiBinary."
    )


@cache
def shows_picture(name: str, legacy: bool) -> bool:
    return not open_gym(name, legacy).observation_names


class GymGame(ObservedGame):
    """Won by ending with at least the reward threshold that the game is registered with.

    An episode depends on its seed alone: it has a new environment, and global generators of its
    own. Every environment is made from the same seed, so a world that the constructor draws stays.
    """

    _STORED = "<i8"  # an action's type in a snapshot

    def __init__(self, name: str, env: Any, legacy: bool) -> None:
        self.name, self._env, self._spec = name, env, find_spec(name)
        self._task = "" if ":" in name else title_of(name).lower()
        self._random = None if is_self_contained(self._spec) else GlobalRandom()
        self._draws_board = not legacy  # or a fork would mix two kinds of frame in one recording
        self._observer = observer = Observer(name, env.observation_space, legacy)
        if (outputs := self._count_outputs()) > MAX_NUMBERS:
            raise NeatbenchError(f"{name} cannot be trained: it has over {MAX_NUMBERS} actions.")
        goal = env.spec.reward_threshold
        self._goal = math.inf if goal is None else goal
        self.observation_names, self.actions = _NAMES.get(self._task) or (
            () if observer.is_pictured else observer.names,
            tuple(f"action {place}" for place in range(outputs)),
        )
        self.extra_names = observer.names if observer.is_pictured else ()
        if left_out := ", ".join(observer.left_out):
            self.notices = (f"Left out of the observation, since it is not numbers: {left_out}.",)
        self.reset(0)

    def uninterrupted(self) -> AbstractContextManager[None]:
        return self._random or nullcontext()

    def _count_outputs(self) -> int:
        return int(self._env.action_space.n)

    def reset(self, seed: int) -> None:
        self._seed, self._score, self._ticks, self._over = seed, 0.0, 0, False
        self._played: list[Any] = []
        if self._random is None:
            self._call(self._reset, seed % 2**63)
            return
        with self._random:
            self._call(self._renew, seed % 2**63)
            self._random.seed(seed % 2**63)
            self._call(self._reset, seed % 2**63)

    def step(self, action: int) -> None:
        self._play(action)

    def _play(self, action: Any) -> None:
        self._call(self._step, self._spelled(action))
        self._played.append(action)
        self._ticks, self._won = self._ticks + 1, self._score >= self._goal

    def _spelled(self, action: Any) -> Any:
        return int(self._env.action_space.start) + int(action)

    def _renew(self, seed: int) -> None:
        assert self._random is not None
        self._env.close()
        self._random.seed(0)
        self._random.seed_entropy(seed)
        with self._random:
            self._env = env = make(self.name, self._spec)
        env.action_space.seed(seed % _SHORT_SEEDS)  # games sample it for an opponent's moves

    def _reset(self, seed: int) -> None:
        try:
            answer = self._env.reset(seed=seed)
        except Exception as error:
            if any(f"keyword argument {word!r}" in str(error) for word in ("seed", "options")):
                raise self._is_old("reset takes no seed or no options") from None
            if seed < _SHORT_SEEDS:
                raise
            answer = self._env.reset(seed=seed % _SHORT_SEEDS)  # as np.random.seed needs
        is_pair = isinstance(answer, tuple | list) and len(answer) == 2
        if not is_pair or isinstance(answer[1], int | float | np.generic | np.ndarray):
            raise self._is_old("reset returns no info")
        self._keep(answer[0])

    def _step(self, action: Any) -> None:
        try:
            observation, reward, ended, cut, _ = self._env.step(action)
        except ValueError as error:
            if "expected 5, got 4" in str(error):
                raise self._is_old("step returns four values") from None
            raise
        self._score, self._over = self._score + float(reward), bool(ended or cut)
        self._keep(observation)

    def _is_old(self, sign: str) -> NeatbenchError:
        return NeatbenchError(f"In {self.name}, {sign}. {OLD_API}")

    def _keep(self, observation: Any) -> None:
        observer = self._observer
        try:
            self._numbers = observer.numbers(observation)
            self._seen = observer.picture(observation) if observer.is_pictured else self._numbers
        except (ValueError, LookupError, TypeError) as error:
            raise NeatbenchError(
                f"{self.name} gave an observation that does not fit its space: {error}."
            ) from error

    def _call(self, method: Callable[[Any], None], argument: Any) -> None:
        try:
            if self._random is None:
                return method(argument)
            with self._random:
                return method(argument)
        except NeatbenchError:
            raise
        except Exception as error:
            raise NeatbenchError(f"{self.name} failed: {describe(error)}") from error

    def observe(self) -> np.ndarray:
        return self._seen

    def observe_extras(self) -> np.ndarray:
        return self._numbers[: len(self.extra_names)]

    def frame(self) -> Frame:
        if self._observer.is_pictured:
            return PixelFrame(unpacked(self._seen))
        if self._draws_board and (board := self._observer.board(self._seen)) is not None:
            return PixelFrame(draw_board(board))
        return VectorFrame(self._task, self._seen)

    def snapshot(self) -> bytes:
        """The seed and the actions: an environment cannot in general be copied."""
        seed, played = np.array(self._seed, "<i8"), np.array(self._played, self._STORED)
        return seed.tobytes() + played.tobytes()

    def restore(self, snapshot: bytes) -> None:
        self.reset(int(np.frombuffer(snapshot, "<i8", 1)[0]))
        played = np.frombuffer(snapshot[8:], self._STORED)
        with self.uninterrupted():
            for action in played.reshape(-1, len(self.actions)) if self.is_continuous else played:
                self._play(action)


class ContinuousGame(GymGame):
    is_continuous = takes_amounts = True
    _STORED = "<f8"

    def __init__(self, name: str, env: Any, legacy: bool) -> None:
        self._ranges = ActionRanges(env.action_space)
        super().__init__(name, env, legacy)
        self._constants = self._ranges.constants(self.actions)

    def _count_outputs(self) -> int:
        return len(self._ranges)

    @property
    def constants(self) -> tuple[str, ...]:
        return tuple(self._constants)

    def step(self, action: int) -> None:
        self._play(self._constants[self.constants[action]])

    def respond(self, outputs: np.ndarray) -> None:
        self._play(self._ranges.amounts(outputs))

    def step_at_random(self, stream: np.ndarray) -> None:
        self.respond(np.array([uniform(stream) for _ in self.actions]))

    def amounts(self, outputs: np.ndarray) -> np.ndarray:
        return self._ranges.amounts(outputs)

    def _spelled(self, action: Any) -> Any:
        return self._ranges.action(action)
