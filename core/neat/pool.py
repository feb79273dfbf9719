"""A pool: room for some genomes, one a row, in arrays that kernels change in place."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from core.kernels import inlined, kernel, unsigned
from core.neat.genome import FIRST_HIDDEN_ID, HEAD, LINK, NODE, Genome, Genomes

# A named tuple's fields, as `tuple(named)`. numba takes that from Python three times as fast, so a
# kernel that Python calls in a loop takes fields, and names them again: `Pool(*pool_fields)`.
Fields = tuple[Any, ...]


class Pool(NamedTuple):
    heads: np.ndarray  # (rows,)
    nodes: np.ndarray  # (rows, node capacity)
    links: np.ndarray  # (rows, link capacity)


# A run's counters are one int64 array, holding the generation and the next unused ids.
GENERATION, NEXT_GENOME, NEXT_NODE, NEXT_INNOVATION, NEXT_SPECIES = range(5)


def new_counters() -> np.ndarray:
    return np.array([0, 0, FIRST_HIDDEN_ID, 0, 1], np.int64)


# Changes some rows of a pool, given the counters and a stream, after the standard mutations.
Mutator = Callable[[Pool, np.ndarray, np.ndarray, np.ndarray], None]


def new_pool(rows: int, max_nodes: int, max_links: int) -> Pool:
    return Pool(
        np.zeros(rows, HEAD),
        np.zeros((rows, max_nodes), NODE),
        np.zeros((rows, max_links), LINK),
    )


def reused(pool: Pool, rows: int, max_nodes: int, max_links: int) -> Pool:
    """As `new_pool`, in the memory of a spent one of that size. Clearing its genes is slow."""
    if (*pool.nodes.shape, pool.links.shape[1]) != (rows, max_nodes, max_links):
        return new_pool(rows, max_nodes, max_links)
    return pool._replace(heads=np.zeros(rows, HEAD))


def pack(pool: Pool, count: int) -> Genomes:
    """A copy of the first `count` genomes, for a record."""
    node_count, link_count = _count_genes(pool.heads, count)
    packed = np.empty(count, HEAD), np.empty(node_count, NODE), np.empty(link_count, LINK)
    _pack(*pool, *packed)
    return Genomes(*packed)


def put(pool: Pool, row: int, genome: Genome) -> None:
    pool.heads[row] = genome.head
    pool.nodes[row, : len(genome.nodes)] = genome.nodes
    pool.links[row, : len(genome.links)] = genome.links


def pool_of(genomes: Sequence[Genome]) -> Pool:
    """A pool that holds these genomes, with no room for them to grow."""
    nodes = max((len(each.nodes) for each in genomes), default=0)
    links = max((len(each.links) for each in genomes), default=0)
    pool = new_pool(len(genomes), nodes, links)
    for row, genome in enumerate(genomes):
        put(pool, row, genome)
    return pool


@kernel(_nrt=False)
def _count_genes(heads: np.ndarray, count: int) -> tuple[int, int]:
    nodes = links = 0
    for row in range(count):
        nodes += heads[row].nodes
        links += heads[row].links
    return nodes, links


@kernel(_nrt=False)
def _pack(
    heads: np.ndarray,
    nodes: np.ndarray,
    links: np.ndarray,
    all_heads: np.ndarray,
    all_nodes: np.ndarray,
    all_links: np.ndarray,
) -> None:
    node_count = link_count = 0
    for row in range(len(all_heads)):
        all_heads[row] = heads[row]
        for node in range(heads[row].nodes):
            all_nodes[node_count + node] = nodes[row, node]
        for link in range(heads[row].links):
            all_links[link_count + link] = links[row, link]
        node_count += heads[row].nodes
        link_count += heads[row].links


@kernel(_nrt=False)
def copy_genome(source: Pool, row: int, target: Pool, place: int) -> None:
    target.heads[place] = source.heads[row]
    for node in range(source.heads[row].nodes):
        target.nodes[place, node] = source.nodes[row, node]
    for link in range(source.heads[row].links):
        target.links[place, link] = source.links[row, link]


@kernel(_nrt=False)
def assign_id(pool: Pool, row: int, parent: int, mate: int, counters: np.ndarray) -> None:
    """Give a genome a new id, as the unscored child of the genomes with these ids (or -1)."""
    head = pool.heads[row]
    head.id, head.parent, head.mate = counters[NEXT_GENOME], parent, mate
    head.born, head.mutations, head.fitness = counters[GENERATION], 0, np.nan
    counters[NEXT_GENOME] += 1


@kernel(_nrt=False)
def clear_genome(pool: Pool, row: int, inputs: int, outputs: int, counters: np.ndarray) -> None:
    """Make a new genome with no link and no hidden node."""
    head = pool.heads[row]
    head.inputs, head.outputs, head.nodes, head.links = inputs, outputs, inputs + outputs, 0
    head.species = 0
    assign_id(pool, row, -1, -1, counters)
    for place in range(inputs + outputs):
        set_plain_node(pool.nodes[row, place], place, 0.0 if place < inputs else 1.0, -1)


@kernel(_nrt=False)
def set_plain_node(node: np.record, node_id: int, depth: float, split: int) -> None:
    node.id, node.depth, node.split, node.gate = node_id, depth, split, 0
    node.bias, node.extra_response, node.activation, node.aggregation = 0.0, 0.0, 0, 0


@inlined
def place_of_node(pool: Pool, row: int, node_id: int) -> int:
    """Where a genome holds the node with this id, or -1."""
    head = pool.heads[row]
    if node_id < head.inputs + head.outputs:
        return node_id
    nodes = pool.nodes[row]
    for place in range(head.inputs + head.outputs, head.nodes):
        if nodes[unsigned(place)].id == node_id:
            return place
    return -1


@inlined
def place_of_link(pool: Pool, row: int, source: int, target: int) -> int:
    """Where a genome holds the link between the nodes in these places, or -1."""
    links, ends = pool.links[row], unsigned(source | target << 16)
    for place in range(pool.heads[row].links):
        link = links[unsigned(place)]
        if unsigned(np.uint16(link.source) | np.uint16(link.target) << 16) == ends:
            return place
    return -1
