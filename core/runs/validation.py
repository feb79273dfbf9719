"""A training run's champion on seeds never trained on. It is shown, and never steers training."""

import math
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np

from core import stored
from core.contracts.agent import Agent
from core.contracts.settings import TrainingSettings
from core.contracts.work import Work
from core.execution.episode import Episode
from core.execution.trials import Trial, play_trials
from core.streams import derive


class Validation:
    """The champion's mean score and, if it `keeps_episode`, its first episode."""

    def __init__(self, seed: int, players: Executor | None, keeps_episode: bool) -> None:
        self._seed, self._players, self.keeps_episode = seed, players, keeps_episode
        self.mean = math.nan
        self.episode: Episode | None = None
        self._scored, self._generation = "", 0  # who was last scored and how, and when

    def seeds(self, count: int) -> list[int]:
        return [derive(self._seed, "unseen", episode) for episode in range(count)]

    def score(self, champion: Agent, settings: TrainingSettings, generation: int) -> Work[None]:
        """Plays nothing if the episodes would be those of last time."""
        seeds, starts = self.seeds(settings.unseen_episodes), settings.random_starts
        sight = champion.sensor.identity if champion.sensor else ""
        scored = f"{champion.policy.identity} {sight} {len(seeds)} {settings.patience}"
        scored += f" {starts}" * bool(starts)
        if scored != self._scored:
            trials = [_trial(champion, seed, settings) for seed in seeds]
            results = yield from play_trials(self._players, trials, keep_first=self.keeps_episode)
            self._scored, self._generation = scored, generation
            is_finite = np.isfinite(results.scores).all()
            self.mean = float(results.scores.mean()) if is_finite else math.nan
            self._keep(results.episode)

    def verdict(self, champion: Agent, settings: TrainingSettings, constant: float) -> Work[str]:
        """A notice if the champion that was just scored does no better than a blind player."""
        rival, score = "holding one action", constant
        if self.mean > constant:
            seeds = self.seeds(settings.unseen_episodes)
            trials = [replace(_trial(champion, seed, settings), frozen=True) for seed in seeds]
            results = yield from play_trials(self._players, trials)
            rival, score = "its own network with its inputs frozen", float(results.scores.mean())
        if not self.mean <= score:
            return ""
        advice = ""
        if sensor := champion.sensor:
            advice = "attention.priming or the demo preset, " * sensor.attends
            advice += "changes_only, " * sensor.is_whole
        return (
            f"The champion scores {self.mean:.5g} on unseen seeds, no better than {rival} "
            f"({score:.5g}), so it may be playing blind. Try {advice}training.random_starts, more "
            "episodes a candidate, or more generations."
        )

    def preview(
        self, agent: Agent, settings: TrainingSettings, steps: int = 0, here: bool = False
    ) -> Work[None]:
        """Play the first episode only to have something to watch; if `here`, in this process."""
        trial = _trial(agent, self.seeds(1)[0], settings, steps)
        results = yield from play_trials(None if here else self._players, [trial], keep_first=True)
        self._keep(results.episode)

    def state(self) -> list[Any]:
        """Without the episode, whose pictures are large."""
        return [self.mean, self._scored, self._generation]

    def restore(self, state: list[Any]) -> None:
        mean, scored, generation = state
        self.mean = stored.number(mean, "the champion's score")
        self._scored = stored.text(scored, "the champion's name")
        self._generation = stored.whole(generation, "the champion's generation")
        self.episode = None

    def _keep(self, episode: Episode | None) -> None:
        self.episode = episode and replace(episode, generation=self._generation, mean=self.mean)


def _trial(agent: Agent, seed: int, settings: TrainingSettings, steps: int = 0) -> Trial:
    return Trial(agent, seed, steps, settings.patience, random_starts=settings.random_starts)
