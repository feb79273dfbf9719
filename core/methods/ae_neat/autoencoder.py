"""A trained autoencoder as an agent's sensor. It plays and reconstructs without JAX."""

import base64
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from pydantic import Base64Bytes, Field, model_validator

from core.contracts.agent import Reader, Sensor
from core.contracts.game import PixelFrame
from core.contracts.layer import Layer
from core.methods.ae_neat.method import KIND
from core.methods.ae_neat.settings import LONGEST_CODE, Size
from core.parameters import Value
from core.stored import FileModel

if TYPE_CHECKING:
    from core.contracts.observed_game import ObservedGame
    from core.execution.dense import DenseController

HALF = np.dtype("<f2")  # of a stored weight
_SHADES = 8  # a reconstruction's greys are multiples of this, so that it packs well


class Shape(NamedTuple):
    """Each half has max(0, z) between its layers, and tanh at its end."""

    encoder: tuple[Layer, ...]
    decoder: tuple[Layer, ...]  # its last layer gives a square patch of cells at each place

    @classmethod
    def of(cls, size: Size, code: int) -> "Shape":
        if size == "small":
            encoder = Layer(48, 1, 6, 3, 12), Layer(15, 12, 3, 2, 24), Layer(7, 24, 7, 1, code)
            places, patch = 8, 6
        else:
            first = Layer(84, 1, 4, 2, 32), Layer(41, 32, 4, 2, 32), Layer(19, 32, 4, 2, 64)
            encoder, places, patch = (*first, Layer(8, 64, 8, 1, code)), 12, 7  # type: ignore[assignment]
        wide = Layer.dense(code, 64), Layer.dense(64, places**2 * 12)
        return cls(encoder, (*wide, Layer(places, 12, 1, 1, 32), Layer(places, 32, 1, 1, patch**2)))

    @property
    def side(self) -> int:
        return self.encoder[0].side

    @property
    def weights(self) -> int:
        return sum(layer.weights for layer in self.encoder + self.decoder)

    def assembled(self, patches: Any) -> Any:
        """The decoder's outputs, for any number of frames, as (frame, row, column)."""
        places = self.decoder[-1].side
        split = patches.reshape(-1, places, places, self.side // places, self.side // places)
        return split.transpose(0, 1, 3, 2, 4).reshape(-1, self.side, self.side)


class _Data(FileModel):
    size: Size
    code: int = Field(ge=1, le=LONGEST_CODE)
    background: Base64Bytes
    weights: Base64Bytes

    @model_validator(mode="after")
    def _fits(self) -> Self:
        shape = Shape.of(self.size, self.code)
        lengths = shape.side**2, HALF.itemsize * shape.weights
        if (len(self.background), len(self.weights)) != lengths:
            raise ValueError("its background or its weights do not fit its size")
        if not np.isfinite(np.frombuffer(self.weights, HALF)).all():
            raise ValueError("a weight is not finite")
        return self


@dataclass(frozen=True, eq=False)
class Autoencoder(Sensor):
    """It reads each frame less the `background`, which would otherwise take up all its effort."""

    kind, attends = KIND, False

    size: Size
    code: int
    background: np.ndarray  # uint8 (side, side): the median of the frames that it learnt from
    weights: np.ndarray  # of HALF: the encoder's, then the decoder's, as `DenseController` has them

    @classmethod
    def untrained(cls, size: Size, code: int, seed: int) -> Self:
        shape, random = Shape.of(size, code), np.random.default_rng(seed)
        parts = []
        for layer in shape.encoder + shape.decoder:
            spread = np.sqrt(2 / layer.fan_in) * (0.1 if layer == shape.decoder[-1] else 1)
            parts += [
                random.normal(0, spread, layer.fan_in * layer.filters),
                np.zeros(layer.filters),
            ]
        background = np.zeros((shape.side, shape.side), np.uint8)
        return cls(size, code, background, np.concatenate(parts).astype(HALF))

    @property
    def shape(self) -> Shape:
        return Shape.of(self.size, self.code)

    @property
    def parameter_count(self) -> int:
        """The encoder's. The decoder has no part in play."""
        return sum(layer.weights for layer in self.shape.encoder)

    @property
    def identity(self) -> str:
        return str(zlib.crc32(self.weights.tobytes()))

    def names(self, game: "ObservedGame") -> tuple[str, ...]:
        return tuple(f"code {place + 1}" for place in range(self.code))

    def start(self, game: "ObservedGame") -> Reader:
        from core.methods.ae_neat.frames import CodeReader

        return CodeReader(self._half(self.shape.encoder, 0), self.background)

    def reconstruct(self, inputs: np.ndarray) -> PixelFrame:
        [change] = self.shape.assembled(self._decoder.act(inputs))
        grey = ((self.background + 255 * change) / _SHADES).round() * _SHADES
        return PixelFrame(grey.clip(0, 255).astype(np.uint8)[..., None].repeat(3, axis=2))

    @cached_property
    def _decoder(self) -> "DenseController":
        return self._half(self.shape.decoder, self.parameter_count)

    def _half(self, layers: tuple[Layer, ...], first: int) -> "DenseController":
        from core.execution.dense import DenseController

        weights = self.weights[first:][: sum(layer.weights for layer in layers)]
        return DenseController(layers, weights.astype(np.float32), rectified=True)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the cached decoder, whose arrays are views of one another."""
        return type(self), (self.size, self.code, self.background, self.weights)

    def values(self) -> dict[str, Value]:
        return {"autoencoder.size": self.size, "autoencoder.code": self.code}

    def to_data(self) -> dict[str, Any]:
        arrays = {"background": self.background, "weights": self.weights}
        texts = {key: base64.b64encode(each.tobytes()).decode() for key, each in arrays.items()}
        return {"size": self.size, "code": self.code, **texts}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        file = _Data.model_validate(data)
        side = Shape.of(file.size, file.code).side
        background = np.frombuffer(file.background, np.uint8).reshape(side, side)
        return cls(file.size, file.code, background, np.frombuffer(file.weights, HALF))
