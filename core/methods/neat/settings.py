"""NEAT's parameters. The defaults are those of the Hybrid paper's Table A.1."""

from typing import Any, Literal, Self

from pydantic import model_validator

from core.errors import suggestion
from core.neat.activations import ACTIVATIONS, AGGREGATIONS, Activation, Aggregation
from core.neat.genome import MAX_GENOMES
from core.neat.threshold import target_parameter
from core.parameters import Section, parameter

MOST_TURNS = 100
WIDEST = 1000.0  # no weight, bias or response is drawn or mutated beyond this
Draw = Literal["normal", "uniform"]
FirstConnection = Literal[
    "full_direct", "full_nodirect", "partial_direct", "partial_nodirect",
    "fs_neat_nohidden", "fs_neat_hidden", "unconnected",
]  # fmt: skip


def _chance(label: str, meaning: str, default: float = 0.0) -> Any:
    """One that the paper lacks."""
    return parameter(default, label, meaning, within=(0, 1), paper=None)


def _mean(what: str, default: float = 0.0) -> Any:
    meaning = f"The mean of new {what}."
    return parameter(default, f"Mean of new {what}", meaning, within=(-30, 30), paper=None)


def _draw(what: str) -> Any:
    return parameter(
        "normal", f"Draw of new {what}",
        "Their distribution. A uniform one reaches twice the spread to either side of the mean.",
        paper=None,
    )  # fmt: skip


def _bound(what: str, default: float) -> Any:
    label, side = ("Lowest", "below") if default < 0 else ("Highest", "above")
    meaning = f"No {what} is drawn or mutated {side} this."
    return parameter(default, f"{label} {what}", meaning, within=(-WIDEST, WIDEST), paper=None)


def _names(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text.lower().replace(",", " ").split()))


class NeatSettings(Section):
    """NEAT"""

    table = "neat"

    population: int = parameter(
        64, "Population", "Genomes in each generation.", within=(2, MAX_GENOMES), basic=True
    )
    threshold: float = parameter(
        3.0, "Species threshold",
        "A genome joins the first species whose representative is closer than this. "
        "Lower gives more species.",
        within=(0, 10), symbol="δt", basic=True,
    )  # fmt: skip
    target_species: int = target_parameter(basic=True)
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
    add_memory: float = _chance(
        "Add memory",
        "Chance of a mutation that splits one link with a memory node, which keeps its value "
        "while a further link, its gate, brings nothing. It needs a recurrent network.",
    )
    delete_link: float = parameter(
        0.05, "Delete link", "Chance of a mutation that deletes one link.", within=(0, 1)
    )
    delete_node: float = parameter(
        0.03, "Delete node", "Chance of a mutation that deletes a hidden node and its links.",
        within=(0, 1),
    )  # fmt: skip
    single_change: bool = parameter(
        False, "One change of structure",
        "At most one of those four mutations befalls a child. Chances that sum to more than 1 "
        "are scaled down.",
        paper=None,
    )  # fmt: skip
    surer_change: bool = parameter(
        False, "Surer changes",
        "A genome with no link to split gets a link in place of a node, and a mutation that "
        "draws the ends of a disabled link enables it.",
        paper=None,
    )  # fmt: skip
    link_tries: int = parameter(
        100, "Tries at a new link",
        "The mutation that adds a link gives up after drawing this many pairs of nodes that are "
        "linked already.",
        within=(1, 100), paper=None,
    )  # fmt: skip
    zero_bias_nodes: bool = parameter(
        False, "New nodes without bias",
        "A node that splits a link starts with a bias of 0, not with a drawn one.", paper=None,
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
    toggle_disabled: float = _chance(
        "Toggle disabled link", "Added to that chance for a link that is off."
    )
    toggle_enabled: float = _chance(
        "Toggle enabled link", "Added to that chance for a link that is on."
    )
    new_enabled: float = _chance(
        "New links enabled", "Chance that a first or an added link starts enabled.", 1.0
    )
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
    weight_mean: float = _mean("weights")
    weight_draw: Draw = _draw("weights")
    weight_min: float = _bound("weight", -WIDEST)
    weight_max: float = _bound("weight", WIDEST)
    bias_mean: float = _mean("biases")
    bias_spread: float = parameter(
        -1.0, "Spread of new biases",
        "The standard deviation of new biases. Below 0, it is that of new weights.",
        within=(-1, 10), paper=None,
    )  # fmt: skip
    bias_draw: Draw = _draw("biases")
    bias_min: float = _bound("bias", -WIDEST)
    bias_max: float = _bound("bias", WIDEST)
    shift_response: float = _chance(
        "Shift response",
        "Chance for each node that mutation nudges its response, which multiplies what its links "
        "bring.",
    )
    response_strength: float = parameter(
        0.1, "Response strength", "The standard deviation of a response's nudge by mutation.",
        within=(0, 3), paper=None,
    )  # fmt: skip
    replace_response: float = _chance(
        "Replace response",
        "Chance for each response that mutation draws it afresh, as far as the chance of a nudge "
        "leaves room.",
    )
    response_mean: float = _mean("responses", 1.0)
    response_spread: float = parameter(
        0.0, "Spread of new responses", "The standard deviation of new responses.",
        within=(0, 10), paper=None,
    )  # fmt: skip
    response_draw: Draw = _draw("responses")
    response_min: float = _bound("response", -30.0)
    response_max: float = _bound("response", 30.0)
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
    min_species_size: int = parameter(
        2, "Smallest species",
        "Each species gets at least this many places, or its elites' if they are more, while the "
        "population has room.",
        within=(1, 100), paper=None,
    )  # fmt: skip
    younger_wins: bool = parameter(
        False, "Younger wins ties",
        "Of genomes with equal fitness the youngest ranks first, so networks go on changing "
        "where fitness is flat. When off, the champion stays until it is beaten.",
    )  # fmt: skip
    stagnation: int = parameter(
        15, "Stagnation limit",
        "A species ends after this many generations in which its fitness did not rise.",
        within=(1, 1000),
    )  # fmt: skip
    species_fitness: Literal["max", "mean", "median", "min"] = parameter(
        "max", "Species fitness",
        "Which figure of its members' fitness tells whether a species stagnates.",
        paper=None,
    )  # fmt: skip
    start_over: int = parameter(
        0, "Start over after",
        "When the champion's species has stagnated for this many generations, new random genomes "
        "replace all, the champion too. It suits a run that ends at a target. 0 never does.",
        within=(0, 1000), paper=None,
    )  # fmt: skip
    protected_species: int = parameter(
        2, "Protected species", "The best species that stagnation never ends.", within=(1, 100)
    )
    activation: Activation = parameter(
        "sigmoid", "Activation",
        "The activation function of every node that has none of its own, scaled as in "
        "neat-python: sigmoid is the logistic function of 5z.",
    )  # fmt: skip
    activation_options: str = parameter(
        "", "Activation options",
        "The activations that a node may draw for itself, with spaces between them, such as "
        "sigmoid gauss sin. Empty allows all.",
        paper=None,
    )  # fmt: skip
    change_activation: float = _chance(
        "Change activation",
        "Chance for each node that mutation draws its activation from the options.",
    )
    random_activation: bool = parameter(
        False,
        "Random first activation",
        "A new node draws its activation from the options.",
        paper=None,
    )
    aggregation: Aggregation = parameter(
        "sum", "Aggregation", "How a new node combines what its links bring.", paper=None
    )
    aggregation_options: str = parameter(
        "", "Aggregation options",
        "The aggregations that a node may draw, with spaces between them. Empty allows all.",
        paper=None,
    )  # fmt: skip
    change_aggregation: float = _chance(
        "Change aggregation",
        "Chance for each node that mutation draws its aggregation from the options.",
    )
    random_aggregation: bool = parameter(
        False,
        "Random first aggregation",
        "A new node draws its aggregation from the options.",
        paper=None,
    )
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
    first_connection: FirstConnection = parameter(
        "full_direct", "First connection",
        "The possible first links. full: from each input to each hidden node and output, from "
        "each hidden node to each output and, if recurrent, from each node to itself; nodirect "
        "leaves out those that pass by hidden nodes. partial: the same, with the share below met "
        "exactly. fs_neat: from one random input to the outputs, or to hidden nodes too.",
        restart=True,
    )  # fmt: skip
    first_links: float = parameter(
        1.0, "First links", "Chance for each possible first link that a first genome has it.",
        within=(0, 1), restart=True,
    )  # fmt: skip
    first_hidden: int = parameter(
        0, "First hidden nodes", "Hidden nodes in a first genome.", within=(0, 500), restart=True
    )
    max_hidden: int = parameter(
        64, "Node capacity", "The most hidden nodes in a genome, unless it starts with more.",
        within=(0, 500), paper=None, restart=True,
    )  # fmt: skip
    extra_links: int = parameter(
        256, "Link capacity",
        "The most links that a genome holds beyond all possible first links. A full genome drops "
        "a disabled link to make room, and otherwise skips the mutation.",
        within=(2, 2000), paper=None, restart=True,
    )  # fmt: skip

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        for kind, known in ("activation", ACTIVATIONS), ("aggregation", AGGREGATIONS):
            for name in _names(getattr(self, f"{kind}_options")):
                if name not in known:
                    hint = suggestion(name, known) or f" There are: {', '.join(known)}."
                    raise ValueError(
                        f"neat.{kind}_options names an unknown {kind}, {name!r}.{hint}"
                    )
        for kind in "weight", "bias", "response":
            if getattr(self, f"{kind}_min") > getattr(self, f"{kind}_max"):
                raise ValueError(f"neat.{kind}_min must not be above neat.{kind}_max.")
        if self.add_memory and not self.recurrent:
            raise ValueError("neat.add_memory needs neat.recurrent.")
        return self

    @property
    def activations(self) -> tuple[str, ...]:
        return _names(self.activation_options) or ACTIVATIONS

    @property
    def aggregations(self) -> tuple[str, ...]:
        return _names(self.aggregation_options) or AGGREGATIONS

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
    tuning_starts: Literal["best", "mean"] = parameter(
        "best", "Tuning starts from",
        "The champion's own weights, as in the paper, or each one's mean over the better half of "
        "the population, which owes far less to luck.",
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
