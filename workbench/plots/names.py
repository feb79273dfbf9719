"""What actions, nodes and genomes are called, the same in every panel."""

import math
from collections.abc import Sequence

from core.contracts.substrate import CPPN_INPUTS
from core.explanation.decision import Explanation, fits
from core.neat.genome import Genome, hidden_name
from core.runs.network import network_of
from core.runs.records import Moment, Setup
from workbench.plots.canvas import figure

MOST_LISTED = 30  # lines in a tooltip


def shortened(lines: list[str], most: int) -> list[str]:
    """At most so many lines. The last one counts those that are left out."""
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], f"and {len(lines) - most + 1:,} more"]


def action_name(name: str) -> str:
    return name.removeprefix("ACTION_").lower()


def input_names(moment: Moment) -> tuple[str, ...]:
    return source.input_names if (source := moment.scene or moment.episode) else ()


def node_names(genome: Genome, moment: Moment, setup: Setup) -> tuple[str, ...]:
    """Of a genome's inputs, then its outputs."""
    if setup.substrate:
        return CPPN_INPUTS + setup.substrate.cppn_outputs
    if not fits(genome, names := input_names(moment)):
        names = tuple(f"input {place + 1}" for place in range(genome.head["inputs"]))
    return names + tuple(map(action_name, setup.output_names))


def node_name(node: int, names: Sequence[str]) -> str:
    """By id, which for an input or an output is its place."""
    return names[node] if node < len(names) else hidden_name(node)


def gene_name(moment: Moment, setup: Setup, genome: Genome, ids: tuple[int, ...]) -> str:
    """A node's, or a link's by its two ends."""
    names = node_names(genome, moment, setup)
    return " → ".join(node_name(each, names) for each in ids)


def effect_names(why: Explanation) -> tuple[str, str]:
    """For positive and negative contributions. One that lowers an axis may be for the action."""
    return ("raises", "lowers") if why.rival is None else ("for", "against")


def has_networks(setup: Setup | None) -> bool:
    return setup is None or network_of(setup) is not None


def is_searching(setup: Setup | None, moment: Moment | None) -> bool:
    """Whether a search chose this tick's action, in the planner's place."""
    if not (setup and setup.method and moment and moment.decision) or setup.training:
        return False
    return moment.population is None and moment.decision.path is not None


def without_population(setup: Setup | None, moment: Moment | None) -> str:
    """Why a run shows no population of genomes; nothing if it does, or is yet to."""
    if setup is None:
        return ""
    if setup.plays_saved_agent:
        return "A trained agent plays alone. Choose an agent that evolves to see a population here."
    title = setup.method.title if setup.method else "This agent"
    if not has_networks(setup):
        return f"{title} has no genomes. Choose an agent that evolves networks to watch them."
    if is_searching(setup, moment):
        return "A search is playing, so nothing evolves. Switch off planner.search to see networks."
    if moment and moment.population and moment.population.genomes is None:
        return f"{title} keeps no genomes of its candidates, so they have no parents or species."
    return ""


def without_network(setup: Setup | None, moment: Moment | None) -> str:
    """Why the agent at play has no network to show; nothing if it has, or is yet to."""
    if not has_networks(setup) or is_searching(setup, moment):
        return without_population(setup, moment)
    if setup and moment and (moment.episode or setup.plays_saved_agent):
        played = moment.episode or moment.decision
        if played is not None and played.genome is None:
            names = input_names(moment)
            inputs = f"has {len(names):,} inputs and" if names else "sees every pixel, and has"
            outputs = len(setup.output_names)
            return f"This agent's network is too large to draw. It {inputs} {outputs:,} outputs."
    return ""


def biography(genome: Genome) -> str:
    head = genome.head
    parents = " and ".join(f"#{head[role]}" for role in ("parent", "mate") if head[role] >= 0)
    species = f", of species {head['species']}" * bool(head["species"])
    lines = [f"Genome #{head['id']}{species}"]
    if not math.isnan(head["fitness"]):
        lines.append(f"fitness {figure(head['fitness'])}")
    if parents or head["born"] or len(lines) > 1 or species:  # an agent's file has no history
        lines.append(f"born in generation {head['born']:,}" + (parents and f" of {parents}"))
    return "\n".join(lines + ["mutations: " + ", ".join(genome.mutations)] * bool(genome.mutations))
