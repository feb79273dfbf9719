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
    run_length: float = parameter(
        1.0, "Run length",
        "Above 1, a mutation overwrites a run of about this many steps with one action, and a "
        "plan gets from one mutation up to the number of mutated genes.",
        within=(1, 50),
    )  # fmt: skip
    early_mutations: float = parameter(
        0.0, "Early mutations", "The share of mutations that begin at a plan's very first step.",
        within=(0, 1),
    )  # fmt: skip
    crossover: float = parameter(
        1.0, "Crossover", "The chance that a new plan has two parents, and not one.", within=(0, 1)
    )
    carrying: bool = parameter(
        False, "Carry the plans",
        "Keep the plans from tick to tick, each moved on by a step. When off, each tick starts "
        "from random ones.",
    )  # fmt: skip
    retest: bool = parameter(
        False, "Try elites again",
        "In every generation, roll the elites out again and keep the lower fitness, so that a "
        "lucky plan does not last.",
    )  # fmt: skip
