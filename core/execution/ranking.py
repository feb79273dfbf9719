"""Candidates in order of fitness."""

import numpy as np

from core.kernels import kernel
from core.streams import below


def ranking(fitness: np.ndarray) -> np.ndarray:
    """Places from the fittest down: the earlier first on a tie, and NaN last."""
    return np.argsort(-fitness, kind="stable")


@kernel(_nrt=False)
def fittest(fitness: np.ndarray, stream: np.ndarray) -> int:
    """The place of the highest value, never a NaN's. Most rollouts tie, so ties go by lot."""
    best, highest, ties = 0, -np.inf, 0
    for place in range(len(fitness)):
        if fitness[place] > highest:
            best, highest, ties = place, fitness[place], 1
        elif fitness[place] == highest:
            ties += 1
            if below(stream, ties) == 0:
                best = place
    return best
