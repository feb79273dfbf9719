"""A plugin's mutation, and the genome as it sees one."""

import operator

import numpy as np

from core.errors import NeatbenchError
from core.neat.genome import ADD_LINK, ADD_NODE, CHANGE_BIAS, SHIFT_WEIGHT, TOGGLE_LINK
from core.neat.pool import Pool
from core.neat.structure import add_node, connect
from core.plugins.call import Call
from core.streams import generator


class Child:
    """A newly bred genome. Nodes are numbered: the inputs, the outputs, then the hidden ones."""

    __slots__ = ("_counters", "_has_biases", "_head", "_pool", "_recurrent", "_row", "_stream")

    def __init__(
        self,
        pool: Pool,
        row: int,
        counters: np.ndarray,
        stream: np.ndarray,
        recurrent: bool,
        biases: bool,
    ) -> None:
        self._pool, self._row, self._head = pool, row, pool.heads[row]
        self._counters, self._stream = counters, stream
        self._recurrent, self._has_biases = recurrent, biases

    @property
    def inputs(self) -> range:
        return range(self._head["inputs"])

    @property
    def outputs(self) -> range:
        return range(self.inputs.stop, self.inputs.stop + self._head["outputs"])

    @property
    def hidden(self) -> range:
        return range(self.outputs.stop, self._head["nodes"])

    @property
    def links(self) -> list[tuple[int, int]]:
        """Each link's source and target, in the order of `weights` and `enabled`."""
        return self._links[["source", "target"]].tolist()

    @property
    def weights(self) -> np.ndarray:
        return self._links["weight"]

    @weights.setter
    def weights(self, values: np.ndarray) -> None:
        self.weights[:] = values

    @property
    def enabled(self) -> np.ndarray:
        return self._links["enabled"][:, None].view(bool)[:, 0]  # the low byte of each

    @enabled.setter
    def enabled(self, values: np.ndarray) -> None:
        self.enabled[:] = values

    @property
    def biases(self) -> np.ndarray:
        """By node."""
        if not self._has_biases:
            raise NeatbenchError("rhNEAT's networks have no biases.")
        return self._nodes["bias"]

    @biases.setter
    def biases(self, values: np.ndarray) -> None:
        self.biases[:] = values

    def add_link(self, source: int, target: int, weight: float) -> bool:
        """False if the link exists, the genome is full, or it leads back where none may."""
        source, target, count = operator.index(source), operator.index(target), len(self._nodes)
        if not (0 <= source < count and self.inputs.stop <= target < count):
            raise NeatbenchError(
                f"A link leads from a node 0 to {count - 1} to a node {self.inputs.stop} to "
                f"{count - 1}, not from {source} to {target}."
            )
        depths = self._nodes["depth"]
        if (
            not (self._recurrent or depths[source] < depths[target])
            or len(self._links) == self._pool.links.shape[1]
            or (source, target) in self.links
        ):
            return False
        connect(self._pool, self._row, source, target, float(weight), self._counters, None)
        self._head["mutations"] |= 1 << ADD_LINK
        return True

    def add_node(self) -> bool:
        """Split a random enabled link. False if there is none, or no room."""
        added = add_node(self._pool, self._row, 0.0, self._counters, self._stream)
        self._head["mutations"] |= added << ADD_NODE
        return added

    @property
    def _links(self) -> np.ndarray:
        return self._pool.links[self._row, : self._head["links"]]

    @property
    def _nodes(self) -> np.ndarray:
        return self._pool.nodes[self._row, : self._head["nodes"]]


class Mutation:
    """Runs after the built-in operators. Its changes are recorded as those that they resemble."""

    def __init__(self, call: Call, *, recurrent: bool, biases: bool) -> None:
        self._call, self._rules = call, (recurrent, biases)

    def __call__(
        self, pool: Pool, rows: np.ndarray, counters: np.ndarray, stream: np.ndarray
    ) -> None:
        rng = generator(stream)
        for row in rows.tolist():
            child = Child(pool, row, counters, stream, *self._rules)
            before = child._nodes.copy(), child._links.copy()
            self._call(child, rng)
            nodes, links = child._nodes, child._links
            if not (np.isfinite(links["weight"]).all() and np.isfinite(nodes["bias"]).all()):
                raise self._call.mistake("left a weight or a bias that is not a finite number")
            split = len(nodes) > len(before[0])  # which disables a link
            pool.heads["mutations"][row] |= (
                _differ(before[1], links, "innovation", "weight") << SHIFT_WEIGHT
                | (_differ(before[1], links, "innovation", "enabled") > split) << TOGGLE_LINK
                | _differ(before[0], nodes, "id", "bias") << CHANGE_BIAS
            )


def _differ(old: np.ndarray, new: np.ndarray, key: str, field: str) -> bool:
    """Whether any gene that both have differs in a field."""
    known = dict(zip(old[key].tolist(), old[field].tolist(), strict=True))
    genes = zip(new[key].tolist(), new[field].tolist(), strict=True)
    return any(known.get(name, value) != value for name, value in genes)
