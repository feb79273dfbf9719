"""The forward pass (the rhNEAT paper, section 3.2.1).

This is plain Python: `network.py` compiles it for play, and explanations run it as it stands, so
that a recording can be explained without the compiler.
"""

from typing import Any, NamedTuple

from core.neat.activations import MAX, MAXABS, MEAN, MEDIAN, MIN, PRODUCT, SUM, activate

# The columns of `Network.traits`, and their count. A GATE is its source's place, or −1 for none.
RESPONSE, ACTIVATION, AGGREGATION, GATE, GATE_WEIGHT, TRAITS = range(6)
_PRODUCT_LIMIT = 1e100  # so that a product stays finite


class Network(NamedTuple):
    """A genome's enabled links, grouped by target. Arrays in kernels; lists are faster outside."""

    order: Any  # the number of nodes to compute, then their places, with the outputs last
    starts: Any  # where each node's incoming links begin in `sources` and `weights`
    sources: Any
    weights: Any  # 0 for a gate, which adds nothing to the sum
    biases: Any  # by node
    traits: Any  # a row for each node; an activation of −1 is the network's own


def weighted_sum(network: Network, node: int, values: Any) -> float:
    """A node's bias, and what its links bring from these values."""
    total = network.biases[node]
    for slot in range(network.starts[node], network.starts[node + 1]):
        total += network.weights[slot] * values[network.sources[slot]]
    return total


def brought(network: Network, slot: int, values: Any) -> float:
    return network.weights[slot] * values[network.sources[slot]]


def ranked(network: Network, node: int, values: Any, rank: int) -> float:
    """The amount with this rank among those that a node's links bring. It needs no memory."""
    slots = range(network.starts[node], network.starts[node + 1])
    for slot in slots:
        amount, lower, equal = brought(network, slot, values), 0, 0
        for other in slots:
            lower += brought(network, other, values) < amount
            equal += brought(network, other, values) == amount
        if lower <= rank < lower + equal:
            return amount
    return 0.0


def aggregate(network: Network, node: int, values: Any) -> float:
    """What a node's links bring, combined. With no link it is 0, or 1 for a product."""
    aggregation = network.traits[node][AGGREGATION]
    first, end = network.starts[node], network.starts[node + 1]
    count = len(network.sources[first:end])
    if count == 0:
        return 1.0 if aggregation == PRODUCT else 0.0
    if aggregation == MEDIAN:
        lower = ranked(network, node, values, (count - 1) // 2)
        return lower if count % 2 else (lower + ranked(network, node, values, count // 2)) / 2
    result = brought(network, first, values)
    for slot in range(first + 1, end):
        amount = brought(network, slot, values)
        if aggregation == PRODUCT:
            result = max(-_PRODUCT_LIMIT, min(_PRODUCT_LIMIT, result * amount))
        elif aggregation == MAX:
            result = max(result, amount)
        elif aggregation == MIN:
            result = min(result, amount)
        elif aggregation == MAXABS:
            result = amount if abs(amount) > abs(result) else result
        else:
            result += amount
    return result / count if aggregation == MEAN else result


def node_total(network: Network, node: int, values: Any) -> float:
    """What a node's activation is applied to: bias + response × aggregate."""
    response = network.traits[node][RESPONSE]
    if response == 1 and network.traits[node][AGGREGATION] == SUM:
        return weighted_sum(network, node, values)
    return network.biases[node] + response * aggregate(network, node, values)


def openness(network: Network, node: int, values: Any) -> float:
    """How much of a memory node's value is replaced in this step, from 0 to 1."""
    traits = network.traits[node]
    return max(0.0, min(1.0, traits[GATE_WEIGHT] * values[int(traits[GATE])]))


def compute_nodes(network: Network, count: int, before: Any, after: Any, activation: int) -> None:
    """Compute the first `count` nodes into `after` from `before`, which starts with the inputs.

    With one array as both, signals cross a feed-forward network in one call. With two, they move
    one link per call, as in a recurrent network.
    """
    for turn in range(1, count + 1):
        node = network.order[turn]
        own = int(network.traits[node][ACTIVATION])
        value = activate(node_total(network, node, before), activation if own < 0 else own)
        if network.traits[node][GATE] >= 0:
            share = openness(network, node, before)
            value = share * value + (1.0 - share) * before[node]
        after[node] = value
