"""The distance that speciation uses, term by term, and the species that a threshold would give.

The run's own kernels work them out. They are imported on first use, so that opening a recording
loads no compiler.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from core.contracts.method import SpeciesRule
from core.contracts.records import Generation
from core.neat.genome import Genome

if TYPE_CHECKING:
    from core.neat.pool import Pool
    from core.neat.species import Rule, Tally

MOST_COMPARED = 150  # genomes whose distances to each other are listed
KINDS = ("matching", "disjoint", "excess")


def _kernel_rule(rule: SpeciesRule) -> "Rule":
    from core.neat.species import Rule

    numbers = rule.threshold, rule.excess, rule.disjoint, rule.weights
    return Rule._make([*map(float, numbers), rule.counts_nodes])


class _Genes:
    """Some genomes' genes of one kind, links or nodes."""

    def __init__(self, pool: "Pool", tally: "Callable[[Pool, int, Pool, int], Tally]") -> None:
        self._pool, self._tally = pool, tally

    def tally(self, place: int) -> np.recarray:
        """The fields of `species.Tally`, for one genome against each."""
        pool = self._pool
        rows = [self._tally(pool, other, pool, place) for other in range(len(pool.heads))]
        kinds = [(name, type(value)) for name, value in rows[0]._asdict().items()]
        return np.array(rows, kinds).view(np.recarray)


class Distances:
    """Among some genomes."""

    def __init__(self, genomes: Sequence[Genome], rule: SpeciesRule) -> None:
        from core.neat.pool import pool_of
        from core.neat.species import tally_links, tally_nodes

        self._rule, self._pool = _kernel_rule(rule), pool_of(genomes)
        self.links, self.nodes = _Genes(self._pool, tally_links), _Genes(self._pool, tally_nodes)

    def __getitem__(self, place: int) -> np.ndarray:
        """From one genome to every one."""
        return self._distances(place, self._rule)

    def divisor(self, links: np.recarray) -> np.ndarray:
        """What the counts of unmatched links are divided by."""
        from core.neat.species import divisor

        return np.array([divisor(each, self._rule.counts_nodes) for each in links.larger.tolist()])

    def terms(self, place: int) -> np.ndarray:
        """Rows for excess genes, disjoint genes and weights, which add up to the distances."""
        rule, links = self._rule, self.links.tally(place)
        excess = rule.excess * links.excess / self.divisor(links)
        unmatched = self._distances(place, rule._replace(weights=0.0))
        weights = self._distances(place, rule._replace(excess=0.0, disjoint=0.0))
        return np.array([excess, unmatched - excess, weights])

    def _distances(self, place: int, rule: "Rule") -> np.ndarray:
        from core.neat.species import fill_distances

        distances = np.empty(len(self._pool.heads))
        fill_distances(self._pool, range(len(distances))[place], rule, distances)
        return distances


def line_up(one: Genome, other: Genome) -> list[tuple[int, int | None, int | None, str]]:
    """For each innovation number: its link's place in each genome, and which of KINDS it is."""
    ours, theirs = (
        {number: place for place, number in enumerate(each.links["innovation"].tolist())}
        for each in (one, other)
    )
    end = min(max(ours, default=-1), max(theirs, default=-1))
    return [
        (n, ours.get(n), theirs.get(n), KINDS[(n not in ours or n not in theirs) + (n > end)])
        for n in sorted(ours | theirs)
    ]


class Speciation:
    """A generation's sorting into species, to be done again with any threshold.

    `earlier` holds genomes by id. Unless the species' representatives are among them, and the
    record names them, each species' first member stands in.
    """

    def __init__(
        self, population: Generation, rule: SpeciesRule, earlier: Mapping[int, Genome]
    ) -> None:
        assert population.genomes is not None
        self.population, self._rule = population, rule
        self.genomes = genomes = list(population.genomes)
        named = population.representatives
        self.is_exact = named is not None and earlier.keys() >= set(named[:, 1].tolist())
        if named is not None and self.is_exact:
            self._old = named[:, 0].tolist()
            self._representatives = [earlier[n] for n in named[:, 1].tolist()]
        else:
            names, firsts = np.unique(population.species, return_index=True)
            self._old, self._representatives = names.tolist(), [genomes[each] for each in firsts]

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The two places and the distance of each pair, among at most MOST_COMPARED genomes."""
        size = len(self.population.species)
        places = np.unique(np.linspace(0, size - 1, min(size, MOST_COMPARED)).round().astype(int))
        distances = Distances([self.genomes[place] for place in places], self._rule)
        table = np.array([distances[row] for row in range(len(places))])
        ones, others = np.triu_indices(len(places), 1)
        return places[ones], places[others], table[ones, others]

    def species(self, threshold: float) -> np.ndarray:
        """Each genome's species. New ones are numbered as the run numbered its own, and onwards."""
        from core.neat.pool import NEXT_SPECIES, new_counters
        from core.neat.species import speciate

        (pool, representatives), old, counters = self._pools, self._old, new_counters()
        new = set(self.population.species.tolist()) - set(old)
        counters[NEXT_SPECIES] = min(new) if new else max(old) + 1
        representatives.heads["species"][: len(old)] = old
        rule = _kernel_rule(self._rule)._replace(threshold=float(threshold))
        speciate(pool, representatives, len(old), rule, counters)
        return pool.heads["species"].astype(int)

    @cached_property
    def _pools(self) -> "tuple[Pool, Pool]":
        """The genomes, and the representatives with room for any genome to join them."""
        from core.neat.pool import pool_of

        return pool_of(self.genomes), pool_of([*self._representatives, *self.genomes])
