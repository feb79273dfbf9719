"""RHEA's plans, and their evolution (the rhNEAT paper, section 1.4.1)."""

from typing import NamedTuple

import numpy as np

from core.execution.ranking import fittest
from core.kernels import kernel
from core.streams import below, bits


class Rules(NamedTuple):
    elites: int
    tournament: int  # its size
    mutated_genes: int
    actions: int  # how many there are


@kernel(_nrt=False)
def draw_plans(plans: np.ndarray, actions: int, stream: np.ndarray) -> None:
    """Fill `plans` with random actions."""
    for row in range(plans.shape[0]):
        for gene in range(plans.shape[1]):
            plans[row, gene] = below(stream, actions)


@kernel(_nrt=False)
def _tournament(fitness: np.ndarray, size: int, stream: np.ndarray) -> int:
    winner = below(stream, len(fitness))
    for _ in range(size - 1):
        rival = below(stream, len(fitness))
        if fitness[rival] > fitness[winner] or np.isnan(fitness[winner]):
            winner = rival
    return winner


@kernel
def breed(
    parents: np.ndarray,
    fitness: np.ndarray,
    children: np.ndarray,
    rule_fields: tuple[int, int, int, int],
    stream: np.ndarray,
) -> np.ndarray:
    """Fill `children`, the elites first. Returns the elites' places among the parents."""
    rules = Rules(*rule_fields)
    size, length = parents.shape
    kept, unchosen = np.empty(rules.elites, np.int64), fitness.copy()
    for row in range(size):
        if row < rules.elites:
            one = other = kept[row] = fittest(unchosen, stream)
            unchosen[one] = np.nan
        else:
            one = _tournament(fitness, rules.tournament, stream)
            other = _tournament(fitness, rules.tournament, stream)
        for gene in range(length):
            children[row, gene] = parents[one if bits(stream) & 1 else other, gene]
        for _ in range(rules.mutated_genes if row >= rules.elites else 0):
            children[row, below(stream, length)] = below(stream, rules.actions)
    return kept
