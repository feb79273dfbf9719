"""RHEA's plans, and their evolution (the rhNEAT paper, section 1.4.1)."""

from typing import NamedTuple

import numpy as np

from core.execution.ranking import fittest
from core.kernels import kernel, routine
from core.neat.pool import Fields
from core.streams import below, bits, uniform


class Rules(NamedTuple):
    elites: int
    tournament: int  # its size
    mutated_genes: int
    actions: int  # how many there are
    run_length: float = 1.0
    early_mutations: float = 0.0
    crossover: float = 1.0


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
    rule_fields: Fields,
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
            is_crossed = rules.crossover == 1 or uniform(stream) < rules.crossover
            other = _tournament(fitness, rules.tournament, stream) if is_crossed else one
        for gene in range(length):
            children[row, gene] = parents[one if bits(stream) & 1 else other, gene]
        if row >= rules.elites:
            _mutate(children[row], rules, stream)
    return kept


@routine
def _mutate(plan: np.ndarray, rules: Rules, stream: np.ndarray) -> None:
    in_runs, count = rules.run_length > 1, rules.mutated_genes
    for _ in range(1 + below(stream, count) if in_runs and count else count):
        action = below(stream, rules.actions)
        is_early = rules.early_mutations > 0 and uniform(stream) < rules.early_mutations
        for gene in range(0 if is_early else below(stream, len(plan)), len(plan)):
            plan[gene] = action
            if not in_runs or uniform(stream) * rules.run_length < 1:
                break


@kernel(_nrt=False)
def shift(plans: np.ndarray, actions: int, stream: np.ndarray) -> None:
    """Move each plan on by a step, and give it a random last one."""
    for row in range(plans.shape[0]):
        for gene in range(plans.shape[1] - 1):
            plans[row, gene] = plans[row, gene + 1]
        plans[row, -1] = below(stream, actions)
