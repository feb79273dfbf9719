"""The numbers of new genes.

The pool itself is the innovation table: a gene that some genome in it has keeps its number, and
any other gets a new one. So the table never holds a gene that has died out. A planner's few
genomes are simply searched, and a large pool has an `Index` that says where to look.
"""

from typing import NamedTuple

import numpy as np

from core.kernels import inlined, kernel, routine, unsigned
from core.neat.pool import NEXT_INNOVATION, NEXT_NODE, Pool, place_of_link, place_of_node

_NEW_GENES = 8  # the most that mutation gives one genome: two nodes, their five links, and another
_SPLIT = -1  # in place of a target's id, in the key of a node


class Index(NamedTuple):
    """A hash table from a gene to the rows that may have it, as chains in rising order.

    It holds while each row is mutated once, from the first to the last.
    """

    buckets: np.ndarray  # each chain's first entry; entry 0 ends a chain
    rows: np.ndarray  # by entry; rows[0] counts the entries in use
    following: np.ndarray  # by entry


@kernel
def index_of(pool: Pool) -> Index:
    room, buckets = 1, 1
    for head in pool.heads:
        room += head.links + head.nodes - head.inputs - head.outputs + _NEW_GENES
    while buckets < room:
        buckets *= 2
    index = Index(np.zeros(buckets, np.int32), np.zeros(room, np.int32), np.zeros(room, np.int32))
    for row in range(len(pool.heads) - 1, -1, -1):
        head, nodes, links = pool.heads[row], pool.nodes[row], pool.links[row]
        for place in range(head.links):
            source, target = nodes[links[place].source].id, nodes[links[place].target].id
            _enter(index, _bucket(index, source, target), row)
        for place in range(head.inputs + head.outputs, head.nodes):
            _enter(index, _bucket(index, nodes[place].split, _SPLIT), row)
    return index


@inlined
def _bucket(index: Index, one: int, other: int) -> int:
    mixed = (np.int64(one) * 0x1F3D5B79 + other) * 0x2545F4914F6CDD1D
    return (mixed >> 32) & (len(index.buckets) - 1)  # type: ignore[return-value]


@routine
def _enter(index: Index, bucket: int, row: int) -> None:
    before, after = 0, index.buckets[bucket]
    while after and index.rows[after] < row:
        before, after = after, index.following[after]
    index.rows[0] += 1
    entry = index.rows[0]
    index.rows[entry], index.following[entry] = row, after
    if before:
        index.following[before] = entry
    else:
        index.buckets[bucket] = entry


@inlined
def _number_in(pool: Pool, other: int, row: int, one: int, two: int) -> int:
    """The number that the genome `other` has for a gene of `row`, or -1. See `_number`."""
    if two == _SPLIT:
        head = pool.heads[other]
        for place in range(head.inputs + head.outputs, head.nodes):
            node = pool.nodes[other, unsigned(place)]
            if node.split == one and place_of_node(pool, row, node.id) < 0:
                return node.id
        return -1
    # The younger node is the likelier to be missing.
    younger = place_of_node(pool, other, max(one, two))
    older = place_of_node(pool, other, min(one, two)) if younger >= 0 else -1
    source, target = (younger, older) if one > two else (older, younger)
    place = place_of_link(pool, other, source, target) if older >= 0 else -1
    return pool.links[other, place].innovation if place >= 0 else -1


@routine
def _number(
    pool: Pool, row: int, one: int, two: int, counters: np.ndarray, index: Index | None
) -> int:
    """For a link from node id `one` to `two`, or for a node in the link numbered `one`."""
    number = -1
    if index is None:
        for other in range(len(pool.heads)):
            number = -1 if other == row else _number_in(pool, other, row, one, two)
            if number >= 0:
                break
    else:
        bucket = _bucket(index, one, two)
        entry = index.buckets[bucket]
        while entry:
            number = _number_in(pool, int(np.int64(index.rows[entry])), row, one, two)
            if number >= 0:
                break
            entry = index.following[entry]
        if not entry or index.rows[entry] > row:  # an earlier row keeps the gene for good
            _enter(index, bucket, row)
    if number < 0:
        counter = NEXT_NODE if two == _SPLIT else NEXT_INNOVATION
        number = counters[counter]
        counters[counter] += 1
    return number


@inlined
def link_innovation(
    pool: Pool, row: int, source: int, target: int, counters: np.ndarray, index: Index | None
) -> int:
    """For a new link between the nodes in these places."""
    nodes = pool.nodes[row]
    return _number(pool, row, nodes[source].id, nodes[target].id, counters, index)


@inlined
def node_id(pool: Pool, row: int, split: int, counters: np.ndarray, index: Index | None) -> int:
    """The id that another genome gave to a node in this link, unless this genome has that node."""
    return _number(pool, row, split, np.int32(_SPLIT), counters, index)  # type: ignore[arg-type]
