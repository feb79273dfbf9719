"""The forward model that planners see: batches of rollouts, from now, within a budget."""

from abc import ABC, abstractmethod

import numpy as np

from core.contracts.records import Rollouts, Sight
from core.neat.pool import Pool
from core.sensors.clock import Clock, clock_names, tell_time


class ForwardModel(ABC):
    """Rolls copies of a game forward. They draw from `stream`, never from the real game's."""

    action_count: int

    def __init__(self, stream: np.ndarray) -> None:
        self.stream = stream
        self.inputs = np.zeros(0)  # what the sensor reads in the real game now
        self.sight: Sight | None = None  # and, if it is attention, where it looks
        self.clock: Clock = (0, 1)  # its phases follow the sensor's inputs
        self.length = 1  # of a rollout
        self.discount = -1.0  # of each tick's value; negative counts only the last state
        self.novelty = 0.0  # the most that a rollout earns for going somewhere new
        self.calls_left = 0  # no rollout starts unless it can finish within these

    @property
    def input_count(self) -> int:
        return len(self.inputs)

    def new_batch(self, size: int) -> tuple[np.ndarray, Rollouts]:
        """Room for the fitness and the course of some rollouts."""
        fitness = np.empty(size)
        fitness.fill(np.nan)
        return fitness, Rollouts(
            np.zeros(size, np.int16),
            np.zeros((size, self.length), np.int8),
            np.zeros((size, self.length + 1, 2), np.int16),
        )

    def _set_inputs(self, names: tuple[str, ...], inputs: np.ndarray, now: int) -> tuple[str, ...]:
        """Take a sensor's reading, add the clock's, and return the names of both."""
        self.inputs, self._now = inputs, now
        if self.clock[0]:
            self.inputs = np.concatenate([inputs, np.empty(self.clock[0])])
            tell_time(self.clock, now, self.inputs, len(self.inputs))
            names += clock_names(self.clock)
        return names

    @abstractmethod
    def look(self) -> tuple[str, ...]:
        """Read the real game into `inputs`, and return their names."""

    @abstractmethod
    def run_networks(self, pool: Pool) -> tuple[np.ndarray, Rollouts, int]:
        """Let each genome play. Also returns how many, from the first, the budget allowed."""

    @abstractmethod
    def run_plans(
        self, plans: np.ndarray, first: int, stop: int, fitness: np.ndarray, rollouts: Rollouts
    ) -> int:
        """Play some rows of `plans`, int8 actions, into a batch. Returns the row it stopped at."""
