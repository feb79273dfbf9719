"""One genome of the population, playing episode after episode in its own copy of the game."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.contracts.agent import Agent
from core.contracts.observed_game import ObservedGame
from core.execution.player import Player
from core.execution.trials import Trial, begin, ticks_of
from core.streams import derive

# All that a member has done. Its episode in progress is restored by playing `ticks` again.
LIFE = np.dtype([("age", "<i8"), ("episodes", "<i8"), ("ticks", "<i8")])


class Member:
    """`earned` sums its finished episodes: score, ticks, then closeness to each sprite type."""

    def __init__(self, game: ObservedGame, trial: Trial, types: int) -> None:
        """`trial` has its agent and limits, and the seed from which its episodes' follow."""
        self.game, self.trial, self.earned = game, trial, np.zeros(2 + types)
        self.age = self.episodes = self.ticks = 0
        self._closeness = np.zeros(types)  # summed over this episode
        self._course: Iterator[None] | None = None

    @property
    def so_far(self) -> np.ndarray:
        """As `earned`, of the episode in progress."""
        return np.array([self.game.score, self.game.ticks, *self._closeness])

    def tick(self) -> None:
        self.age += 1
        self.ticks += 1
        if not self._play():
            self.earned += self.so_far
            self.episodes += 1
            self.begin()

    def begin(self, ticks: int = 0) -> None:
        """Start its next episode, and play so many ticks of it."""
        trial = replace(self.trial, seed=derive(self.trial.seed, "episode", self.episodes))
        assert isinstance(trial.player, Agent)
        begin(self.game, trial)
        self._player, self._course = Player(trial.player, self.game), ticks_of(self.game, trial)
        self._is_running, self.ticks = next(self._course, True) is None, 0
        self._closeness[:] = 0
        inputs = len(self._player.input_names)
        self._sensed = self._player.memory[0][inputs - len(self._closeness) : inputs]
        while self.ticks < ticks and self._play():
            self.ticks += 1

    def _play(self) -> bool:
        """Returns whether the episode goes on. A random start may have ended it already."""
        assert self._course is not None
        if self._is_running:
            self._player.think()
            self._player.play()
            if len(self._sensed):
                self._closeness += self._sensed
            self._is_running = next(self._course, True) is None
        return self._is_running
