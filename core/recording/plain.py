"""Plain data as bytes: nested dicts and lists of numbers, text, bytes and numpy arrays."""

import json
import math
from typing import Any

import numpy as np
import zstandard

from core.errors import NeatbenchError

MAX_BYTES = 256 * 2**20  # of one packed value, before compression
MAX_TREE_BYTES = 16 * 2**20  # JSON grows some thirty times when it is parsed
_ALIGNMENT = 8


def pack(data: Any) -> bytes:
    """One zstd frame: a JSON tree's length, the tree, then the bytes and arrays that it names."""
    parts: list[Any] = []
    size = 0

    def attach(value: object) -> object:
        nonlocal size
        if isinstance(value, np.generic) and not isinstance(value, np.void):
            return value.item()
        array = np.frombuffer(value, np.uint8) if isinstance(value, bytes) else np.asarray(value)
        if array.dtype.hasobject:
            raise TypeError(f"{type(value).__name__} is not plain data")
        described = "bytes" if isinstance(value, bytes) else _described(array.dtype)
        note = {"$": described, "shape": array.shape, "at": size}
        parts.extend([np.ascontiguousarray(array), bytes(-array.nbytes % _ALIGNMENT)])
        size += array.nbytes + len(parts[-1])
        return note

    tree = json.dumps(data, default=attach, separators=(",", ":"), check_circular=False).encode()
    tree += b" " * (-len(tree) % _ALIGNMENT)
    if len(tree) > MAX_TREE_BYTES or 8 + len(tree) + size > MAX_BYTES:
        raise NeatbenchError(f"One step of this run is too large to record: {size:,} bytes.")
    whole = b"".join([len(tree).to_bytes(8, "little"), tree, *parts])
    return zstandard.ZstdCompressor(1, write_checksum=True).compress(whole)


def unpack(packed: bytes, *, limit: int = MAX_BYTES, writable: bool = False) -> Any:
    """What `pack` was given, with lists for tuples."""
    if not 0 <= zstandard.frame_content_size(packed) <= limit:
        raise ValueError("a part claims to be larger than the format allows")
    whole = zstandard.ZstdDecompressor().decompress(packed)
    length = int.from_bytes(whole[:8], "little")
    if length > MAX_TREE_BYTES:
        raise ValueError("a part's description is larger than the format allows")
    body = memoryview(bytearray(whole) if writable else whole)[8 + length :]
    unclaimed = len(body)

    def detach(note: dict[str, Any]) -> object:
        nonlocal unclaimed
        if "$" not in note:
            return note
        dtype = np.dtype(np.uint8) if note["$"] == "bytes" else _dtype(note["$"])
        count = math.prod(map(int, note["shape"]))
        unclaimed -= count * dtype.itemsize
        if count < 0 or unclaimed < 0:
            raise ValueError("an array lies outside its part")
        array = np.frombuffer(body, dtype, count, note["at"]).reshape(note["shape"])
        return array.tobytes() if note["$"] == "bytes" else array

    return json.loads(whole[8 : 8 + length], object_hook=detach)


def conformed(array: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """A stored array as today's type. Fields go by name, and those that it lacks are 0."""
    if array.dtype == dtype or dtype.names is None:
        return array.astype(dtype, copy=False)
    if array.size * dtype.itemsize > MAX_BYTES:
        raise ValueError("an array is larger than the format allows")
    result = np.zeros(array.shape, dtype)
    for name in set(dtype.names) & set(array.dtype.names or ()):
        shared = tuple(map(slice, map(min, result[name].shape, array[name].shape)))
        result[name][shared] = array[name][shared]
    return result


def _described(dtype: np.dtype) -> object:
    return dtype.descr if dtype.names else dtype.str


def _dtype(described: Any) -> np.dtype:
    if not isinstance(described, str):
        return np.lib.format.descr_to_dtype([tuple(field) for field in described])
    return np.dtype(described)
