"""Attention's votes in one picture, worked out again without the compiler."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.contracts.records import AttentionMaps, Sight
from core.sensors.colours import colour_table
from core.sensors.heat import as_heat


class Patches:
    """A picture's distinct patches. Few are, so that sums over them are quick."""

    def __init__(self, rgb: np.ndarray, size: int, stride: int) -> None:
        windows = sliding_window_view(rgb, (size, size, 3))[::stride, ::stride]
        self.grid, self.size, self.stride = windows.shape[:2], size, stride
        rows = np.ascontiguousarray(windows).reshape(-1, 3 * size * size)
        distinct = np.unique_all(rows.view(f"V{rows.shape[1]}").reshape(-1))
        self.pixels = rows[distinct.indices].reshape(-1, size * size, 3)
        self.kinds, self.counts = distinct.inverse_indices, distinct.counts


class Votes:
    """Each patch shares one vote among all patches. A patch's importance is what it gets."""

    def __init__(self, patches: Patches, maps: AttentionMaps) -> None:
        self._patches, pixels = patches, patches.pixels
        if len(maps.marks):
            marked = colour_table(maps.marks)[(pixels >> 3).astype(int) @ [1, 32, 1024]]
            pixels = marked[..., None] >> np.arange(0, 24, 8) & 255
        values, table = pixels.reshape(len(pixels), -1) / 255, maps.table.astype(float)
        queries, keys = (values @ each[:, :-1].T + each[:, -1] for each in table)
        self.is_unanimous = not table[0, :, :-1].any()  # all patches have one query
        scores = queries @ keys.T / math.sqrt(values.shape[1])
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        self._shares = shares / (shares @ patches.counts)[:, None]
        self.importance = (patches.counts @ self._shares)[patches.kinds].reshape(patches.grid)

    def given_to(self, patch: int) -> np.ndarray:
        """The part of each patch's vote that goes to this one."""
        kinds = self._patches.kinds
        return self._shares[kinds, kinds[patch]].reshape(self._patches.grid)

    def sight(self) -> Sight:
        """With the most important patch alone."""
        heat, extremes = as_heat(self.importance)
        first = np.array([self.importance.argmax()], np.int16)
        return Sight(first, heat, self._patches.size, self._patches.stride, extremes)
