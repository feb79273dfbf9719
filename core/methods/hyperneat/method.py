"""HyperNEAT, as the registry knows it."""

from pathlib import Path
from typing import TYPE_CHECKING

from core.contracts.agent import Agent, NetworkKind
from core.contracts.family import GameSpec
from core.contracts.method import Example
from core.contracts.registry import register, register_kind
from core.contracts.settings import SettingsView
from core.contracts.substrate import CPPN_ACTIVATION
from core.methods.hyperneat.settings import SheetSettings, SubstrateSettings
from core.methods.neat.method import PRESETS, NeatMethod
from core.parameters import Value

if TYPE_CHECKING:
    from core.contracts.learner import Learner, Training

# NEAT's settings in which a CPPN has no choice.
FIXED: dict[str, Value] = {
    "activation": CPPN_ACTIVATION,
    "add_memory": 0.0,
    **dict.fromkeys(("recurrent", "joystick", "by_axis", "axis_growth", "axis_loops"), False),
}


class HyperNeatMethod(NeatMethod):
    name = "hyperneat"
    title = "HyperNEAT"
    summary = "Evolves a small network that paints the weights of a large one."
    order = 13
    sections = *NeatMethod.sections, SubstrateSettings
    picture_sections = (SheetSettings,)
    ignores = tuple(f"neat.{name}" for name in FIXED)
    presets = PRESETS, Path(__file__).with_name("presets")
    watch_presets = ("quick",)
    examples = (
        Example(
            "HyperNEAT on Starfall", "A CPPN paints the weights",
            "Point at a node of the substrate to see the pattern of its incoming weights.",
            "starfall", "quick",
        ),
    )  # fmt: skip
    exercises = ({**NeatMethod.exercises[0], "hyperneat.hidden_rows": 1},)

    def refusal(self, game: GameSpec) -> str:
        return ""

    def network(self, settings: SettingsView) -> NetworkKind:
        return NetworkKind(CPPN_ACTIVATION)

    def can_start_from(self, agent: Agent) -> bool:
        return agent.policy.substrate is not None

    def create(self, training: "Training") -> "Learner":
        from core.methods.hyperneat.learner import HyperNeat

        return HyperNeat(training)


register(HyperNeatMethod())
register_kind("substrate", "core.methods.hyperneat.policy:PaintedNetwork")
register_kind("colour_sheets", "core.methods.hyperneat.sheets:ColourSheets")
