"""NEAT's parameters. The defaults are those of the Hybrid paper's Table A.1."""

from typing import Literal

from core.neat.activations import Activation
from core.neat.threshold import target_parameter
from core.parameters import Section, parameter

MOST_TURNS = 100


class NeatSettings(Section):
    """NEAT"""

    table = "neat"

    population: int = parameter(
        64, "Population", "Genomes in each generation.", within=(2, 1000), basic=True
    )
    threshold: float = parameter(
        3.0, "Species threshold",
        "A genome joins the first species whose representative is closer than this. "
        "Lower gives more species.",
        within=(0, 10), symbol="δt", basic=True,
    )  # fmt: skip
    target_species: int = target_parameter()
    disjoint_coefficient: float = parameter(
        1.0, "Disjoint coefficient", "Weight in the distance of disjoint and excess genes.",
        within=(0, 10), symbol="c1, c2",
    )  # fmt: skip
    weight_coefficient: float = parameter(
        0.4, "Weight coefficient", "Weight in the distance of matching genes' differences.",
        within=(0, 10), symbol="c3",
    )  # fmt: skip
    add_link: float = parameter(
        0.05, "Add link", "Chance of a mutation that gives a child a new link.",
        within=(0, 1), basic=True,
    )  # fmt: skip
    add_node: float = parameter(
        0.03, "Add node", "Chance of a mutation that splits one link with a new node.",
        within=(0, 1), basic=True,
    )  # fmt: skip
    delete_link: float = parameter(
        0.05, "Delete link", "Chance of a mutation that deletes one link.", within=(0, 1)
    )
    delete_node: float = parameter(
        0.03, "Delete node", "Chance of a mutation that deletes a hidden node and its links.",
        within=(0, 1),
    )  # fmt: skip
    shift_weight: float = parameter(
        0.8, "Shift weight", "Chance for each of a child's weights that mutation nudges it.",
        within=(0, 1),
    )  # fmt: skip
    shift_strength: float = parameter(
        0.05, "Shift strength", "The standard deviation of a weight's nudge by mutation.",
        within=(0, 3), basic=True,
    )  # fmt: skip
    replace_weight: float = parameter(
        0.1, "Replace weight",
        "Chance for each weight that mutation draws it afresh, as far as the chance of a nudge "
        "leaves room.",
        within=(0, 1),
    )  # fmt: skip
    toggle_link: float = parameter(
        0.01, "Toggle link", "Chance for each link that mutation draws anew whether it is on.",
        within=(0, 1),
    )  # fmt: skip
    shift_bias: float = parameter(
        0.8, "Shift bias", "Chance for each bias that mutation nudges it.", within=(0, 1)
    )
    bias_strength: float = parameter(
        0.5, "Bias strength", "The standard deviation of a bias's mutation.", within=(0, 3)
    )
    replace_bias: float = parameter(
        0.1, "Replace bias",
        "Chance for each bias that mutation draws it afresh, as far as the chance of a nudge "
        "leaves room.",
        within=(0, 1),
    )  # fmt: skip
    weight_spread: float = parameter(
        1.0, "Spread of new weights", "The standard deviation of new weights and biases.",
        within=(0, 10),
    )  # fmt: skip
    weight_limit: float = parameter(
        30.0, "Weight limit", "Mutation keeps a weight or bias within this, either way.",
        within=(0.1, 1000),
    )  # fmt: skip
    survival: float = parameter(
        0.2, "Surviving share",
        "The best share of each species that breeds by crossover; at least two do.",
        within=(0, 1),
    )  # fmt: skip
    elites: int = parameter(
        5, "Elites",
        "The best genomes of each species that skip crossover and mutation. Where they would fill "
        "the population they get half of it. The champion always passes on.",
        within=(0, 100),
    )  # fmt: skip
    younger_wins: bool = parameter(
        False, "Younger wins ties",
        "Of genomes with equal fitness the youngest ranks first, so networks go on changing "
        "where fitness is flat. When off, the champion stays until it is beaten.",
    )  # fmt: skip
    stagnation: int = parameter(
        15, "Stagnation limit",
        "A species ends after this many generations in which its best fitness did not rise.",
        within=(1, 1000),
    )  # fmt: skip
    protected_species: int = parameter(
        2, "Protected species", "The best species that stagnation never ends.", within=(1, 100)
    )
    activation: Activation = parameter(
        "sigmoid", "Activation",
        "Every node's activation function, scaled as in neat-python: sigmoid is the logistic "
        "function of 5z.",
    )  # fmt: skip
    recurrent: bool = parameter(
        True, "Recurrent",
        "Links may loop, and signals move one link a step. When off, they cross the whole "
        "network in each step.",
        restart=True,
    )  # fmt: skip
    mutation: str = parameter(
        "standard", "Mutation", "A plugin's mutation, which follows the standard ones.",
        restart=True, chooses="mutation",
    )  # fmt: skip
    joystick: bool = parameter(
        False, "Joystick outputs",
        "Three outputs move the stick up or down, left or right, and press the button, in place "
        "of one output for each action. That leaves far fewer weights to learn.",
        restart=True,
    )  # fmt: skip
    by_axis: bool = parameter(
        False, "First links by axis",
        "With a joystick, a first genome enables only the links from each y to the vertical "
        "output, from each x to the horizontal one, and from each zone's question to the button. "
        "Mutation can enable the others.",
        restart=True,
    )  # fmt: skip
    axis_growth: bool = parameter(
        False, "Grow by axis",
        "With links by axis, a first genome lacks the others altogether, and a new link from an "
        "input leads to its own axis or to a hidden node. That keeps networks small.",
        restart=True,
    )  # fmt: skip
    axis_loops: bool = parameter(
        False, "Loops with links by axis",
        "Also enable each output's link to itself. It lets the button pulse, which games that "
        "fire once for each press need, but it invites blind habits.",
        restart=True,
    )  # fmt: skip
    first_links: float = parameter(
        1.0, "First links",
        "Chance for each link from an input to an output, and for each output's loop, that a "
        "first genome has it.",
        within=(0, 1), restart=True,
    )  # fmt: skip
    max_hidden: int = parameter(
        64, "Node capacity", "The most hidden nodes in a genome.",
        within=(0, 500), paper=None, restart=True,
    )  # fmt: skip
    extra_links: int = parameter(
        256, "Link capacity",
        "The most links that a genome holds beyond all possible first links. A full genome drops "
        "a disabled link to make room, and otherwise skips the mutation.",
        within=(2, 2000), paper=None, restart=True,
    )  # fmt: skip

    @property
    def rule(self) -> tuple[float, float, float, float, bool]:
        """These settings as the speciation kernel takes them."""
        disjoint = float(self.disjoint_coefficient)
        return float(self.threshold), disjoint, disjoint, float(self.weight_coefficient), True


class TuningSettings(Section):
    """Tuning"""

    table = "training"

    tune: int = parameter(
        10, "Tuning generations",
        "Generations of CMA-ES on the last champion's weights and biases.",
        within=(0, 100_000),
    )  # fmt: skip
    tuning_turns: int = parameter(
        0, "Tuning turns",
        "Turns of CMA-ES on the champion's weights before each generation breeds. Every genome "
        "then takes the tuned weights for the genes that it shares with the champion.",
        within=(0, MOST_TURNS),
    )  # fmt: skip
    tuning_candidates: int = parameter(
        32, "Tuning candidates",
        "Samples of CMA-ES in each generation. A change restarts the search from its mean.",
        within=(4, 256), symbol="λ",
    )  # fmt: skip
    tuning_sigma: float = parameter(
        0.1, "Tuning step size",
        "The first step size of CMA-ES. A change restarts the search from its mean.",
        within=(0.0001, 10), symbol="σ",
    )  # fmt: skip
    tuning_bias_share: float = parameter(
        1.0, "Tuning step for biases",
        "A bias's step size, as a share of a weight's. Less keeps the search from settling on a "
        "blind habit before it finds a use for the inputs.",
        within=(0.001, 10), restart=True,
    )  # fmt: skip
    tuning_keeps: Literal["best", "mean"] = parameter(
        "best", "Tuning keeps",
        "The champion of tuning: the best candidate ever scored, as in the paper, or the mean of "
        "CMA-ES, which owes far less to luck.",
    )  # fmt: skip
    covariance: Literal["full", "diagonal"] = parameter(
        "full", "Covariance",
        "What CMA-ES learns, for attention and tuning; diagonal is far cheaper, and is always "
        "used beyond 5,000 parameters. A change restarts the search from its mean.",
    )  # fmt: skip
