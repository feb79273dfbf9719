"""A genome's network during one episode (the Hybrid paper, section II-B).

A call of a kernel costs more for each array that it is given, so the whole network lies in two.
"""

import numpy as np

from core.kernels import kernel
from core.neat.activations import ACTIVATIONS
from core.neat.forward import TRAITS, Network
from core.neat.genome import LINK, NODE, Genome
from core.neat.network import step, wire_genes

_NODES, _ACTIVATION, _RECURRENT, _HEAD = range(4)  # the first whole numbers, and their count


class GenomeController:
    def __init__(self, genome: Genome, activation: str, recurrent: bool) -> None:
        nodes, links = _for_kernels(genome.nodes, NODE), _for_kernels(genome.links, LINK)
        inputs, outputs = int(genome.head["inputs"]), int(genome.head["outputs"])
        self._wholes = np.zeros(_HEAD + 3 * len(nodes) + 3 + len(links), np.uint32)
        self._wholes[:_HEAD] = len(nodes), ACTIVATIONS.index(activation), recurrent
        self._reals = np.zeros((3 + TRAITS) * len(nodes) + len(links))
        _wire(nodes, links, inputs, outputs, self._wholes, self._reals)
        self.values = self._reals[: len(nodes)]
        self._outputs = self.values[inputs : inputs + outputs]

    def act(self, inputs: np.ndarray) -> np.ndarray:
        _step(self._wholes, self._reals, inputs)
        return self._outputs


def _for_kernels(genes: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """numba would compile anew for a read-only array, and look up anew an unpickled dtype."""
    return genes if genes.dtype is dtype and genes.flags.carray else np.array(genes, dtype)


@kernel(_nrt=False)
def _network(wholes: np.ndarray, reals: np.ndarray) -> Network:
    """`reals` starts with the nodes' values, and then room for those of the step before."""
    count, rest = np.int64(wholes[_NODES]), wholes[_HEAD:]
    order, starts = rest[: 2 * count + 1], rest[2 * count + 1 : 3 * count + 3]
    biases, weights = reals[2 * count : 3 * count], reals[(3 + TRAITS) * count :]
    traits = reals[3 * count : (3 + TRAITS) * count].reshape(count, TRAITS)
    return Network(order, starts, rest[3 * count + 3 :], weights, biases, traits)


@kernel(_nrt=False)
def _wire(
    nodes: np.ndarray,
    links: np.ndarray,
    inputs: int,
    outputs: int,
    wholes: np.ndarray,
    reals: np.ndarray,
) -> None:
    wire_genes(nodes, links, inputs, outputs, _network(wholes, reals))


@kernel(_nrt=False, nogil=False)  # it is too brief to pay for letting go of the GIL
def _step(wholes: np.ndarray, reals: np.ndarray, inputs: np.ndarray) -> None:
    count = np.int64(wholes[_NODES])
    for node in range(len(inputs)):
        reals[node] = inputs[node]
    first = count if wholes[_RECURRENT] else 0
    before, activation = reals[first : first + count], np.int64(wholes[_ACTIVATION])
    step(_network(wholes, reals), before, reals[:count], int(activation))
