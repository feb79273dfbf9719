"""The attention sensor's parameters."""

from typing import Literal

from core.parameters import Section, parameter


class AttentionSettings(Section):
    """Attention"""

    patches: int = parameter(
        10, "Selected patches", "How many of the most important patches the network sees.",
        within=(1, 50), symbol="K", restart=True,
    )  # fmt: skip
    patch_size: int = parameter(
        10, "Patch size", "A patch's side in pixels.", within=(2, 32), restart=True
    )
    stride: int = parameter(
        5, "Patch stride", "Pixels from one patch to the next.", within=(2, 32), restart=True
    )
    dimensions: int = parameter(
        4, "Dimensions", "The length of a patch's query and key.",
        within=(1, 16), symbol="d", restart=True,
    )  # fmt: skip
    learning: bool = parameter(
        True, "Learn attention",
        "Begin each generation by scoring attention candidates with the champion's network. "
        "When off, attention stays as it is.",
    )  # fmt: skip
    candidates: int = parameter(
        32, "Attention candidates",
        "Samples of CMA-ES in each generation. A change restarts the search from its mean.",
        within=(4, 256), symbol="λ",
    )  # fmt: skip
    sigma: float = parameter(
        0.1, "Attention step size",
        "The first step size of CMA-ES. A change restarts the search from its mean.",
        within=(0.0001, 10), symbol="σ",
    )  # fmt: skip
    passes_on: Literal["best", "mean"] = parameter(
        "best", "Attention passed on",
        "What the genomes see through: the best candidate, as in the paper, or the mean of "
        "CMA-ES, as in its authors' code.",
    )  # fmt: skip

    @property
    def parameter_count(self) -> int:
        """The weights and biases of the query and the key."""
        return 2 * self.dimensions * (3 * self.patch_size**2 + 1)
