"""The autoencoder's parameters. Networks evolve by NEAT's."""

from typing import Literal

from core.parameters import Section, parameter

Size = Literal["large", "small"]
LONGEST_CODE = 256


class AutoencoderSettings(Section):
    """Autoencoder"""

    table = "autoencoder"

    size: Size = parameter(
        "large", "Size",
        "A large encoder reads 84×84 grey cells, with about 220,000 weights. A small one reads "
        "48×48, with about 20,000.",
        restart=True,
    )  # fmt: skip
    code: int = parameter(
        40, "Code length", "The numbers that a frame is reduced to, which are NEAT's inputs.",
        within=(1, LONGEST_CODE), paper=None, restart=True,
    )  # fmt: skip
    frames: int = parameter(
        20_000, "Frames", "Frames of random play to learn from, four steps apart.",
        within=(20, 50_000), paper=None, restart=True,
    )  # fmt: skip
    hold: int = parameter(
        1, "Steps an action",
        "How long random play holds each action. Where actions add up slowly, as in driving, "
        "holding them shows more of the game.",
        within=(1, 1000), paper=None, restart=True,
    )  # fmt: skip
    updates: int = parameter(
        10_000, "Updates", "Steps of Adam, each on 32 of those frames.",
        within=(1, 1_000_000), paper=None, restart=True,
    )  # fmt: skip
    learning_rate: float = parameter(
        0.002, "Learning rate", "Adam's, at first. It falls to 0 by the last update.",
        within=(0.00001, 0.1), paper=None, restart=True,
    )  # fmt: skip
