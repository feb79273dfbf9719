"""Attention with a plugin's features of each selected patch."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from core.contracts.agent import Reader
from core.contracts.records import Sight
from core.parameters import Value
from core.plugins.call import Call
from core.plugins.parts import PLUGINS, Part, describe, described, require_source
from core.sensors.attention_inputs import FEATURES, patch_name
from core.sensors.attention_sensor import AttentionSensor
from core.stored import FileModel

if TYPE_CHECKING:
    from core.contracts.observed_game import ObservedGame

MAX_FEATURES = 32


@dataclass(frozen=True, eq=False)
class Patch:
    """What a plugin's function is given."""

    pixels: np.ndarray  # uint8 (side, side, 3), as RGB
    rank: int  # from 0, the most important
    x: float  # its centre, as shares of the picture's width and height
    y: float


class _Data(FileModel):
    attention: dict[str, Any]
    plugin: str  # the part, as a recording describes it
    values: dict[str, Value]
    names: list[str]


@dataclass(frozen=True, eq=False)
class FeatureSensor(AttentionSensor):
    """Its inputs follow all others. Without the plugin's code it can be read, but not started."""

    kind = "attention_with_features"

    part: Part
    part_values: dict[str, Value]  # by name, as they were when training began
    features: tuple[str, ...]

    @classmethod
    def extending(cls, call: Call, sensor: AttentionSensor) -> Self:
        """The features' names are those that the function gives for a black patch."""
        side = sensor.settings.patch_size
        names = tuple(call.inputs(call(Patch(np.zeros((side, side, 3), np.uint8), 0, 0.5, 0.5))))
        if not 0 < len(names) <= MAX_FEATURES:
            raise call.mistake(f"gave {len(names):,} features, not 1 to {MAX_FEATURES}")
        for name in names:
            if not isinstance(name, str) or not name.strip() or name in FEATURES:
                raise call.mistake(f"gave the name {name!r}, which is not text, or is taken")
        return cls(sensor.settings, sensor.parameters, call.part, dict(call.values), names)

    def names(self, game: "ObservedGame") -> tuple[str, ...]:
        patches = map(patch_name, range(self.settings.patches))
        return *super().names(game), *(f"{at} {name}" for at in patches for name in self.features)

    def start(self, game: "ObservedGame") -> Reader:
        require_source(self.part)
        return _Reader(self, super().start(game))

    def values(self) -> dict[str, Value]:
        own = {f"{self.part.name}.{name}": value for name, value in self.part_values.items()}
        chosen = {"attention.features": self.part.name, PLUGINS: describe((self.part,))}
        return super().values() | own | chosen

    def to_data(self) -> dict[str, Any]:
        plugin = {"plugin": describe((self.part,)), "values": self.part_values}
        return {"attention": super().to_data(), **plugin, "names": list(self.features)}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        checked = _Data.model_validate(data)
        sensor, part = (
            AttentionSensor.from_data(checked.attention),
            described(checked.plugin, ())[0],
        )
        return cls(sensor.settings, sensor.parameters, part, checked.values, tuple(checked.names))


class _Reader:
    def __init__(self, sensor: FeatureSensor, attention: Any) -> None:
        self._sensor, self._attention, self.memory = sensor, attention, attention.memory

    @cached_property
    def _call(self) -> Call:
        return Call(self._sensor.part, lambda: self._sensor.part_values)

    def read(self, game: "ObservedGame") -> np.ndarray:
        from core.contracts.observed_game import unpacked
        from core.sensors.attention import picture_of

        attention, call = self._attention, self._call
        inputs, picture = attention.read(game), picture_of(game, self._sensor.settings)
        (height, width), side = picture.shape, attention.size
        features = np.zeros((len(attention.patches), len(self._sensor.features)))
        for rank, place in enumerate(attention.patches[: attention.found].tolist()):
            top, left = (attention.stride * each for each in divmod(place, attention.grid[1]))
            pixels = unpacked(picture[top : top + side, left : left + side].copy())
            centre = (left + side // 2) / width, (top + side // 2) / height
            given = call.inputs(call(Patch(pixels, rank, *centre)))
            features[rank] = [call.number(given.get(n, 0.0), n) for n in self._sensor.features]
        return np.append(inputs, features)

    def sight(self) -> Sight | None:
        return self._attention.sight()
