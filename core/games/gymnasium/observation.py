"""A Gymnasium observation as a network gets it: one picture, numbers, or both."""

import math
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any

import numpy as np
from gymnasium import spaces

from core.errors import NeatbenchError
from core.games.gymnasium.actions import MAX_NUMBERS

MAX_CELLS = 2048  # in all the layered boards that are read as numbers; larger ones are pictures
_LEAST_SIDE, _SMALL_SIDE, _LARGE_SIDE, _LARGEST_SHEET = 8, 48, 256, 512
_LEAST_BOARD = 5
_Keys = tuple[Any, ...]  # lead to a part, through Dicts and Tuples


class Observer:
    """Reads all of an observation: its pictures side by side as one, and the rest as numbers.

    A `legacy` one reads as agents of format version 1 were trained: where there is a picture,
    only the first one's last frame or layer.
    """

    def __init__(self, game: str, space: spaces.Space, legacy: bool = False) -> None:
        self._cameras: list[tuple[_Keys, _Camera]] = []
        self._numbers: list[tuple[_Keys, spaces.Space]] = []
        self.left_out: list[str] = []  # the parts that hold no numbers
        cells = 0
        if not legacy:
            cells = self._sort(space)
        elif images := [each for each in _parts(space) if len(each[0]) < 2 and _is_image(each[1])]:
            self._cameras = [(images[0][0], _Camera(images[0][1], legacy))]
        elif space.is_np_flattenable:
            self._numbers = [((), space)]
        count = sum(spaces.flatdim(part) for _, part in self._numbers)
        if not (count or self._cameras):
            found = ", ".join(self.left_out) or type(space).__name__
            raise NeatbenchError(
                f"{game} cannot be trained: its observation has no picture and no numbers, only "
                f"{found}."
            )
        if count - cells > MAX_NUMBERS:
            raise NeatbenchError(
                f"{game} cannot be trained: its observation has {count - cells:,} numbers that are "
                f"neither a picture nor a board, and the limit is {MAX_NUMBERS}."
            )
        self.names = tuple(name for each in self._numbers for name in _names(*each))
        self.is_pictured = bool(self._cameras)
        is_vector = isinstance(space, spaces.Box) and space.shape == (count,)
        # The type and shape of an observation that needs no taking apart.
        self.vector = (space.dtype, space.shape) if is_vector else None

    def _sort(self, space: spaces.Space) -> int:
        """Give each part its reader, and return the number of the boards' cells."""
        cells = 0
        for keys, part in _parts(space):
            if _is_board(part) and cells + part.low.size <= MAX_CELLS:
                cells += part.low.size
                self._numbers.append((keys, part))
            elif _is_image(part):
                self._cameras.append((keys, _Camera(part, legacy=False)))
            elif _has_numbers(part):
                self._numbers.append((keys, part))
            else:
                kind = type(part).__name__
                self.left_out.append(f"{_label(keys)!r} ({kind})" if keys else kind)
        return cells

    def numbers(self, observation: Any) -> np.ndarray:
        """One for each of `names`. Raises ValueError if the observation does not fit its space."""
        parts: list[Any] = [
            spaces.flatten(part, reduce(getitem, keys, observation)) for keys, part in self._numbers
        ]
        numbers = np.concatenate(parts, dtype=float) if parts else np.zeros(0)
        if len(numbers) != len(self.names):
            raise ValueError(f"it has {len(numbers)} numbers, not {len(self.names)}")
        return numbers

    def board(self, numbers: np.ndarray) -> np.ndarray | None:
        """The first board among `numbers` that is wide enough to draw, as (height, width, layer).

        Its values are shares of the highest that its space allows.
        """
        start = 0
        for _, part in self._numbers:
            if isinstance(part, spaces.Box) and _is_board(part) and len(part.shape) <= 4:
                cells = numbers[start : start + part.low.size].reshape(part.shape)
                layers, highest = np.dstack(_planes(cells)), float(part.high.max())
                if min(layers.shape[:2]) >= _LEAST_BOARD:
                    return layers / (highest if 0 < highest < math.inf else 1)
            start += spaces.flatdim(part)
        return None

    def picture(self, observation: Any) -> np.ndarray:
        """As packed RGB. Raises ValueError if the observation does not fit its space."""
        tiles = [
            tile
            for keys, camera in self._cameras
            for tile in camera.take(reduce(getitem, keys, observation))
        ]
        return tiles[0] if len(tiles) == 1 else _side_by_side(tiles)


class _Camera:
    """Turns a Box's frames or layers into packed RGB tiles of a size that attention can work on."""

    def __init__(self, space: spaces.Box, legacy: bool) -> None:
        self._shape, self._planes = space.shape, _last_plane if legacy else _planes
        low, high = float(space.low.min()), float(space.high.max())
        self._low, self._high = (low, high) if math.isfinite(high - low) else (0.0, 1.0)
        if _is_bytes(space):
            self._low = 0.0
        sides = self._planes(space.low)[0].shape[:2]
        self._skip = math.ceil(max(sides) / _LARGE_SIDE)
        self._zoom = max(min(math.ceil(_SMALL_SIDE / min(sides)), _LARGE_SIDE // max(sides)), 1)

    def take(self, image: Any) -> list[np.ndarray]:
        if (image := np.asarray(image)).shape not in (self._shape, *self._alike()):
            raise ValueError(f"its shape is {image.shape}, not {self._shape}")
        return [self._tile(plane[:: self._skip, :: self._skip]) for plane in self._planes(image)]

    def _alike(self) -> list[tuple[int, ...]]:
        """A grey picture may come with or without an axis for its one colour."""
        return [(*self._shape, 1), self._shape[:2]] if self._shape[2:] in ((), (1,)) else []

    def _tile(self, plane: np.ndarray) -> np.ndarray:
        if plane.dtype != np.uint8 or (self._low, self._high) != (0, 255):
            shades = (plane.astype(float) - self._low) * (255 / (self._high - self._low or 1))
            plane = np.nan_to_num(shades).clip(0, 255).round()
        padded = np.zeros((*plane.shape[:2], 4), np.uint8)
        padded[..., :3] = plane
        return padded.view("<u4")[..., 0].repeat(self._zoom, 0).repeat(self._zoom, 1)


def _parts(space: spaces.Space, keys: _Keys = ()) -> Iterator[tuple[_Keys, Any]]:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        for key, part in space.items() if isinstance(space, spaces.Dict) else enumerate(space):
            yield from _parts(part, (*keys, key))
    else:
        yield keys, space


def _label(keys: _Keys) -> str:
    return " ".join(key if isinstance(key, str) else f"part {key}" for key in keys)


def _names(keys: _Keys, space: spaces.Space) -> list[str]:
    label, count = _label(keys), spaces.flatdim(space)
    return [label] if label and count == 1 else [f"{label or 'input'} {n}" for n in range(count)]


def _has_numbers(space: spaces.Space) -> bool:
    try:
        return not isinstance(space, spaces.Text) and spaces.flatdim(space) >= 0
    except (NotImplementedError, ValueError):
        return False


def _is_bytes(space: spaces.Box) -> bool:
    return bool(space.dtype == np.uint8 and space.high.max() == 255)


def _is_image(space: spaces.Space) -> bool:
    if not isinstance(space, spaces.Box) or not 2 <= len(space.shape) <= 4:
        return False
    is_wide = min(_last_plane(space.low)[0].shape[:2]) >= _LEAST_SIDE
    return is_wide and (_is_bytes(space) or space.low.size > MAX_NUMBERS)


def _is_board(space: Any) -> bool:
    """Whether it is layers of cells, rather than a picture in grey or in colours."""
    if not isinstance(space, spaces.Box) or len(space.shape) < 3:
        return False
    if not _is_image(space):
        return True
    planes = _planes(space.low)
    if _is_bytes(space):
        return len(planes) > 1 and planes[0].shape[2] == 1
    return len(planes) > 1 or (planes[0].shape[2] == 3 and space.dtype.kind != "f")


def _planes(image: np.ndarray) -> list[np.ndarray]:
    """Every frame and layer, as (height, width, 1 or 3). RGBA is its colours, then its alpha."""
    if image.ndim == 4:
        return [plane for frame in image for plane in _planes(frame)]
    if image.ndim == 2:
        return [image[..., None]]
    if is_first := image.shape[0] < min(image.shape[1:]):
        image = np.moveaxis(image, 0, -1)
    layers = image.shape[2]
    if layers == 3 or (layers == 4 and not is_first):
        return np.dsplit(image, [3])[: layers - 2]
    return np.dsplit(image, layers)


def _last_plane(image: np.ndarray) -> list[np.ndarray]:
    """Of the newest frame, the colours, or else the last layer."""
    planes = _planes(image[-1] if image.ndim == 4 else image)
    return planes[:1] if planes[0].shape[2] == 3 else planes[-1:]


def _side_by_side(tiles: list[np.ndarray]) -> np.ndarray:
    """In reading order, on a sheet that is about square."""
    height, width = (max(tile.shape[axis] for tile in tiles) for axis in (0, 1))
    columns = math.ceil(math.sqrt(len(tiles)))
    sheet = np.zeros((math.ceil(len(tiles) / columns) * height, columns * width), "<u4")
    for place, tile in enumerate(tiles):
        top, left = place // columns * height, place % columns * width
        sheet[top : top + tile.shape[0], left : left + tile.shape[1]] = tile
    skip = math.ceil(max(sheet.shape) / _LARGEST_SHEET)
    return np.ascontiguousarray(sheet[::skip, ::skip])
