"""RHEA's parameters."""

from core.parameters import Section, parameter


class RheaSettings(Section):
    """Rolling horizon evolution of plans"""

    table = "rhea"

    population: int = parameter(
        10, "Population", "Plans in each generation.", within=(2, 1000), symbol="P", basic=True
    )
    elites: int = parameter(
        1, "Elites", "The best plans that pass on unchanged, with their fitness.",
        within=(0, 100), basic=True,
    )  # fmt: skip
    tournament: int = parameter(
        2, "Tournament size", "A parent in crossover is the best of this many random plans.",
        within=(1, 20), basic=True,
    )  # fmt: skip
    mutated_genes: int = parameter(
        1, "Mutated genes", "Actions that mutation draws afresh in each new plan.",
        within=(0, 50), basic=True,
    )  # fmt: skip
