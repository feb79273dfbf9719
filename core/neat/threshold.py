"""Tell when a threshold is so low that species no longer group genomes."""

from collections import Counter

import numpy as np

_FEWEST_GENOMES = 5  # so few may all differ by chance


def are_mostly_alone(species: np.ndarray) -> bool:
    """Whether over half of the genomes with these species' ids have a species to themselves."""
    sizes = Counter(species.tolist()).values()  # numpy is slower on a planner's few genomes
    return len(species) >= _FEWEST_GENOMES and 2 * list(sizes).count(1) > len(species)


def threshold_notice(key: str) -> str:
    return (
        "Most genomes are alone in their species, so there is little selection among them. "
        f"Raise {key}."
    )
