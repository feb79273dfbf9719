"""Generations of NEAT, then of tuning the champion (the Hybrid paper, sections II-B and III-C)."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from core import stored
from core.contracts.agent import Agent, GenomeAgents, NetworkKind, Sensor, input_names
from core.contracts.joystick import NO_AXIS, output_names
from core.contracts.learner import Batch, Learner, Training
from core.contracts.method import THRESHOLD
from core.contracts.records import Generation
from core.contracts.settings import SettingsView, TrainingSettings
from core.contracts.work import Work
from core.execution.ranking import ranking
from core.methods.neat import cma_es
from core.methods.neat.method import NEAT, TUNING, TUNING_STEP, TURN
from core.methods.neat.optimiser import Optimiser
from core.methods.neat.policy import GenomePolicy
from core.methods.neat.population import Population
from core.methods.neat.settings import MOST_TURNS, NeatSettings, TuningSettings
from core.methods.neat.tuning import as_vector, averaged, reweighted
from core.neat.activations import ACTIVATIONS
from core.neat.genome import Genome, Genomes
from core.neat.threshold import are_mostly_alone, threshold_notice
from core.streams import derive


class NeatLearner(Learner):
    """Its networks read the game through `sensor`, which a subclass may go on changing."""

    population_kind: ClassVar[type[Population]] = Population

    def __init__(
        self, training: Training, sensor: Sensor | None = None, shape: tuple[int, int] | None = None
    ) -> None:
        """`shape` is the genomes' inputs and outputs, if they are not the game's."""
        super().__init__(training)
        neat, opened, start = self.neat, training.opened, training.start
        self.game, self.sensor, self.joystick = training.game, sensor, neat.joystick
        self.seed = training.settings.run.seed
        shape = shape or (
            len(input_names(sensor, opened)),
            len(output_names(opened, self.joystick)),
        )
        self._start = start.policy.shown if start else None
        self.population = self.population_kind(neat, *shape, self.seed, self._start)
        # With no input that has an axis, links by axis would leave a network blind.
        if neat.joystick and neat.by_axis and sensor and (sensor.axes(opened) != NO_AXIS).any():
            self.population.first_targets = sensor.axes(opened)
        if make := training.extensions.mutation:
            self.population.mutation = make(recurrent=neat.recurrent, biases=True)
        self.evolved = self.tuned = 0  # generations of each stage
        self._turns = 0  # of tuning, in this generation
        self._optimiser = Optimiser(TUNING.name, training.helper, self.notices)
        self._activation: str = neat.activation  # as it was when the champion was scored
        self._champion: Genome | None = None  # the best of NEAT's latest generation
        self._best_tuned: Genome | None = None  # once tuning has beaten that

    def configure(self, settings: SettingsView) -> None:
        self.neat, self.tuning = settings.section(NeatSettings), settings.section(TuningSettings)
        self._generations = settings.section(TrainingSettings).generations

    def preview(self) -> Generation:
        self._breed(0)
        if self._start is not None:
            self._champion = self.population.genomes[0]
        return self.latest(0)

    @property
    def planned(self) -> int:
        """Generations of NEAT in all. There is always a generation that gives a champion."""
        can_skip = self._start is not None and self.tuning.tune > 0
        return max(self._generations, not can_skip)

    @property
    def next_stage(self) -> str | None:
        if self._evolves:
            return (
                TURN.name if self.evolved and self._turns < self.tuning.tuning_turns else NEAT.name
            )
        return (
            TUNING.name if self.share_spent is not None or self.tuned < self.tuning.tune else None
        )

    @property
    def _evolves(self) -> bool:
        """Where the run goes by steps, NEAT has the share that it would have of the candidates."""
        if self.share_spent is None or not (self.evolved and self.planned):
            return self.evolved < self.planned
        own = self.planned * self.neat.population
        tuning = self.tuning.tune * self.tuning.tuning_candidates
        return not tuning or self.share_spent < own / (own + tuning)

    def ask(self, generation: int) -> Work[Batch]:
        if self.next_stage in (TUNING.name, TURN.name):
            return (yield from self._ask_tuning(generation))
        if self.evolved:  # the first genomes are those of the preview
            self._breed(generation)
        return Batch(self._agents(self.population.genomes), self.evolved)

    def tell(self, generation: int, fitness: np.ndarray) -> Work[Generation]:
        if self.next_stage in (TUNING.name, TURN.name):
            return (yield from self._tell_tuning(generation, fitness))
        self.population.score(fitness, self.neat.species_fitness)
        scored = self.latest(generation)
        if are_mostly_alone(scored.species):
            self.notices.append(threshold_notice("neat.threshold"))
        if self.population.is_at_capacity:
            self.notices.append(
                "A genome is full; neat.max_hidden and neat.extra_links set its capacity."
            )
        self._champion = self.population.genomes[scored.best]
        # More generations after tuning go on as if it had not begun.
        self.evolved, self.tuned, self._best_tuned = self.evolved + 1, 0, None
        self._turns = 0
        self._optimiser.forget()
        return scored

    @property
    def champion(self) -> Agent | None:
        genome = self._best_tuned or self._champion
        return None if genome is None else self.agent(genome)

    def agent(self, genome: Genome) -> Agent:
        policy = GenomePolicy(genome, self._activation, self.neat.recurrent, self.joystick)
        return Agent(self.game, policy, self.sensor)

    def _agents(self, genomes: Genomes) -> Sequence[Agent]:
        return GenomeAgents(genomes, NetworkKind(self._activation, self.neat.recurrent), self.agent)

    @property
    def untuned_champion(self) -> Agent:
        assert self._champion is not None
        return self.agent(self._champion)

    @property
    def counts(self) -> dict[str, int]:
        return {NEAT.name: self.evolved, TUNING.name: self.tuned}

    @property
    def workload(self) -> tuple[int, int]:
        size, tuning = self.neat.population, self.tuning
        tuned = self.tuned if self.evolved >= self.planned else 0
        planned = max(self.planned, self.evolved)
        tuned += max(self.evolved - 1, 0) * tuning.tuning_turns + self._turns
        tune = max(planned - 1, 0) * tuning.tuning_turns + tuning.tune
        return (
            self.evolved * size + tuned * tuning.tuning_candidates,
            planned * size + tune * tuning.tuning_candidates,
        )

    def latest(self, generation: int) -> Generation:
        """NEAT's genomes as they stand, scored or not."""
        best = int(self.population.ranking(self.neat)[0])
        record = _record(generation, NEAT.name, self.population.genomes, best)
        metrics = {THRESHOLD.name: self.population.threshold} if self.neat.target_species else None
        asked = self.population.representatives
        return replace(record, representatives=asked, bred=True, metrics=metrics)

    def close(self) -> None:
        cma_es.forget()

    def state(self) -> dict[str, Any]:
        champions = self._champion, self._best_tuned
        return {
            "counts": [self.evolved, self.tuned],
            "population": self.population.state(),
            "activation": self._activation,
            "searches": self._optimiser.state(),
            "champions": [
                each and [np.array([each.head]), each.nodes, each.links] for each in champions
            ],
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.evolved, self.tuned = (stored.whole(each, "a count") for each in state["counts"])
        self._turns = 0
        self.population.restore(state["population"])
        stored.require(self.population.is_scored or not self.evolved, "its species are not scored")
        stored.require(state["activation"] in ACTIVATIONS, "its activation is unknown")
        self._activation = state["activation"]
        self._champion, self._best_tuned = map(self._checked_champion, state["champions"])
        if self.evolved or self.tuned or self._best_tuned:
            stored.require(self._champion, "it has no champion")
            stored.require(len(self.population.genomes), "it has no genomes")
        dimensions = len(as_vector(self._champion, 1)) if self._champion else 0
        self._optimiser.restore(state["searches"], dimensions)

    def _checked_champion(self, parts: Any) -> Genome | None:
        if parts is None:
            return None
        (genome,) = self.population.checked(parts)
        return genome

    def _breed(self, generation: int) -> None:
        self._activation = self.neat.activation
        self.population.breed(self.neat, generation, self._best_tuned if self._turns else None)

    def _ask_tuning(self, generation: int) -> Work[Batch]:
        assert self._champion is not None
        settings, is_turn = self.tuning, self.next_stage == TURN.name
        start = self._champion
        if settings.tuning_starts == "mean" and self.evolved:
            genomes, order = self.population.genomes, self.population.ranking(self.neat)
            start = averaged(start, [genomes[each] for each in order[: len(order) // 2].tolist()])
        drawn = yield from self._optimiser.ask(
            as_vector(start, settings.tuning_bias_share),
            settings.tuning_sigma,
            settings.tuning_candidates,
            settings.covariance,
            derive(self.seed, "tuning search", self.evolved, self.tuned),
        )
        self._candidates, self._step_size = self._reweighted(drawn.samples, generation), drawn.sigma
        turn = self.evolved * MOST_TURNS + self._turns if is_turn else self.tuned
        return Batch(self._agents(self._candidates), turn, drawn.sigma, settings.tuning_keeps)

    def _tell_tuning(self, generation: int, fitness: np.ndarray) -> Work[Generation]:
        assert self._champion is not None
        self._candidates.heads["fitness"] = fitness
        drawn = yield from self._optimiser.tell(fitness)
        best, record = (
            int(ranking(fitness)[0]),
            (self._best_tuned or self._champion).head["fitness"],
        )
        if self.tuning.tuning_keeps == "mean":
            self._best_tuned = self._reweighted(drawn.mean[None], generation)[0]
        elif fitness[best] > record or math.isnan(record):
            self._best_tuned = self._candidates[best]
        stage = TURN.name if self._evolves else TUNING.name
        self._turns, self.tuned = self._turns + self._evolves, self.tuned + (not self._evolves)
        scored = _record(generation, stage, self._candidates, best)
        return replace(scored, metrics={TUNING_STEP.name: self._step_size})

    def _reweighted(self, vectors: np.ndarray, generation: int) -> Genomes:
        assert self._champion is not None
        ids = self.population.new_ids(len(vectors))
        return reweighted(self._champion, vectors, self.tuning.tuning_bias_share, ids, generation)


def _record(generation: int, stage: str, genomes: Genomes, best: int) -> Generation:
    fitness, species = genomes.heads["fitness"].copy(), genomes.heads["species"].copy()
    return Generation(generation, stage, fitness, species, best, genomes)
