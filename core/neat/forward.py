"""The forward pass (the rhNEAT paper, section 3.2.1).

This is plain Python: `network.py` compiles it for play, and explanations run it as it stands, so
that a recording can be explained without the compiler.
"""

from typing import Any, NamedTuple

from core.neat.activations import activate


class Network(NamedTuple):
    """A genome's enabled links, grouped by target. Arrays in kernels; lists are faster outside."""

    order: Any  # the number of nodes to compute, then their places, with the outputs last
    starts: Any  # where each node's incoming links begin in `sources` and `weights`
    sources: Any
    weights: Any
    biases: Any  # by node


def weighted_sum(network: Network, node: int, values: Any) -> float:
    """A node's bias, and what its links bring from these values."""
    total = network.biases[node]
    for slot in range(network.starts[node], network.starts[node + 1]):
        total += network.weights[slot] * values[network.sources[slot]]
    return total


def compute_nodes(network: Network, count: int, before: Any, after: Any, activation: int) -> None:
    """Compute the first `count` nodes into `after` from `before`, which starts with the inputs.

    With one array as both, signals cross a feed-forward network in one call. With two, they move
    one link per call, as in a recurrent network.
    """
    for turn in range(1, count + 1):
        node = network.order[turn]
        after[node] = activate(weighted_sum(network, node, before), activation)
