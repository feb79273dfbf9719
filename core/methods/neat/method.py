"""Plain NEAT, as the registry knows it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.contracts.agent import Agent, NetworkKind
from core.contracts.family import GameSpec
from core.contracts.method import THRESHOLD, Example, LearnerMethod, Metric, SpeciesRule, Stage
from core.contracts.registry import register, register_kind
from core.contracts.settings import ForeignConfig, SettingsView
from core.methods.neat.neat_python_config import read_config
from core.methods.neat.neat_python_network import read_network
from core.methods.neat.policy import GenomePolicy
from core.methods.neat.settings import NeatSettings, TuningSettings
from core.parameters import Section, Value

if TYPE_CHECKING:
    from core.contracts.learner import Learner, Training

PRESETS = Path(__file__).with_name("presets")
NEAT = Stage("neat", "NEAT", "evolving networks", varies="Networks")
TUNING = Stage("tuning", "tuning", "tuning weights", colour="good", varies="Weights")
TURN = replace(TUNING, name="tuning turn", title="tuning turn", ends_generation=False)
TUNING_STEP = Metric(
    "tuning_step_size", "tuning's step size", "How widely CMA-ES samples the champion's weights."
)


class NeatMethod(LearnerMethod):
    name = "neat"
    title = "NEAT"
    summary = "Trains a network on the game's numbers."
    order = 11
    stages: tuple[Stage, ...] = NEAT, TUNING, TURN
    metrics: tuple[Metric, ...] = TUNING_STEP, THRESHOLD
    sections: tuple[type[Section], ...] = NeatSettings, TuningSettings
    presets: tuple[Path, ...] = PRESETS, PRESETS.with_name("defaults")
    examples: tuple[Example, ...] = (
        Example(
            "NEAT solves XOR", "Species shelter a new node",
            "The smallest problem that needs a hidden node. It takes a few seconds.", "xor",
        ),
        Example(
            "NEAT lands on the moon", "A Gymnasium game, as it renders",
            "Eight numbers in, and four actions out. It needs the box2d extra.", "LunarLander-v3",
        ),
        Example(
            "NEAT remembers a cue", "Mutation adds a memory node",
            "Watch for a square node, whose gate opens at the mark. Click it to see what it holds.",
            "delayed-cue",
        ),
    )  # fmt: skip
    libraries: tuple[str, ...] = ("cma",)
    exercises: tuple[Mapping[str, Value], ...] = ({"neat.population": 8, "training.tune": 0},)

    def refusal(self, game: GameSpec) -> str:
        if game.is_pictured:
            return f"{game.name} is seen as a picture, and {self.name} trains on a vector."
        return ""

    def network(self, settings: SettingsView) -> NetworkKind:
        neat = settings.section(NeatSettings)
        return NetworkKind(neat.activation, neat.recurrent)

    def read_config(self, text: str) -> ForeignConfig | None:
        return read_config(text)

    def read_network(self, data: dict[str, Any]) -> GenomePolicy | None:
        return read_network(data)

    def species_rule(self, settings: SettingsView) -> SpeciesRule:
        neat = settings.section(NeatSettings)
        return SpeciesRule("neat.threshold", *neat.rule, moves=neat.target_species > 0)

    def can_start_from(self, agent: Agent) -> bool:
        return isinstance(agent.policy, GenomePolicy) and agent.sensor is None

    def create(self, training: "Training") -> "Learner":
        from core.methods.neat.learner import NeatLearner

        return NeatLearner(training)


register(NeatMethod())
register_kind(GenomePolicy.kind, "core.methods.neat.policy:GenomePolicy")
