"""A population with species, stagnation and elitism (the Hybrid paper, section II-B)."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from core import stored
from core.execution.ranking import ranking
from core.methods.neat.breeding import ELITE, breed, fill_pairs, populate
from core.methods.neat.rates import first_ends, rates_of
from core.methods.neat.settings import NeatSettings
from core.methods.neat.tuning import with_weights_of
from core.neat.checks import checked_counters, checked_genomes
from core.neat.genome import Genome, Genomes
from core.neat.pool import (
    GENERATION,
    NEXT_GENOME,
    NEXT_INNOVATION,
    NEXT_NODE,
    NEXT_SPECIES,
    Mutator,
    Pool,
    assign_id,
    copy_genome,
    new_counters,
    new_pool,
    pack,
    put,
    reused,
)
from core.neat.species import Rule, speciate
from core.neat.threshold import PULL, MovingThreshold
from core.streams import new_stream


class Population:
    """`breed`, then `score`, in turn. The champion takes the first place of the next generation."""

    pull = PULL  # on its threshold, at each speciation
    mutation: Mutator | None = None
    # If given, the output to which each input's first link is enabled, or −1 for none.
    first_targets: np.ndarray | None = None

    def __init__(
        self,
        settings: NeatSettings,
        inputs: int,
        outputs: int,
        seed: int,
        ancestor: Genome | None = None,
    ) -> None:
        """With an `ancestor`, the first generation is that genome and its children."""
        self._first_ends = first_ends(settings, inputs, outputs)
        links = max((inputs + settings.recurrent) * outputs, len(self._first_ends))
        hidden = max(settings.max_hidden, settings.first_hidden)
        self._room = inputs + outputs + hidden, links + settings.extra_links
        self._shape = inputs, outputs
        self._counters, self._stream = new_counters(), new_stream(seed, "neat")
        self._pool = self._spare = self._leaders = new_pool(0, *self._room)
        self._records: dict[int, tuple[float, int]] = {}  # a species' best fitness, and its age
        self.representatives: np.ndarray | None = None  # of the latest speciation, as recorded
        self._moving = MovingThreshold(self.pull)
        self.threshold = float(settings.threshold)  # of the latest speciation
        if ancestor is not None:
            self._start_from(ancestor)

    @property
    def genomes(self) -> Genomes:
        return pack(self._pool, len(self._pool.heads))

    @property
    def is_at_capacity(self) -> bool:
        heads = self._pool.heads
        return bool(heads["nodes"].max() == self._room[0] or heads["links"].max() == self._room[1])

    def ranking(self, settings: NeatSettings) -> np.ndarray:
        heads = self._pool.heads
        if settings.younger_wins:
            return np.lexsort((-heads["id"], -heads["fitness"]))
        return ranking(heads["fitness"])

    def breed(self, settings: NeatSettings, generation: int, tuned: Genome | None = None) -> None:
        """Make the next genomes, exactly `settings.population` of them, and speciate.

        Each parent passes on the weights and biases of `tuned`, for the genes that they share.
        """
        species = self._surviving_species(settings)
        if species:
            parents = self._breed_pairs(settings, generation, self._pairs(species, settings), tuned)
        else:
            parents, rates = self._make_room(generation, settings.population), rates_of(settings)
            populate(
                self._pool, *self._shape, self._first_ends, rates, self._counters, self._stream
            )
            if self.first_targets is not None:
                _disable_all_but(self._pool, self.first_targets, settings.axis_loops)
                if settings.axis_growth:
                    _drop_disabled(self._pool)
        self._pool.heads["fitness"] = np.nan
        self._speciate(parents, [int(members[0]) for members in species], settings)

    def _make_room(self, generation: int, size: int) -> Pool:
        """For the next genomes. Returns the present ones."""
        self._counters[GENERATION] = generation
        self._pool, self._spare = reused(self._spare, size, *self._room), self._pool
        return self._spare

    def _breed_pairs(
        self,
        settings: NeatSettings,
        generation: int,
        pairs: np.ndarray,
        tuned: Genome | None = None,
    ) -> Pool:
        """A child of each pair takes the place of the present genomes, which are returned."""
        parents, children = self._make_room(generation, len(pairs)), self._pool
        axes = self.first_targets if settings.axis_growth else None
        axes = np.zeros(0, np.int64) if axes is None else axes
        given = parents if tuned is None else with_weights_of(tuned, parents)
        breed(given, pairs, children, rates_of(settings), axes, self._counters, self._stream)
        for row in np.flatnonzero(pairs[:, 1] == ELITE).tolist() if tuned else ():
            assign_id(children, row, int(children.heads["id"][row]), -1, self._counters)
        if self.mutation is not None:
            rows = np.flatnonzero(pairs[:, 1] != ELITE)
            self.mutation(children, rows, self._counters, self._stream)
        return parents

    def score(self, fitness: np.ndarray, measure: str = "max") -> None:
        """A species stagnates while this `measure` of its members' fitness does not rise."""
        heads = self._pool.heads
        heads["fitness"] = fitness
        records = {}
        for species, members in self._species(ranking(fitness)).items():
            record, age = self._records.get(species, (-math.inf, 0))
            best = (
                float(fitness[members[0]])
                if measure == "max"
                else _measured(fitness[members], measure)
            )
            records[species] = (best, 0) if best > record else (record, age + 1)
        self._records = records

    def new_ids(self, count: int) -> np.ndarray:
        """Ids for genomes that are made elsewhere."""
        self._counters[NEXT_GENOME] += count
        return np.arange(-count, 0) + self._counters[NEXT_GENOME]

    def state(self) -> dict[str, Any]:
        genomes = self.genomes
        return {
            "genomes": [genomes.heads, genomes.nodes, genomes.links],
            "counters": self._counters.copy(),
            "stream": self._stream.copy(),
            "records": np.array([(key, *each) for key, each in self._records.items()], float),
            **self._moving.state(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._counters[:] = checked_counters(state["counters"])
        self._stream[:] = stored.like(state["stream"], "a random stream", self._stream)
        genomes = self.checked(state["genomes"])
        self._pool = new_pool(len(genomes), *self._room)
        for row, genome in enumerate(genomes):
            put(self._pool, row, genome)
        self.representatives = None
        self._moving.restore(state)
        records = np.reshape(state["records"], (-1, 3))
        stored.finite(records[:, ::2], "a species' id or age", (len(records), 2))
        self._records = {int(key): (float(best), int(age)) for key, best, age in records}

    def checked(self, parts: Any) -> Genomes:
        """Stored heads, nodes and links, if they could be of this population."""
        return checked_genomes(parts, self._shape, self._room, self._counters)

    @property
    def is_scored(self) -> bool:
        """Whether there are genomes, and a record of each one's species."""
        return set(self._pool.heads["species"].tolist()) == self._records.keys() != set()

    def _start_from(self, genome: Genome) -> None:
        genome.require_shape(*self._shape)
        self._room = max(self._room[0], len(genome.nodes)), max(self._room[1], len(genome.links))
        self._pool, counters = new_pool(1, *self._room), self._counters
        put(self._pool, 0, genome)
        # Renumbered, so that a file's ids, however large, leave room for new genes.
        heads, nodes, links = self._pool
        hidden = nodes[0, sum(self._shape) : len(genome.nodes)]
        hidden["id"] = counters[NEXT_NODE] + np.arange(len(hidden))
        gates, own = genome.links[genome.gate_links()], nodes[0]
        own["gate"] = 0
        own["gate"][gates["target"]] = own["id"][gates["source"]] + 1
        links["innovation"][0, : len(genome.links)] = np.arange(len(genome.links))
        heads["id"], heads["species"], heads["fitness"] = self.new_ids(1), counters[NEXT_SPECIES], 0
        counters[[NEXT_NODE, NEXT_INNOVATION, NEXT_SPECIES]] += len(hidden), len(genome.links), 1

    def _species(self, order: np.ndarray) -> dict[int, np.ndarray]:
        """Each species' places, from its best genome down. The champion's species is first."""
        ids = self._pool.heads["species"][order]
        return {species: order[ids == species] for species in dict.fromkeys(ids.tolist())}

    def _surviving_species(self, settings: NeatSettings) -> list[np.ndarray]:
        ranked = self._species(self.ranking(settings))
        if ranked and 0 < settings.start_over <= self._records.get(next(iter(ranked)), (0, 0))[1]:
            return []
        return [
            members
            for rank, (species, members) in enumerate(ranked.items())
            if rank < settings.protected_species or self._records[species][1] < settings.stagnation
        ]

    def _pairs(self, species: list[np.ndarray], settings: NeatSettings) -> np.ndarray:
        """The two parents of each place in the next generation."""
        least = max(settings.elites, settings.min_species_size)
        crowded = least * len(species) >= settings.population
        fitness = [self._pool.heads["fitness"][members] for members in species]
        sizes = quotas(fitness, settings.population, 0 if crowded else least)
        pairs, row = np.empty((settings.population, 2), np.int64), 0
        for members, size in zip(species, sizes.tolist(), strict=True):
            # Where the elites alone would fill the population, half the places go to children.
            elites = min(settings.elites, len(members), size // 2 if crowded else size)
            elites = max(elites, int(not row))  # the champion is never lost
            fit = members[: max(2, math.ceil(settings.survival * len(members) - 1e-9))]
            fill_pairs(pairs[row : row + size], members[:elites], fit, self._stream)
            row += size
        return pairs

    def _speciate(self, parents: Pool, leaders: list[int], settings: NeatSettings) -> None:
        """Each species is represented by its best genome; the older species are asked first."""
        rows = len(parents.heads) + len(self._pool.heads)
        representatives = self._leaders = reused(self._leaders, rows, *self._room)
        by_age = sorted(leaders, key=lambda each: parents.heads["species"][each])
        for row, place in enumerate(by_age):
            copy_genome(parents, place, representatives, row)
        in_use = representatives.heads[: len(leaders)]
        self.representatives = np.array((in_use["species"], in_use["id"])).T
        self.threshold = self._moving.use(settings.threshold, settings.target_species)
        rule = Rule(*settings.rule)._replace(threshold=self.threshold)
        speciate(self._pool, representatives, len(leaders), rule, self._counters)
        self._moving.follow(len(np.unique(self._pool.heads["species"])), settings.target_species)


def quotas(fitness: list[np.ndarray], population: int, least: int) -> np.ndarray:
    """How many places each species gets, given its members' fitness. They sum to `population`.

    A species' due is in proportion to how far its mean lies above the worst genome, and it moves
    half way there from its present size. Each gets at least `least`, and the first at least one.
    """
    everyone = np.concatenate(fitness)
    scored = everyone[is_scored := np.isfinite(everyone)]
    worst, scale = (scored.min(), np.abs(scored).max() or 1.0) if len(scored) else (0.0, 1.0)
    gains = np.where(is_scored, everyone, worst) / scale - worst / scale
    sizes = np.array([len(each) for each in fitness])
    ends = pairwise([0, *sizes.cumsum().tolist()])
    merits = np.array([gains[start:end].sum() for start, end in ends]) / sizes
    due = merits / merits.sum() if merits.sum() > 0 else 1 / len(fitness)
    wishes = population * (due + sizes / sizes.sum()) / 2

    floors = np.full(len(fitness), least)
    floors[0] = max(least, 1)
    beyond, spare = np.maximum(wishes - floors, 0) + 1e-12, population - floors.sum()
    shares = spare * beyond / beyond.sum()
    whole = shares.astype(int)
    whole[np.argsort(whole - shares, kind="stable")[: spare - whole.sum()]] += 1
    return floors + whole


def _measured(fitness: np.ndarray, measure: str) -> float:
    scored = fitness[~np.isnan(fitness)]
    return float(getattr(np, measure)(scored)) if len(scored) else math.nan


def _disable_all_but(pool: Pool, targets: np.ndarray, loops: bool) -> None:
    """Outputs follow inputs. The links of hidden nodes stay as they are."""
    links, inputs = pool.links, len(targets)
    wanted = inputs + targets.take(links["source"], mode="clip")
    unwanted = np.where(links["source"] < inputs, links["target"] != wanted, not loops)
    is_direct = np.maximum(links["source"], links["target"]) < inputs + pool.heads["outputs"][0]
    links["enabled"][unwanted & is_direct] = 0


def _drop_disabled(pool: Pool) -> None:
    for head, links in zip(pool.heads, pool.links, strict=True):
        own = links[: head["links"]]
        kept = own[own["enabled"] == 1]
        links[: len(kept)], head["links"] = kept, len(kept)
