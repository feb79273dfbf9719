"""Gymnasium's spaces as a network meets them: pictures in, and amounts of actions out."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

MAX_NUMBERS = 512  # in an observation that is not a picture, and in an action
_LEAST_SIDE, _SMALL_SIDE, _LARGE_SIDE = 8, 48, 256


class Camera:
    """Turns a space's images into packed RGB pictures, of a size that attention can work on."""

    def __init__(self, space: spaces.Box, key: Any = None) -> None:
        self._key = key
        low, high = float(space.low.min()), float(space.high.max())
        self._low, self._high = (low, high) if math.isfinite(high - low) else (0.0, 1.0)
        if space.dtype == np.uint8 and high == 255:
            self._low = 0.0
        sides = _plane(space.low).shape[:2]
        self._skip = math.ceil(max(sides) / _LARGE_SIDE)
        self._zoom = max(min(math.ceil(_SMALL_SIDE / min(sides)), _LARGE_SIDE // max(sides)), 1)
        self.shape = tuple(math.ceil(side / self._skip) * self._zoom for side in sides)

    @staticmethod
    def of(space: spaces.Space) -> "Camera | None":
        """For an image, or for the first one among a Dict's or Tuple's parts."""
        parts: Any = [(None, space)]
        if isinstance(space, spaces.Dict):
            parts = space.items()
        elif isinstance(space, spaces.Tuple):
            parts = enumerate(space)
        return next((Camera(part, key) for key, part in parts if _is_image(part)), None)

    def take(self, observation: Any) -> np.ndarray:
        image = np.asarray(observation if self._key is None else observation[self._key])
        image = _plane(image)[:: self._skip, :: self._skip]
        if image.dtype != np.uint8 or (self._low, self._high) != (0, 255):
            shades = (image.astype(float) - self._low) * (255 / (self._high - self._low or 1))
            image = np.nan_to_num(shades).clip(0, 255).round()
        padded = np.zeros((*image.shape[:2], 4), np.uint8)
        padded[..., :3] = image
        picture = padded.view("<u4")[..., 0]
        return picture.repeat(self._zoom, 0).repeat(self._zoom, 1)


def _is_image(space: spaces.Space) -> bool:
    if not isinstance(space, spaces.Box) or not 2 <= len(space.shape) <= 4:
        return False
    is_bytes = space.dtype == np.uint8 and space.high.max() == 255
    is_wide = min(_plane(space.low).shape[:2]) >= _LEAST_SIDE
    return bool(is_wide and (is_bytes or space.low.size > MAX_NUMBERS))


def _plane(image: np.ndarray) -> np.ndarray:
    """As (height, width, 1 or 3). Of a stack of frames, the newest; of RGBA, the colours."""
    if image.ndim == 4:
        image = image[-1]
    if image.ndim == 2:
        return image[..., None]
    if image.shape[0] < min(image.shape[1:]):
        return np.moveaxis(image if len(image) == 3 else image[-1:], 0, -1)
    return image[..., :3] if image.shape[2] in (3, 4) else image[..., -1:]


class Levers:
    """A Box, MultiDiscrete or MultiBinary action, each part of which is set from 0 to 1."""

    SPACES = (spaces.Box, spaces.MultiDiscrete, spaces.MultiBinary)

    def __init__(self, space: Any) -> None:
        self._space, self._is_whole = space, space.dtype.kind != "f"
        if isinstance(space, spaces.Box):
            low, high = space.low, space.high
        elif isinstance(space, spaces.MultiDiscrete):
            low, high = space.start, space.start + space.nvec - 1
        else:
            low, high = np.zeros(space.shape), np.ones(space.shape)
        low, high = low.astype(float).ravel(), high.astype(float).ravel()
        # An open end is put at ±1, or 1 beyond the other end if that is further.
        self._low = np.where(np.isfinite(low), low, np.minimum(high - 1, -1))
        self._high = np.where(np.isfinite(high), high, np.maximum(low + 1, 1))

    def __len__(self) -> int:
        return len(self._low)

    def amounts(self, outputs: np.ndarray) -> np.ndarray:
        shares, span = np.nan_to_num(outputs).clip(0, 1), self._high - self._low
        steps = np.floor(shares * (span + 1)) if self._is_whole else shares * span
        return np.minimum(self._low + steps, self._high)

    def action(self, amounts: np.ndarray) -> np.ndarray:
        return amounts.astype(self._space.dtype).reshape(self._space.shape)

    def constants(self, names: Sequence[str]) -> dict[str, np.ndarray]:
        """Every part at rest, which is as near to 0 as it goes; then each alone at either end."""
        rest = np.clip(0.0, self._low, self._high)
        found = {"at rest": rest}
        for place, name in enumerate(names):
            for end in (self._low[place], self._high[place]):
                if end != rest[place]:
                    found[f"{name} at {end:g}"] = np.where(np.arange(len(rest)) == place, end, rest)
        return found
