"""The distance between genomes, and speciation by it (the rhNEAT paper, section 1.3.3)."""

from typing import NamedTuple

import numpy as np

from core.kernels import kernel, unsigned
from core.neat.genome import SMALL_GENOME
from core.neat.pool import (
    NEXT_SPECIES,
    Pool,
    clear_genome,
    copy_genome,
    new_counters,
    new_pool,
    place_of_node,
)


class Rule(NamedTuple):
    threshold: float
    excess: float  # the three coefficients
    disjoint: float
    weights: float
    # As in neat-python, where excess genes count as disjoint. Otherwise it is NEAT's Equation 1.
    counts_nodes: bool


class Tally(NamedTuple):
    """How two genomes' genes of one kind, links or nodes, compare."""

    matching: int
    excess: int
    disjoint: int
    difference: float  # summed over matching genes, of weights or of `node_difference`
    switched: int  # matching genes that are enabled in one genome only
    larger: int  # the number of genes in the larger genome


@kernel(_nrt=False)
def tally_links(pool: Pool, row: int, others: Pool, other: int) -> Tally:
    ours, our_end = pool.links[row], pool.heads[row].links
    theirs, their_end = others.links[other], others.heads[other].links
    i = j = matching = switched = 0
    difference = 0.0
    while i < our_end and j < their_end:
        one, two = ours[unsigned(i)], theirs[unsigned(j)]
        if one.innovation == two.innovation:
            matching += 1
            difference += abs(one.weight - two.weight)
            switched += one.enabled != two.enabled
            i += 1
            j += 1
        elif one.innovation < two.innovation:
            i += 1
        else:
            j += 1
    excess, disjoint = our_end - i + their_end - j, i + j - 2 * matching
    return Tally(matching, excess, disjoint, difference, switched, max(our_end, their_end, 0))


@kernel(_nrt=False)
def node_difference(one: np.record, other: np.record) -> float:
    """Of bias and of response, and 1 each for another activation and another aggregation."""
    functions = (one.activation != other.activation) + (one.aggregation != other.aggregation)
    return abs(one.bias - other.bias) + abs(one.extra_response - other.extra_response) + functions


@kernel(_nrt=False)
def tally_nodes(pool: Pool, row: int, others: Pool, other: int) -> Tally:
    """Of outputs and hidden nodes. All that do not match count as disjoint."""
    ours, theirs = pool.heads[row], others.heads[other]
    matching, difference = 0, 0.0
    for place in range(ours.inputs, ours.nodes):
        match = place_of_node(others, other, pool.nodes[row, place].id)
        if match >= 0:
            matching += 1
            difference += node_difference(pool.nodes[row, place], others.nodes[other, match])
    disjoint = ours.nodes + theirs.nodes - 2 * (ours.inputs + matching)
    return Tally(matching, 0, disjoint, difference, 0, max(ours.nodes, theirs.nodes) - ours.inputs)


@kernel(_nrt=False)
def divisor(larger: int, counts_nodes: bool) -> int:
    """What counts of links are divided by, given the number of links in the larger genome."""
    return larger if larger >= (1 if counts_nodes else SMALL_GENOME) else 1


@kernel(_nrt=False)
def distance(pool: Pool, row: int, others: Pool, other: int, rule: Rule) -> float:
    links = tally_links(pool, row, others, other)
    size = divisor(links.larger, rule.counts_nodes)
    if not rule.counts_nodes:
        genes = rule.excess * links.excess + rule.disjoint * links.disjoint
        return genes / size + rule.weights * links.difference / max(links.matching, 1)
    nodes = tally_nodes(pool, row, others, other)
    link_term = rule.disjoint * (links.excess + links.disjoint)
    link_term += rule.weights * (links.difference + links.switched)
    node_term = rule.disjoint * nodes.disjoint + rule.weights * nodes.difference
    return link_term / size + node_term / nodes.larger


@kernel(_nrt=False)
def fill_distances(pool: Pool, row: int, rule: Rule, distances: np.ndarray) -> None:
    """From one genome to each of the pool's."""
    for other in range(len(distances)):
        distances[other] = distance(pool, other, pool, row, rule)


@kernel(_nrt=False)
def speciate(
    pool: Pool, representatives: Pool, count: int, rule: Rule, counters: np.ndarray
) -> int:
    """Put each genome in the first species whose representative is within the threshold.

    The first `count` rows of `representatives` are in use. A genome that fits none starts a
    species and is added to them, so they need room for a whole pool more. Returns the new count.
    """
    for row in range(len(pool.heads)):
        place = 0
        while place < count and distance(pool, row, representatives, place, rule) >= rule.threshold:
            place += 1
        if place == count:
            copy_genome(pool, row, representatives, place)
            representatives.heads[place].species = counters[NEXT_SPECIES]
            counters[NEXT_SPECIES] += 1
            count += 1
        pool.heads[row].species = representatives.heads[place].species
    return count


def load_kernels() -> None:
    """Call once what explanations call, so that they need not wait for the compiler."""
    pool, rule, counters = new_pool(1, 2, 0), Rule(1.0, 1.0, 1.0, 1.0, True), new_counters()
    clear_genome(pool, 0, 1, 1, counters)
    divisor(tally_links(pool, 0, pool, 0).larger, True)
    tally_nodes(pool, 0, pool, 0)
    fill_distances(pool, 0, rule, np.empty(1))
    speciate(pool, pool, 1, rule, counters)
