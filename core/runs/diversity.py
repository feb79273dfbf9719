"""How much two genomes of a population differ, on average over all pairs."""

import numpy as np


def diversity(
    sizes: np.ndarray, population: np.ndarray, links: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For populations of these sizes, given every link and the place of its population.

    Returns the mean number of links that only one of two genomes has, and the root mean square
    difference between the weights of the links that both have. Both follow from sums over each
    innovation number, so no pair is visited. They are NaN where there is nothing to compare.
    """
    genes, gene, holders = np.unique(
        population << 32 | links["innovation"].astype(np.uint32),
        return_inverse=True,
        return_counts=True,
    )
    owner, weights = genes >> 32, links["weight"]

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(owner, values, len(sizes))

    squares = np.bincount(gene, (weights - (np.bincount(gene, weights) / holders)[gene]) ** 2)
    with np.errstate(invalid="ignore", divide="ignore"):
        unshared = total(holders * (sizes[owner] - holders)) / (sizes * (sizes - 1) / 2)
        return unshared, np.sqrt(total(holders * squares) / total(holders * (holders - 1) / 2))
