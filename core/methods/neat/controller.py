"""A genome's network during one episode (the Hybrid paper, section II-B)."""

import numpy as np

from core.kernels import kernel
from core.neat.activations import ACTIVATIONS
from core.neat.forward import Network
from core.neat.genome import LINK, NODE, Genome
from core.neat.network import new_network, propagate, wire_genes
from core.neat.pool import Fields


class GenomeController:
    def __init__(self, genome: Genome, activation: str, recurrent: bool) -> None:
        nodes, links = _for_kernels(genome.nodes, NODE), _for_kernels(genome.links, LINK)
        inputs, outputs = int(genome.head["inputs"]), int(genome.head["outputs"])
        self._network = tuple(new_network(len(nodes), len(links)))
        _wire(nodes, links, inputs, outputs, self._network)
        self.values = np.zeros(len(nodes))
        self._before = np.zeros(len(nodes)) if recurrent else self.values
        self._outputs = self.values[inputs : inputs + outputs]
        self._activation = ACTIVATIONS.index(activation)

    def act(self, inputs: np.ndarray) -> np.ndarray:
        _step(self._network, inputs, self._before, self.values, self._activation)
        return self._outputs


def _for_kernels(genes: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """numba would compile anew for a read-only array, and look up anew an unpickled dtype."""
    return genes if genes.dtype is dtype and genes.flags.carray else np.array(genes, dtype)


@kernel(_nrt=False)
def _wire(
    nodes: np.ndarray, links: np.ndarray, inputs: int, outputs: int, network_fields: Fields
) -> None:
    wire_genes(nodes, links, inputs, outputs, Network(*network_fields))


@kernel(_nrt=False)
def _step(
    network_fields: Fields,
    inputs: np.ndarray,
    before: np.ndarray,
    values: np.ndarray,
    activation: int,
) -> None:
    for node in range(len(inputs)):
        values[node] = inputs[node]
    for node in range(len(values)):
        before[node] = values[node]
    propagate(Network(*network_fields), before, values, activation)
