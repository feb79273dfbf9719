"""A network of dense layers, such as a plugin's learner trains."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from core.contracts.agent import Controller, NetworkKind, Policy
from core.neat.activations import FUNCTIONS, Activation
from core.neat.genome import FIRST_HIDDEN_ID, HEAD, LINK, NODE, Genome
from core.stored import FileModel

MAX_WEIGHTS = 500_000  # which an agent's file has room for
MAX_WEIGHT = 1e30  # so that sums stay finite
MOST_DRAWN = 5000  # weights in a network that the views show as a graph


class _Data(FileModel):
    activation: Activation
    weights: list[list[list[Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]]]]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if fault := fault_of(tuple(map(np.array, self.weights))):
            raise ValueError(fault)
        return self


def fault_of(weights: tuple[np.ndarray, ...]) -> str:
    """What keeps these arrays from being a network's layers, if anything."""
    if not weights or any(layer.ndim != 2 or not layer.size for layer in weights):
        return "a network needs layers, each a table with a row for each of its nodes"
    for before, layer in pairwise(weights):
        if layer.shape[1] != len(before) + 1:
            return (
                f"a layer after one of {len(before)} nodes needs {len(before) + 1} columns, the "
                f"last for its biases, not {layer.shape[1]}"
            )
    if sum(layer.size for layer in weights) > MAX_WEIGHTS:
        return f"a network has at most {MAX_WEIGHTS:,} weights"
    if not all((abs(layer) <= MAX_WEIGHT).all() for layer in weights):
        return f"a weight must be a finite number within ±{MAX_WEIGHT:g}"
    return ""


@dataclass(frozen=True, eq=False)
class Layers(Policy):
    """A layer has a row for each of its nodes: a weight for each node before, then a bias."""

    kind = "layers"
    joystick = False

    weights: tuple[np.ndarray, ...]
    activation: str
    number: int = 0  # what the views call it

    @property
    def shape(self) -> tuple[int, int]:
        return self.weights[0].shape[1] - 1, len(self.weights[-1])

    @property
    def network(self) -> NetworkKind:
        return NetworkKind(self.activation)

    @property
    def parameter_count(self) -> int:
        return sum(layer.size for layer in self.weights)

    @property
    def identity(self) -> str:
        return sha256(b"".join(layer.tobytes() for layer in self.weights)).hexdigest()

    @property
    def places(self) -> list[slice]:
        """Where the inputs and each layer's nodes lie among all nodes, in a genome's order."""
        inputs, outputs = self.shape
        ends = np.cumsum([inputs + outputs, *map(len, self.weights[:-1])]).tolist()
        hidden = [slice(*each) for each in pairwise(ends)]
        return [slice(0, inputs), *hidden, slice(inputs, inputs + outputs)]

    @cached_property
    def graph(self) -> Genome | None:
        if self.parameter_count > MOST_DRAWN:
            return None
        places, fixed = self.places, sum(self.shape)
        nodes = np.zeros(max(place.stop for place in places), NODE)
        order = np.arange(len(nodes))
        nodes["id"], nodes["split"] = order + (order >= fixed) * (FIRST_HIDDEN_ID - fixed), -1
        parts = []
        for depth, (layer, (before, own)) in enumerate(
            zip(self.weights, pairwise(places), strict=True)
        ):
            nodes["depth"][own], nodes["bias"][own] = (depth + 1) / len(self.weights), layer[:, -1]
            parts.append(part := np.zeros(layer[:, :-1].shape, LINK))
            part["weight"], part["source"] = layer[:, :-1], order[before]
            part["target"] = order[own, None]
        links = np.concatenate([part.ravel() for part in parts])
        links["innovation"], links["born"], links["enabled"] = np.arange(len(links)), -1, 1
        head = np.zeros(1, HEAD)[0]
        head["fitness"], head["id"], head["parent"], head["mate"] = np.nan, self.number, -1, -1
        head["inputs"], head["outputs"] = self.shape
        head["nodes"], head["links"] = len(nodes), len(links)
        return Genome(head, nodes, links)

    def start(self) -> Controller:
        return _Controller(self)

    def to_data(self) -> dict[str, Any]:
        return {"activation": self.activation, "weights": [each.tolist() for each in self.weights]}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        checked = _Data.model_validate(data)
        return cls(tuple(map(np.array, checked.weights)), checked.activation)


class _Controller:
    def __init__(self, policy: Layers) -> None:
        self.values = np.zeros(max(place.stop for place in policy.places))
        self._nodes = [self.values[place] for place in policy.places]
        self._layers = [(layer[:, :-1].copy(), layer[:, -1].copy()) for layer in policy.weights]
        self._activate = FUNCTIONS[policy.activation]

    def act(self, inputs: np.ndarray) -> np.ndarray:
        self._nodes[0][:] = inputs
        for (weights, biases), (before, own) in zip(
            self._layers, pairwise(self._nodes), strict=True
        ):
            # Not a matrix product, whose rounding depends on the number of threads.
            own[:] = self._activate((weights * before).sum(axis=1) + biases)
        return self._nodes[-1]
