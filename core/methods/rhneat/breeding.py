"""rhNEAT's evolution from one generation to the next (section 3.1)."""

import math
from typing import NamedTuple

import numpy as np

from core.kernels import kernel, routine
from core.neat.crossover import crossover
from core.neat.genome import ADD_LINK, ADD_NODE, REPLACE_WEIGHT, SHIFT_WEIGHT, TOGGLE_LINK
from core.neat.pool import Fields, Pool, assign_id, clear_genome, copy_genome
from core.neat.species import Rule, speciate
from core.neat.structure import add_link, add_node
from core.streams import below, uniform


class Rates(NamedTuple):
    """Settings of these names. The chances come first, in the order of OPERATORS."""

    add_link: float
    add_node: float
    shift_weight: float
    replace_weight: float
    toggle_link: float
    shift_strength: float  # W_s
    weight_range: float  # W_r
    mutation_rounds: float


def new_room(size: int) -> tuple[np.ndarray, np.ndarray]:
    """For `breed_species` and `carry` to work in."""
    return np.zeros((5, size + 1), np.int64), np.zeros(size)


class InitialGenome(NamedTuple):
    inputs: int
    outputs: int
    links: int
    weight_range: float


@kernel(_nrt=False)
def mutate(pool: Pool, row: int, rates: Rates, counters: np.ndarray, stream: np.ndarray) -> None:
    """In each round, one coin for each operator, each touching one gene."""
    head = pool.heads[row]
    for toss in range(int(rates.mutation_rounds) * (TOGGLE_LINK + 1)):
        operator = toss % (TOGGLE_LINK + 1)
        if uniform(stream) >= rates[operator]:
            continue
        amount, changed = 2.0 * uniform(stream) - 1.0, head.links > 0
        if operator == ADD_LINK:
            changed = add_link(pool, row, amount * rates.weight_range, False, counters, stream)
        elif operator == ADD_NODE:
            changed = add_node(pool, row, 0.0, counters, stream)
        elif changed:
            link = pool.links[row, below(stream, head.links)]
            if operator == SHIFT_WEIGHT:
                link.weight += amount * rates.shift_strength
            elif operator == REPLACE_WEIGHT:
                link.weight = amount * rates.weight_range
            else:
                link.enabled ^= 1
        head.mutations |= changed << operator


@routine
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


@routine
def _share(discard: float, count: int) -> int:
    return math.ceil(discard * count - 1e-9)  # 0.2 × 15 is a hair over 3 in floating point


@routine
def classify(
    pool_fields: Fields,
    representative_fields: Fields,
    rule_fields: Fields,
    counters: np.ndarray,
    before: np.ndarray,
    species: np.ndarray,
) -> int:
    """Speciate, forget the species that nobody joined, and return how many are left.

    `before` has a row for each species so far, and gets its id and its representative's. `species`
    gets each genome's.
    """
    pool, representatives = Pool(*pool_fields), Pool(*representative_fields)
    rule, count, kept = Rule(*rule_fields), len(before), 0
    for row in range(count):
        head = representatives.heads[row]
        before[row, 0], before[row, 1] = head.species, head.id
    for representative in range(speciate(pool, representatives, count, rule, counters)):
        for row in range(len(pool.heads)):
            if pool.heads[row].species == representatives.heads[representative].species:
                if kept < representative:
                    copy_genome(representatives, representative, representatives, kept)
                kept += 1
                break
    for row in range(len(species)):
        species[row] = pool.heads[row].species
    return kept


@routine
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


@routine
def breed_species(
    pool_fields: Fields,
    fitness: np.ndarray,
    representative_fields: Fields,
    count: int,
    discard: float,
    elites: int,
    rate_fields: Fields,
    counters: np.ndarray,
    stream: np.ndarray,
    room: tuple[np.ndarray, np.ndarray],
) -> int:
    """Cull each species, refill its places, mutate all but the elites. Returns species left."""
    pool, representatives = Pool(*pool_fields), Pool(*representative_fields)
    heads, rates, size = pool.heads, Rates(*rate_fields), len(fitness)
    lists, means = room
    ranking, survivors, starts, free, elite = lists[0], lists[1], lists[2], lists[3], lists[4]
    for place in range(size):
        free[place], elite[place] = True, False
    _rank(fitness, ranking, stream)
    alive = 0
    for representative in range(count):
        first, members, total = starts[alive], 0, 0.0
        for rank in range(size):
            place = ranking[size - 1 - rank]
            if heads[place].species == representatives.heads[representative].species:
                survivors[first + members] = place
                members += 1
                total += fitness[place]
        left = members - _share(discard, members)
        if left > 1:
            for place in survivors[first : first + left]:
                free[place] = False
            copy_genome(pool, survivors[first + below(stream, left)], representatives, alive)
            starts[alive + 1], means[alive] = first + left, total / members
            alive += 1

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
            assign_id(pool, place, heads[place].id, -1, counters)
        mutate(pool, place, rates, counters, stream)
    return alive


@kernel
def breed_unselected(
    pool_fields: Fields,
    spare_fields: Fields,
    rate_fields: Fields,
    counters: np.ndarray,
    stream: np.ndarray,
) -> None:
    """Without speciation there is no selection: each place gets the child of any two genomes."""
    pool, spare, rates = Pool(*pool_fields), Pool(*spare_fields), Rates(*rate_fields)
    size = len(pool.heads)
    for place in range(size):
        copy_genome(pool, place, spare, place)
    for place in range(size):
        crossover(spare, below(stream, size), below(stream, size), pool, place, counters, stream)
    for place in range(size):
        mutate(pool, place, rates, counters, stream)


@kernel(_nrt=False)
def renew(
    pool: Pool, row: int, initial: InitialGenome, counters: np.ndarray, stream: np.ndarray
) -> None:
    """Put a new genome, with random links, in a row."""
    clear_genome(pool, row, initial.inputs, initial.outputs, counters)
    for _ in range(initial.links):
        weight = (2.0 * uniform(stream) - 1.0) * initial.weight_range
        add_link(pool, row, weight, False, counters, stream)


@kernel(_nrt=False)
def fill(
    pool_fields: Fields,
    first: int,
    initial_fields: Fields,
    counters: np.ndarray,
    stream: np.ndarray,
) -> None:
    """`renew` the rows from the `first` on."""
    pool = Pool(*pool_fields)
    for row in range(first, len(pool.heads)):
        renew(pool, row, InitialGenome(*initial_fields), counters, stream)


@kernel(_nrt=False)
def carry(
    pool_fields: Fields,
    fitness: np.ndarray,
    trials: np.ndarray,
    discard: float,
    initial_fields: Fields,
    counters: np.ndarray,
    stream: np.ndarray,
    room: tuple[np.ndarray, np.ndarray],
) -> None:
    """Replace the worst share of a population with new genomes, which have had no `trials`."""
    pool, initial = Pool(*pool_fields), InitialGenome(*initial_fields)
    ranking = room[0][0]
    _rank(fitness, ranking, stream)
    for place in ranking[: _share(discard, len(fitness))]:
        renew(pool, place, initial, counters, stream)
    for place in range(len(trials)):
        if pool.heads[place].parent < 0:
            trials[place] = 0
