"""A training run's champion on seeds never trained on. It is shown, and never steers training."""

import math
from concurrent.futures import Executor
from dataclasses import replace
from hashlib import sha256
from typing import Any

import numpy as np

from core import stored
from core.contracts.agent import Agent
from core.execution.batch import Work
from core.execution.episode import Episode
from core.execution.trials import Trial, play_trials
from core.methods.neat.settings import TrainingSettings
from core.streams import derive


class Exam:
    """The champion's mean score and, with `films`, its first episode."""

    def __init__(self, seed: int, players: Executor | None, films: bool) -> None:
        self._seed, self._players, self.films = seed, players, films
        self.mean = math.nan
        self.episode: Episode | None = None
        self._taken_by, self._generation = "", 0  # who was last scored and how, and when

    def seeds(self, count: int) -> list[int]:
        return [derive(self._seed, "unseen", episode) for episode in range(count)]

    def score(self, champion: Agent, settings: TrainingSettings, generation: int) -> Work[None]:
        """Plays nothing if the episodes would be those of last time."""
        seeds, patience = self.seeds(settings.unseen_episodes), settings.patience
        genome, parameters = int(champion.genome.head["id"]), champion.attention_parameters
        sight = "" if parameters is None else sha256(parameters.tobytes()).hexdigest()
        taken_by = f"{genome} {champion.activation} {sight} {len(seeds)} {patience}"
        if taken_by != self._taken_by:
            trials = [Trial(champion, seed, patience=patience) for seed in seeds]
            results = yield from play_trials(self._players, trials, film_first=self.films)
            self._taken_by, self._generation = taken_by, generation
            is_finite = np.isfinite(results.scores).all()
            self.mean = float(results.scores.mean()) if is_finite else math.nan
            self._keep(results.episode)

    def film(self, agent: Agent, steps: int = 0, patience: int = 0) -> Work[None]:
        """Play the first episode only to have something to watch."""
        trial = Trial(agent, self.seeds(1)[0], steps, patience)
        results = yield from play_trials(self._players, [trial], film_first=True)
        self._keep(results.episode)

    def state(self) -> list[Any]:
        """Without the episode, whose pictures are large."""
        return [self.mean, self._taken_by, self._generation]

    def restore(self, state: list[Any]) -> None:
        mean, taken_by, generation = state
        self.mean = stored.number(mean, "the champion's score")
        self._taken_by = stored.text(taken_by, "the champion's name")
        self._generation = stored.whole(generation, "the champion's generation")
        self.episode = None

    def _keep(self, episode: Episode | None) -> None:
        self.episode = episode and replace(episode, generation=self._generation, mean=self.mean)
