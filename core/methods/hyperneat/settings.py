"""The substrate's parameters, with the defaults of HyperNEAT on Atari. CPPNs evolve by NEAT's."""

from core.parameters import Section, parameter


class SubstrateSettings(Section):
    """Substrate"""

    table = "hyperneat"

    hidden_rows: int = parameter(
        21, "Hidden rows", "Of the hidden sheet.", within=(1, 24), restart=True
    )
    hidden_columns: int = parameter(
        16, "Hidden columns", "Of the hidden sheet.", within=(1, 24), restart=True
    )
    threshold: float = parameter(
        0.2, "Link threshold", "Where the CPPN's output is weaker than this, there is no link.",
        within=(0, 0.95), restart=True,
    )  # fmt: skip
    weight_limit: float = parameter(
        3.0, "Strongest link", "The weight that an output of 1 paints.",
        within=(0.01, 100), restart=True,
    )  # fmt: skip


class SheetSettings(Section):
    """Substrate"""

    table = "hyperneat"

    rows: int = parameter(
        21, "Input rows", "Of each colour's sheet, on a picture.", within=(1, 32), restart=True
    )
    columns: int = parameter(
        16, "Input columns", "Of each colour's sheet, on a picture.", within=(1, 32), restart=True
    )
    changes_only: bool = parameter(
        False, "See changes only",
        "Subtract the episode's first frame, and scale up what is left. Otherwise the background "
        "drowns the sprites, and most networks hold one action.",
        paper=None, restart=True,
    )  # fmt: skip
