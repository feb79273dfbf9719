"""A population of plans, through the generations of a tick and from one tick to the next."""

from typing import Any

import numpy as np

from core import stored
from core.contracts.forward_model import ForwardModel
from core.contracts.records import Rollouts
from core.execution.ranking import fittest
from core.kernels import SameTypes
from core.methods.rhea.breeding import breed, draw_plans, shift
from core.methods.rhea.settings import RheaSettings

_breed, _fittest = SameTypes(breed), SameTypes(fittest)


class Plans:
    """`fitness`, `rollouts` and `best` are those of the latest generation."""

    rollouts: Rollouts
    best: int

    def __init__(self, model: ForwardModel, stream: np.ndarray) -> None:
        self._model, self._stream = model, stream
        self.forget()

    def forget(self) -> None:
        self.actions, self.fitness = np.zeros((0, 0), np.int8), np.zeros(0)
        self._is_stale = True  # whether the fitness is of an earlier tick

    def move_on(self) -> None:
        shift(self.actions, self._model.action_count, self._stream)
        self._is_stale = True

    def evolve(self, settings: RheaSettings) -> None:
        """Breed a generation, and score it as far as the model's budget goes."""
        model = self._model
        fitness, rollouts = model.new_batch(settings.population)
        plans = np.empty_like(rollouts.actions)
        kept: list[int] = []
        if plans.shape != self.actions.shape:
            draw_plans(plans, model.action_count, self._stream)
        else:
            rules = (
                min(settings.elites, settings.population - 1), settings.tournament,
                settings.mutated_genes, model.action_count, settings.run_length,
                settings.early_mutations, settings.crossover,
            )  # fmt: skip
            elites = _breed.call(self.actions, self.fitness, plans, rules, self._stream)
            kept = [] if self._is_stale else elites.tolist()
        model.run_plans(plans, 0 if settings.retest else len(kept), len(plans), fitness, rollouts)
        for place, row in enumerate(kept):
            if not fitness[place] <= self.fitness[row]:  # it did better this time, or was not tried
                fitness[place] = self.fitness[row]
                _copy(self.rollouts, row, rollouts, place)
        self.actions, self.fitness, self.rollouts = plans, fitness, rollouts
        self.best, self._is_stale = _fittest.call(fitness, self._stream), False

    def state(self) -> dict[str, Any]:
        return {"plans": self.actions.ravel().copy(), "plan_fitness": self.fitness.copy()}

    def restore(self, state: dict[str, Any]) -> None:
        self.forget()
        if len(
            fitness := stored.array(state.get("plan_fitness", self.fitness), "fitness", float, None)
        ):
            plans = stored.array(state["plans"], "a plan", np.int8, None).reshape(len(fitness), -1)
            is_known = plans.size and 0 <= plans.min() <= plans.max() < self._model.action_count
            stored.require(is_known, "a plan has an unknown action")
            self.actions, self.fitness = plans.copy(), fitness.copy()


def _copy(source: Rollouts, row: int, target: Rollouts, place: int) -> None:
    target.lengths[place] = source.lengths[row]
    target.actions[place] = source.actions[row]
    target.paths[place] = source.paths[row]
