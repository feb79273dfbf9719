"""The substrate's parameters. CPPNs evolve by rhNEAT's."""

from core.parameters import Section, parameter


class CellSettings(Section):
    """Substrate"""

    table = "rh_hyperneat"

    reach: int = parameter(
        2, "Reach", "How many cells the substrate sees to each side of the avatar.",
        within=(1, 7), paper=None, restart=True,
    )  # fmt: skip
    hidden_side: int = parameter(
        3, "Hidden side", "The rows and columns of the hidden sheet.",
        within=(1, 7), paper=None, restart=True,
    )  # fmt: skip
    threshold: float = parameter(
        0.2, "Link threshold", "Where the CPPN's output is weaker than this, there is no link.",
        within=(0, 0.95), paper=None, restart=True,
    )  # fmt: skip
