"""MCTS, as the registry knows it."""

from typing import TYPE_CHECKING

import numpy as np

from core.contracts.extensions import Extensions
from core.contracts.method import PlannerMethod
from core.contracts.registry import register
from core.contracts.settings import SettingsView
from core.methods.mcts.settings import MctsSettings

if TYPE_CHECKING:
    from core.contracts.forward_model import ForwardModel
    from core.contracts.planner import Planner


class MctsMethod(PlannerMethod):
    name = "mcts"
    title = "MCTS"
    summary = "Monte Carlo tree search."
    how_it_chooses = (
        "MCTS has no network. It plays the first move that it tried most often in this tick; the "
        "latest rollouts are counted below."
    )
    order = 2
    sections = (MctsSettings,)
    max_workers = 1  # the tree needs each result before its next rollout

    def create(
        self,
        model: "ForwardModel",
        settings: SettingsView,
        stream: np.ndarray,
        extensions: Extensions,
    ) -> "Planner":
        from core.methods.mcts.planner import Mcts

        return Mcts(model, settings, stream)


register(MctsMethod())
