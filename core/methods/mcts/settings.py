"""MCTS's parameters."""

import math

from core.parameters import Section, parameter


class MctsSettings(Section):
    """Monte Carlo tree search"""

    table = "mcts"

    exploration: float = parameter(
        math.sqrt(2), "Exploration",
        "How much UCB1 favours actions that were seldom tried, on values scaled to the range seen.",
        within=(0, 10), symbol="K", basic=True,
    )  # fmt: skip
