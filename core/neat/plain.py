"""Feed-forward networks of plain logistic nodes, as planners have: each is wired for one rollout.

The logistic keeps order, so the outputs' sums are compared in place of their values.
"""

from typing import NamedTuple

import numpy as np

from core.kernels import inlined, kernel, unsigned
from core.neat.pool import Pool

_STEEPEST = 0.25  # the logistic's slope


class PlainNetwork(NamedTuple):
    """The nodes that reach an output, by turn: the outputs, then hidden ones from the deepest."""

    order: np.ndarray  # each turn's place in the genome; its last item counts the turns
    starts: np.ndarray  # where each turn's links begin in `sources` and `weights`
    sources: np.ndarray
    weights: np.ndarray  # each turn's bias, then those of its links
    influence: np.ndarray  # by place: the most that a change of 1 can take from an output's lead
    chains: np.ndarray  # room to list each node's links in


def plain_network(pool: Pool) -> PlainNetwork:
    """Room for the network of any genome in a pool."""
    nodes, genes = pool.nodes.shape[1], pool.nodes.shape[1] + pool.links.shape[1]
    order, starts = np.zeros(nodes + 1, np.uint32), np.zeros(nodes + 1, np.uint32)
    sources, chains = np.zeros(genes, np.uint32), np.zeros(genes + 1, np.uint32)
    return PlainNetwork(order, starts, sources, np.zeros(genes), np.zeros(nodes), chains)


@kernel(_nrt=False)
def wire_plain(pool: Pool, row: int, network: PlainNetwork) -> None:
    order, starts, sources, weights, influence, chains = network
    head, nodes, links = pool.heads[row], pool.nodes[row], pool.links[row]
    for node in range(head.nodes):
        chains[node], influence[node] = 0, 0.0
    # A node's item leads to its first link's, and so on to 0. Disabled links go to a spare node.
    spare = head.nodes
    for back in range(head.links):
        place = unsigned(head.links - 1 - back)
        target = unsigned(spare + links[place].enabled * (links[place].target - spare))
        item = unsigned(spare + 1 + place)
        chains[item], chains[target] = chains[target], item

    turn = slot = unsigned(0)
    for count in range(head.nodes - head.inputs):
        is_output = count < head.outputs
        node = unsigned(head.inputs + count if is_output else spare - 1 + head.outputs - count)
        gain = 1.0 if is_output else influence[node] * _STEEPEST
        if gain == 0:
            continue
        order[turn], starts[turn], weights[slot] = node, slot, nodes[node].bias
        turn, slot, item = unsigned(turn + 1), unsigned(slot + 1), chains[node]
        while item:
            link = links[unsigned(item - spare - 1)]
            sources[slot], weights[slot] = link.source, link.weight
            influence[unsigned(link.source)] += gain * abs(link.weight)
            slot, item = unsigned(slot + 1), chains[item]
    starts[turn], order[-1] = slot, turn


@kernel(_nrt=False)
def choose(network: PlainNetwork, values: np.ndarray, outputs: int) -> int:
    """The highest output, or the first of them. `values` starts with the inputs."""
    return choose_with_lead(network, values, outputs)[0]


@inlined
def choose_with_lead(network: PlainNetwork, values: np.ndarray, outputs: int) -> tuple[int, float]:
    """As `choose`, and by how much that output's sum leads the next."""
    best, highest, second = 0, -np.inf, -np.inf
    _compute_hidden(network, values, outputs)
    for output in range(outputs):
        total = _sum(network, unsigned(output), values)
        second = max(second, min(total, highest))
        best = output if total > highest else best
        highest = max(highest, total)
    return best, highest - second


@inlined
def output_sum(network: PlainNetwork, values: np.ndarray) -> float:
    """Of a network with one output."""
    _compute_hidden(network, values, 1)
    return _sum(network, unsigned(0), values)


@inlined
def _compute_hidden(network: PlainNetwork, values: np.ndarray, outputs: int) -> None:
    turn = network.order[-1]
    while turn > outputs:
        turn = unsigned(turn - 1)
        values[network.order[turn]] = 1.0 / (1.0 + np.exp(-_sum(network, turn, values)))


@inlined
def _sum(network: PlainNetwork, turn: int, values: np.ndarray) -> float:
    first, end = network.starts[turn], network.starts[unsigned(turn + 1)]
    total, slot = network.weights[first], unsigned(first + 1)
    while slot != end:
        total += network.weights[slot] * values[network.sources[slot]]
        slot = unsigned(slot + 1)
    return total
