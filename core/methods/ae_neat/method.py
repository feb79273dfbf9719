"""AE-NEAT, as the registry knows it."""

from pathlib import Path
from typing import TYPE_CHECKING

from core.contracts.agent import Agent
from core.contracts.family import GameSpec
from core.contracts.method import Example, Stage
from core.contracts.registry import register, register_kind
from core.methods.ae_neat.settings import AutoencoderSettings
from core.methods.neat.method import PRESETS, NeatMethod
from core.methods.neat.policy import GenomePolicy

if TYPE_CHECKING:
    from core.contracts.learner import Learner, Training

KIND = "autoencoder"
ENCODING = Stage(KIND, "autoencoder", "training the autoencoder", ends_generation=False)


class AeNeatMethod(NeatMethod):
    name = "ae_neat"
    title = "AE-NEAT"
    summary = "An autoencoder learns from frames, and NEAT plays from its code."
    order = 14
    stages = *NeatMethod.stages, ENCODING
    sections = *NeatMethod.sections, AutoencoderSettings
    ignores = "neat.by_axis", "neat.axis_growth", "neat.axis_loops"
    presets = PRESETS, Path(__file__).with_name("presets")
    watch_presets = ("quick",)
    examples = (
        Example(
            "AE-NEAT on Space Invaders", "A frame in sixteen numbers",
            "See what the code keeps of each frame. It needs the autoencoder extra.",
            "ALE/SpaceInvaders-v5", "quick",
        ),
    )  # fmt: skip
    optional_libraries = ("jax",)
    exercises = (
        {**NeatMethod.exercises[0], "autoencoder.size": "small", "autoencoder.frames": 20,
         "autoencoder.updates": 1},
    )  # fmt: skip

    def refusal(self, game: GameSpec) -> str:
        if game.is_pictured:
            return ""
        return f"{game.name} is seen as a vector, and {self.name} trains on a picture."

    def can_start_from(self, agent: Agent) -> bool:
        is_own = agent.sensor is not None and agent.sensor.kind == KIND
        return isinstance(agent.policy, GenomePolicy) and is_own

    def create(self, training: "Training") -> "Learner":
        from core.methods.ae_neat.learner import AeNeat

        return AeNeat(training)


register(AeNeatMethod())
register_kind(KIND, "core.methods.ae_neat.autoencoder:Autoencoder")
