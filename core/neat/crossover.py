"""Crossover: the fitter parent's structure, with each matching gene from either parent.

See the rhNEAT paper, section 1.3.2.
"""

import numpy as np

from core.kernels import inlined, kernel, unsigned
from core.neat.pool import Pool, assign_id, copy_genome, place_of_node
from core.streams import bits


@kernel(_nrt=False)
def crossover(
    parents: Pool,
    one: int,
    other: int,
    children: Pool,
    child: int,
    counters: np.ndarray,
    stream: np.ndarray,
) -> None:
    """Breed two rows into a third, which is neither. On equal fitness `one` counts as fitter."""
    heads, nodes, links = parents
    if heads[other].fitness > heads[one].fitness or np.isnan(heads[one].fitness):
        one, other = other, one
    copy_genome(parents, one, children, child)
    assign_id(children, child, heads[one].id, heads[other].id, counters)

    ours, others = children.links[child], links[other]
    theirs, their_end = unsigned(0), heads[other].links
    for place in range(heads[one].links):
        link = ours[unsigned(place)]
        while theirs < their_end and others[theirs].innovation < link.innovation:
            theirs = unsigned(theirs + 1)
        if theirs == their_end:
            break
        match = others[theirs]
        differs = (match.weight != link.weight) | (match.enabled != link.enabled)
        if (match.innovation == link.innovation) & differs and bits(stream) & 1:
            link.weight, link.enabled = match.weight, match.enabled

    if _are_plain(parents, one) and _are_plain(parents, other):
        return
    for place in range(heads[one].inputs, heads[one].nodes):
        node = children.nodes[child, place]
        found = place_of_node(parents, other, node.id)
        if found < 0:
            continue
        twin = nodes[other, found]
        if twin.bias != node.bias and bits(stream) & 1:
            node.bias = twin.bias
        if twin.extra_response != node.extra_response and bits(stream) & 1:
            node.extra_response = twin.extra_response
        if twin.activation != node.activation and bits(stream) & 1:
            node.activation = twin.activation
        if twin.aggregation != node.aggregation and bits(stream) & 1:
            node.aggregation = twin.aggregation


@inlined
def _are_plain(pool: Pool, row: int) -> bool:
    """Whether a genome's nodes have nothing of their own to hand down."""
    nodes, differs = pool.nodes[row], False
    for place in range(pool.heads[row].inputs, pool.heads[row].nodes):
        node = nodes[unsigned(place)]
        differs |= (node.bias != 0) | (node.extra_response != 0)
        differs |= (node.activation | node.aggregation) != 0
    return not differs
