"""Random play, as the registry knows it."""

from typing import TYPE_CHECKING

import numpy as np

from core.contracts.extensions import Extensions
from core.contracts.method import PlannerMethod
from core.contracts.registry import register
from core.contracts.settings import SettingsView

if TYPE_CHECKING:
    from core.contracts.forward_model import ForwardModel
    from core.contracts.planner import Planner


class RandomMethod(PlannerMethod):
    name = "random"
    rolls_out = False
    title = "Random"
    summary = "Plays at random, as a control."
    how_it_chooses = "Random play has no reasons."
    order = 3
    max_workers = 0

    def create(
        self,
        model: "ForwardModel",
        settings: SettingsView,
        stream: np.ndarray,
        extensions: Extensions,
    ) -> "Planner":
        from core.methods.random.planner import RandomPlay

        return RandomPlay(model, settings, stream)


register(RandomMethod())
