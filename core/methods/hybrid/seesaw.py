"""The seesaw between attention and NEAT (section III-B).

From the second generation on, CMA-ES first tries attention candidates with the champion's network.
NEAT's genomes are then scored through the attention that it passes on.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from core import stored
from core.contracts.joystick import require_stick
from core.contracts.learner import Batch, Training
from core.contracts.records import Generation
from core.contracts.settings import SettingsView
from core.contracts.work import Work
from core.execution.batch import gather
from core.execution.ranking import ranking
from core.methods.hybrid.method import ATTENTION, ATTENTION_STEP, PRIMING
from core.methods.hybrid.priming import prime
from core.methods.hybrid.settings import SeesawSettings
from core.methods.neat.learner import NeatLearner
from core.methods.neat.method import NEAT
from core.methods.neat.optimiser import Optimiser
from core.sensors.attention_sensor import AttentionSensor, first_attention
from core.streams import derive


class Seesaw(NeatLearner):
    sensor: AttentionSensor

    def __init__(self, training: Training) -> None:
        super().__init__(training, first_attention(training))
        self._players = training.players
        self._attention_search = Optimiser(ATTENTION.name, training.helper, self.notices)
        self._has_tried_attention = False  # in this generation
        if self.seesaw.priming and training.start is None:
            require_stick(training.opened, "attention.priming")
            self.preparation = PRIMING.name

    def configure(self, settings: SettingsView) -> None:
        super().configure(settings)
        self.seesaw = settings.section(SeesawSettings)

    def prepare(self) -> Work[int]:
        seed = derive(self.seed, "priming")
        job = partial(prime, self.game, self.sensor.settings, self.seesaw.priming, seed)
        [(parameters, steps)] = yield from gather(self._players, [job])
        self.sensor = replace(self.sensor, parameters=parameters)
        return steps

    @property
    def next_stage(self) -> str | None:
        stage = super().next_stage
        is_due = self.seesaw.learning and self.evolved and not self._has_tried_attention
        return ATTENTION.name if stage == NEAT.name and is_due else stage

    def ask(self, generation: int) -> Work[Batch]:
        if self.next_stage != ATTENTION.name:
            return (yield from super().ask(generation))
        self._drawn = yield from self._attention_search.ask(
            self.sensor.weights,
            self.seesaw.sigma,
            self.seesaw.candidates,
            self.tuning.covariance,
            derive(self.seed, "attention search", self.evolved, 0),
        )
        sensors, champion = (
            map(self.sensor.with_weights, self._drawn.samples),
            self.untuned_champion,
        )
        return Batch([replace(champion, sensor=sensor) for sensor in sensors], self.evolved)

    def tell(self, generation: int, fitness: np.ndarray) -> Work[Generation]:
        if self.next_stage != ATTENTION.name:
            scored = yield from super().tell(generation, fitness)
            self._has_tried_attention = False
            return scored
        moved, best = (yield from self._attention_search.tell(fitness)), int(ranking(fitness)[0])
        passed_on = self._drawn.samples[best] if self.seesaw.passes_on == "best" else moved.mean
        self.sensor, self._has_tried_attention = self.sensor.with_weights(passed_on), True
        species, metrics = (
            np.zeros(len(fitness), np.int32),
            {ATTENTION_STEP.name: self._drawn.sigma},
        )
        return Generation(generation, ATTENTION.name, fitness, species, best, metrics=metrics)

    @property
    def workload(self) -> tuple[int, int]:
        done, total = super().workload
        size = self.seesaw.candidates * self.seesaw.learning
        turns = max(self.evolved - 1, 0) + self._has_tried_attention
        return done + size * turns, total + size * max(self.planned - 1, turns)

    def state(self) -> dict[str, Any]:
        state = super().state()
        state["searches"] |= self._attention_search.state()
        return state | {"attention": self.sensor.parameters}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        parameters = stored.finite(state["attention"], "attention", self.sensor.parameters.shape)
        self.sensor, self._has_tried_attention = replace(self.sensor, parameters=parameters), False
        self._attention_search.restore(state["searches"], len(self.sensor.weights))
