"""What actions, nodes and genomes are called, the same in every panel."""

from collections.abc import Sequence

from core.explanation.decision import fits
from core.neat.genome import Genome, hidden_name
from core.runs.records import Moment, Setup
from workbench.drawing.canvas import figure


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


def biography(genome: Genome) -> str:
    head = genome.head
    parents = " and ".join(f"#{head[role]}" for role in ("parent", "mate") if head[role] >= 0)
    lines = [
        f"Genome #{head['id']}, of species {head['species']}",
        f"fitness {figure(head['fitness'])}",
        f"born in generation {head['born']:,}" + (parents and f" of {parents}"),
    ]
    return "\n".join(lines + ["mutations: " + ", ".join(genome.mutations)] * bool(genome.mutations))
