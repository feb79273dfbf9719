"""Evolve plans of actions in each tick (the rhNEAT paper, section 1.4.1)."""

from typing import Any

import numpy as np

from core.contracts.forward_model import ForwardModel
from core.contracts.method import PLANS
from core.contracts.planner import Planner
from core.contracts.records import Decision, Generation
from core.contracts.settings import SettingsView
from core.methods.rhea.plans import Plans
from core.methods.rhea.settings import RheaSettings


class Rhea(Planner):
    def __init__(self, model: ForwardModel, settings: SettingsView, stream: np.ndarray) -> None:
        super().__init__(model, settings, stream)
        self._plans = Plans(model, stream)

    def configure(self, settings: SettingsView) -> None:
        self.settings = settings.section(RheaSettings)

    def restart(self) -> None:
        self._plans.forget()

    def begin(self, generation: int) -> None:
        if self.settings.carrying:
            self._plans.move_on()
        else:
            self._plans.forget()

    def think(self, generation: int) -> Generation:
        (plans := self._plans).evolve(self.settings)
        return Generation(
            number=generation, stage=PLANS.name, fitness=plans.fitness,
            species=np.zeros(len(plans.fitness), np.int32), best=plans.best,
            rollouts=plans.rollouts,
        )  # fmt: skip

    def decide(self) -> Decision:
        plans = self._plans
        return Decision(plans.actions.item(plans.best, 0), path=plans.rollouts.path(plans.best))

    def state(self) -> dict[str, Any]:
        return self._plans.state()

    def restore(self, state: dict[str, Any]) -> None:
        self._plans.restore(state)
