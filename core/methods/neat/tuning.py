"""A genome's weights and biases as one vector, for CMA-ES (the Hybrid paper, section III-C)."""

from collections.abc import Sequence

import numpy as np

from core.neat.genome import Genome, Genomes
from core.neat.pool import Pool


def as_vector(genome: Genome, bias_share: float) -> np.ndarray:
    """Enabled weights, then biases, scaled so that a step moves them by `bias_share` as much."""
    weights = genome.links["weight"][genome.links["enabled"] == 1]
    return np.append(weights, genome.nodes["bias"][genome.head["inputs"] :] / bias_share)


def reweighted(
    base: Genome, vectors: np.ndarray, bias_share: float, ids: np.ndarray, generation: int
) -> Genomes:
    """An unscored child of `base` for each row of `vectors`."""
    count, enabled = len(vectors), base.links["enabled"] == 1
    heads, nodes = np.full(count, base.head), np.tile(base.nodes, (count, 1))
    links = np.tile(base.links, (count, 1))
    weights, biases = np.hsplit(vectors, [enabled.sum()])
    links["weight"][:, enabled] = weights
    nodes["bias"][:, base.head["inputs"] :] = biases * bias_share
    heads["id"], heads["parent"], heads["mate"] = ids, base.head["id"], -1
    heads["born"], heads["mutations"], heads["fitness"] = generation, 0, np.nan
    return Genomes(heads, nodes.reshape(-1), links.reshape(-1))


def with_weights_of(tuned: Genome, pool: Pool) -> Pool:
    """A copy of a pool, in which each gene that `tuned` has in use takes its weight or bias."""
    nodes, links = pool.nodes.copy(), pool.links.copy()
    for link in tuned.links[tuned.links["enabled"] == 1]:
        links["weight"][links["innovation"] == link["innovation"]] = link["weight"]
    for node in tuned.nodes[tuned.head["inputs"] :]:
        nodes["bias"][nodes["id"] == node["id"]] = node["bias"]
    return Pool(pool.heads, nodes, links)


def averaged(champion: Genome, ranked: Sequence[Genome]) -> Genome:
    """The champion, with each weight and bias at its mean over those that have the gene in use.

    `ranked` runs from the champion down, and each counts for less than the one before, as in
    CMA-ES. A single score is mostly luck, and this mean far less so.
    """
    links, nodes = champion.links.copy(), champion.nodes.copy()
    shares = np.log(len(ranked) + 0.5) - np.log(np.arange(len(ranked)) + 1)
    in_use = [each.links[each.links["enabled"] == 1] for each in ranked]
    for own, others, key, value in (
        (links, in_use, "innovation", "weight"),
        (nodes, [each.nodes for each in ranked], "id", "bias"),
    ):
        genes = np.concatenate(others)
        counts = (own[key][:, None] == genes[key]) * shares.repeat(list(map(len, others)))
        totals = counts.sum(axis=1)
        own[value] = np.divide(
            (counts * genes[value]).sum(axis=1), totals, own[value].copy(), where=totals > 0
        )
    return Genome(champion.head, nodes, links)
