"""A genome as an agent's policy, and its form in an agent's file. It is quick to import."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from core.contracts.agent import Controller, NetworkKind, Policy
from core.neat.activations import AGGREGATIONS, Activation, Aggregation
from core.neat.genome import HEAD, LINK, NODE, Genome, activation_gene
from core.parameters import Value
from core.stored import FileModel

_Id = Annotated[int, Field(ge=0, lt=2**31)]


@dataclass(frozen=True, eq=False)
class GenomePolicy(Policy):
    kind = "network"

    genome: Genome
    activation: str
    recurrent: bool
    joystick: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return int(self.genome.head["inputs"]), int(self.genome.head["outputs"])

    @property
    def network(self) -> NetworkKind:
        return NetworkKind(self.activation, self.recurrent)

    @property
    def graph(self) -> Genome:
        return self.genome

    @property
    def parameter_count(self) -> int:
        """Enabled weights, and biases."""
        return int(self.genome.links["enabled"].sum()) + len(self.genome.nodes) - self.shape[0]

    @property
    def identity(self) -> str:
        return f"{self.genome.head['id']} {self.activation}"

    def start(self) -> Controller:
        from core.methods.neat.controller import GenomeController

        return GenomeController(self.genome, self.activation, self.recurrent)

    def values(self) -> dict[str, Value]:
        return {
            f"neat.{key}": getattr(self, key) for key in ("activation", "recurrent", "joystick")
        }

    def to_data(self) -> dict[str, Any]:
        genome, (inputs, outputs) = self.genome, self.shape
        ids = genome.nodes["id"].tolist()
        genes = genome.links[["innovation", "source", "target", "weight", "enabled"]].tolist()
        return {
            "activation": self.activation,
            "recurrent": self.recurrent,
            "joystick": self.joystick,
            "inputs": inputs,
            "outputs": outputs,
            "nodes": self._nodes()[inputs:],
            "links": [
                dict(zip(_Link.model_fields, (n, ids[a], ids[b], weight, bool(on)), strict=True))
                for n, a, b, weight, on in genes
            ],
        }

    def _nodes(self) -> list[dict[str, Any]]:
        """Each names only what sets it apart from a plain node of this network."""
        genome, nodes = self.genome, []
        plain = {"activation": self.activation, "aggregation": "sum", "response": 1.0}
        for (number, depth, bias, gate), *function in zip(
            genome.nodes[["id", "depth", "bias", "gate"]].tolist(),
            genome.activations(self.activation),
            genome.aggregations,
            genome.responses.tolist(),
            strict=True,
        ):
            own = {
                key: each for key, each in zip(plain, function, strict=True) if each != plain[key]
            }
            own |= {"gate": gate - 1} if gate else {}
            nodes.append({"id": number, "depth": depth, "bias": bias, **own})
        return nodes

    @classmethod
    def from_data(cls, data: Any) -> Self:
        network = _Network.model_validate(data)
        return cls(_genome(network), network.activation, network.recurrent, network.joystick)


class _Node(FileModel):
    id: _Id
    depth: float = Field(gt=0, le=1)
    bias: float
    activation: Activation | None = None  # the network's
    aggregation: Aggregation = "sum"
    response: float = 1.0
    gate: int = Field(-1, ge=-1, lt=2**31 - 1)  # of a memory node: its gate's source


class _Link(FileModel):
    innovation: _Id
    source: _Id
    target: _Id
    weight: float
    enabled: bool


class _Network(FileModel):
    activation: Activation
    recurrent: bool
    joystick: bool = False
    inputs: int = Field(ge=1, le=3000)
    outputs: int = Field(ge=1, le=1000)
    nodes: list[_Node] = Field(max_length=2000)  # the outputs, then the hidden nodes by depth
    links: list[_Link]

    @model_validator(mode="after")
    def _is_a_genome(self) -> "_Network":
        first, ids = self.inputs + self.outputs, [node.id for node in self.nodes]
        if ids[: self.outputs] != list(range(self.inputs, first)):
            raise ValueError(f"the first nodes must be the outputs, {self.inputs} to {first - 1}")
        depths = dict.fromkeys(range(self.inputs), 0.0)
        depths |= {node.id: 1.0 if node.id < first else node.depth for node in self.nodes}
        if len(depths) != self.inputs + len(ids):
            raise ValueError("two nodes have the same id")
        for node in self.nodes:
            if node.gate >= 0 and not (self.recurrent and node.aggregation == "sum"):
                raise ValueError(f"memory node {node.id} needs a sum, and a recurrent network")
        for link in self.links:
            name = f"the link from {link.source} to {link.target}"
            if link.source not in depths or link.target not in depths or link.target < self.inputs:
                raise ValueError(f"{name} names a missing node or leads to an input")
            if not self.recurrent and depths[link.source] >= depths[link.target]:
                raise ValueError(f"{name} leads back, but the network is not recurrent")
        return self


def _genome(network: _Network) -> Genome:
    outputs, hidden = network.nodes[: network.outputs], network.nodes[network.outputs :]
    rows = [(0.0, 0.0, place, -1, 0.0, 0, 0, 0) for place in range(network.inputs)]
    for place, node in enumerate(outputs + sorted(hidden, key=lambda node: node.depth)):
        depth = 1.0 if place < network.outputs else node.depth
        activation = activation_gene(node.activation or network.activation, network.activation)
        function = node.response - 1, activation, AGGREGATIONS.index(node.aggregation)
        rows.append((depth, node.bias, node.id, -1, *function, node.gate + 1))
    places = {row[2]: place for place, row in enumerate(rows)}
    links = [
        (link.weight, link.innovation, places[link.source], places[link.target], -1, link.enabled)
        for link in sorted(network.links, key=lambda link: link.innovation)
    ]
    head = np.zeros(1, HEAD)[0]
    head["fitness"], head["parent"], head["mate"] = np.nan, -1, -1
    head["inputs"], head["outputs"] = network.inputs, network.outputs
    head["nodes"], head["links"] = len(rows), len(links)
    return Genome(head, np.array(rows, NODE), np.array(links, LINK))
