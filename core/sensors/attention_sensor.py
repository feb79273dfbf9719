"""Attention as a part of an agent: its settings and parameters. It is quick to import."""

import math
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from core.contracts.agent import Reader, Sensor
from core.contracts.joystick import NO_AXIS
from core.parameters import Value
from core.sensors.attention_inputs import inputs_of, patch_grid
from core.sensors.settings import AttentionSettings, FeatureSettings
from core.stored import FileModel

if TYPE_CHECKING:
    from core.contracts.learner import Training
    from core.contracts.observed_game import ObservedGame

MAX_PARAMETER = 1e9  # scores must fit in float32


class _Data(FileModel):
    settings: AttentionSettings
    parameters: list[Annotated[float, Field(ge=-MAX_PARAMETER, le=MAX_PARAMETER)]]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if len(self.parameters) != (count := self.settings.parameter_count):
            raise ValueError(f"these settings take {count} parameters, not {len(self.parameters)}")
        return self


@dataclass(frozen=True, eq=False)
class AttentionSensor(Sensor):
    """The numbers that come with a game's picture follow attention's own inputs."""

    kind = "attention"

    settings: AttentionSettings
    parameters: np.ndarray

    @classmethod
    def untrained(cls, settings: AttentionSettings, seed: int) -> "AttentionSensor":
        bound = 1 / math.sqrt(3 * settings.patch_size**2)
        weights = np.random.default_rng(seed).uniform(-bound, bound, settings.weight_count)
        return AttentionSensor(settings, np.pad(weights, (0, 3 * settings.marked_colours)))

    @property
    def weights(self) -> np.ndarray:
        """Those of the query and the key: all parameters but the marks of colours."""
        return self.parameters[: self.settings.weight_count]

    def with_weights(self, weights: np.ndarray) -> Self:
        return replace(self, parameters=np.append(weights, self.parameters[len(self.weights) :]))

    @property
    def moving_marks(self) -> np.ndarray:
        """The logarithm of each mark as a mover, of the colours that have one."""
        return np.log(self.parameters[self._moving])

    def with_moving_marks(self, marks: np.ndarray) -> Self:
        parameters = self.parameters.copy()
        parameters[self._moving] = np.exp(marks.clip(-20, 20))
        return replace(self, parameters=parameters)

    @property
    def _moving(self) -> np.ndarray:
        places = np.arange(self.settings.weight_count + 2, len(self.parameters), 3)
        return places[self.parameters[places] > 0]

    @property
    def parameter_count(self) -> int:
        return len(self.parameters)

    @property
    def identity(self) -> str:
        return sha256(self.parameters.tobytes()).hexdigest()

    def names(self, game: "ObservedGame") -> tuple[str, ...]:
        patch_grid(self.settings, game.observe().shape)  # which refuses a picture that is too small
        return (*(each.name for each in inputs_of(self.settings)), *game.extra_names)

    def axes(self, game: "ObservedGame") -> np.ndarray:
        own = [each.axis for each in inputs_of(self.settings)]
        return np.array(own + [NO_AXIS] * (len(self.names(game)) - len(own)))

    def start(self, game: "ObservedGame") -> Reader:
        from core.sensors.attention import Attention

        return Attention(self.settings, game.observe().shape, self.parameters)

    def values(self) -> dict[str, Value]:
        return self.settings.values() | FeatureSettings().values()

    def to_data(self) -> dict[str, Any]:
        return {"settings": self.settings.model_dump(), "parameters": self.parameters.tolist()}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        checked = _Data.model_validate(data)
        return cls(checked.settings, np.array(checked.parameters))


def first_attention(training: "Training") -> AttentionSensor:
    """The attention with which a learner begins: its starting agent's, or else untrained."""
    from core.streams import derive

    if training.start and isinstance(training.start.sensor, AttentionSensor):
        return training.start.sensor
    settings, extend = training.settings, training.extensions.patch_features
    seed = derive(settings.run.seed, "attention")
    sensor = AttentionSensor.untrained(settings.section(AttentionSettings), seed)
    return extend(sensor) if extend else sensor
