"""Stored genomes and counters, checked for all that the kernels take for granted."""

from typing import Any

import numpy as np

from core import stored
from core.neat.genome import HEAD, LINK, MAX_GENOMES, NODE, Genome, Genomes
from core.neat.pool import NEXT_GENOME, NEXT_INNOVATION, NEXT_NODE, NEXT_SPECIES, new_counters

_MAX_ID = 2**31 - 1  # genes hold ids in 32 bits
_FIRST_FIELDS = NODE.descr[:4]  # all that format version 1 stores of a node


def checked_counters(counters: Any) -> np.ndarray:
    first = new_counters()
    stored.like(counters, "the list of counters", first)
    stored.require(((first <= counters) & (counters <= _MAX_ID)).all(), "a counter is out of range")
    return counters


def checked_genomes(
    parts: Any, shape: tuple[int, int], room: tuple[int, int], counters: np.ndarray
) -> Genomes:
    """Heads, nodes and links as `Genomes`, or a `DamagedState`.

    `shape` is the network's inputs and outputs, and `room` the most nodes and links of a genome.
    """
    heads, nodes, links = (
        stored.array(_widened(part), "a list of genes", dtype, None)
        for part, dtype in zip(parts, (HEAD, NODE, LINK), strict=True)
    )
    stored.whole(len(heads), "the number of genomes", high=MAX_GENOMES)
    for name, genes, least, most in (
        ("nodes", nodes, sum(shape), room[0]),
        ("links", links, 0, room[1]),
    ):
        counts = heads[name]
        fits = ((least <= counts) & (counts <= most)).all() and counts.sum() == len(genes)
        stored.require(fits, f"a genome's number of {name} does not fit")
    for name, ids, counter in (
        ("genome", heads["id"], NEXT_GENOME),
        ("species", heads["species"], NEXT_SPECIES),
        ("node", nodes["id"], NEXT_NODE),
        ("link", links["innovation"], NEXT_INNOVATION),
    ):
        is_issued = (ids >= 0) & (ids < counters[counter])
        stored.require(is_issued.all(), f"the id of a {name} does not fit the counters")
    for values in (nodes["depth"], nodes["bias"], nodes["extra_response"], links["weight"]):
        stored.require(np.isfinite(values).all(), "a weight, bias or depth is not finite")
    for genome in (genomes := Genomes(heads, nodes, links)):
        _check_structure(genome, shape)
    return genomes


def _widened(genes: Any) -> Any:
    """Nodes that lack later fields get 0 in them."""
    if not (isinstance(genes, np.ndarray) and genes.dtype.descr[:4] == _FIRST_FIELDS):
        return genes
    nodes = np.zeros(genes.shape, NODE)
    for name in set(genes.dtype.names or ()) & set(NODE.names or ()):
        stored.require(np.can_cast(genes[name].dtype, NODE[name], "same_kind"), "a node is damaged")
        nodes[name] = genes[name]
    return nodes


def _check_structure(genome: Genome, shape: tuple[int, int]) -> None:
    try:
        genome.require_shape(*shape)
    except ValueError as error:
        raise stored.DamagedState(error) from None
    ids, innovations = genome.nodes["id"], genome.links["innovation"]
    stored.require(len(np.unique(ids)) == len(ids), "a genome has a node twice")
    stored.require((np.diff(innovations) >= 0).all(), "a genome's links are out of order")
