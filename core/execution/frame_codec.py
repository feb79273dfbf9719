"""Runs of pictures, packed small: the first in full, then only the pixels that change."""

import struct
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import zstandard

from core.errors import NeatbenchError

CHUNK_FRAMES = 32  # pictures to pack together: more saves room, fewer is quicker to open
_HEADER = struct.Struct("<4I")  # pictures, height, width, colours
_MAX_BYTES = 1 << 26
_DAMAGED = "The pictures of this episode are damaged."


def pack_frames(frames: Sequence[np.ndarray]) -> bytes:
    """Pack about `CHUNK_FRAMES` RGB pictures of one size, without loss."""
    padded = np.zeros((len(frames), *frames[0].shape[:2], 4), np.uint8)
    for picture, frame in zip(padded, frames, strict=True):
        for channel in range(3):
            picture[..., channel] = frame[..., channel]
    colours = padded.view("<u4")[..., 0]
    changed = np.ones(colours.shape, bool)
    changed[1:] = colours[1:] != colours[:-1]
    palette = np.unique(colours[changed])
    indices = np.zeros(colours.shape, _index_type(len(palette)))  # 0 is "as before"
    indices[changed] = palette.searchsorted(colours[changed]) + 1
    header = _HEADER.pack(*colours.shape, len(palette))
    return compress(header + palette.tobytes() + indices.tobytes())


def unpack_frame(chunk: bytes, place: int) -> np.ndarray:
    """One of the pictures that `pack_frames` was given."""
    palette, indices = _open(chunk)
    return palette.take(indices[place], axis=0, mode="clip")


def compress(data: bytes) -> bytes:
    return zstandard.compress(data, 6)


def decompress(data: bytes) -> bytes:
    """Refuses what would grow too large, since the data may come from a stranger's file."""
    try:
        if 0 <= zstandard.frame_content_size(data) <= _MAX_BYTES:
            return zstandard.decompress(data)
    except zstandard.ZstdError:
        pass
    raise NeatbenchError(_DAMAGED)


def _index_type(colours: int) -> np.dtype:
    return np.min_scalar_type(colours).newbyteorder("<")


@lru_cache(maxsize=4)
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
