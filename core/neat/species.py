"""The distance between genomes, and speciation by it."""

import numpy as np

from core.kernels import kernel
from core.neat.pool import NEXT_SPECIES, Pool, copy_genome
from core.neat.structure import place_of_node

# The threshold; coefficients of excess genes, disjoint genes and weights; and whether the distance
# is neat-python's, which counts excess genes as disjoint, rather than Equation 1.
Rule = tuple[float, float, float, float, bool]
_SMALL_GENOME = 20  # below this many links, Equation 1 does not divide by the genome's size


@kernel(_nrt=False)
def _line_up(pool: Pool, row: int, others: Pool, other: int) -> tuple[int, int, float, int]:
    """Matching and excess links; the matches' summed weight differences, and unequal switches."""
    ours, our_end = pool[2][row], pool[0][row].links
    theirs, their_end = others[2][other], others[0][other].links
    i = j = matching = switched = 0
    difference = 0.0
    while i < our_end and j < their_end:
        if ours[i].innovation == theirs[j].innovation:
            matching += 1
            difference += abs(ours[i].weight - theirs[j].weight)
            switched += ours[i].enabled != theirs[j].enabled
            i += 1
            j += 1
        elif ours[i].innovation < theirs[j].innovation:
            i += 1
        else:
            j += 1
    return matching, our_end - i + their_end - j, difference, switched


@kernel(_nrt=False)
def distance(pool: Pool, row: int, others: Pool, other: int, rule: Rule) -> float:
    _, c1, c2, c3, as_neat_python = rule
    ours, theirs = pool[0][row], others[0][other]
    matching, excess, difference, switched = _line_up(pool, row, others, other)
    unmatched, larger = ours.links + theirs.links - 2 * matching, max(ours.links, theirs.links)
    if not as_neat_python:
        size = larger if larger >= _SMALL_GENOME else 1
        return (c1 * excess + c2 * (unmatched - excess)) / size + c3 * difference / max(matching, 1)

    link_term = (c2 * unmatched + c3 * (difference + switched)) / max(larger, 1)
    unmatched, difference = ours.nodes + theirs.nodes - 2 * ours.inputs, 0.0
    for place in range(ours.inputs, ours.nodes):
        match = place_of_node(others, other, pool[1][row, place].id)
        if match >= 0:
            unmatched -= 2
            difference += abs(pool[1][row, place].bias - others[1][other, match].bias)
    larger = max(ours.nodes, theirs.nodes) - ours.inputs
    return link_term + (c2 * unmatched + c3 * difference) / larger


@kernel(_nrt=False)
def speciate(pool: Pool, elders: Pool, count: int, rule: Rule, counters: np.ndarray) -> int:
    """Put each genome in the first species whose representative is within the threshold.

    The first `count` rows of `elders` are the representatives. A genome that fits none founds a
    species and is added to them, so they need room for a whole pool more. Returns the new count.
    """
    for row in range(len(pool[0])):
        elder = 0
        while elder < count and distance(pool, row, elders, elder, rule) >= rule[0]:
            elder += 1
        if elder == count:
            copy_genome(pool, row, elders, elder)
            elders[0][elder].species = counters[NEXT_SPECIES]
            counters[NEXT_SPECIES] += 1
            count += 1
        pool[0][row].species = elders[0][elder].species
    return count
