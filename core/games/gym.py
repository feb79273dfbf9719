"""Gymnasium games with a vector of observations and discrete actions."""

import math

import gymnasium
import numpy as np
from gymnasium import spaces

from core.errors import NeatbenchError
from core.games.contract import LOST, RUNNING, WON, VectorFrame
from core.games.names import task_title
from core.games.observed import ObservedGame

MAX_STEPS = 10_000  # for a game with no limit of its own
MAX_OBSERVATIONS = 512
_NAMES = {
    "cartpole": (("position", "velocity", "angle", "spin"), ("left", "right")),
    "mountaincar": (("position", "velocity"), ("left", "coast", "right")),
    "acrobot": (
        ("cos 1", "sin 1", "cos 2", "sin 2", "spin 1", "spin 2"),
        ("torque −1", "no torque", "torque +1"),
    ),
}


class GymGame(ObservedGame):
    """Won by ending with at least the reward threshold that the game is registered with."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._task = task_title(name).lower()
        try:
            spec = gymnasium.spec(name)
            limit = spec.max_episode_steps or MAX_STEPS
            self._env = gymnasium.make(spec, max_episode_steps=limit, disable_env_checker=True)
        except (gymnasium.error.Error, ImportError, TypeError) as error:
            raise NeatbenchError(f"Cannot start {name}: {str(error).splitlines()[0]}") from None
        seen, choice = self._env.observation_space, self._env.action_space
        if not isinstance(choice, spaces.Discrete):
            raise NeatbenchError(f"{name} cannot be trained: its actions are not discrete.")
        if not seen.is_np_flattenable or spaces.flatdim(seen) > MAX_OBSERVATIONS:
            raise NeatbenchError(
                f"{name} cannot be trained: its observation is not a vector of at most "
                f"{MAX_OBSERVATIONS} numbers."
            )
        self._first_action = int(choice.start)
        self._goal = math.inf if spec.reward_threshold is None else spec.reward_threshold
        self.observation_names, self.actions = _NAMES.get(self._task) or (
            tuple(f"input {place}" for place in range(spaces.flatdim(seen))),
            tuple(f"action {place}" for place in range(choice.n)),
        )
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._seed, self._score, self._over = seed, 0.0, False
        self._played: list[int] = []
        self._observation, _ = self._env.reset(seed=seed % 2**63)

    def step(self, action: int) -> None:
        self._observation, reward, ended, cut, _ = self._env.step(self._first_action + action)
        self._score += float(reward)
        self._over = ended or cut
        self._played.append(action)

    @property
    def score(self) -> float:
        return self._score

    @property
    def ticks(self) -> int:
        return len(self._played)

    @property
    def outcome(self) -> int:
        if not self._over:
            return RUNNING
        return WON if self._score >= self._goal else LOST

    def observe(self) -> np.ndarray:
        return np.array(spaces.flatten(self._env.observation_space, self._observation), float)

    def frame(self) -> VectorFrame:
        return VectorFrame(self._task, self.observe())

    def snapshot(self) -> bytes:
        """The seed and the actions: an environment cannot in general be copied."""
        return np.array([self._seed, *self._played], "<i8").tobytes()

    def restore(self, snapshot: bytes) -> None:
        seed, *played = np.frombuffer(snapshot, "<i8").tolist()
        self.reset(seed)
        for action in played:
            self.step(action)
