"""Crossover: the fitter parent's structure, with each matching gene from either parent.

See the rhNEAT paper, section 1.3.2.
"""

import numpy as np

from core.kernels import kernel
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

    theirs, their_end = 0, heads[other].links
    for place in range(heads[one].links):
        link = children.links[child, place]
        while theirs < their_end and links[other, theirs].innovation < link.innovation:
            theirs += 1
        if theirs == their_end:
            break
        match = links[other, theirs]
        differs = match.weight != link.weight or match.enabled != link.enabled
        if match.innovation == link.innovation and differs and bits(stream) & 1:
            link.weight, link.enabled = match.weight, match.enabled

    for place in range(heads[one].inputs, heads[one].nodes):
        node = children.nodes[child, place]
        theirs = place_of_node(parents, other, node.id)
        if theirs < 0:
            continue
        twin = nodes[other, theirs]
        if twin.bias != node.bias and bits(stream) & 1:
            node.bias = twin.bias
        if twin.extra_response != node.extra_response and bits(stream) & 1:
            node.extra_response = twin.extra_response
        if twin.activation != node.activation and bits(stream) & 1:
            node.activation = twin.activation
        if twin.aggregation != node.aggregation and bits(stream) & 1:
            node.aggregation = twin.aggregation
