"""rhNEAT, as the registry knows it."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.contracts.agent import NetworkKind
from core.contracts.extensions import Extensions
from core.contracts.method import THRESHOLD, Example, PlannerMethod, SpeciesRule, Stage
from core.contracts.registry import register
from core.contracts.settings import SettingsView
from core.methods.rhneat.settings import RhneatSettings
from core.parameters import Section

if TYPE_CHECKING:
    from core.contracts.forward_model import ForwardModel
    from core.contracts.planner import Planner


class RhneatMethod(PlannerMethod):
    name = "rhneat"
    title = "rhNEAT"
    summary = "Evolves networks as it plays, each judged by a rollout."
    how_it_chooses = (
        "The fittest genome chooses the action. With caution, a first move counts for less the "
        "more often it has lost."
    )
    order = 0
    stages = (Stage("neat", "NEAT", "evolving networks"),)
    metrics = (THRESHOLD,)
    sections: tuple[type[Section], ...] = (RhneatSettings,)
    presets: tuple[Path, ...] = (Path(__file__).with_name("presets"),)
    watch_presets = ("demo",)
    examples: tuple[Example, ...] = (
        Example(
            "rhNEAT plays Starfall", "Evolves as it plays",
            "The demo. Each line is the path that one network would take, in its species' colour.",
            "starfall", "demo",
        ),
        Example(
            "rhNEAT hunts in the Pantry", "Our strongest settings",
            "Networks rate each move by the sprites around it, on the paper's budget. Switch the "
            "preset to paper to see what changes.",
            "pantry", "strong",
        ),
    )  # fmt: skip
    reads_inputs = True
    compiled_on_use = *PlannerMethod.compiled_on_use, "rhneat.rates_moves"
    exercises = (
        {},
        {"rhneat.speciation": False, "rhneat.caution": 1, "rhneat.clock_phases": 1},
    )

    def network(self, settings: SettingsView) -> NetworkKind:
        return NetworkKind("logistic", compares_sums=True)

    def species_rule(self, settings: SettingsView) -> SpeciesRule:
        own = settings.section(RhneatSettings)
        return SpeciesRule("rhneat.threshold", *own.rule, moves=own.target_species > 0)

    def create(
        self,
        model: "ForwardModel",
        settings: SettingsView,
        stream: np.ndarray,
        extensions: Extensions,
    ) -> "Planner":
        from core.methods.rhneat.planner import Rhneat

        return Rhneat(model, settings, stream, extensions)


register(RhneatMethod())
