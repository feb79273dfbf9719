"""Truncation selection, mutation and one elite (Such and others, 2017, Algorithm 1)."""

from typing import Any

import numpy as np

from core import stored
from core.contracts.agent import Agent
from core.contracts.learner import Batch, Training
from core.contracts.records import Generation, SeedLists
from core.contracts.settings import SettingsView
from core.contracts.work import Work
from core.execution.ranking import ranking
from core.methods.deep_ga.method import BREEDING, LENGTH, PLAYOFF
from core.methods.deep_ga.network import SEEDS
from core.methods.deep_ga.seed_list import SeedList
from core.methods.deep_ga.seeded_learner import SeededLearner
from core.methods.deep_ga.settings import MOST_PARENTS, DeepGaSettings
from core.streams import below, new_stream

_SHOWN_LISTS, _SHOWN_SEEDS = 20, 40


class DeepGa(SeededLearner):
    """A generation begins with the playoff among the best of the one before."""

    stage = BREEDING.name

    def __init__(self, training: Training) -> None:
        super().__init__(training)
        self._stream = new_stream(training.settings.run.seed, "deep ga")
        self._best: list[SeedList] = [self.start] if self.start else []  # from the best down
        self._elite: SeedList | None = self.start
        self._has_played_off = False
        self._candidates: list[SeedList] = []

    def configure(self, settings: SettingsView) -> None:
        super().configure(settings)
        self._settings = settings.section(DeepGaSettings)

    @property
    def size(self) -> int:
        return self._settings.population

    @property
    def next_stage(self) -> str | None:
        is_due = not self._has_played_off and len(self._leaders(self._settings.finalists)) > 1
        return (stage := super().next_stage) and (PLAYOFF.name if is_due else stage)

    def ask(self, generation: int) -> Work[Batch]:
        yield from ()
        settings, episodes = self._settings, 0
        if self.next_stage == PLAYOFF.name:
            self._candidates = self._leaders(settings.finalists)
            episodes = settings.playoff_episodes
        elif parents := self._leaders(settings.parents):
            children = (
                parents[below(self._stream, len(parents))].mutated(self._seed(), settings.sigma)
                for _ in range(self.size - 1)
            )
            self._candidates = [parents[0], *children]
        else:
            first_seeds = [self._seed() for _ in range(self.size)]
            self._candidates = [SeedList(self.architecture, (seed,)) for seed in first_seeds]
        return Batch([*map(self.agent, self._candidates)], self.done, episodes=episodes)

    def tell(self, generation: int, fitness: np.ndarray) -> Work[Generation]:
        yield from ()
        order, species = ranking(fitness), np.zeros(len(fitness), np.int32)
        ranked, best = [self._candidates[place] for place in order[:MOST_PARENTS]], int(order[0])
        if self.next_stage == PLAYOFF.name:
            self._elite, self._has_played_off = ranked[0], True
            return Generation(generation, PLAYOFF.name, fitness, species, best)
        if self._elite is None or self._settings.finalists == 1:
            self._elite = ranked[0]
        self._best, self._has_played_off, self.done = ranked, False, self.done + 1
        return Generation(
            generation, self.stage, fitness, species, best,
            metrics={LENGTH.name: len(ranked[0].seeds)},
            seed_lists=_record(order[:_SHOWN_LISTS], ranked[:_SHOWN_LISTS]),
        )  # fmt: skip

    @property
    def champion(self) -> Agent | None:
        return self.agent(self._elite) if self._elite else None

    def state(self) -> dict[str, Any]:
        lists = [self._elite, *self._best] if self._elite else []
        return {
            "done": self.done,
            "stream": self._stream.copy(),
            "lists": [[np.array(each.seeds), np.array(each.sigmas, float)] for each in lists],
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.done, self._has_played_off = stored.whole(state["done"], "a count"), False
        self._stream[:] = stored.like(state["stream"], "a random stream", self._stream)
        lists = [self._checked(*each) for each in state["lists"]]
        stored.require(len(lists) > 1 or not (lists or self.done), "it has no networks")
        self._elite, self._best = next(iter(lists), None), lists[1:]

    def _checked(self, seeds: Any, sigmas: Any) -> SeedList:
        stored.array(seeds, "a list of seeds", np.int64, None)
        stored.finite(sigmas, "the strength of mutations", (len(seeds) - 1,))
        stored.require(0 <= seeds.min() <= seeds.max() < SEEDS, "a seed is out of range")
        return SeedList(self.architecture, tuple(seeds.tolist()), tuple(sigmas.tolist()))

    def _leaders(self, count: int) -> list[SeedList]:
        """The elite, then the best of the others."""
        if (elite := self._elite) is None:
            return []
        return [elite, *(each for each in self._best if each.seeds != elite.seeds)][:count]

    def _seed(self) -> int:
        return below(self._stream, SEEDS)


def _record(places: np.ndarray, lists: list[SeedList]) -> SeedLists:
    longest = max(len(each.seeds) for each in lists)
    first = max(longest - _SHOWN_SEEDS, 0)
    seeds = np.full((len(lists), longest - first), -1, np.int32)
    for row, each in zip(seeds, lists, strict=True):
        row[: len(each.seeds[first:])] = each.seeds[first:]
    return SeedLists(places.astype(np.int32), first, seeds)
