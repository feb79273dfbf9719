"""A genome's network during one episode (the Hybrid paper, section II-B)."""

import numpy as np

from core.kernels import kernel
from core.neat.activations import ACTIVATIONS
from core.neat.forward import Network
from core.neat.genome import Genome
from core.neat.network import new_network, propagate, wire
from core.neat.pool import Fields, Pool, new_pool, put


class GenomeController:
    def __init__(self, genome: Genome, activation: str, recurrent: bool) -> None:
        pool = new_pool(1, len(genome.nodes), len(genome.links))
        put(pool, 0, genome)
        self._network = tuple(new_network(pool))
        _wire(tuple(pool), self._network)
        self.values = np.zeros(len(genome.nodes))
        self._before = np.zeros_like(self.values) if recurrent else self.values
        self._outputs = self.values[genome.head["inputs"] :][: genome.head["outputs"]]
        self._activation = ACTIVATIONS.index(activation)

    def act(self, inputs: np.ndarray) -> np.ndarray:
        _step(self._network, inputs, self._before, self.values, self._activation)
        return self._outputs


@kernel(_nrt=False)
def _wire(pool_fields: Fields, network_fields: Fields) -> None:
    wire(Pool(*pool_fields), 0, Network(*network_fields))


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
