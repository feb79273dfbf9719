"""The attention sensor's parameters."""

from typing import Literal

from core.parameters import Section, parameter

# The settings that an agent plays by. The rest only steer training.
SIGHT = {
    "patches", "patch_size", "stride", "dimensions", "merged", "spacing", "centred", "colour",
    "movement", "marked_colours",
}  # fmt: skip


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
    merged: bool = parameter(
        False, "Merge frames",
        "See the brighter of an Atari step's last two frames, since some games draw their objects "
        "on alternate frames.",
        restart=True,
    )  # fmt: skip
    spacing: int = parameter(
        0, "Patch spacing",
        "Select only patches that outrank all others within this many pixels, so that no two show "
        "the same thing. From one stride up, their places are also finer than the stride.",
        within=(0, 64), restart=True,
    )  # fmt: skip
    centred: bool = parameter(
        False, "Centre on the first patch",
        "Take the most important patch for the player. The others are then the nearest that move "
        "and stand out, but for what flies away. The network is told their offsets, and which "
        "zones around the player they fill.",
        restart=True,
    )  # fmt: skip
    colour: bool = parameter(
        False, "Patch colour", "Three more inputs for each patch: its mean red, green and blue.",
        restart=True,
    )  # fmt: skip
    movement: bool = parameter(
        False, "Patch movement",
        "Two more inputs for each patch: how far it moved since the last step.",
        restart=True,
    )  # fmt: skip
    priming: int = parameter(
        0, "Priming frames",
        "Before the first generation, fit attention to this many frames of random play, so that it "
        "ranks first what answers the joystick, and next what moves. 0 starts it at random.",
        within=(0, 2000), restart=True,
    )  # fmt: skip
    marked_colours: int = parameter(
        0, "Marked colours",
        "Priming also learns which of this many colours are the player's, and which stand still. "
        "Attention then sees those marks in place of red and green.",
        within=(0, 256), restart=True,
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
    def weight_count(self) -> int:
        """The weights and biases of the query and the key."""
        return 2 * self.dimensions * (3 * self.patch_size**2 + 1)

    @property
    def parameter_count(self) -> int:
        """The weights, then a code and two marks for each marked colour."""
        return self.weight_count + 3 * self.marked_colours
