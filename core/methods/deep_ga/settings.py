"""Deep GA's parameters, with the defaults of its paper's Atari runs, and those of its network."""

from typing import Literal

from core.parameters import Section, parameter

MOST_PARENTS, MOST_LAYERS, MOST_NODES = 100, 4, 512


class NetworkSettings(Section):
    """Network"""

    table = "network"

    layers: int = parameter(
        1, "Hidden layers", "Of the dense network, on a game of numbers.",
        within=(0, MOST_LAYERS), paper=None, restart=True,
    )  # fmt: skip
    hidden: int = parameter(
        8, "Nodes a layer", "In each hidden layer of the dense network, on a game of numbers.",
        within=(1, MOST_NODES), paper=None, restart=True,
    )  # fmt: skip


class PictureSettings(Section):
    """Network"""

    table = "network"

    convolutions: Literal["dqn", "a3c", "small"] = parameter(
        "dqn", "Convolutions",
        "The network on a picture: DQN's, with 1.7 million weights, A3C's, with 0.7 million, or a "
        "small one of 32,000, which sees a quarter of the pixels.",
        restart=True,
    )  # fmt: skip
    changes_only: bool = parameter(
        False, "See changes only",
        "Subtract the episode's first frame, and scale up what is left. Otherwise the background "
        "drowns the sprites, and most networks hold one action.",
        paper=None, restart=True,
    )  # fmt: skip


class DeepGaSettings(Section):
    """Deep GA"""

    table = "deep_ga"

    population: int = parameter(
        1000, "Population", "Networks in each generation.", within=(2, 10_000), symbol="N",
        basic=True,
    )  # fmt: skip
    parents: int = parameter(
        20, "Parents", "Each child is a mutation of one of this many best networks.",
        within=(1, MOST_PARENTS), symbol="T", basic=True,
    )  # fmt: skip
    sigma: float = parameter(
        0.002, "Mutation strength",
        "The standard deviation of the noise that a mutation adds to every weight.",
        within=(0, 3), symbol="σ", basic=True,
    )  # fmt: skip
    finalists: int = parameter(
        10, "Finalists",
        "The elite and the best networks, this many in all, play off to be the next elite. With 1, "
        "the best is the elite.",
        within=(1, MOST_PARENTS), basic=True,
    )  # fmt: skip
    playoff_episodes: int = parameter(
        30, "Playoff episodes", "Further episodes that each finalist plays.", within=(1, 100)
    )
