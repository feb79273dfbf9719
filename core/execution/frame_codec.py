"""Runs of pictures, packed small: the first in full, then only the pixels that change."""

import struct
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import zstandard

from core.contracts.rendered import shrunk
from core.errors import NeatbenchError

CHUNK_FRAMES = 32  # pictures to pack together: more saves room, fewer is quicker to open
_HEADER = struct.Struct("<4I")  # pictures, height, width, colours
_MAX_BYTES = 1 << 27
_SMALL_PIXELS = 256 * 256  # larger pictures are compressed less, in half the time
_DAMAGED = "The pictures of this episode are damaged."


def pack_frames(frames: Sequence[np.ndarray]) -> bytes:
    """Pack about `CHUNK_FRAMES` RGB pictures without loss. Black fills all up to one size."""
    height, width = (max(frame.shape[axis] for frame in frames) for axis in (0, 1))
    rows = [_filled(frame, height, width).reshape(height, -1) for frame in frames]
    places, colours = [np.arange(height * width)], [_colours(rows[0])]
    for number, (before, now) in enumerate(pairwise(rows), 1):
        # Most of a picture stands still, so only the lines that changed are read by pixel.
        lines = np.flatnonzero((before != now).any(axis=1))
        drawn = _colours(now[lines])
        changed = np.flatnonzero(drawn != _colours(before[lines]))
        places.append((number * height + lines[changed // width]) * width + changed % width)
        colours.append(drawn[changed])
    palette = np.unique(all_colours := np.concatenate(colours))
    head = _HEADER.pack(len(frames), height, width, len(palette)) + palette.astype("<u4").tobytes()
    kind = _index_type(len(palette))
    data = np.zeros(len(head) + len(frames) * height * width * kind.itemsize, np.uint8)
    data[: len(head)] = np.frombuffer(head, np.uint8)
    indices = data[len(head) :].view(kind)  # 0 is "as before"
    indices[np.concatenate(places)] = palette.searchsorted(all_colours) + 1
    return compress(data.data, 6 if height * width <= _SMALL_PIXELS else 3)


def pack_within(frames: Sequence[np.ndarray], limit: int) -> bytes:
    """As `pack_frames`, at a half or a quarter of the size if it takes over `limit` bytes."""
    for factor in (1, 2, 4):
        if len(chunk := pack_frames([shrunk(frame, factor) for frame in frames])) <= limit:
            break
    return chunk


def unpack_frame(chunk: bytes, place: int) -> np.ndarray:
    """One of the pictures that `pack_frames` was given."""
    palette, indices = _open(chunk)
    return palette.take(indices[place], axis=0, mode="clip")


def compress(data: bytes | memoryview, level: int = 6) -> bytes:
    return zstandard.compress(data, level)


def decompress(data: bytes) -> bytes:
    """Refuses what would grow too large, since the data may come from a stranger's file."""
    try:
        if 0 <= zstandard.frame_content_size(data) <= _MAX_BYTES:
            return zstandard.decompress(data)
    except zstandard.ZstdError:
        pass
    raise NeatbenchError(_DAMAGED)


def _filled(frame: np.ndarray, height: int, width: int) -> np.ndarray:
    if frame.shape[:2] == (height, width):
        return frame
    return np.pad(frame, ((0, height - frame.shape[0]), (0, width - frame.shape[1]), (0, 0)))


def _colours(pixels: np.ndarray) -> np.ndarray:
    """Each pixel as red + 256 green + 65536 blue."""
    data = pixels.tobytes() + b"\0"
    return np.ndarray(len(data) // 3, "<u4", data, strides=(3,)) & 0xFFFFFF


def _index_type(colours: int) -> np.dtype:
    return np.min_scalar_type(colours).newbyteorder("<")


@lru_cache(maxsize=6)
def _open(chunk: bytes) -> tuple[np.ndarray, np.ndarray]:
    data = decompress(chunk)
    try:
        *shape, colours = _HEADER.unpack_from(data)
        # The four bytes before the palette stand in for index 0, which no finished picture has.
        palette = np.frombuffer(data, np.uint8, 4 * colours + 4, _HEADER.size - 4).reshape(-1, 4)
        indices = np.frombuffer(data, _index_type(colours), offset=_HEADER.size + 4 * colours)
        indices = indices.reshape(shape).copy()
    except (struct.error, ValueError):
        raise NeatbenchError(_DAMAGED) from None
    for place in range(1, len(indices)):
        indices[place] += indices[place - 1] * (indices[place] == 0)
    return palette[:, :3].copy(), indices
