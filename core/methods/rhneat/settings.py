"""rhNEAT's parameters. The defaults are those of the paper's Table 1."""

from typing import Literal

from core.neat.threshold import target_parameter
from core.parameters import Section, parameter


class RhneatSettings(Section):
    """Rolling Horizon NEAT"""

    table = "rhneat"

    population: int = parameter(
        10, "Population", "Genomes in each generation.", within=(2, 1000), symbol="P", basic=True
    )
    discard: float = parameter(
        0.2, "Discarded share",
        "The worst share of each species, rounded up, that each generation replaces by crossover. "
        "A species with fewer than two genomes left dies.",
        within=(0, 1), symbol="R",
    )  # fmt: skip
    speciation: bool = parameter(
        True, "Speciation",
        "Group similar genomes, which then compete only with each other. When off, every place "
        "is refilled by crossover of two random parents, with no selection.",
    )  # fmt: skip
    threshold: float = parameter(
        4.0, "Species threshold",
        "A genome joins the first species whose representative is closer than this. Lower gives "
        "more species. But a lone genome dies, so at a much lower one few last, often only one.",
        within=(0, 20), symbol="CP", basic=True,
    )  # fmt: skip
    target_species: int = target_parameter()
    excess_coefficient: float = parameter(
        1.0, "Excess coefficient", "Weight in the distance of genes newer than all of the other's.",
        within=(0, 10), symbol="c1",
    )  # fmt: skip
    disjoint_coefficient: float = parameter(
        1.0, "Disjoint coefficient", "Weight in the distance of the other unmatched genes.",
        within=(0, 10), symbol="c2",
    )  # fmt: skip
    weight_coefficient: float = parameter(
        1.0, "Weight coefficient",
        "Weight in the distance of the mean difference between matching genes' weights.",
        within=(0, 10), symbol="c3",
    )  # fmt: skip
    add_link: float = parameter(
        0.5, "Add link", "Chance of a mutation that gives a genome a new link.",
        within=(0, 1), symbol="μl", basic=True,
    )  # fmt: skip
    add_node: float = parameter(
        0.3, "Add node", "Chance of a mutation that splits one link with a new node.",
        within=(0, 1), symbol="μn", basic=True,
    )  # fmt: skip
    shift_weight: float = parameter(
        0.5, "Shift weight", "Chance of a mutation that nudges one weight.",
        within=(0, 1), symbol="μws", basic=True,
    )  # fmt: skip
    shift_strength: float = parameter(
        0.4, "Shift strength", "The largest nudge by a mutation, either way.",
        within=(0, 10), symbol="Ws",
    )  # fmt: skip
    replace_weight: float = parameter(
        0.6, "Replace weight", "Chance of a mutation that draws one weight afresh.",
        within=(0, 1), symbol="μwr",
    )  # fmt: skip
    weight_range: float = parameter(
        1.0, "Weight range", "A mutation draws new weights within this, either way.",
        within=(0, 10), symbol="Wr",
    )  # fmt: skip
    toggle_link: float = parameter(
        0.05, "Toggle link", "Chance of a mutation that switches one link on or off.",
        within=(0, 1), symbol="μtl",
    )  # fmt: skip
    carrying: bool = parameter(
        True, "Population carrying",
        "Keep the population from tick to tick, with its worst share replaced by empty genomes. "
        "When off, each tick starts from nothing.",
    )  # fmt: skip
    fitness_memory: Literal["last", "mean", "smoothed"] = parameter(
        "last", "Fitness over time",
        "A surviving genome's fitness: its last rollout's, the mean of all its rollouts, or a "
        "smoothed value.",
    )  # fmt: skip
    smoothing: float = parameter(
        0.2, "Smoothing rate", "How far each rollout moves a smoothed fitness.",
        within=(0, 1), symbol="α",
    )  # fmt: skip
    elites: int = parameter(
        0, "Elites",
        "With speciation, the fittest genomes skip crossover and mutation, and are rolled out "
        "again.",
        within=(0, 100),
    )  # fmt: skip
    mutation_rounds: int = parameter(
        1, "Mutation rounds", "How often in a generation each mutation has its chance.",
        within=(1, 50),
    )  # fmt: skip
    sensor: str = parameter(
        "standard", "Sensor", "A network's inputs in a grid game: the paper's, or a plugin's.",
        restart=True, chooses="sensor",
    )  # fmt: skip
    mutation: str = parameter(
        "standard", "Mutation", "A plugin's mutation, which follows the standard ones.",
        restart=True, chooses="mutation",
    )  # fmt: skip
    first_links: int = parameter(
        0, "First links", "Random links with which a new genome starts.", within=(0, 200)
    )
    clock_phases: int = parameter(
        0, "Clock inputs",
        "Extra inputs that read 1 in turn, so that a network can hold a plan; a single one is a "
        "bias. A change restarts the population at the next tick.",
        within=(0, 64),
    )  # fmt: skip
    clock_ticks: int = parameter(
        1, "Ticks a phase", "How long each clock input stays on.", within=(1, 100), paper=None
    )
    caution: float = parameter(
        0.0, "Caution",
        "Score given up to avoid an action, in proportion to how often and how soon this tick's "
        "rollouts lost after it.",
        within=(0, 1000),
    )  # fmt: skip
    rates_moves: bool = parameter(
        False, "Rate each move",
        "A network has one output, and is asked about each action in turn. Its inputs tell how "
        "that action stands to each type of sprite. For grid games, without a plugin's sensor.",
        restart=True,
    )  # fmt: skip
    max_links: int = parameter(
        128, "Link capacity",
        "The most links in a genome. A full genome drops a disabled link to make room, and "
        "otherwise skips the mutation.",
        within=(2, 2000), paper=None, restart=True,
    )  # fmt: skip
    max_hidden: int = parameter(
        32, "Node capacity", "The most hidden nodes in a genome.",
        within=(0, 500), paper=None, restart=True,
    )  # fmt: skip

    @property
    def rule(self) -> tuple[float, float, float, float, bool]:
        """These settings as the speciation kernel takes them."""
        genes = self.excess_coefficient, self.disjoint_coefficient
        return self.threshold, *genes, self.weight_coefficient, False
