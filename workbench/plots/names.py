"""What actions, nodes and genomes are called, the same in every panel."""

import math
from collections.abc import Sequence

from core.explanation.decision import Explanation, fits
from core.neat.genome import Genome, hidden_name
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


def node_names(genome: Genome, moment: Moment, setup: Setup) -> tuple[str, ...]:
    """Of a genome's inputs, then its outputs."""
    names = source.input_names if (source := moment.scene or moment.episode) else ()
    if not fits(genome, names):
        names = tuple(f"input {place + 1}" for place in range(genome.head["inputs"]))
    return names + tuple(map(action_name, setup.output_names))


def node_name(node: int, names: Sequence[str]) -> str:
    """By id, which for an input or an output is its place."""
    return names[node] if node < len(names) else hidden_name(node)


def effect_names(why: Explanation) -> tuple[str, str]:
    """For positive and negative contributions. One that lowers an axis may be for the action."""
    return ("raises", "lowers") if why.rival is None else ("for", "against")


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
