"""One step of a network, worked through again, and what each link and input gave to a node."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from core.neat.activations import ACTIVATIONS, FUNCTIONS, MEAN, MEDIAN, PRODUCT, SUM
from core.neat.forward import Network, aggregate, compute_nodes, node_total, openness
from core.neat.genome import Genome

_FORMULAS = {
    "sigmoid": "1 / (1 + exp(−5 × {}))",
    "tanh": "tanh(2.5 × {})",
    "relu": "max({}, 0)",
    "sin": "sin(5 × {})",
    "gauss": "exp(−5 × {}²)",
    "clamped": "min(max({}, −1), 1)",
    "logistic": "1 / (1 + exp(−{}))",
    "identity": "{}",
    "abs": "abs({})",
    "hat": "max(1 − abs({}), 0)",
    "square": "{}²",
    "cube": "{}³",
    "inv": "1 / {}",
    "log": "log(max({}, 1e-7))",
    "exp": "exp(min(max({}, −60), 60))",
    "softplus": "log(1 + exp(min(5 × {}, 60))) / 5",
    "elu": "max({0}, 0) + exp(min({0}, 0)) − 1",
    "lelu": "max({0}, 0.005 × {0})",
    "selu": "1.0507 × (max({0}, 0) + 1.6733 × (exp(min({0}, 0)) − 1))",
}
_UNORDERED = (
    "sin",
    "gauss",
    "abs",
    "hat",
    "square",
    "inv",
)  # a higher sum need not give a higher value


def formula(activation: str, total: float) -> str:
    """The arithmetic that turns a node's sum into its value, with the function's gain."""
    number = f"{total:.4g}".replace("-", "−")
    if activation == "sin" and abs(total) > 12:
        return f"sin(min(max(5 × {number}, −60), 60))"
    if activation == "inv" and not total:
        return "0"
    needs_brackets = total < 0 and activation in ("gauss", "logistic", "square", "cube")
    return _FORMULAS[activation].format(f"({number})" if needs_brackets else number)


@dataclass(frozen=True, eq=False)
class Trace:
    """A total, taken apart: `inputs.sum() + memory + rest` is `total`."""

    total: float
    links: np.ndarray  # what reached the total along each link
    leading: np.ndarray  # whether a link leads to the total, even if it carried nothing
    inputs: np.ndarray  # what reached it from each input, by all ways
    gains: np.ndarray  # what each input's value was multiplied by on those ways
    memory: float  # from the values that a recurrent network's nodes had a tick ago
    rest: float  # from biases, and from what hidden nodes give when their sum is 0


class ForwardPass:
    """With a `memory`, which is every node's value a tick ago, signals move one link a step."""

    def __init__(
        self, genome: Genome, activation: str, inputs: np.ndarray, memory: np.ndarray | None = None
    ) -> None:
        self.genome, self.activation, self.memory = genome, activation, memory
        self.input_count = count = len(inputs)
        self._weights = genome.links["weight"] * genome.links["enabled"] * ~genome.gate_links()
        self._sources, self._targets = (
            genome.links[end].astype(np.intp) for end in ("source", "target")
        )
        before = [0.0] * len(genome.nodes) if memory is None else memory.tolist()
        before[:count] = inputs.tolist()
        after, network = before if memory is None else before.copy(), self._network()
        with np.errstate(over="ignore"):
            compute_nodes(network, network.order[0], before, after, ACTIVATIONS.index(activation))
        self._read, self.values = np.array(before, float), np.array(after, float)
        self.sums, before = np.zeros(len(after)), self._read.tolist()
        self.sums[count:] = [node_total(network, n, before) for n in range(count, len(after))]
        self.openness = {node: openness(network, node, before) for node in genome.gates()}
        self.activations = genome.activations(activation)  # each node's own
        self._weights = self._weights * self._link_factors(network)

    @property
    def sent(self) -> np.ndarray:
        """What each link adds to its target's sum."""
        return self._weights * self._read[self._sources]

    @property
    def outputs(self) -> slice:
        return slice(self.input_count, self.input_count + int(self.genome.head["outputs"]))

    @property
    def compares_sums(self) -> bool:
        """Whether outputs are best compared by their sums: values saturate, and hide the lead."""
        used = set(self.activations[self.outputs])
        return len(used) == 1 and used.isdisjoint(_UNORDERED)

    def altered(self, inputs: np.ndarray, innovations: Collection[int]) -> "ForwardPass":
        """The same step with other inputs, and with some links disabled."""
        genome = self.genome
        if innovations:
            links = genome.links.copy()
            links["enabled"][np.isin(links["innovation"], list(innovations))] = 0
            genome = Genome(genome.head, genome.nodes, links)
        return ForwardPass(genome, self.activation, inputs, self.memory)

    def trace(self, node: int) -> Trace:
        """What made a node's sum or, for an input, what it sends along its own links."""
        if node >= self.input_count:
            return self._trace({node: 1.0})
        leading = (self._sources == node) & (self._weights != 0)
        links, (inputs, gains) = self.sent * leading, np.zeros((2, self.input_count))
        inputs[node], gains[node] = links.sum(), self._weights[leading].sum()
        return Trace(inputs[node], links, leading, inputs, gains, 0.0, 0.0)

    def lead(self, node: int, rival: int) -> Trace:
        """What put one output ahead of another."""
        scales = np.ones(len(self.sums)) if self.compares_sums else self._slopes()
        return self._trace({node: scales[node], rival: -scales[rival]})

    def _network(self) -> Network:
        """Unlike a network that plays, it also computes the nodes that reach no output."""
        nodes, first = self.genome.nodes, self.input_count
        order = first + np.argsort(nodes["depth"][first:], kind="stable")
        links = np.flatnonzero(self.genome.links["enabled"])
        links = links[np.argsort(self._targets[links], kind="stable")]
        gates = np.tile([-1.0, 0.0], (len(nodes), 1))
        for node, gate in self.genome.gates().items():
            gates[node] = gate
        return Network(
            order=[len(order), *order.tolist()],
            starts=self._targets[links].searchsorted(np.arange(len(nodes) + 1)).tolist(),
            sources=self._sources[links].tolist(),
            weights=self._weights[links].tolist(),
            biases=nodes["bias"].tolist(),
            traits=np.column_stack(
                [self.genome.responses, nodes["activation"] - 1, nodes["aggregation"], gates]
            ).tolist(),
        )

    def _link_factors(self, network: Network) -> np.ndarray:
        """What each link's amount is multiplied by, on its way into its target's sum.

        A node that picks one amount gives that link all, and a product is shared equally.
        """
        factors, amounts = self.genome.responses[self._targets], self.sent
        is_enabled, read = self.genome.links["enabled"] == 1, self._read.tolist()
        for node in np.flatnonzero(self.genome.nodes["aggregation"] != SUM).tolist():
            if not len(own := np.flatnonzero(is_enabled & (self._targets == node))):
                continue
            kind, total = self.genome.nodes["aggregation"][node], aggregate(network, node, read)
            shares = np.zeros(len(own))
            if kind == MEAN:
                shares += 1 / len(own)
            elif kind == PRODUCT:
                np.divide(total / len(own), amounts[own], shares, where=amounts[own] != 0)
            elif kind == MEDIAN:
                order = np.argsort(amounts[own], kind="stable")
                np.add.at(shares, order[[(len(own) - 1) // 2, len(own) // 2]], 0.5)
            else:
                shares[np.argmax(amounts[own] == total)] = 1
            factors[own] *= shares
        return factors

    def _trace(self, shares: Mapping[int, float]) -> Trace:
        """A hidden node's value is f(0) + slope × sum, exactly, so the parts add up."""
        gains = np.zeros(len(self.sums))
        gains[list(shares)] = list(shares.values())
        total, slopes = float(gains @ self.sums), self._slopes()
        if self.memory is None:
            for layer in self._layers()[::-1]:
                onward = self._gather(self._sources, self._weights * gains[self._targets])
                gains[layer] += (slopes * onward)[layer]
        links = self.sent * gains[self._targets]
        inputs, others = np.split(self._gather(self._sources, links), [self.input_count])
        memory = 0.0 if self.memory is None else float(others.sum())
        passed = self._weights * gains[self._targets]
        per_input = self._gather(self._sources, passed)[: self.input_count]
        rest = total - float(inputs.sum()) - memory
        return Trace(total, links, passed != 0, inputs, per_input, memory, rest)

    def _slopes(self) -> np.ndarray:
        """Of each node's function, from a sum of 0 to the sum that it has."""
        sums, slopes = np.where(abs(self.sums) < 1e-9, 1e-9, self.sums), np.zeros(len(self.sums))
        for name in set(self.activations):
            own, function = np.array(self.activations) == name, FUNCTIONS[name]
            slopes[own] = (function(sums[own]) - function(np.zeros(1))) / sums[own]
        return slopes

    def _layers(self) -> list[np.ndarray]:
        """A feed-forward network's nodes of each depth, in order."""
        nodes = np.arange(self.input_count, len(self.genome.nodes))
        depths = self.genome.nodes["depth"][nodes]
        return [nodes[depths == depth] for depth in np.unique(depths)]

    def _gather(self, ends: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        return np.bincount(ends, amounts, len(self.sums))
