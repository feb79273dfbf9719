"""First the autoencoder learns from random play. Then it is held, and NEAT plays from its code."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from core import stored
from core.contracts.agent import Agent
from core.contracts.learner import Training
from core.contracts.records import Generation
from core.contracts.work import Work
from core.errors import NeatbenchError
from core.execution.batch import gather
from core.methods.ae_neat.autoencoder import HALF, Autoencoder
from core.methods.ae_neat.frames import STEPS_APART, random_frames
from core.methods.ae_neat.method import ENCODING
from core.methods.ae_neat.settings import AutoencoderSettings
from core.methods.neat.learner import NeatLearner
from core.sensors.whole_picture import left_out
from core.streams import derive

_BATCH = 32
_FRAMES_A_JOB, _UPDATES_A_JOB = 500, 100


class AeNeat(NeatLearner):
    sensor: Autoencoder

    def __init__(self, training: Training) -> None:
        own, seed = training.settings.section(AutoencoderSettings), training.settings.run.seed
        sensor = training.start and training.start.sensor
        first = sensor or Autoencoder.untrained(own.size, own.code, derive(seed, "autoencoder"))
        super().__init__(training, first)
        self._own, self._players, self._helper = own, training.players, training.helper
        self.preparation = "" if sensor else ENCODING.name
        self.notices += left_out(training.opened)

    def preview(self) -> Generation:
        if self.preparation and not (find_spec("jax") and find_spec("optax")):
            raise NeatbenchError(
                "Training an autoencoder needs JAX, from the autoencoder extra. In a clone: "
                "uv sync --extra autoencoder"
            )
        return super().preview()

    def drafts(self) -> Sequence[Callable[[], Agent]]:
        return [partial(self.agent, self.population.genomes[0])]

    def prepare(self) -> Work[int]:
        own, shape = self._own, self.sensor.shape
        self.game.require_trusted()
        jobs = [
            partial(
                random_frames, self.game, shape.side, min(_FRAMES_A_JOB, own.frames - first),
                derive(self.seed, "frames", first), own.hold,
            )
            for first in range(0, own.frames, _FRAMES_A_JOB)
        ]  # fmt: skip
        frames = np.concatenate((yield from gather(self._players, jobs)))
        background = np.median(frames[:: len(frames) // 1000 + 1], axis=0).astype(np.uint8)
        random = np.random.default_rng(derive(self.seed, "batches"))
        rates = own.learning_rate * (1 - np.arange(own.updates) / own.updates)
        state = self.sensor.weights.astype(np.float32), None
        for first in range(0, own.updates, _UPDATES_A_JOB):
            part = rates[first : first + _UPDATES_A_JOB]
            batches = frames[random.integers(len(frames), size=(len(part), _BATCH))]
            seed = derive(self.seed, "noise", first)
            job = partial(_fit, shape, state, batches, background, part, seed)
            [state] = yield from gather(self._helper, [job])
            yield first / own.updates
        if not (abs(state[0]) < np.finfo(HALF).max).all():
            raise NeatbenchError(
                "The autoencoder's weights grew without end. Lower autoencoder.learning_rate."
            )
        self.sensor = replace(self.sensor, background=background, weights=state[0].astype(HALF))
        return own.frames * STEPS_APART

    def state(self) -> dict[str, Any]:
        return super().state() | {"autoencoder": [self.sensor.background, self.sensor.weights]}

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        background, weights = state["autoencoder"]
        stored.like(background, "the autoencoder's background", self.sensor.background)
        stored.like(weights, "the autoencoder", self.sensor.weights)
        stored.require(np.isfinite(weights).all(), "the autoencoder is not finite")
        self.sensor = replace(self.sensor, background=background, weights=weights)


def _fit(*arguments: Any) -> Any:
    """Only the process that does the work imports JAX."""
    from core.methods.ae_neat.fitting import fit

    return fit(*arguments)
