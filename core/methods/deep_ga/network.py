"""A policy that is sent and stored as seeds, and works out its weights where it plays."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.contracts.agent import Controller, NetworkKind, Policy
from core.execution.layers import MOST_DRAWN, Layers
from core.methods.deep_ga.architecture import Architecture
from core.neat.genome import Genome
from core.parameters import Value

SEEDS = 2**31  # their number
NETWORK = NetworkKind("tanh")
_TANH_GAIN = 2.5  # of a genome's tanh


@dataclass(frozen=True, eq=False)
class SeededNetwork(Policy):
    joystick = False

    architecture: Architecture

    @abstractmethod
    def weights(self) -> np.ndarray:
        """As a `DenseController` takes them. The caller must not change them."""

    @property
    @abstractmethod
    def number(self) -> int:
        """What the views call it."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.architecture.layers[0].inputs, self.architecture.outputs

    @property
    def network(self) -> NetworkKind:
        return NETWORK

    @property
    def parameter_count(self) -> int:
        return self.architecture.weights

    @cached_property
    def graph(self) -> Genome | None:
        if self.architecture.convolutions or self.parameter_count > MOST_DRAWN:
            return None
        rest, tables = self.weights().astype(float) / _TANH_GAIN, []
        for layer in self.architecture.layers:
            tables.append(rest[: layer.weights].reshape(-1, layer.filters).T)
            rest = rest[layer.weights :]
        return Layers(tuple(tables), NETWORK.activation, self.number).graph

    def start(self) -> Controller:
        from core.execution.dense import DenseController
        from core.methods.neat.controller import GenomeController

        if self.graph is not None:  # so that the views have every node's value
            return GenomeController(self.graph, NETWORK.activation, recurrent=False)
        architecture = self.architecture
        return DenseController(architecture.layers, self.weights(), bool(architecture.convolutions))

    def values(self) -> dict[str, Value]:
        return self.architecture.values()
