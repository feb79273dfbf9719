"""Evolve plans of actions, afresh in each tick (the rhNEAT paper, section 1.4.1)."""

import numpy as np

from core.contracts.method import PLANS
from core.contracts.planner import Planner
from core.contracts.records import Decision, Generation
from core.contracts.settings import SettingsView
from core.execution.ranking import fittest
from core.kernels import kernel
from core.methods.rhea.settings import RheaSettings
from core.streams import below, bits


class Rhea(Planner):
    def configure(self, settings: SettingsView) -> None:
        self.settings = settings.section(RheaSettings)

    def begin(self, generation: int) -> None:
        self._last: Generation | None = None
        self._plans = np.zeros((0, 0), np.int8)

    def think(self, generation: int) -> Generation:
        settings, model, last = self.settings, self.model, self._last
        fitness, rollouts = model.new_batch(settings.population)
        plans, elites = np.empty_like(rollouts.actions), 0
        if last is None or plans.shape != self._plans.shape:
            _draw(plans, model.action_count, self.stream)
        else:
            assert last.rollouts is not None
            elites = min(settings.elites, settings.population - 1)
            rules = elites, settings.tournament, settings.mutated_genes, model.action_count
            kept = _breed(self._plans, last.fitness, plans, rules, self.stream)
            for place, row in enumerate(kept.tolist()):  # an elite keeps its rollout, at no cost
                fitness[place] = last.fitness[row]
                rollouts.lengths[place] = last.rollouts.lengths[row]
                rollouts.actions[place] = last.rollouts.actions[row]
                rollouts.paths[place] = last.rollouts.paths[row]
        model.run_plans(plans, elites, len(plans), fitness, rollouts)
        species, best = np.zeros(len(plans), np.int32), fittest(fitness, self.stream)
        self._plans = plans
        self._last = Generation(generation, PLANS.name, fitness, species, best, rollouts=rollouts)
        return self._last

    def decide(self) -> Decision:
        assert self._last is not None and self._last.rollouts is not None
        best = self._last.best
        return Decision(int(self._plans[best, 0]), path=self._last.rollouts.path(best))


@kernel(_nrt=False)
def _draw(plans: np.ndarray, actions: int, stream: np.ndarray) -> None:
    for row in range(plans.shape[0]):
        for gene in range(plans.shape[1]):
            plans[row, gene] = below(stream, actions)


@kernel(_nrt=False)
def _tournament(fitness: np.ndarray, size: int, stream: np.ndarray) -> int:
    winner = below(stream, len(fitness))
    for _ in range(size - 1):
        rival = below(stream, len(fitness))
        if fitness[rival] > fitness[winner] or np.isnan(fitness[winner]):
            winner = rival
    return winner


@kernel
def _breed(
    parents: np.ndarray,
    fitness: np.ndarray,
    children: np.ndarray,
    rules: tuple[int, int, int, int],
    stream: np.ndarray,
) -> np.ndarray:
    """Fill `children`, the elites first. Returns the elites' places among the parents."""
    elites, tournament, mutated_genes, actions = rules
    size, length = parents.shape
    kept, unchosen = np.empty(elites, np.int64), fitness.copy()
    for row in range(size):
        if row < elites:
            one = other = kept[row] = fittest(unchosen, stream)
            unchosen[one] = np.nan
        else:
            one = _tournament(fitness, tournament, stream)
            other = _tournament(fitness, tournament, stream)
        for gene in range(length):
            children[row, gene] = parents[one if bits(stream) & 1 else other, gene]
        for _ in range(mutated_genes if row >= elites else 0):
            children[row, below(stream, length)] = below(stream, actions)
    return kept
