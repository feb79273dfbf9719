"""Mutations that add and delete genes. Unless it says otherwise, each returns whether it did."""

from typing import NamedTuple

import numpy as np

from core.kernels import kernel, routine, unsigned
from core.neat.innovations import Index, link_innovation, node_id
from core.neat.pool import (
    GENERATION,
    NEXT_INNOVATION,
    NEXT_NODE,
    Pool,
    place_of_link,
    set_plain_node,
)
from core.streams import below

_DRAWS = 100  # of two nodes, to find a pair that may be linked and is not
REVIVED = -2


class Linking(NamedTuple):
    """How a new link's ends are sought."""

    recurrent: bool  # otherwise links lead only deeper, so no cycle can form
    tries: int  # it gives up after so many pairs that are linked already
    revives: bool  # such a pair's link is enabled, if it was not, in place of a new one


@kernel(_nrt=False)
def connect(
    pool: Pool,
    row: int,
    source: int,
    target: int,
    weight: float,
    counters: np.ndarray,
    index: Index | None = None,
) -> int:
    """Link two unlinked nodes, given by place, in a genome that has room. Returns the link's."""
    innovation = link_innovation(pool, row, source, target, counters, index)
    return _insert_link(pool, row, source, target, weight, innovation, counters)


@routine
def _insert_link(
    pool: Pool,
    row: int,
    source: int,
    target: int,
    weight: float,
    innovation: int,
    counters: np.ndarray,
) -> int:
    head, links = pool.heads[row], pool.links[row]
    place = head.links
    while place > 0 and links[place - 1].innovation > innovation:
        links[place] = links[place - 1]
        place -= 1
    link = links[place]
    link.innovation, link.source, link.target = innovation, source, target
    link.weight, link.born, link.enabled = weight, counters[GENERATION], 1
    head.links += 1
    return place


@routine
def _remove_link(pool: Pool, row: int, place: int) -> None:
    head, links = pool.heads[row], pool.links[row]
    head.links -= 1
    for later in range(place, head.links):
        links[later] = links[later + 1]


@routine
def _count_enabled(pool: Pool, row: int) -> int:
    count, links = 0, pool.links[row]
    for place in range(pool.heads[row].links):
        count += links[unsigned(place)].enabled
    return count


@routine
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
    linking = Linking(recurrent, _DRAWS, False)
    return new_link(pool, row, weight, linking, counters[:0], counters, stream, None) >= 0


@kernel(_nrt=False)
def new_link(
    pool: Pool,
    row: int,
    weight: float,
    linking: Linking,
    axes: np.ndarray,
    counters: np.ndarray,
    stream: np.ndarray,
    index: Index | None,
) -> int:
    """As `add_link`, but it returns the link's place, or −1, or REVIVED.

    An input in `axes` has one output that it may lead to, or −1 for no link.
    """
    head, nodes = pool.heads[row], pool.nodes[row]
    if head.links == pool.links.shape[1] and _count_enabled(pool, row) == head.links:
        return -1
    tries = linking.tries
    for _ in range(_DRAWS):
        source = below(stream, head.nodes)
        target = head.inputs + below(stream, head.nodes - head.inputs)
        allowed = linking.recurrent or nodes[source].depth < nodes[target].depth
        if source < len(axes):
            is_hidden = target >= head.inputs + head.outputs
            allowed &= axes[source] >= 0 and (is_hidden or target == head.inputs + axes[source])
        if not allowed:
            continue
        place = place_of_link(pool, row, source, target)
        if place < 0:
            _make_room(pool, row)
            return connect(pool, row, source, target, weight, counters, index)
        if linking.revives and not pool.links[row, place].enabled:
            pool.links[row, place].enabled = 1
            return REVIVED
        tries -= 1
        if tries == 0:
            break
    return -1


@kernel(_nrt=False)
def add_node(pool: Pool, row: int, bias: float, counters: np.ndarray, stream: np.ndarray) -> bool:
    """Split a random enabled link: it is disabled, and its weight passes to the second half."""
    return new_node(pool, row, bias, False, counters, stream, None) >= 0


@kernel(_nrt=False)
def new_node(
    pool: Pool,
    row: int,
    bias: float,
    gated: bool,
    counters: np.ndarray,
    stream: np.ndarray,
    index: Index | None,
) -> int:
    """As `add_node`, but it returns the node's place, or −1.

    A `gated` one is a memory node, whose gate is a further link, from any other node.
    """
    head, nodes, links = pool.heads[row], pool.nodes[row], pool.links[row]
    enabled = _count_enabled(pool, row)
    if enabled == 0 or enabled + gated >= len(links) or head.nodes == len(nodes):
        return -1
    chosen, to_skip = -1, below(stream, enabled)
    while to_skip >= 0:
        chosen += 1
        to_skip -= links[unsigned(chosen)].enabled
    link = links[chosen]
    start, end = nodes[link.source].depth, nodes[link.target].depth
    depth = (start + end) / 2 if start + end < 2 else 0.75  # a loop among outputs has no middle
    if start < end and not start < depth < end:
        return -1  # halved so often that no number lies between

    split = np.int32(-2 - link.innovation) if gated else link.innovation
    unused = counters[NEXT_NODE]
    number = node_id(pool, row, split, counters, index)  # type: ignore[arg-type]
    place = head.nodes
    while place > head.inputs + head.outputs and nodes[place - 1].depth > depth:
        nodes[place] = nodes[place - 1]
        place -= 1
    set_plain_node(nodes[place], number, depth, split)  # type: ignore[arg-type]
    nodes[place].bias = bias
    head.nodes += 1
    for each in range(head.links):
        links[each].source += links[each].source >= place
        links[each].target += links[each].target >= place

    source, target, weight = np.int64(link.source), np.int64(link.target), link.weight
    link.enabled = 0
    if nodes[target].gate - 1 == nodes[source].id:
        nodes[target].gate = number + 1
    for half in ((source, np.int64(place), 1.0), (np.int64(place), target, weight)):
        _make_room(pool, row)
        if index is None and number == unused:  # then no other genome can have its links
            innovation = counters[NEXT_INNOVATION]
            counters[NEXT_INNOVATION] += 1
            _insert_link(pool, row, half[0], half[1], half[2], innovation, counters)  # type: ignore[arg-type]
        else:
            connect(pool, row, half[0], half[1], half[2], counters, index)  # type: ignore[arg-type]
    if gated:
        gate = below(stream, head.nodes - 2)
        gate += int(gate >= min(source, place))
        gate += int(gate >= max(source, place))
        nodes[place].gate = nodes[gate].id + 1
        _make_room(pool, row)
        connect(pool, row, gate, np.int64(place), 1.0, counters, index)  # type: ignore[arg-type]
    return place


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
