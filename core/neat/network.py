"""A genome's network: wired once, then run many times."""

import numpy as np

from core.kernels import inlined, kernel, routine
from core.neat import forward
from core.neat.activations import activate, rarer_activation
from core.neat.forward import (
    ACTIVATION,
    AGGREGATION,
    GATE,
    GATE_WEIGHT,
    RESPONSE,
    TRAITS,
    Network,
    compute_nodes,
    weighted_sum,
)
from core.neat.pool import Pool

for _function in (activate, weighted_sum, forward.brought, forward.node_total, compute_nodes):
    inlined(_function)
for _rarer in (rarer_activation, forward.ranked, forward.aggregate, forward.openness):
    routine(_rarer)


def new_network(nodes: int, links: int) -> Network:
    """Room for the network of a genome with up to so many nodes and links."""
    order = np.zeros(2 * nodes + 1, np.uint32)  # with room for `wire_genes` to work in
    starts, sources = np.zeros(nodes + 2, np.uint32), np.zeros(links, np.uint32)
    traits = np.zeros((nodes, TRAITS))
    return Network(order, starts, sources, np.zeros(links), np.zeros(nodes), traits)


def network_for(pool: Pool) -> Network:
    """Room for the network of any genome in a pool."""
    return new_network(pool.nodes.shape[1], pool.links.shape[1])


@kernel(_nrt=False)
def wire(pool: Pool, row: int, network: Network) -> None:
    head = pool.heads[row]
    nodes, links = pool.nodes[row, : head.nodes], pool.links[row, : head.links]
    wire_genes(nodes, links, head.inputs, head.outputs, network)


@kernel(_nrt=False)
def wire_genes(
    nodes: np.ndarray, links: np.ndarray, inputs: int, outputs: int, network: Network
) -> None:
    """Fill `network` with a genome's enabled links, to compute only what reaches an output."""
    order, starts, sources, weights, biases, traits = network
    for node in range(len(nodes) + 2):
        starts[node] = 0
    for place in range(len(links)):
        starts[links[place].target + 2] += links[place].enabled
    for node in range(len(nodes)):
        starts[node + 2] += starts[node + 1]
        biases[node], traits[node, GATE] = nodes[node].bias, -1
    for place in range(len(links)):
        link = links[place]
        if link.enabled:
            slot = starts[link.target + 1]
            sources[slot], weights[slot] = link.source, link.weight
            starts[link.target + 1] += 1
            if nodes[link.target].gate - 1 == nodes[link.source].id:
                traits[link.target, GATE], traits[link.target, GATE_WEIGHT] = (
                    link.source,
                    link.weight,
                )
                weights[slot] = 0.0

    # Search back from the outputs, with the front of `order` as the stack and its tail as flags.
    hidden, useful = inputs + outputs, order[len(biases) + 1 :]
    for node in range(len(nodes)):
        useful[node] = node < hidden
    for output in range(outputs):
        order[output] = inputs + output
    waiting = outputs
    while waiting:
        waiting -= 1
        node = order[waiting]
        for slot in range(starts[node], starts[node + 1]):
            if not useful[sources[slot]]:
                useful[sources[slot]], order[waiting] = 1, sources[slot]
                waiting += 1
    count = 0
    for node in range(hidden, len(nodes)):
        order[count + 1] = node
        count += useful[node] != 0
    for output in range(outputs):
        order[count + 1 + output] = inputs + output
    order[0] = count + outputs
    for node in range(inputs, len(nodes)):
        traits[node, RESPONSE] = 1.0 + nodes[node].extra_response
        traits[node, ACTIVATION] = nodes[node].activation - 1
        traits[node, AGGREGATION] = nodes[node].aggregation


@kernel(_nrt=False)
def propagate(network: Network, before: np.ndarray, after: np.ndarray, activation: int) -> None:
    """`compute_nodes`, for all that were wired."""
    compute_nodes(network, network.order[0], before, after, activation)


@kernel(_nrt=False)
def step(network: Network, before: np.ndarray, values: np.ndarray, activation: int) -> None:
    """Go on from `values`, which holds new inputs. Without recurrence, `before` is that array."""
    for node in range(len(values)):
        before[node] = values[node]
    propagate(network, before, values, activation)
