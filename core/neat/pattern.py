"""A feed-forward genome asked at many points at once, as a CPPN is."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from core.neat.activations import FUNCTIONS
from core.neat.genome import Genome

_PRODUCT_LIMIT = 1e100  # as in the forward pass
_AGGREGATIONS: dict[str, Callable[[list[Any]], Any]] = {
    "sum": sum,
    "product": lambda parts: reduce(
        lambda a, b: np.clip(a * b, -_PRODUCT_LIMIT, _PRODUCT_LIMIT), parts
    ),
    "max": lambda parts: reduce(np.maximum, parts),
    "min": lambda parts: reduce(np.minimum, parts),
    "maxabs": lambda parts: reduce(lambda a, b: np.where(abs(b) > abs(a), b, a), parts),
    "median": lambda parts: np.median(np.broadcast_arrays(*parts), axis=0),
    "mean": lambda parts: sum(parts) / len(parts),
}


def outputs_at(
    genome: Genome, activation: str, inputs: Sequence[np.ndarray], outputs: Sequence[int]
) -> np.ndarray:
    """A row for each of these outputs. The inputs are broadcast together."""
    links = genome.links[genome.links["enabled"] == 1][["source", "target", "weight"]].tolist()
    activations, aggregations = genome.activations(activation), genome.aggregations
    biases, responses = genome.nodes["bias"].tolist(), genome.responses.tolist()
    values: dict[int, Any] = dict(enumerate(inputs))
    wanted, useful = [len(inputs) + each for each in outputs], genome.useful_nodes()
    hidden = range(len(inputs) + genome.head["outputs"], len(genome.nodes))  # they lie by depth
    for node in (*(each for each in hidden if useful[each]), *wanted):
        parts = [weight * values.get(source, 0.0) for source, to, weight in links if to == node]
        aggregation = aggregations[node]
        total = _AGGREGATIONS[aggregation](parts) if parts else aggregation == "product"
        values[node] = FUNCTIONS[activations[node]](biases[node] + responses[node] * total)
    shape = np.broadcast_shapes(*(each.shape for each in inputs))
    return np.array([np.broadcast_to(values[node], shape) for node in wanted])
