"""What follows a generation's rollouts, in as few compiled calls as can be."""

import numpy as np

from core.execution.ranking import fittest
from core.kernels import kernel
from core.methods.rhneat.breeding import breed_species, classify
from core.neat.pool import GENERATION, Fields


@kernel(_nrt=False)
def score(
    heads: np.ndarray, fitness: np.ndarray, latest: np.ndarray, count: int, stream: np.ndarray
) -> int:
    """Give genomes their fitness, and the first `count` places too. Returns the fittest's."""
    for row in range(len(heads)):
        heads[row].fitness = fitness[row]
        if row < count:
            latest[row] = fitness[row]
    return fittest(fitness, stream)


@kernel(_nrt=False)
def finish(
    population: Fields,
    rule: Fields,
    breeding: Fields,
    generation: int,
    fitness: np.ndarray,
    count: int,
    before: np.ndarray,
    species: np.ndarray,
) -> tuple[int, int, int]:
    """`classify`, `score`, and breed if all were rolled out.

    Returns the fittest's place, and the number of species before breeding and after.
    """
    pool, representatives, latest, counters, stream, room = population
    discard, elites, rates = breeding
    found = left = classify(pool, representatives, rule, counters, before, species)
    best = score(pool[0], fitness, latest, count, stream)
    counters[GENERATION] = generation + 1
    if count == len(fitness):
        left = breed_species(
            pool, latest, representatives, found, discard, elites, rates, counters, stream, room
        )
    return best, found, left


@kernel(_nrt=False)
def fittest_latest(
    before: np.ndarray, last: np.ndarray, costs: np.ndarray, stream: np.ndarray
) -> tuple[int, bool]:
    """The place whose latest fitness, less its cost, is highest, and whether that is the `last`."""
    for place in range(len(last)):
        costs[place] = (before[place] if np.isnan(last[place]) else last[place]) - costs[place]
    best = fittest(costs, stream)
    return best, not np.isnan(last[best])
