"""RHEA, as the registry knows it."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.contracts.extensions import Extensions
from core.contracts.method import PlannerMethod
from core.contracts.registry import register
from core.contracts.settings import SettingsView
from core.methods.rhea.settings import RheaSettings

if TYPE_CHECKING:
    from core.contracts.forward_model import ForwardModel
    from core.contracts.planner import Planner


class RheaMethod(PlannerMethod):
    name = "rhea"
    title = "RHEA"
    summary = "Evolves sequences of actions as it plays."
    how_it_chooses = "RHEA has no network. It plays the first move of its fittest plan."
    order = 1
    exercises = ({"rhea.carrying": True},)
    sections = (RheaSettings,)
    presets = (Path(__file__).with_name("presets"),)

    def create(
        self,
        model: "ForwardModel",
        settings: SettingsView,
        stream: np.ndarray,
        extensions: Extensions,
    ) -> "Planner":
        from core.methods.rhea.planner import Rhea

        return Rhea(model, settings, stream)


register(RheaMethod())
