"""A genome's network: wired once, then run many times."""

import math

import numpy as np

from core.kernels import kernel
from core.neat.genome import RELU_LIMIT
from core.neat.pool import Pool

# All but the last are scaled as in neat-python; the plain logistic is rhNEAT's.
ACTIVATIONS = ("sigmoid", "tanh", "relu", "sin", "gauss", "clamped", "logistic")
SIGMOID, TANH, RELU, SIN, GAUSS, CLAMPED, LOGISTIC = range(7)

# order: the number of nodes to compute, then their places. starts: where each node's incoming
# links begin in sources and weights. Then sources, weights, and each node's bias.
Network = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def new_network(pool: Pool) -> Network:
    """Room for the network of any genome in a pool."""
    nodes, links = pool[1].shape[1], pool[2].shape[1]
    return (
        np.zeros(2 * nodes + 1, np.uint32),
        np.zeros(nodes + 2, np.uint32),
        np.zeros(links, np.uint32),
        np.zeros(links),
        np.zeros(nodes),
    )


@kernel(_nrt=False)
def wire(pool: Pool, row: int, network: Network) -> None:
    """Fill `network` with a genome's enabled links, to compute only what reaches an output."""
    head, links = pool[0][row], pool[2][row]
    order, starts, sources, weights, biases = network
    for node in range(head.nodes + 2):
        starts[node] = 0
    for place in range(head.links):
        starts[links[place].target + 2] += links[place].enabled
    for node in range(head.nodes):
        starts[node + 2] += starts[node + 1]
        biases[node] = pool[1][row, node].bias
    for place in range(head.links):
        link = links[place]
        if link.enabled:
            slot = starts[link.target + 1]
            sources[slot], weights[slot] = link.source, link.weight
            starts[link.target + 1] += 1

    # Search back from the outputs, with the front of `order` as the stack and its tail as flags.
    hidden, useful = head.inputs + head.outputs, order[len(biases) + 1 :]
    for node in range(head.nodes):
        useful[node] = node < hidden
    for output in range(head.outputs):
        order[output] = head.inputs + output
    waiting = head.outputs
    while waiting:
        waiting -= 1
        node = order[waiting]
        for slot in range(starts[node], starts[node + 1]):
            if not useful[sources[slot]]:
                useful[sources[slot]], order[waiting] = 1, sources[slot]
                waiting += 1
    count = 0
    for node in range(hidden, head.nodes):
        order[count + 1] = node
        count += useful[node] != 0
    for output in range(head.outputs):
        order[count + 1 + output] = head.inputs + output
    order[0] = count + head.outputs


@kernel(_nrt=False)
def _activate(z: float, activation: int) -> float:
    if activation == LOGISTIC:
        return 1.0 / (1.0 + math.exp(-z))
    if activation == SIGMOID:
        return 1.0 / (1.0 + math.exp(-max(-60.0, min(60.0, 5.0 * z))))
    if activation == TANH:
        return math.tanh(2.5 * z)
    if activation == RELU:
        return min(z, RELU_LIMIT) if z > 0.0 else 0.0
    if activation == SIN:
        return math.sin(max(-60.0, min(60.0, 5.0 * z)))
    if activation == GAUSS:
        return math.exp(-5.0 * min(z * z, 3.4**2))
    return max(-1.0, min(1.0, z))


@kernel(_nrt=False)
def propagate(network: Network, before: np.ndarray, after: np.ndarray, activation: int) -> None:
    """Compute nodes into `after` from the values in `before`, which starts with the inputs.

    With one array as both, signals cross a feed-forward network in one call. With two, they move
    one link per call, as in a recurrent network.
    """
    order, starts, sources, weights, biases = network
    for turn in range(1, order[0] + 1):
        node = order[turn]
        total = biases[node]
        for slot in range(starts[node], starts[node + 1]):
            total += weights[slot] * before[sources[slot]]
        after[node] = _activate(total, activation)


@kernel(_nrt=False, forceinline=True)
def choose(network: Network, values: np.ndarray, outputs: int) -> int:
    """The highest output, or the first of them, of a feed-forward logistic network without biases.

    `values` starts with the inputs. The logistic keeps order, so the outputs are spared it.
    """
    order, starts, sources, weights, _ = network
    first_output, best, highest = order[0] + 1 - outputs, 0, -np.inf
    for turn in range(1, order[0] + 1):
        node, total = order[turn], 0.0
        for slot in range(starts[node], starts[node + 1]):
            total += weights[slot] * values[sources[slot]]
        if turn < first_output:
            values[node] = 1.0 / (1.0 + math.exp(-total))
        elif total > highest:
            best, highest = turn - first_output, total
    return best
