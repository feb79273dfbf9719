"""Mutations that add and delete genes. Each returns whether it changed the genome.

The pool itself is the innovation table: a gene that some genome in it has keeps its number, and
any other gets a new one. So the table never holds a gene that has died out.
"""

import numpy as np

from core.kernels import kernel
from core.neat.pool import GENERATION, NEXT_INNOVATION, NEXT_NODE, Pool
from core.streams import below

_TRIES = 100  # at finding two unlinked nodes


@kernel(_nrt=False)
def place_of_node(pool: Pool, row: int, node_id: int) -> int:
    """Where a genome holds the node with this id, or -1."""
    head = pool.heads[row]
    if node_id < head.inputs + head.outputs:
        return node_id
    for place in range(head.inputs + head.outputs, head.nodes):
        if pool.nodes[row, place].id == node_id:
            return place
    return -1


@kernel(_nrt=False)
def _place_of_link(pool: Pool, row: int, source: int, target: int) -> int:
    links = pool.links
    for place in range(pool.heads[row].links):
        if (links[row, place].source == source) & (links[row, place].target == target):
            return place
    return -1


@kernel(_nrt=False)
def _innovation(pool: Pool, source_id: int, target_id: int, counters: np.ndarray) -> int:
    for row in range(len(pool.heads)):
        source = place_of_node(pool, row, source_id)
        target = place_of_node(pool, row, target_id) if source >= 0 else -1
        place = _place_of_link(pool, row, source, target) if target >= 0 else -1
        if place >= 0:
            return pool.links[row, place].innovation
    counters[NEXT_INNOVATION] += 1
    return counters[NEXT_INNOVATION] - 1


@kernel(_nrt=False)
def connect(
    pool: Pool, row: int, source: int, target: int, weight: float, counters: np.ndarray
) -> None:
    """Link two unlinked nodes, given by place, in a genome that has room."""
    head, nodes, links = pool.heads[row], pool.nodes[row], pool.links[row]
    innovation = _innovation(pool, nodes[source].id, nodes[target].id, counters)
    place = head.links
    while place > 0 and links[place - 1].innovation > innovation:
        links[place] = links[place - 1]
        place -= 1
    link = links[place]
    link.innovation, link.source, link.target = innovation, source, target
    link.weight, link.born, link.enabled = weight, counters[GENERATION], 1
    head.links += 1


@kernel(_nrt=False)
def _remove_link(pool: Pool, row: int, place: int) -> None:
    head, links = pool.heads[row], pool.links[row]
    head.links -= 1
    for later in range(place, head.links):
        links[later] = links[later + 1]


@kernel(_nrt=False)
def _count_enabled(pool: Pool, row: int) -> int:
    count = 0
    for place in range(pool.heads[row].links):
        count += pool.links[row, place].enabled
    return count


@kernel(_nrt=False)
def _make_room(pool: Pool, row: int) -> None:
    """If the genome is full, drop its oldest disabled link."""
    if pool.heads[row].links == pool.links.shape[1]:
        place = 0
        while pool.links[row, place].enabled:
            place += 1
        _remove_link(pool, row, place)


@kernel(_nrt=False)
def add_link(
    pool: Pool, row: int, weight: float, recurrent: bool, counters: np.ndarray, stream: np.ndarray
) -> bool:
    """Link two random nodes. Unless `recurrent`, links lead only deeper, so no cycle can form."""
    return add_axis_link(pool, row, weight, recurrent, counters[:0], counters, stream)


@kernel(_nrt=False)
def add_axis_link(
    pool: Pool,
    row: int,
    weight: float,
    recurrent: bool,
    axes: np.ndarray,
    counters: np.ndarray,
    stream: np.ndarray,
) -> bool:
    """As `add_link`. An input in `axes` has one output that it may lead to, or −1 for no link."""
    head, nodes = pool.heads[row], pool.nodes[row]
    if _count_enabled(pool, row) == pool.links.shape[1]:
        return False
    for _ in range(_TRIES):
        source = below(stream, head.nodes)
        target = head.inputs + below(stream, head.nodes - head.inputs)
        allowed = recurrent or nodes[source].depth < nodes[target].depth
        if source < len(axes):
            is_hidden = target >= head.inputs + head.outputs
            allowed &= axes[source] >= 0 and (is_hidden or target == head.inputs + axes[source])
        if allowed and _place_of_link(pool, row, source, target) < 0:
            _make_room(pool, row)
            connect(pool, row, source, target, weight, counters)
            return True
    return False


@kernel(_nrt=False)
def _node_id(pool: Pool, row: int, split: int, counters: np.ndarray) -> int:
    """The id that another genome gave to a node in this link, unless this genome has that node."""
    for other in range(len(pool.heads)):
        head = pool.heads[other]
        for place in range(head.inputs + head.outputs, head.nodes):
            node = pool.nodes[other, place]
            if node.split == split and place_of_node(pool, row, node.id) < 0:
                return node.id
    counters[NEXT_NODE] += 1
    return counters[NEXT_NODE] - 1


@kernel(_nrt=False)
def add_node(pool: Pool, row: int, bias: float, counters: np.ndarray, stream: np.ndarray) -> bool:
    """Split a random enabled link: it is disabled, and its weight passes to the second half."""
    head, nodes, links = pool.heads[row], pool.nodes[row], pool.links[row]
    enabled = _count_enabled(pool, row)
    if enabled == 0 or enabled == len(links) or head.nodes == len(nodes):
        return False
    chosen, to_skip = -1, below(stream, enabled)
    while to_skip >= 0:
        chosen += 1
        to_skip -= links[chosen].enabled
    link = links[chosen]
    start, end = nodes[link.source].depth, nodes[link.target].depth
    depth = (start + end) / 2 if start + end < 2 else 0.75  # a loop among outputs has no middle
    if start < end and not start < depth < end:
        return False  # halved so often that no number lies between

    node_id = _node_id(pool, row, link.innovation, counters)
    place = head.nodes
    while place > head.inputs + head.outputs and nodes[place - 1].depth > depth:
        nodes[place] = nodes[place - 1]
        place -= 1
    node = nodes[place]
    node.depth, node.bias, node.id, node.split = depth, bias, node_id, link.innovation
    head.nodes += 1
    for each in range(head.links):
        links[each].source += links[each].source >= place
        links[each].target += links[each].target >= place

    source, target, weight = np.int64(link.source), np.int64(link.target), link.weight
    link.enabled = 0
    for half in ((source, np.int64(place), 1.0), (np.int64(place), target, weight)):
        _make_room(pool, row)
        connect(pool, row, half[0], half[1], half[2], counters)  # type: ignore[arg-type]
    return True


@kernel(_nrt=False)
def delete_link(pool: Pool, row: int, stream: np.ndarray) -> bool:
    if pool.heads[row].links == 0:
        return False
    _remove_link(pool, row, below(stream, pool.heads[row].links))
    return True


@kernel(_nrt=False)
def delete_node(pool: Pool, row: int, stream: np.ndarray) -> bool:
    """Delete a random hidden node with its links."""
    head, nodes, links = pool.heads[row], pool.nodes[row], pool.links[row]
    first = head.inputs + head.outputs
    if head.nodes == first:
        return False
    place = first + below(stream, head.nodes - first)
    head.nodes -= 1
    for later in range(place, head.nodes):
        nodes[later] = nodes[later + 1]
    kept = 0
    for each in range(head.links):
        if links[each].source != place and links[each].target != place:
            links[kept] = links[each]
            links[kept].source -= links[kept].source > place
            links[kept].target -= links[kept].target > place
            kept += 1
    head.links = kept
    return True
