"""The attention sensor's parameters."""

from typing import Self

from pydantic import model_validator

from core.parameters import Section, parameter


class AttentionSettings(Section):
    """Attention"""

    table = "attention"

    patches: int = parameter(
        10, "Selected patches", "How many of the most important patches the network sees.",
        within=(1, 50), symbol="K", restart=True, basic=True,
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
    marked_colours: int = parameter(
        0, "Marked colours",
        "Priming also learns which of this many colours are the player's, and which stand still. "
        "Attention then sees those marks in place of red and green.",
        within=(0, 256), restart=True,
    )  # fmt: skip

    walls: bool = parameter(
        False, "Find ways around walls",
        "With marked colours and a centre on the player, five more inputs say which way a moving "
        "thing is in clear line, or else which way leads into line without touching what stands "
        "still or crossing a shot's path. Links by axis then come from these alone.",
        restart=True,
    )  # fmt: skip

    @model_validator(mode="after")
    def _knows_the_walls(self) -> Self:
        if self.walls and not (self.centred and self.marked_colours):
            raise ValueError(
                "attention.walls needs attention.centred and attention.marked_colours."
            )
        return self

    @property
    def weight_count(self) -> int:
        """The weights and biases of the query and the key."""
        return 2 * self.dimensions * (3 * self.patch_size**2 + 1)

    @property
    def parameter_count(self) -> int:
        """The weights, then a code and two marks for each marked colour."""
        return self.weight_count + 3 * self.marked_colours


class FeatureSettings(Section):
    """Patch features"""

    table = "attention"

    features: str = parameter(
        "standard", "Patch features",
        "A plugin's features, which the network gets for each patch beside the standard ones.",
        restart=True, chooses="patch_features",
    )  # fmt: skip
