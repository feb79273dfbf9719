"""Tell when a threshold is so low that species no longer group genomes."""

from collections import Counter

import numpy as np

_FEWEST_GENOMES = 5  # so few may all differ by chance


def are_mostly_alone(species: np.ndarray) -> bool:
    """Whether over half of the genomes with these species' ids have a species to themselves."""
    ids = species.tolist()  # numpy is slower on a planner's few genomes
    if len(ids) < _FEWEST_GENOMES or 2 * len(set(ids)) <= len(ids):
        return False
    return 2 * list(Counter(ids).values()).count(1) > len(ids)


def threshold_notice(key: str) -> str:
    return (
        "Most genomes are alone in their species, so there is little selection among them. "
        f"Raise {key}."
    )
