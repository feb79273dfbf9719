"""rhNEAT beside a carried plan. Each generation varies the plan as RHEA does, then by networks."""

from typing import Any

import numpy as np

from core.contracts.extensions import Extensions
from core.contracts.forward_model import ForwardModel
from core.contracts.records import Decision, Generation
from core.contracts.settings import SettingsView
from core.methods.rhea.plans import Plans
from core.methods.rhea.settings import RheaSettings
from core.methods.rhneat.planner import Rhneat
from core.neat.genome import Genome
from core.streams import below, uniform

_CLIMBING = RheaSettings(
    tournament=20, mutated_genes=3, run_length=3, early_mutations=0.3, crossover=0, retest=True
)


class RhneatWithPlan(Rhneat):
    def __init__(
        self,
        model: ForwardModel,
        settings: SettingsView,
        stream: np.ndarray,
        extensions: Extensions,
    ) -> None:
        self._plans = Plans(model, stream)
        super().__init__(model, settings, stream, extensions)

    def configure(self, settings: SettingsView) -> None:
        super().configure(settings)
        self._climbing = _CLIMBING.model_copy(update={"population": self.settings.plan_trials})

    def begin(self, generation: int) -> None:
        super().begin(generation)
        self._plans.move_on()
        self._has_plan = False  # whether it has been tried in this tick
        self._author: tuple[Genome, int] | None = None  # a network, with its first action

    def think(self, generation: int) -> Generation:
        plans, model, calls = self._plans, self.model, self.model.calls_left
        is_new = not self._has_plan or plans.actions.shape[1] != model.length
        if is_new or calls >= 2 * model.length:
            # The networks are left at least one rollout, unless the plan would then have none.
            kept = model.length * (calls >= 2 * model.length)
            model.calls_left -= kept
            plans.evolve(self._climbing)
            model.calls_left += kept
            self._has_plan = True
        is_whole = uniform(self.stream) < self.settings.from_the_start
        model.opening = plans.actions[
            plans.best, : 0 if is_whole else below(self.stream, model.length)
        ].copy()
        scored = super().think(generation)
        assert scored.rollouts is not None
        is_taken = plans.offer(scored.fitness[scored.best], scored.rollouts, scored.best)
        if is_taken and scored.genomes is not None and not len(model.opening):
            self._author = scored.genomes[scored.best], plans.actions.item(plans.best, 0)
        return scored

    def decide(self) -> Decision:
        plans = self._plans
        action, path = plans.actions.item(plans.best, 0), plans.rollouts.path(plans.best)
        if self._author is None or self._author[1] != action:
            return Decision(action, path=path)
        genome = self._author[0]
        values = self._activations(genome, action)
        return Decision(action, genome=genome, activations=values, path=path)

    def restart(self) -> None:
        super().restart()
        self._plans.forget()

    def state(self) -> dict[str, Any]:
        return super().state() | self._plans.state()

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self._plans.restore(state)
