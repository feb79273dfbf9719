"""The seesaw between attention and NEAT (section III-B).

From the second generation on, CMA-ES first tries attention candidates with the champion's network.
NEAT's genomes are then scored through the attention that it passes on.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from core import stored
from core.contracts.agent import Agent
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
from core.methods.neat.method import TUNING, TURN
from core.methods.neat.optimiser import Optimiser
from core.sensors.attention_sensor import AttentionSensor, first_attention
from core.streams import derive

_DRAFT_FRAMES = 0, 2, 8, 32  # of priming, after which attention is shown


class Seesaw(NeatLearner):
    sensor: AttentionSensor

    def __init__(self, training: Training) -> None:
        super().__init__(training, first_attention(training))
        self._players = training.players
        self._attention_search = Optimiser(ATTENTION.name, training.helper, self.notices)
        self._has_tried_attention = False  # in this generation
        self._first_marks = self.sensor.moving_marks
        if self.seesaw.priming and training.start is None:
            require_stick(training.opened, "attention.priming")
            self.preparation = PRIMING.name

    def configure(self, settings: SettingsView) -> None:
        super().configure(settings)
        self.seesaw = settings.section(SeesawSettings)

    def drafts(self) -> Sequence[Callable[[], Agent]]:
        first, seed = self.agent(self.population.genomes[0]), derive(self.seed, "priming")
        draft = partial(_draft, first, seed, self.seesaw.contrast)
        return [partial(draft, frames) for frames in _DRAFT_FRAMES if frames < self.seesaw.priming]

    def prepare(self) -> Work[int]:
        seed, seesaw = derive(self.seed, "priming"), self.seesaw
        job = partial(prime, self.game, self.sensor.settings, seesaw.priming, seed, seesaw.contrast)
        [(parameters, steps)] = yield from gather(self._players, [job])
        self.sensor = replace(self.sensor, parameters=parameters)
        self._first_marks = self.sensor.moving_marks
        return steps

    @property
    def next_stage(self) -> str | None:
        stage, seesaw = super().next_stage, self.seesaw
        is_due = seesaw.learning and self.evolved and not self.evolved % seesaw.every
        is_first = stage not in (None, TUNING.name) and not self._has_tried_attention
        return ATTENTION.name if is_due and is_first else stage

    @property
    def _searches_marks(self) -> bool:
        return self.seesaw.searches == "marks" and len(self.sensor.moving_marks) > 0

    @property
    def _searched(self) -> np.ndarray:
        return self.sensor.moving_marks if self._searches_marks else self.sensor.weights

    def _sensor_at(self, point: np.ndarray) -> AttentionSensor:
        if not self._searches_marks:
            return self.sensor.with_weights(point)
        # Priming leaves the player just ahead of all else, so a stronger mark could outrank it.
        return self.sensor.with_moving_marks(np.minimum(point, self._first_marks))

    def ask(self, generation: int) -> Work[Batch]:
        if self.next_stage != ATTENTION.name:
            return (yield from super().ask(generation))
        self._drawn = yield from self._attention_search.ask(
            self._searched,
            self.seesaw.sigma,
            self.seesaw.candidates,
            self.tuning.covariance,
            derive(self.seed, "attention search", self.evolved, 0),
        )
        sensors, champion = map(self._sensor_at, self._drawn.samples), self.untuned_champion
        agents = [replace(champion, sensor=sensor) for sensor in sensors]
        return Batch(agents, self.evolved, self._drawn.sigma, self.seesaw.passes_on)

    def tell(self, generation: int, fitness: np.ndarray) -> Work[Generation]:
        if self.next_stage != ATTENTION.name:
            scored = yield from super().tell(generation, fitness)
            self._has_tried_attention &= scored.stage == TURN.name
            return scored
        moved, best = (yield from self._attention_search.tell(fitness)), int(ranking(fitness)[0])
        passed_on = self._drawn.samples[best] if self.seesaw.passes_on == "best" else moved.mean
        self.sensor, self._has_tried_attention = self._sensor_at(passed_on), True
        species, metrics = (
            np.zeros(len(fitness), np.int32),
            {ATTENTION_STEP.name: self._drawn.sigma},
        )
        return Generation(generation, ATTENTION.name, fitness, species, best, metrics=metrics)

    @property
    def workload(self) -> tuple[int, int]:
        done, total = super().workload
        size = self.seesaw.candidates * self.seesaw.learning
        turns = max(self.evolved - 1, 0) // self.seesaw.every + self._has_tried_attention
        return done + size * turns, total + size * max(
            (self.planned - 1) // self.seesaw.every, turns
        )

    def state(self) -> dict[str, Any]:
        state = super().state()
        state["searches"] |= self._attention_search.state()
        return state | {"attention": self.sensor.parameters, "first_marks": self._first_marks}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        parameters = stored.finite(state["attention"], "attention", self.sensor.parameters.shape)
        self.sensor, self._has_tried_attention = replace(self.sensor, parameters=parameters), False
        marks = self.sensor.moving_marks  # a state of format version 1 has no first ones
        self._first_marks = stored.finite(state.get("first_marks", marks), "the marks", marks.shape)
        self._attention_search.restore(state["searches"], len(self._searched))


def _draft(agent: Agent, seed: int, contrast: float, frames: int) -> Agent:
    """The agent, with attention fitted to the first frames of priming."""
    sensor = agent.sensor
    assert isinstance(sensor, AttentionSensor)
    if not frames:
        return agent
    parameters, _ = prime(agent.game, sensor.settings, frames, seed, contrast)
    return replace(agent, sensor=replace(sensor, parameters=parameters))
