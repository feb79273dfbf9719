"""The parameters of OpenAI ES, with the defaults of its paper's Atari runs."""

from core.parameters import Section, parameter

MOST_PAIRS = 5000  # so that twice a difference of ranks fits in 16 bits


class EsSettings(Section):
    """OpenAI ES"""

    table = "openai_es"

    pairs: int = parameter(
        5000, "Pairs",
        "Mirrored pairs in each generation: the network plus some noise, and minus the same.",
        within=(1, MOST_PAIRS), basic=True,
    )  # fmt: skip
    sigma: float = parameter(
        0.02, "Noise", "The standard deviation of the noise on every weight.",
        within=(0, 3), symbol="σ", basic=True,
    )  # fmt: skip
    learning_rate: float = parameter(
        0.01, "Learning rate", "About the most by which Adam moves a weight in a generation.",
        within=(0, 1), symbol="α", basic=True,
    )  # fmt: skip
    weight_decay: float = parameter(
        0.005, "Weight decay", "How strongly each weight is drawn towards 0.",
        within=(0, 1), basic=True,
    )  # fmt: skip
