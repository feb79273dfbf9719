"""Rolling Horizon HyperNEAT, as the registry knows it."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from core.contracts.agent import NetworkKind
from core.contracts.extensions import Extensions
from core.contracts.family import GameSpec
from core.contracts.method import Example, PlannerMethod
from core.contracts.registry import register
from core.contracts.settings import SettingsView
from core.contracts.substrate import CPPN_ACTIVATION
from core.methods.rh_hyperneat.settings import CellSettings
from core.methods.rhneat.method import RhneatMethod

if TYPE_CHECKING:
    from core.contracts.forward_model import ForwardModel
    from core.contracts.planner import Planner


class RhHyperneatMethod(RhneatMethod):
    name = "rh_hyperneat"
    title = "rhHyperNEAT"
    summary = "As rhNEAT, but each genome paints a network over the cells around the avatar."
    order = 4
    sections = *RhneatMethod.sections, CellSettings
    ignores = tuple(
        f"rhneat.{name}" for name in ("sensor", "clock_phases", "clock_ticks", "rates_moves")
    )
    compiled_on_use = PlannerMethod.compiled_on_use
    presets = *RhneatMethod.presets, Path(__file__).with_name("presets")
    examples = (
        Example(
            "rhHyperNEAT in the Pantry", "CPPNs evolve as it plays",
            "The Substrate panel shows what each cell around the cat means to the champion.",
            "pantry", "demo",
        ),
    )  # fmt: skip

    def refusal(self, game: GameSpec) -> str:
        words = f"{self.name} sees the cells of a grid game, and {game.name} has none."
        return super().refusal(game) or words * (not game.has_sprites)

    def network(self, settings: SettingsView) -> NetworkKind:
        return NetworkKind(CPPN_ACTIVATION)

    def create(
        self,
        model: "ForwardModel",
        settings: SettingsView,
        stream: np.ndarray,
        extensions: Extensions,
    ) -> "Planner":
        from core.methods.rh_hyperneat.planner import RhHyperneat

        return RhHyperneat(model, settings, stream, extensions)


register(RhHyperneatMethod())
