"""Mirrored samples, ranks in place of scores, and Adam (Salimans and others, 2017)."""

from dataclasses import replace
from typing import Any

import numpy as np

from core import stored
from core.contracts.agent import Agent
from core.contracts.learner import Batch, Training
from core.contracts.records import Generation
from core.contracts.settings import SettingsView
from core.contracts.work import Work
from core.execution.ranking import ranking
from core.methods.deep_ga.network import SEEDS
from core.methods.deep_ga.seeded_learner import SeededLearner
from core.methods.openai_es.ascent import LEAD, Ascent, Step, are_leads
from core.methods.openai_es.method import SAMPLES, TIES
from core.methods.openai_es.replay import noise_seeds
from core.methods.openai_es.settings import EsSettings
from core.streams import derive


class OpenAiEs(SeededLearner):
    """The champion is the network in the middle of all pairs, which plays no training episode."""

    stage = SAMPLES.name

    def __init__(self, training: Training) -> None:
        super().__init__(training)
        seed = derive(training.settings.run.seed, "openai es") % SEEDS
        self._centre: Ascent = self.start or Ascent(self.architecture, seed)

    def configure(self, settings: SettingsView) -> None:
        super().configure(settings)
        self._settings = settings.section(EsSettings)

    @property
    def size(self) -> int:
        return 2 * self._settings.pairs

    def ask(self, generation: int) -> Work[Batch]:
        yield from ()
        centre, sigma = self._centre, self._settings.sigma
        seeds = noise_seeds(centre.seed, len(centre.steps), self._settings.pairs).tolist()
        samples = (
            replace(centre, noise=(seed, each)) for seed in seeds for each in (sigma, -sigma)
        )
        return Batch([*map(self.agent, samples)], self.done, sigma, "mean")

    def tell(self, generation: int, fitness: np.ndarray) -> Work[Generation]:
        yield from ()
        ranks = twice_the_ranks(fitness)
        leads, settings = (ranks[::2] - ranks[1::2]).astype(LEAD), self._settings
        step = Step(settings.learning_rate, settings.weight_decay, leads.tobytes())
        self._centre, self.done = self._centre.after(step), self.done + 1
        return Generation(
            generation, self.stage, fitness, np.zeros(len(fitness), np.int32),
            int(ranking(fitness)[0]), metrics={TIES.name: float(np.mean(leads == 0))},
            pulls=step.pulls,
        )  # fmt: skip

    @property
    def champion(self) -> Agent | None:
        return self.agent(self._centre) if self.done or self.start else None

    def state(self) -> dict[str, Any]:
        steps = self._centre.steps
        return {
            "done": self.done,
            "rates": np.array([step[:2] for step in steps], float).reshape(-1, 2),
            "sizes": np.array([len(step.leads) for step in steps], np.int64),
            "leads": b"".join(step.leads for step in steps),
        }

    def restore(self, state: dict[str, Any]) -> None:
        sizes = stored.array(state["sizes"], "the steps' sizes", np.int64, None)
        rates = stored.finite(state["rates"], "a learning rate", (len(sizes), 2))
        leads, ends = state["leads"], sizes.cumsum().tolist()
        stored.require(isinstance(leads, bytes), "its ranks are missing")
        steps = tuple(
            Step(rate, decay, leads[end - size : end])
            for (rate, decay), size, end in zip(rates.tolist(), sizes.tolist(), ends, strict=True)
        )
        stored.require(all(are_leads(step.leads) for step in steps), "a step has no ranks")
        self.done = stored.whole(state["done"], "a count", high=len(steps))
        self._centre = replace(self._centre, steps=steps)


def twice_the_ranks(fitness: np.ndarray) -> np.ndarray:
    """From 0 for the worst, which NaN is. Equals share their mean rank, so a tie pulls nowhere."""
    known = np.where(np.isnan(fitness), -np.inf, fitness)
    ordered = np.sort(known)
    return ordered.searchsorted(known, "left") + ordered.searchsorted(known, "right") - 1
