"""The layers of a network whose weights come from seeds."""

from functools import cached_property
from itertools import pairwise
from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from core.contracts.layer import Layer
from core.methods.deep_ga.settings import MOST_LAYERS, MOST_NODES
from core.parameters import Value
from core.stored import FileModel

MAX_WEIGHTS = 5_000_000
_Count = Annotated[int, Field(ge=1, le=10_000)]
# A picture's side and the frames in a stack; each convolution's filters, size and stride; and the
# nodes of the dense layer.
_ON_PICTURES = {
    "dqn": (84, 4, ((32, 8, 4), (64, 4, 2), (64, 3, 1)), (512,)),
    "a3c": (84, 4, ((16, 8, 4), (32, 4, 2)), (256,)),
    "small": (42, 2, ((16, 6, 3), (16, 4, 2)), (64,)),
}


class Architecture(FileModel):
    """Numbers are read as a picture of one cell, with a channel for each."""

    model_config = ConfigDict(frozen=True)

    side: int = Field(ge=1, le=256)
    channels: _Count
    convolutions: tuple[tuple[_Count, _Count, _Count], ...] = Field(max_length=8)
    hidden: tuple[_Count, ...] = Field(max_length=8)
    outputs: _Count

    @classmethod
    def on_numbers(cls, inputs: int, hidden: tuple[int, ...], outputs: int) -> Self:
        return cls(side=1, channels=inputs, convolutions=(), hidden=hidden, outputs=outputs)

    @classmethod
    def on_pictures(cls, name: str, outputs: int) -> Self:
        values = *_ON_PICTURES[name], outputs
        return cls.model_validate(dict(zip(cls.model_fields, values, strict=True)))

    @cached_property
    def layers(self) -> tuple[Layer, ...]:
        layers, side, channels = [], self.side, self.channels
        for filters, size, stride in self.convolutions:
            layers.append(Layer(side, channels, size, stride, filters))
            side, channels = layers[-1].across, filters
        widths = side**2 * channels, *self.hidden, self.outputs
        return *layers, *(Layer.dense(*each) for each in pairwise(widths))

    @property
    def weights(self) -> int:
        return sum(layer.weights for layer in self.layers)

    def values(self) -> dict[str, Value]:
        """The settings that ask for it, as far as any do."""
        parts = self.side, self.channels, self.convolutions, self.hidden
        for name, known in _ON_PICTURES.items():
            if parts == known:
                return {"network.convolutions": name}
        layers, nodes = len(self.hidden), max(self.hidden, default=1)
        fits = not self.convolutions and layers <= MOST_LAYERS and nodes <= MOST_NODES
        return {"network.layers": layers, "network.hidden": nodes} if fits else {}

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if any(layer.size > layer.side for layer in self.layers):
            raise ValueError("a filter is larger than what it reads")
        if max(self.weights, sum(layer.inputs for layer in self.layers)) > MAX_WEIGHTS:
            raise ValueError(f"a network has at most {MAX_WEIGHTS:,} weights, and as many nodes")
        return self
