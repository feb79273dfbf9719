"""Genomes as arrays (the rhNEAT paper, section 1.3.1).

A genome's nodes are its inputs, then its outputs, then its hidden nodes in order of depth. Links
are sorted by innovation number, and name their ends by place in that list of nodes.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.neat.activations import ACTIVATIONS, AGGREGATIONS

FIRST_HIDDEN_ID = 1 << 16  # inputs and outputs take their places as ids
MAX_GENOMES = 10_000  # the most that the settings allow in a population
SMALL_GENOME = 20  # below this many links, Equation 1 does not divide by the genome's size
OPERATORS = (
    "add link",
    "add node",
    "shift weight",
    "replace weight",
    "toggle link",
    "delete link",
    "delete node",
    "change bias",
    "change function",  # a node's activation, aggregation or response
)
ADD_LINK, ADD_NODE, SHIFT_WEIGHT, REPLACE_WEIGHT, TOGGLE_LINK = range(5)
DELETE_LINK, DELETE_NODE, CHANGE_BIAS, CHANGE_FUNCTION = range(5, 9)

NODE = np.dtype(
    [
        ("depth", "f8"),  # 0 for inputs, 1 for outputs; midway along the link that a node splits
        ("bias", "f8"),
        ("id", "i4"),  # the same node has the same id and depth in every genome
        # The innovation number of the link that it split, or −1. A memory node has −2 less that.
        ("split", "i4"),
        # A plain node has 0 in these four, as has one from a file that lacks them.
        ("extra_response", "f8"),  # its response, less 1
        ("activation", "i2"),  # 0 for its network's; otherwise 1 + a place in ACTIVATIONS
        ("aggregation", "i2"),  # a place in AGGREGATIONS
        ("gate", "i4"),  # of a memory node: 1 + the id of the node whose link is its gate
    ]
)
LINK = np.dtype(
    [
        ("weight", "f8"),
        ("innovation", "i4"),
        ("source", "i2"),
        ("target", "i2"),
        ("born", "i4"),  # the generation in which this lineage gained it
        ("enabled", "i4"),
    ]
)
HEAD = np.dtype(
    [
        ("fitness", "f8"),  # NaN until evaluated
        ("id", "i4"),  # new whenever the genome is bred or mutated
        ("parent", "i4"),  # the fitter parent's id, or -1
        ("mate", "i4"),  # the other parent's id, or -1
        ("born", "i4"),
        ("species", "i4"),
        ("mutations", "i4"),  # bit k is set if OPERATORS[k] changed it at birth
        ("inputs", "i4"),
        ("outputs", "i4"),
        ("nodes", "i4"),
        ("links", "i4"),
    ]
)


@dataclass(frozen=True, eq=False)
class Genome:
    """One genome. `head` has the fields of HEAD, `nodes` of NODE and `links` of LINK."""

    head: np.void
    nodes: np.ndarray
    links: np.ndarray

    @property
    def mutations(self) -> list[str]:
        return [name for bit, name in enumerate(OPERATORS) if self.head["mutations"] >> bit & 1]

    def require_shape(self, inputs: int, outputs: int) -> None:
        """Kernels check no bounds, so a genome from a file is checked before they get it."""
        nodes, links, head = self.nodes, self.links, self.head
        counts = head["inputs"], head["outputs"], head["nodes"], head["links"]
        ends, fixed = np.stack([links["source"], links["target"]]), inputs + outputs
        if not (
            counts == (inputs, outputs, len(nodes), len(links))
            and np.array_equal(nodes["id"][:fixed], np.arange(fixed))
            and (nodes["id"][fixed:] >= fixed).all()
            and ((ends >= 0) & (ends < len(nodes))).all()
            and np.isin(links["enabled"], (0, 1)).all()
            and has_known_functions(nodes)
        ):
            raise ValueError("a genome does not fit its game")

    def activations(self, usual: str) -> list[str]:
        """By node, given the network's own."""
        return [(usual, *ACTIVATIONS)[each] for each in self.nodes["activation"].tolist()]

    @property
    def aggregations(self) -> list[str]:
        return [AGGREGATIONS[each] for each in self.nodes["aggregation"].tolist()]

    @property
    def responses(self) -> np.ndarray:
        """By node: what its aggregate is multiplied by, before its bias is added."""
        return 1.0 + self.nodes["extra_response"]

    def gate_links(self) -> np.ndarray:
        """Which links are a memory node's gate. Without an enabled one, it is a plain node."""
        gates = self.nodes["gate"][self.links["target"]]
        return gates - 1 == self.nodes["id"][self.links["source"]]

    def gates(self) -> dict[int, tuple[int, float]]:
        """By the place of each memory node, its gate's source and weight."""
        links = self.links[self.gate_links() & (self.links["enabled"] == 1)]
        return {
            to: (at, weight) for at, to, weight in links[["source", "target", "weight"]].tolist()
        }

    def recurrent_links(self) -> np.ndarray:
        depth = self.nodes["depth"]
        return depth[self.links["source"]] >= depth[self.links["target"]]

    def useful_nodes(self) -> np.ndarray:
        """Which nodes reach an output along enabled links. Outputs do."""
        inputs, links = self.head["inputs"], self.links[self.links["enabled"] == 1]
        useful = np.zeros(len(self.nodes), bool)
        useful[inputs : inputs + self.head["outputs"]] = True
        while not useful[sources := links["source"][useful[links["target"]]]].all():
            useful[sources] = True
        return useful


@dataclass(frozen=True, eq=False)
class Genomes:
    """A population as it is recorded: every genome's genes end to end, with no spare room."""

    heads: np.ndarray
    nodes: np.ndarray
    links: np.ndarray

    def __len__(self) -> int:
        return len(self.heads)

    def __getitem__(self, place: int) -> Genome:
        head, before = self.heads[place], self.heads[:place]
        return Genome(
            head,
            self.nodes[before["nodes"].sum() :][: head["nodes"]],
            self.links[before["links"].sum() :][: head["links"]],
        )

    def __iter__(self) -> Iterator[Genome]:
        node = link = 0
        counts = self.heads["nodes"].tolist(), self.heads["links"].tolist()
        for head, nodes, links in zip(self.heads, *counts, strict=True):
            yield Genome(head, self.nodes[node : node + nodes], self.links[link : link + links])
            node, link = node + nodes, link + links


def activation_gene(activation: str, usual: str) -> int:
    """A node's `activation` in a network whose own is `usual`."""
    return 0 if activation == usual else 1 + ACTIVATIONS.index(activation)


def has_known_functions(nodes: np.ndarray) -> bool:
    activations, aggregations = nodes["activation"], nodes["aggregation"]
    is_known = (activations >= 0) & (activations <= len(ACTIVATIONS))
    return bool((is_known & (aggregations >= 0) & (aggregations < len(AGGREGATIONS))).all())


def hidden_name(node: int) -> str:
    """A run's hidden nodes count from 1, in the order in which they arose.

    One that has a lower id, from a file written elsewhere, goes by that id.
    """
    return f"hidden {node - FIRST_HIDDEN_ID + 1 if node >= FIRST_HIDDEN_ID else node}"
