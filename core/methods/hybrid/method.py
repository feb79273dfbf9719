"""Hybrid Self-Attention NEAT, as the registry knows it."""

from pathlib import Path
from typing import TYPE_CHECKING

from core.contracts.agent import Agent
from core.contracts.family import GameSpec
from core.contracts.method import Example, Metric, Stage
from core.contracts.registry import register
from core.methods.hybrid.settings import SeesawSettings
from core.methods.neat.method import NEAT, PRESETS, TUNING, TURN, NeatMethod
from core.methods.neat.policy import GenomePolicy
from core.sensors.attention_sensor import AttentionSensor
from core.sensors.settings import AttentionSettings, FeatureSettings

if TYPE_CHECKING:
    from core.contracts.learner import Learner, Training

PRIMING = Stage("priming", "priming", "priming attention", ends_generation=False)
ATTENTION = Stage(
    "attention", "attention", "learning attention", ends_generation=False, colour="attention",
    varies="Attention",
)  # fmt: skip
ATTENTION_STEP = Metric(
    "attention_step_size",
    "attention's step size",
    "How widely CMA-ES samples the parameters of attention.",
)
_BRIEF = {**NeatMethod.exercises[0], "attention.learning": False}
_EVERY_FEATURE = ("merged", "centred", "colour", "movement")


class HybridMethod(NeatMethod):
    name = "hybrid"
    title = "Hybrid"
    summary = "Trains attention and a NEAT network on the game's pixels."
    order = 10
    stages = NEAT, ATTENTION, TUNING, PRIMING, TURN
    metrics = ATTENTION_STEP, *NeatMethod.metrics
    sections = *NeatMethod.sections, AttentionSettings, FeatureSettings, SeesawSettings
    presets = PRESETS, Path(__file__).with_name("presets")
    watch_presets = "demo", "quick"
    examples = (
        Example(
            "Hybrid learns Seaquest", "Attention and NEAT, on pixels",
            "Attention finds the player, NEAT grows a network, and tuning lifts it, in minutes.",
            "ALE/Seaquest-v5", "demo",
        ),
    )  # fmt: skip
    exercises = (
        _BRIEF,
        _BRIEF
        | {f"attention.{key}": True for key in _EVERY_FEATURE}
        | {"attention.marked_colours": 1, "attention.walls": True},
    )

    @property
    def sides(self) -> tuple[str, ...]:
        return ATTENTION.varies, TURN.varies, NEAT.varies

    def refusal(self, game: GameSpec) -> str:
        if game.is_pictured:
            return ""
        return f"{game.name} is seen as a vector, and {self.name} trains on a picture."

    def can_start_from(self, agent: Agent) -> bool:
        return isinstance(agent.policy, GenomePolicy) and isinstance(agent.sensor, AttentionSensor)

    def create(self, training: "Training") -> "Learner":
        from core.methods.hybrid.seesaw import Seesaw

        return Seesaw(training)


register(HybridMethod())
