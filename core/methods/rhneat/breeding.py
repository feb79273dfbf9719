"""rhNEAT's evolution from one generation to the next (section 3.1)."""

import math

import numpy as np

from core.kernels import kernel
from core.neat.crossover import crossover
from core.neat.genome import ADD_LINK, ADD_NODE, REPLACE_WEIGHT, SHIFT_WEIGHT, TOGGLE_LINK
from core.neat.pool import Pool, christen, clear_genome, copy_genome
from core.neat.species import Rule, speciate
from core.neat.structure import add_link, add_node
from core.streams import below, uniform

# The chances of the first five OPERATORS in their order, then W_s, W_r and the rounds.
Rates = tuple[float, float, float, float, float, float, float, float]
Newborn = tuple[int, int, int, float]  # a new genome's inputs, outputs and links, and W_r


@kernel(_nrt=False)
def mutate(pool: Pool, row: int, rates: Rates, counters: np.ndarray, stream: np.ndarray) -> None:
    """In each round, one coin for each operator, each touching one gene."""
    head, shift_strength, weight_range = pool[0][row], rates[5], rates[6]
    for toss in range(int(rates[7]) * (TOGGLE_LINK + 1)):
        operator = toss % (TOGGLE_LINK + 1)
        if uniform(stream) >= rates[operator]:
            continue
        amount, changed = 2.0 * uniform(stream) - 1.0, head.links > 0
        if operator == ADD_LINK:
            changed = add_link(pool, row, amount * weight_range, False, counters, stream)
        elif operator == ADD_NODE:
            changed = add_node(pool, row, 0.0, counters, stream)
        elif changed:
            link = pool[2][row, below(stream, head.links)]
            if operator == SHIFT_WEIGHT:
                link.weight += amount * shift_strength
            elif operator == REPLACE_WEIGHT:
                link.weight = amount * weight_range
            else:
                link.enabled ^= 1
        head.mutations |= changed << operator


@kernel(_nrt=False)
def _rank(fitness: np.ndarray, ranking: np.ndarray, stream: np.ndarray) -> None:
    """Fill `ranking` with places from worst to best, ties in random order."""
    for place in range(len(fitness)):
        low = 0
        while low < place and fitness[ranking[low]] < fitness[place]:
            low += 1
        high = low
        while high < place and fitness[ranking[high]] == fitness[place]:
            high += 1
        slot = low + below(stream, high - low + 1)
        for later in range(place, slot, -1):
            ranking[later] = ranking[later - 1]
        ranking[slot] = place


@kernel(_nrt=False)
def _share(discard: float, count: int) -> int:
    return math.ceil(discard * count - 1e-9)  # 0.2 × 15 is a hair over 3 in floating point


@kernel
def classify(pool: Pool, elders: Pool, count: int, rule: Rule, counters: np.ndarray) -> int:
    """Speciate, forget the species that nobody joined, and return how many are left."""
    kept = 0
    for elder in range(speciate(pool, elders, count, rule, counters)):
        for row in range(len(pool[0])):
            if pool[0][row].species == elders[0][elder].species:
                if kept < elder:
                    copy_genome(elders, elder, elders, kept)
                kept += 1
                break
    return kept


@kernel(_nrt=False)
def _roulette(means: np.ndarray, stream: np.ndarray) -> int:
    """A species in proportion to its mean fitness, shifted if any is negative."""
    floor = total = 0.0
    for mean in means:
        floor = min(floor, mean)
    for mean in means:
        total += mean - floor
    if total <= 0.0:
        return below(stream, len(means))
    left = uniform(stream) * total
    for species in range(len(means) - 1):
        left -= means[species] - floor
        if left < 0.0:
            return species
    return len(means) - 1


@kernel
def breed_species(
    pool: Pool,
    fitness: np.ndarray,
    elders: Pool,
    count: int,
    discard: float,
    elites: int,
    rates: Rates,
    counters: np.ndarray,
    stream: np.ndarray,
) -> int:
    """Cull each species, refill its places, mutate all but the elites. Returns species left."""
    heads, size = pool[0], len(fitness)
    ranking, survivors = np.empty(size, np.int64), np.empty(size, np.int64)
    starts, means = np.zeros(count + 1, np.int64), np.empty(count)
    free = np.ones(size, np.bool_)
    _rank(fitness, ranking, stream)
    alive = 0
    for elder in range(count):
        first, members, total = starts[alive], 0, 0.0
        for place in ranking[::-1]:
            if heads[place].species == elders[0][elder].species:
                survivors[first + members] = place
                members += 1
                total += fitness[place]
        left = members - _share(discard, members)
        if left > 1:
            for place in survivors[first : first + left]:
                free[place] = False
            copy_genome(pool, survivors[first + below(stream, left)], elders, alive)
            starts[alive + 1], means[alive] = first + left, total / members
            alive += 1

    elite = np.zeros(size, np.bool_)
    for rank in range(min(elites, size - 1)):
        elite[ranking[size - 1 - rank]] = True
    for place in range(size):
        if free[place] and alive and not elite[place]:
            species = _roulette(means[:alive], stream)
            members = starts[species + 1] - starts[species]
            one = survivors[starts[species] + below(stream, members)]
            other = survivors[starts[species] + below(stream, members)]
            crossover(pool, one, other, pool, place, counters, stream)
    for place in range(size):
        if elite[place]:
            continue
        if not (free[place] and alive):
            christen(pool, place, heads[place].id, -1, counters)
        mutate(pool, place, rates, counters, stream)
    return alive


@kernel
def breed_blindly(
    pool: Pool, spare: Pool, rates: Rates, counters: np.ndarray, stream: np.ndarray
) -> None:
    """Without speciation there is no selection: each place gets the child of any two genomes."""
    size = len(pool[0])
    for place in range(size):
        copy_genome(pool, place, spare, place)
    for place in range(size):
        crossover(spare, below(stream, size), below(stream, size), pool, place, counters, stream)
    for place in range(size):
        mutate(pool, place, rates, counters, stream)


@kernel(_nrt=False)
def renew(pool: Pool, row: int, newborn: Newborn, counters: np.ndarray, stream: np.ndarray) -> None:
    inputs, outputs, links, weight_range = newborn
    clear_genome(pool, row, inputs, outputs, counters)
    for _ in range(links):
        add_link(pool, row, (2.0 * uniform(stream) - 1.0) * weight_range, False, counters, stream)


@kernel
def carry(
    pool: Pool,
    fitness: np.ndarray,
    discard: float,
    newborn: Newborn,
    counters: np.ndarray,
    stream: np.ndarray,
) -> None:
    """Replace the worst share of a population with new genomes."""
    ranking = np.empty(len(fitness), np.int64)
    _rank(fitness, ranking, stream)
    for place in ranking[: _share(discard, len(fitness))]:
        renew(pool, place, newborn, counters, stream)
