"""How Hybrid learns its attention (section III-B)."""

from typing import Literal

from core.parameters import Section, parameter


class SeesawSettings(Section):
    """Learning attention"""

    table = "attention"

    priming: int = parameter(
        0, "Priming frames",
        "Before the first generation, fit attention to this many frames of random play, so that it "
        "ranks first what answers the joystick, and next what moves. 0 starts it at random.",
        within=(0, 2000), restart=True,
    )  # fmt: skip
    contrast: float = parameter(
        1.0, "Priming contrast",
        "Multiplies the key that priming finds. With more, fainter things stand out from the "
        "background, such as a shot one pixel thin.",
        within=(0.1, 20), restart=True,
    )  # fmt: skip
    learning: bool = parameter(
        True, "Learn attention",
        "Begin each generation by scoring attention candidates with the champion's network. "
        "When off, attention stays as it is.",
        basic=True,
    )  # fmt: skip
    every: int = parameter(
        1, "Generations between", "Attention has its turn once in this many generations.",
        within=(1, 100),
    )  # fmt: skip
    searches: Literal["weights", "marks"] = parameter(
        "weights", "Attention searches",
        "What CMA-ES varies: the query's and key's weights, as in the paper, or how strongly each "
        "moving colour is marked, up to its first mark. Marks are few enough for scores to steer, "
        "and need priming.",
        restart=True,
    )  # fmt: skip
    candidates: int = parameter(
        32, "Attention candidates",
        "Samples of CMA-ES in each generation. A change restarts the search from its mean.",
        within=(4, 256), symbol="λ",
    )  # fmt: skip
    sigma: float = parameter(
        0.1, "Attention step size",
        "The first step size of CMA-ES. A change restarts the search from its mean.",
        within=(0.0001, 10), symbol="σ", basic=True,
    )  # fmt: skip
    passes_on: Literal["best", "mean"] = parameter(
        "best", "Attention passed on",
        "What the genomes see through: the best candidate, as in the paper, or the mean of "
        "CMA-ES, as in its authors' code.",
    )  # fmt: skip
