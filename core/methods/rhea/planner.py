"""Evolve plans of actions, afresh in each tick (the rhNEAT paper, section 1.4.1)."""

import numpy as np

from core.contracts.method import PLANS
from core.contracts.planner import Planner
from core.contracts.records import Decision, Generation
from core.contracts.settings import SettingsView
from core.execution.ranking import fittest
from core.methods.rhea.breeding import breed, draw_plans
from core.methods.rhea.settings import RheaSettings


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
            draw_plans(plans, model.action_count, self.stream)
        else:
            assert last.rollouts is not None
            elites = min(settings.elites, settings.population - 1)
            rules = elites, settings.tournament, settings.mutated_genes, model.action_count
            kept = breed(self._plans, last.fitness, plans, rules, self.stream)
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
