"""A genome as its pictures need it: what is known of it, and which of its genes to show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.explanation.decision import Explanation
from core.neat.genome import Genome
from workbench.plots.canvas import figure, signed
from workbench.plots.names import node_name

FIRST_LINKS = 40  # more than this many hide each other
_FEWEST_LINKS, _MOST_HIDDEN = 12, 12


@dataclass(frozen=True, eq=False)
class Subject:
    """A genome, and what is known of it at work. Nodes and links go by their places in it."""

    genome: Genome
    names: Sequence[str]  # of its inputs, then its outputs
    values: np.ndarray | None = None  # of its nodes
    action: int | None = None
    why: Explanation | None = None  # links then show their contributions, and not their weights
    meaning: Callable[[int], str] = lambda _: ""  # of an input

    @cached_property
    def inputs(self) -> int:
        return int(self.genome.head["inputs"])

    @cached_property
    def named(self) -> int:
        """Inputs and outputs."""
        return self.inputs + int(self.genome.head["outputs"])

    @cached_property
    def useful(self) -> np.ndarray:
        return self.genome.useful_nodes()

    @cached_property
    def enabled(self) -> np.ndarray:
        return self.genome.links["enabled"] == 1

    @cached_property
    def unreached(self) -> np.ndarray:
        """The outputs that no enabled link leads to."""
        targets = self.genome.links["target"][self.enabled]
        return np.setdiff1d(range(self.inputs, self.named), targets)

    @cached_property
    def gates(self) -> dict[int, tuple[int, float]]:
        return self.genome.gates()

    def name(self, node: int) -> str:
        return node_name(self.genome.nodes["id"][node], self.names)

    def short_name(self, node: int) -> str:
        letter = "m" if node in self.gates else "h"
        return self.name(node) if node < self.named else letter + self.name(node).split()[-1]

    def touched(self, links: np.ndarray) -> np.ndarray:
        """Whether each node is an end of any of some links."""
        flags = np.zeros(len(self.genome.nodes), bool)
        flags[self.genome.links["source"][links]] = flags[self.genome.links["target"][links]] = True
        return flags

    def node_tip(self, node: int) -> str:
        nodes, lines = self.genome.nodes, [self.name(node)]
        lines += [self.meaning(node)] if node < self.inputs else []
        lines += [f"id {nodes['id'][node]} in exports"] if node >= self.named else []
        lines += [] if self.values is None else [f"value {figure(self.values[node])}"]
        lines += [f"bias {figure(bias)}"] if (bias := nodes["bias"][node]) else []
        if node in self.gates:
            lines.append(f"a memory node, with a gate from {self.name(self.gates[node][0])}")
        lines += [] if self.useful[node] else ["reaches no output"]
        lines += ["no link reaches it"] if node in self.unreached else []
        return "\n".join(filter(None, [*lines, "Click to see what it adds up, or adds to."]))

    def link_tip(self, place: int) -> str:
        link, why = self.genome.links[place], self.why
        lines = [
            f"{self.name(link['source'])} → {self.name(link['target'])}",
            f"weight {figure(link['weight'])}{'' if link['enabled'] else ', disabled'}",
            f"innovation {link['innovation']}, gained in generation {link['born']:,}",
        ]
        if self.genome.gate_links()[place]:
            lines.append("a gate: its node keeps its value while this brings nothing")
        if why and link["enabled"]:
            lines.append(f"adds {signed(why.links[place])} to what is explained")
            lines.append(f"Click to {'restore' if why.cut[place] else 'try without'} it.")
        return "\n".join(lines)


def new_links(genome: Genome) -> np.ndarray:
    """Those gained when this genome was born, unless it was made from nothing."""
    born = genome.links["born"]
    return (born >= genome.head["born"]) & (born > 0) & (genome.head["parent"] >= 0)


class Visible:
    """Flags for the nodes and links to draw.

    Args:
        limit: How many of the strongest links; None for as many as can be read.
        rows: How many inputs have room for their names.
        usual: The inputs that keep their rows without a link, if there is room, since other
            genomes of the run use them.
    """

    def __init__(
        self,
        subject: Subject,
        switches: Mapping[str, bool],
        limit: int | None = None,
        rows: int = 1 << 16,
        usual: Sequence[int] = (),
    ) -> None:
        genome, why, inputs = subject.genome, subject.why, subject.inputs
        self._subject, links = subject, genome.links
        self.focus = list(why.nodes) if why and why.rival is None else []
        self.new = new_links(genome) & switches["new"]
        wanted = subject.useful | switches["unused"] | subject.touched(self.new)
        wanted[:inputs] = wanted[self.focus] = True
        self.offered = wanted[links["source"]] & wanted[links["target"]]
        self.offered &= subject.enabled | switches["disabled"]
        self.offered &= ~genome.recurrent_links() | switches["recurrent"]
        self.live = live = self.offered & subject.enabled

        order = np.lexsort((-np.abs(links["weight"]), *([-np.abs(why.links)] if why else [])))
        self._order = order[live[order]]
        linked = subject.touched(live)
        # Under an explanation the strongest links differ in each tick, so no input is folded.
        is_crowded = linked[:inputs].sum() > rows and not why
        self.shows_all = switches["weak"]
        also = self.new | why.cut if why else self.new
        if self.shows_all:
            limit = len(links)
        elif limit is None:
            limit = self._most_within(rows) if is_crowded else FIRST_LINKS
            while live.sum() > limit > _FEWEST_LINKS and self._is_tangled(limit, also):
                limit -= 4
        self.limit = min(limit, int(live.sum()))
        self.links = self._strongest(self.limit, also)

        self.nodes = subject.touched(self.links)
        if self.limit == live.sum():
            self.nodes[inputs:] |= wanted[inputs:]
        if not is_crowded:
            self.nodes[:inputs] = linked[:inputs] | self.nodes[:inputs]
            roomy = np.union1d(np.flatnonzero(self.nodes[:inputs]), usual).astype(int)
            self.nodes[roomy[(roomy < inputs) & (len(roomy) <= rows)]] = True
        self.nodes[:inputs] |= switches["unused"] or (not live.any() and inputs <= rows)
        self.nodes[inputs : subject.named] = self.nodes[self.focus] = True
        self.linked = linked
        self.offered &= self.nodes[links["source"]] & self.nodes[links["target"]]
        self.links = (self.links | ~subject.enabled) & self.offered

    def _most_within(self, rows: int) -> int:
        """The number of the strongest links that come from no more inputs than have rows."""
        sources = self._subject.genome.links["source"][self._order[:FIRST_LINKS]]
        names, firsts = np.unique(sources, return_index=True)
        firsts = np.sort(firsts[names < self._subject.inputs])
        return max(int(firsts[rows]), _FEWEST_LINKS) if len(firsts) > rows else FIRST_LINKS

    def _is_tangled(self, limit: int, also: np.ndarray) -> bool:
        chosen = self._strongest(limit, also)
        hidden = self._subject.touched(chosen)[self._subject.named :]
        return bool(chosen.sum() > FIRST_LINKS + 4 or hidden.sum() > _MOST_HIDDEN)

    def _strongest(self, limit: int, also: np.ndarray) -> np.ndarray:
        """With the strongest way into and out of each hidden node that they touch."""
        subject, order = self._subject, self._order
        chosen = also & self.live
        chosen[order[:limit]] = True
        ways = []
        for end in ("source", "target"):
            nodes, firsts = np.unique(subject.genome.links[end][order], return_index=True)
            ways.append((nodes[nodes >= subject.named], order[firsts[nodes >= subject.named]]))
        count = -1
        while count < (count := chosen.sum()):
            touched = subject.touched(chosen)
            for nodes, links in ways:
                chosen[links[touched[nodes]]] = True
        return chosen
