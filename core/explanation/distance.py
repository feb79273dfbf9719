"""The distance that speciation uses, term by term, and the species that a threshold would give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.contracts.method import SpeciesRule
from core.contracts.records import Generation
from core.neat.genome import Genome

SMALL_GENOME = 20  # below this many links, Equation 1 does not divide by the genome's size
MOST_COMPARED = 150  # genomes whose distances to each other are listed
KINDS = ("matching", "disjoint", "excess")


@dataclass(frozen=True)
class Tally:
    """How one genome's genes of one kind, links or nodes, compare with each of some others'."""

    matching: np.ndarray
    excess: np.ndarray
    disjoint: np.ndarray
    difference: np.ndarray  # summed over matching genes, of weights or biases
    switched: np.ndarray  # matching genes that are enabled in one genome only
    larger: np.ndarray  # the number of genes in the larger of the two genomes


class _Genes:
    """A table with a row for each gene that some genome has, and a column for each genome."""

    def __init__(self, genes: Sequence[np.ndarray], number: str, value: str) -> None:
        self._counts = counts = np.array([len(each) for each in genes])
        together = np.concatenate(genes)
        numbers, rows = np.unique(together[number], return_inverse=True)
        self._rows = np.split(rows, counts.cumsum()[:-1])
        cells = rows, np.repeat(np.arange(len(genes)), counts)
        self._values = np.zeros((len(numbers), len(genes)))
        self._states = np.zeros(self._values.shape, np.int8)  # absent, disabled or enabled
        self._values[cells] = together[value]
        self._states[cells] = 1 + (together["enabled"] if number == "innovation" else 1)
        self._last = np.array([each.max(initial=-1) for each in self._rows])

    def tally(self, place: int) -> Tally:
        rows, counts = self._rows[place], self._counts
        states, values = self._states[rows], self._values[rows]
        shared = states > 0
        matching = shared.sum(axis=0)
        excess = (rows[:, None] > self._last).sum(axis=0)
        excess += np.count_nonzero(self._states[self._last[place] + 1 :], axis=0)
        # Rows are added in order, as the kernel adds them, so even the last bit agrees.
        difference = (np.abs(values - values[:, [place]]) * shared).sum(axis=0)
        switched = (shared & (states != states[:, [place]])).sum(axis=0)
        disjoint = counts[place] + counts - 2 * matching - excess
        larger = np.maximum(counts[place], counts)
        return Tally(matching, excess, disjoint, difference, switched, larger)


class Distances:
    """Among some genomes. Each genome's are worked out when they are first asked for."""

    def __init__(self, genomes: Sequence[Genome], measure: SpeciesRule) -> None:
        self._measure = measure
        self.links = _Genes([each.links for each in genomes], "innovation", "weight")
        self.nodes = _Genes([each.nodes[each.head["inputs"] :] for each in genomes], "id", "bias")
        self._known: dict[int, np.ndarray] = {}

    def __getitem__(self, place: int) -> np.ndarray:
        """From one genome to every one."""
        if place not in self._known:
            self._known[place] = self._total(place)
        return self._known[place]

    def divisor(self, links: Tally) -> np.ndarray:
        """What the counts of unmatched links are divided by."""
        least = 1 if self._measure.counts_nodes else SMALL_GENOME
        return np.where(links.larger >= least, links.larger, 1)

    def terms(self, place: int) -> np.ndarray:
        """Rows for excess genes, disjoint genes and weights, which add up to the distances."""
        measure, links = self._measure, self.links.tally(place)
        size = self.divisor(links)
        excess, disjoint = links.excess / size, links.disjoint / size
        weights = links.difference / np.maximum(links.matching, 1)
        if measure.counts_nodes:
            nodes = self.nodes.tally(place)
            disjoint += (nodes.excess + nodes.disjoint) / nodes.larger
            weights = (links.difference + links.switched) / size + nodes.difference / nodes.larger
        return np.array(
            [measure.excess * excess, measure.disjoint * disjoint, measure.weights * weights]
        )

    def _total(self, place: int) -> np.ndarray:
        """Not the sum of the terms, whose rounding could put a genome across the threshold."""
        measure, links = self._measure, self.links.tally(place)
        size = self.divisor(links)
        if not measure.counts_nodes:
            genes = (measure.excess * links.excess + measure.disjoint * links.disjoint) / size
            return genes + measure.weights * links.difference / np.maximum(links.matching, 1)
        nodes = self.nodes.tally(place)
        link_term, node_term = (
            measure.disjoint * (each.excess + each.disjoint)
            + measure.weights * (each.difference + each.switched)
            for each in (links, nodes)
        )
        return link_term / size + node_term / nodes.larger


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
        self, population: Generation, measure: SpeciesRule, earlier: Mapping[int, Genome]
    ) -> None:
        assert population.genomes is not None
        self.population = population
        self.genomes = genomes = list(population.genomes)
        asked = population.representatives
        self.is_exact = asked is not None and earlier.keys() >= set(asked[:, 1].tolist())
        if asked is not None and self.is_exact:
            self._old, elders = asked[:, 0].tolist(), [earlier[n] for n in asked[:, 1].tolist()]
        else:
            names, firsts = np.unique(population.species, return_index=True)
            self._old, elders = names.tolist(), [genomes[place] for place in firsts]
        self._distances = Distances([*genomes, *elders], measure)

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The two places and the distance of each pair, among at most MOST_COMPARED genomes."""
        size = len(self.population.species)
        places = np.unique(np.linspace(0, size - 1, min(size, MOST_COMPARED)).round().astype(int))
        table = np.array([self._distances[place][places] for place in places.tolist()])
        ones, others = np.triu_indices(len(places), 1)
        return places[ones], places[others], table[ones, others]

    def species(self, threshold: float) -> np.ndarray:
        """Each genome's species. New ones are numbered as the run numbered its own, and onwards."""
        actual, old = self.population.species, self._old
        size, species = len(actual), np.full(len(actual), -1)
        for place, name in enumerate(old, size):
            species[(species < 0) & (self._distances[place][:size] < threshold)] = name
        founded = sorted(set(actual.tolist()) - set(old))
        name = founded[0] if founded else max(old) + 1
        while (left := species < 0).any():
            founder = int(left.argmax())
            species[left & (self._distances[founder][:size] < threshold)] = species[founder] = name
            name += 1
        return species
