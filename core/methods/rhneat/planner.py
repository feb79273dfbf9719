"""Evolve networks against the forward model, and play the best one's move (section 3.3.1)."""

from collections import deque
from dataclasses import asdict
from operator import itemgetter
from typing import Any

import numpy as np

from core import stored
from core.contracts.extensions import Extensions
from core.contracts.forward_model import ForwardModel
from core.contracts.method import THRESHOLD
from core.contracts.planner import Planner
from core.contracts.records import DECIDED, Decision, Generation, Rollouts
from core.contracts.settings import SettingsView
from core.execution.ranking import ranking
from core.kernels import SameTypes, kernel
from core.methods.rhneat.breeding import Rates, breed_unselected, carry, fill, new_room
from core.methods.rhneat.generation import finish, fittest_latest, score
from core.methods.rhneat.settings import RhneatSettings
from core.neat.activations import LOGISTIC
from core.neat.checks import checked_counters, checked_genomes
from core.neat.forward import Network
from core.neat.genome import Genome
from core.neat.network import network_for, propagate, wire
from core.neat.pool import GENERATION, Fields, Pool, new_counters, new_pool, pack, pool_of, put
from core.neat.threshold import MovingThreshold, are_mostly_alone, threshold_notice
from core.parameters import values_of

_GENES = itemgetter("heads", "nodes", "links")
_SINGLETON_GENERATIONS = 100  # in a row, with most genomes alone in a species, before a notice
_ID = np.dtype(np.int32)
_carry, _finish, _fittest_latest = SameTypes(carry), SameTypes(finish), SameTypes(fittest_latest)


class Rhneat(Planner):
    _species: int  # how many are alive
    _fitness: np.ndarray  # each place's latest
    _trials: np.ndarray  # rollouts behind it, for a fitness with memory

    def __init__(
        self,
        model: ForwardModel,
        settings: SettingsView,
        stream: np.ndarray,
        extensions: Extensions,
    ) -> None:
        super().__init__(model, settings, stream)
        self.outputs = self._outputs()
        make = extensions.mutation
        self.mutation = make(recurrent=False, biases=False) if make else None
        self._counters, self._threshold = new_counters(), MovingThreshold()
        self._scored: deque[Generation] = deque(maxlen=2)  # this tick's last
        self._losses = np.zeros((2, model.action_count))
        self._singleton_generations = 0  # it stays at the limit once the notice is given
        self.restart()

    def configure(self, settings: SettingsView) -> None:
        section = settings.section(RhneatSettings)
        self.settings, self._rule = values_of(section), section.rule
        self._rates = tuple(float(getattr(section, name)) for name in Rates._fields)
        self._breeding = section.discard, section.elites, self._rates

    @property
    def clock(self) -> tuple[int, int]:
        return 0 if self.outputs else self.settings.clock_phases, self.settings.clock_ticks

    def restart(self) -> None:
        self._make_room(0)

    def take_new_inputs(self) -> bool:
        self.restart()
        return True

    def begin(self, generation: int) -> None:
        self._counters[GENERATION] = generation
        self._scored.clear()
        self._losses.fill(0)
        if not self.settings.carrying:
            self._make_room(0)
        elif len(self._fitness):
            pool, _, latest, counters, stream, room = self._population
            discard, initial = self.settings.discard, self._initial_genome()
            _carry.call(pool, latest, self._trials, discard, initial, counters, stream, room)

    def think(self, generation: int) -> Generation:
        settings = self.settings
        if len(self._fitness) != (size := settings.population):
            self._resize()
        fitness, rollouts, count = self._roll_out()
        if settings.fitness_memory != "last":
            self._remember(fitness, count)
        genomes = pack(self._pool, size) if self.shows_genomes else None
        ids = self._pool.heads["id"].copy() if self.mutation else None
        recorded = metrics = None
        species = np.zeros(size, _ID)
        if settings.speciation:
            recorded = np.empty((self._species, 2), _ID)
            threshold = self._threshold.use(settings.threshold, settings.target_species)
            rule = (threshold, *self._rule[1:]) if settings.target_species else self._rule
            best, found, self._species = _finish.call(
                self._population,
                rule,
                self._breeding,
                generation,
                fitness,
                count,
                recorded,
                species,
            )
            if settings.target_species:
                self._threshold.follow(found, settings.target_species)
                metrics = {THRESHOLD.name: threshold}
            if self._singleton_generations or 2 * found > size:
                self._watch_species(species)
        else:
            best = self._finish_unselected(generation, fitness, count)
        if genomes is not None:
            genomes.heads["species"], genomes.heads["fitness"] = species, fitness
        if count == size and (self.mutation or settings.fitness_memory != "last"):
            self._after_breeding(ids)
        if settings.caution:
            _note_losses(fitness, rollouts.lengths, rollouts.actions, self._losses)
        scored = Generation(
            generation,
            "neat",
            fitness,
            species,
            best,
            genomes,
            rollouts,
            np.nan,
            recorded,
            True,
            metrics,
        )
        self._scored.append(scored)
        return scored

    def decide(self) -> Decision:
        """Play the genome with the best of each place's latest rollout."""
        before, last = self._scored[0], self._scored[-1]
        if len(before.fitness) != len(last.fitness):
            before = last
        costs = np.zeros(len(last.fitness))
        if self.settings.caution:
            assert before.rollouts is not None and last.rollouts is not None
            unscored = np.isnan(last.fitness)
            first = np.where(unscored, before.rollouts.actions[:, 0], last.rollouts.actions[:, 0])
            costs += self.settings.caution * (self._losses[0] / self._losses[1].clip(1))[first]
        place, is_last = _fittest_latest.call(before.fitness, last.fitness, costs, self.stream)
        chosen = last if is_last else before
        assert chosen.rollouts is not None
        action, path = chosen.rollouts.actions.item(place, 0), chosen.rollouts.path(place)
        if chosen.genomes is None:
            return Decision(action, path=path)
        genome = chosen.genomes[place]
        return Decision(
            action, genome=genome, activations=self._activations(genome, action), path=path
        )

    def state(self) -> dict[str, Any]:
        return {
            "genomes": asdict(pack(self._pool, len(self._fitness))),
            "elders": asdict(pack(self._representatives, self._species)),
            "fitness": self._fitness.copy(),
            "trials": self._trials.copy(),
            "counters": self._counters.copy(),
            "lonely": self._singleton_generations,
            **self._threshold.state(),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._counters[:] = checked_counters(state["counters"])
        shape = self._shape
        room = sum(shape) + self.settings.max_hidden, self.settings.max_links
        genomes, representatives = (
            checked_genomes(_GENES(state[name]), shape, room, self._counters)
            for name in ("genomes", "elders")
        )
        # Breeding gives each species a run of places, and has only as many as there are genomes.
        species = len(np.unique(representatives.heads["species"]))
        stored.require(
            species == len(representatives) <= len(genomes), "its species do not fit its genomes"
        )
        self._make_room(len(genomes))
        for pool, members in ((self._pool, genomes), (self._representatives, representatives)):
            for row, genome in enumerate(members):
                put(pool, row, genome)
        self._species = species
        self._threshold.restore(state)
        self._fitness[:] = stored.like(state["fitness"], "the fitness", self._fitness)
        self._trials[:] = stored.like(state["trials"], "the count of rollouts", self._trials)
        stored.require((self._trials >= 0).all(), "a count of rollouts is negative")
        self._singleton_generations = stored.whole(
            state.get("lonely", 0), "a count", high=_SINGLETON_GENERATIONS
        )

    @property
    def _shape(self) -> tuple[int, int]:
        """A genome's inputs and outputs."""
        return self.model.input_count, len(self.outputs) or self.model.action_count

    def _outputs(self) -> tuple[str, ...]:
        return ("rating",) * (self.settings.rates_moves and self.model.rate_moves())

    def _roll_out(self) -> tuple[np.ndarray, Rollouts, int]:
        return self.model.run_networks(self._pool)

    def _watch_species(self, species: np.ndarray) -> None:
        if self._singleton_generations < _SINGLETON_GENERATIONS:
            are_alone = are_mostly_alone(species)
            self._singleton_generations = self._singleton_generations + 1 if are_alone else 0
            if self._singleton_generations == _SINGLETON_GENERATIONS:
                self.notices += (threshold_notice("rhneat.threshold"),)

    def _make_room(self, size: int) -> None:
        nodes = sum(self._shape) + self.settings.max_hidden
        self._pool = new_pool(size, nodes, self.settings.max_links)
        self._representatives = new_pool(2 * size, nodes, self.settings.max_links)
        self._species = 0
        self._fitness = np.full(size, -np.inf)
        self._trials = np.zeros(size, np.int64)
        pools = tuple(self._pool), tuple(self._representatives)
        self._population = *pools, self._fitness, self._counters, self.stream, new_room(size)

    def _resize(self) -> None:
        """Keep the fittest that the new size has room for, and add empty genomes."""
        size = self.settings.population
        old = (*self._pool, self._fitness, self._trials)
        kept = ranking(self._fitness)[:size]
        representatives, species = self._representatives, min(self._species, size)
        self._make_room(size)
        if len(kept):
            for new, values in zip((*self._pool, self._fitness, self._trials), old, strict=True):
                new[: len(kept)] = values[kept]
            for new, values in zip(self._representatives, representatives, strict=True):
                new[:species] = values[:species]
        self._species = species
        fill(self._population[0], len(kept), self._initial_genome(), self._counters, self.stream)

    def _initial_genome(self) -> Fields:
        """Of an `InitialGenome`."""
        return *self._shape, self.settings.first_links, self.settings.weight_range

    def _remember(self, fitness: np.ndarray, count: int) -> None:
        """Blend the first `count` values with what their places' genomes earned before."""
        trials, past, fresh = self._trials[:count], self._fitness[:count], fitness[:count]
        known = trials > 0
        trials += 1
        mean = self.settings.fitness_memory == "mean"
        rate = 1 / trials[known] if mean else self.settings.smoothing
        fresh[known] = past[known] + rate * (fresh[known] - past[known])

    def _finish_unselected(self, generation: int, fitness: np.ndarray, count: int) -> int:
        pool, spare, latest, counters, stream, _ = self._population
        self._species = self._pool.heads["species"] = 0
        best = score(self._pool.heads, fitness, latest, count, stream)
        counters[GENERATION] = generation + 1
        if count == len(fitness):
            breed_unselected(pool, spare, self._rates, counters, stream)
        return best

    def _after_breeding(self, ids: np.ndarray | None) -> None:
        heads = self._pool.heads
        if self.mutation is not None:
            self.mutation(
                self._pool, np.flatnonzero(heads["id"] != ids), self._counters, self.stream
            )
        if self.settings.fitness_memory != "last":
            self._trials[heads["mate"] >= 0] = 0

    def _activations(self, genome: Genome, action: int) -> np.ndarray | None:
        values = np.zeros(len(genome.nodes))
        values[: self.model.input_count] = (
            self.model.move_inputs(action) if self.outputs else self.model.inputs
        )
        pool = pool_of([genome])
        _evaluate(tuple(pool), tuple(network_for(pool)), values)
        return values


@kernel(_nrt=False)
def _evaluate(pool_fields: Fields, network_fields: Fields, values: np.ndarray) -> None:
    network = Network(*network_fields)
    wire(Pool(*pool_fields), 0, network)
    propagate(network, values, values, LOGISTIC)


@kernel(_nrt=False)
def _note_losses(
    fitness: np.ndarray, lengths: np.ndarray, actions: np.ndarray, losses: np.ndarray
) -> None:
    """Add, by first action, the losses (each tick's delay quarters one) and the rollouts."""
    for row in range(len(fitness)):
        if fitness[row] <= -DECIDED:
            losses[0, actions[row, 0]] += 0.25 ** (lengths[row] - 1)
        losses[1, actions[row, 0]] += lengths[row] > 0
