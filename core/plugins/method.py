"""A plugin's planner or learner as a method. One from a recording can be shown, but not run."""

from typing import TYPE_CHECKING

import numpy as np

from core.contracts.agent import Agent, NetworkKind
from core.contracts.extensions import Extensions
from core.contracts.family import GameSpec
from core.contracts.method import LearnerMethod, Method, PlannerMethod, Stage
from core.contracts.settings import SettingsView
from core.execution.layers import Layers
from core.plugins.parts import Part
from core.sensors.settings import AttentionSettings, FeatureSettings

if TYPE_CHECKING:
    from core.contracts.forward_model import ForwardModel
    from core.contracts.learner import Learner, Training
    from core.contracts.planner import Planner

SEARCH = Stage("search", "candidates", "scoring candidates")


def method_of(part: Part) -> Method:
    return _Planning(part) if part.kind == "planner" else _Learning(part)


class _Planning(PlannerMethod):
    def __init__(self, part: Part) -> None:
        self.name = self.title = part.name
        self.summary = part.meaning
        self.how_it_chooses = f"The plugin {part.file} chooses the action."
        self.reads_inputs = bool(dict(part.options).get("inputs"))

    def create(
        self,
        model: "ForwardModel",
        settings: SettingsView,
        stream: np.ndarray,
        extensions: Extensions,
    ) -> "Planner":
        from core.plugins.planner import PluginPlanner

        return PluginPlanner(model, settings, stream, extensions.own, self.reads_inputs)


class _Learning(LearnerMethod):
    stages = (SEARCH,)
    picture_sections = AttentionSettings, FeatureSettings

    def __init__(self, part: Part) -> None:
        self.name = self.title = part.name
        self.summary = part.meaning
        self._network = NetworkKind(str(dict(part.options).get("activation")))

    def refusal(self, game: GameSpec) -> str:
        return ""

    def network(self, settings: SettingsView) -> NetworkKind:
        return self._network

    def can_start_from(self, agent: Agent) -> bool:
        return isinstance(agent.policy, Layers) and agent.policy.network == self._network

    def create(self, training: "Training") -> "Learner":
        from core.plugins.learner import PluginLearner

        return PluginLearner(training, self._network.activation)
