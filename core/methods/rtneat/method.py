"""rtNEAT, as the registry knows it."""

from pathlib import Path
from typing import TYPE_CHECKING

from core.contracts.agent import Agent
from core.contracts.family import GameSpec
from core.contracts.method import THRESHOLD, Example, Stage
from core.contracts.registry import register, register_kind
from core.methods.neat.method import NEAT, NeatMethod
from core.methods.neat.policy import GenomePolicy
from core.methods.neat.settings import NeatSettings
from core.methods.rtneat.sensor import SpriteSensor
from core.methods.rtneat.settings import NearnessSettings, RealTimeSettings, RewardSettings

if TYPE_CHECKING:
    from core.contracts.learner import Learner, Training

_OF_GENERATIONS = (
    "elites", "min_species_size", "younger_wins", "stagnation", "species_fitness", "start_over",
    "protected_species",
)  # fmt: skip


class RtNeatMethod(NeatMethod):
    name = "rtneat"
    title = "rtNEAT"
    summary = "All networks play at once, and the worst is replaced every few ticks."
    order = 12
    stages = (Stage(NEAT.name, "rtNEAT", "playing and replacing"),)
    metrics, shows = (THRESHOLD,), ("crowd",)
    sections = RewardSettings, RealTimeSettings, NeatSettings
    picture_sections = (NearnessSettings,)
    ignores = (
        *(f"neat.{name}" for name in _OF_GENERATIONS),
        *(f"neat.{name}" for name in ("by_axis", "axis_growth", "axis_loops")),
        *(f"training.{name}" for name in ("episodes", "shared_seeds", "lives")),
    )
    presets = (Path(__file__).with_name("presets"),)
    watch_presets = ("quick",)
    examples = (
        Example(
            "rtNEAT trains a crowd", "Change the reward as it runs",
            "Fifty cats learn to wait at a mouse hole. Choose another sprite, and they move on.",
            "pantry", "quick",
        ),
    )  # fmt: skip
    libraries = ()
    exercises = ({"neat.population": 4, "rtneat.minimum_age": 4, "rtneat.ticks": 4},)

    def refusal(self, game: GameSpec) -> str:
        if not game.has_ticks:
            return f"{game.name} is scored whole, and {self.name} plays a tick at a time."
        if game.is_pictured and not game.has_sprites:
            return (
                f"{game.name} is seen as a picture, and {self.name} trains on numbers or sprites."
            )
        return ""

    def can_start_from(self, agent: Agent) -> bool:
        is_own = agent.sensor is None or isinstance(agent.sensor, SpriteSensor)
        return isinstance(agent.policy, GenomePolicy) and is_own

    def create(self, training: "Training") -> "Learner":
        from core.methods.rtneat.learner import RtNeat

        return RtNeat(training)


register(RtNeatMethod())
register_kind(SpriteSensor.kind, "core.methods.rtneat.sensor:SpriteSensor")
