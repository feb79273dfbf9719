"""Deep GA, as the registry knows it."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from core.contracts.agent import Agent, NetworkKind
from core.contracts.family import GameSpec
from core.contracts.method import Example, LearnerMethod, Metric, Stage
from core.contracts.registry import register, register_kind
from core.contracts.settings import SettingsView
from core.methods.deep_ga.settings import DeepGaSettings, NetworkSettings, PictureSettings
from core.parameters import Value

if TYPE_CHECKING:
    from core.contracts.learner import Learner, Training

BREEDING = Stage("mutants", "mutants", "scoring mutants")
PLAYOFF = Stage("playoff", "playoff", "choosing the elite", ends_generation=False, colour="good")
LENGTH = Metric(
    "seeds_of_the_best", "seeds of the best", "One for its first weights, and one a mutation."
)


class SeededMethod(LearnerMethod):
    """One whose networks are seeds, in policies of the kind `policy`."""

    policy: str
    number_sections = (NetworkSettings,)
    picture_sections = (PictureSettings,)
    watch_presets = ("quick",)

    def refusal(self, game: GameSpec) -> str:
        return ""

    def network(self, settings: SettingsView) -> NetworkKind:
        return NetworkKind("tanh")

    def can_start_from(self, agent: Agent) -> bool:
        return agent.policy.kind == self.policy


class DeepGaMethod(SeededMethod):
    name, title, policy = "deep_ga", "Deep GA", "seed_list"
    summary = "Mutates every weight of a fixed network. A genome is a list of seeds."
    order = 15
    stages, metrics, shows = (BREEDING, PLAYOFF), (LENGTH,), ("seed_lists",)
    sections = (DeepGaSettings,)
    presets = (Path(__file__).with_name("presets"),)
    examples = (
        Example(
            "Deep GA swings up", "A genome is a list of seeds",
            "The best networks soon share their first seeds, and differ only in the last.",
            "Acrobot-v1",
        ),
    )  # fmt: skip
    exercises: tuple[Mapping[str, Value], ...] = (
        {"deep_ga.population": 2, "deep_ga.finalists": 1, "network.convolutions": "small"},
    )

    def create(self, training: "Training") -> "Learner":
        from core.methods.deep_ga.learner import DeepGa

        return DeepGa(training)


register(DeepGaMethod())
register_kind(DeepGaMethod.policy, "core.methods.deep_ga.seed_list:SeedList")
register_kind("grey_frames", "core.methods.deep_ga.frames:GreyFrames")
