"""Gymnasium's games, Atari aside: seen as a vector or a picture, with any usual kind of action."""

import math
import os
import warnings
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from core.errors import NeatbenchError
from core.games.contract import Frame, PixelFrame, VectorFrame
from core.games.names import task_title
from core.games.observed import ObservedGame, unpacked
from core.games.own import describe, require_imported
from core.games.spaces import MAX_NUMBERS, Camera, Levers
from core.streams import uniform

MAX_STEPS = 10_000  # for a game with no limit of its own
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


def open_gym(name: str) -> "GymGame":
    require_imported(name)
    env = _make(name)
    if isinstance(env.action_space, spaces.Discrete):
        return GymGame(name, env)
    if isinstance(env.action_space, Levers.SPACES):
        return ContinuousGame(name, env)
    raise NeatbenchError(
        f"{name} cannot be trained: its actions are a {type(env.action_space).__name__}, not a "
        "Discrete, Box, MultiDiscrete or MultiBinary."
    )


@cache
def shows_picture(name: str) -> bool:
    return not open_gym(name).observation_names


class GymGame(ObservedGame):
    """Won by ending with at least the reward threshold that the game is registered with."""

    _STORED = "<i8"  # an action's type in a snapshot

    def __init__(self, name: str, env: Any) -> None:
        self.name, self._env = name, env
        self._task = "" if ":" in name else task_title(name).lower()
        seen = env.observation_space
        self._camera = Camera.of(seen)
        if not (self._camera or (seen.is_np_flattenable and spaces.flatdim(seen) <= MAX_NUMBERS)):
            raise NeatbenchError(
                f"{name} cannot be trained: its observation is neither an image nor a vector of "
                f"at most {MAX_NUMBERS} numbers."
            )
        if (outputs := self._count_outputs()) > MAX_NUMBERS:
            raise NeatbenchError(f"{name} cannot be trained: it has over {MAX_NUMBERS} actions.")
        goal = env.spec.reward_threshold
        self._goal = math.inf if goal is None else goal
        inputs = 0 if self._camera else spaces.flatdim(seen)
        self.observation_names, self.actions = _NAMES.get(self._task) or (
            tuple(f"input {place}" for place in range(inputs)),
            tuple(f"action {place}" for place in range(outputs)),
        )
        self.reset(0)

    def _count_outputs(self) -> int:
        return int(self._env.action_space.n)

    def reset(self, seed: int) -> None:
        self._seed, self._score, self._ticks, self._over = seed, 0.0, 0, False
        self._played: list[Any] = []
        self._call(self._reset, seed % 2**63)

    def step(self, action: int) -> None:
        self._play(action)

    def _play(self, action: Any) -> None:
        self._call(self._step, self._spelled(action))
        self._played.append(action)
        self._ticks, self._won = self._ticks + 1, self._score >= self._goal

    def _spelled(self, action: Any) -> Any:
        return int(self._env.action_space.start) + int(action)

    def _reset(self, seed: int) -> None:
        observation, _ = self._env.reset(seed=seed)
        self._keep(observation)

    def _step(self, action: Any) -> None:
        observation, reward, ended, cut, _ = self._env.step(action)
        self._score, self._over = self._score + float(reward), bool(ended or cut)
        self._keep(observation)

    def _keep(self, observation: Any) -> None:
        if self._camera:
            seen = self._camera.take(observation)
        else:
            seen = np.array(spaces.flatten(self._env.observation_space, observation), float)
        if seen.shape != (self._camera.shape if self._camera else (len(self.observation_names),)):
            raise NeatbenchError(f"{self.name} gave an observation that does not fit its space.")
        self._seen = seen

    def _call(self, method: Callable[[Any], None], argument: Any) -> None:
        try:
            method(argument)
        except NeatbenchError:
            raise
        except Exception as error:
            raise NeatbenchError(f"{self.name} failed: {describe(error)}") from error

    def observe(self) -> np.ndarray:
        return self._seen

    def frame(self) -> Frame:
        if self._camera:
            return PixelFrame(unpacked(self._seen))
        return VectorFrame(self._task, self._seen)

    def snapshot(self) -> bytes:
        """The seed and the actions: an environment cannot in general be copied."""
        seed, played = np.array(self._seed, "<i8"), np.array(self._played, self._STORED)
        return seed.tobytes() + played.tobytes()

    def restore(self, snapshot: bytes) -> None:
        self.reset(int(np.frombuffer(snapshot, "<i8", 1)[0]))
        played = np.frombuffer(snapshot[8:], self._STORED)
        for action in played.reshape(-1, len(self.actions)) if self.is_continuous else played:
            self._play(action)


class ContinuousGame(GymGame):
    is_continuous = True
    _STORED = "<f8"

    def __init__(self, name: str, env: Any) -> None:
        self._levers = Levers(env.action_space)
        super().__init__(name, env)
        self._constants = self._levers.constants(self.actions)

    def _count_outputs(self) -> int:
        return len(self._levers)

    @property
    def constants(self) -> tuple[str, ...]:
        return tuple(self._constants)

    def step(self, action: int) -> None:
        self._play(self._constants[self.constants[action]])

    def respond(self, outputs: np.ndarray) -> None:
        self._play(self._levers.amounts(outputs))

    def step_at_random(self, stream: np.ndarray) -> None:
        self.respond(np.array([uniform(stream) for _ in self.actions]))

    def amounts(self, outputs: np.ndarray) -> np.ndarray:
        return self._levers.amounts(outputs)

    def _spelled(self, action: Any) -> Any:
        return self._levers.action(action)


def _make(name: str) -> Any:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would spoil --json
    try:
        spec = gymnasium.spec(name.rpartition(":")[2])
        if str(spec.entry_point).startswith("gymnasium.envs.box2d"):
            _load_box2d(name)
        limit = spec.max_episode_steps or MAX_STEPS
        return gymnasium.make(spec, max_episode_steps=limit, disable_env_checker=True)
    except NeatbenchError:
        raise
    except gymnasium.error.Error as error:
        raise NeatbenchError(f"Cannot start {name}: {str(error).splitlines()[0]}") from None
    except Exception as error:
        raise NeatbenchError(f"Cannot start {name}: {describe(error)}") from error


def _load_box2d(name: str) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):  # a warning raised in there is a segfault
            import_module("Box2D")
            import_module("pygame")
    except ImportError:
        raise NeatbenchError(
            f"{name} needs the box2d extra: pip install 'neatbench[box2d]', or in a checkout, "
            "uv sync --extra box2d"
        ) from None
