"""Self-attention over a picture's patches, exact and cheap.

Few patches change from one step to the next, so only those are projected. Few are distinct, so the
softmax runs over distinct patches, weighted by their counts. The result depends on the picture and
the parameters alone, never on the pictures before.
"""

import math

import numpy as np

from core.kernels import kernel

_LANES = 64  # rows are padded to a multiple of this, so that vector loops leave no remainder
_FAST = {"reassoc", "contract", "nnan", "ninf", "nsz"}
_F = np.float32
_SMALL_SCORE = 50.0  # a softmax of scores within this needs no shift by their maximum
_LEAST_SCORE = _F(-110)  # after that shift; the floor keeps clear of slow denormals
_SIZES, _ROW, _VOTES = -3, -2, -1  # the rows of `distinct` that follow the projections


class Importance:
    """Gives each patch the sum of the votes that all patches cast for it.

    `table` is (query or key, dimension, value): a patch's weights by row, column and colour, and
    then a bias.
    """

    def __init__(
        self, table: np.ndarray, shape: tuple[int, ...], size: int, stride: int, count: int
    ) -> None:
        self._size, self._stride = size, stride
        self.values = np.zeros(count, _F)
        self.hashes = np.zeros(count, np.uint64)  # equal where attention cannot tell patches apart
        self.background = 0  # a patch of the commonest kind
        self._one_query = not table[0, :, :-1].any()
        dimensions = table.shape[1]

        # Kernels take dimensions four at a time, and a patch's values one colour after another.
        table = np.pad(table, [(0, 0), (0, -table.shape[1] % 4), (0, 0)])
        table[0] /= math.sqrt(3 * size**2) * math.log(2)  # scores become powers of two
        table = table.reshape(-1, table.shape[-1])
        weights = table[:, :-1].reshape(len(table), -1, 3).transpose(0, 2, 1) / 255
        weights = np.pad(weights.reshape(len(table), -1), [(0, 0), (0, -3 * size**2 % _LANES)])
        self._maps = weights.astype(_F, order="C"), table[:, -1].astype(_F)
        self._seen = np.full(shape, 0xFFFFFFFF, np.uint32)  # no colour, so every patch will change
        self._projections = np.zeros((count, len(table)), _F)
        self.last_key = self._projections[:, len(table) // 2 + dimensions - 1]
        self._distinct = _aligned(len(table) + 3, count + -count % _LANES)

    def weigh(self, picture: np.ndarray) -> None:
        size, stride, projections = self._size, self._stride, self._projections
        changed = _changed_patches(picture, self._seen, size, stride)
        _project(picture, changed, size, stride, *self._maps, projections, self.hashes)
        self.background = _weigh(
            projections, self.hashes, self._distinct, self._one_query, self.values
        )


def _aligned(rows: int, columns: int) -> np.ndarray:
    """Zeros that start on a cache line, since vector loads that straddle two cost double."""
    spare = np.zeros(rows * columns + 16, _F)
    return spare[-spare.ctypes.data % 64 // 4 :][: rows * columns].reshape(rows, columns)


@kernel
def _changed_patches(picture: np.ndarray, seen: np.ndarray, size: int, stride: int) -> np.ndarray:
    """Which patches differ between two pictures. `seen` then becomes a copy of `picture`."""
    height, width = picture.shape
    rows, columns = (height - size) // stride + 1, (width - size) // stride + 1
    changed = np.zeros((rows, columns), np.bool_)
    differs = np.zeros(height, np.bool_)
    for y in range(height):
        bits = np.uint32(0)
        for x in range(width):
            bits = np.uint32(bits | picture[y, x] ^ seen[y, x])
        differs[y] = bits != 0
    band = np.empty(width, np.uint32)
    for row in range(rows):
        if differs[row * stride : row * stride + size].any():
            band[:] = 0
            for y in range(row * stride, row * stride + size):
                for x in range(width if differs[y] else 0):
                    band[x] |= picture[y, x] ^ seen[y, x]
            for column in range(columns):
                bits = np.uint32(0)
                for x in range(size):
                    bits |= band[np.uint32(column * stride + x)]
                changed[row, column] = bits != 0
    for y in range(height):
        for x in range(width if differs[y] else 0):
            seen[y, x] = picture[y, x]
    return changed


@kernel(fastmath=_FAST)
def _project(
    picture: np.ndarray,
    changed: np.ndarray,
    size: int,
    stride: int,
    weights: np.ndarray,
    biases: np.ndarray,
    projections: np.ndarray,
    hashes: np.ndarray,
) -> None:
    """Compute the query and key of each changed patch, and a hash of the two."""
    area = size * size
    pixels, values = np.empty(area, np.int32), np.zeros(weights.shape[1], _F)
    offsets = (np.arange(area) // size * picture.shape[1] + np.arange(area) % size).astype(
        np.uint32
    )
    red, green, blue, flat = values[:area], values[area:], values[2 * area :], picture.reshape(-1)
    for patch in np.flatnonzero(changed):
        row, column = divmod(patch, changed.shape[1])
        corner = np.uint32((row * picture.shape[1] + column) * stride)
        for place in range(area):
            pixels[place] = flat[corner + offsets[place]]
        for place in range(area):
            red[place] = _F(np.int32(pixels[place] & 255))
            green[place] = _F(np.int32(pixels[place] >> 8 & 255))
            blue[place] = _F(np.int32(pixels[place] >> 16))
        mixed = np.uint64(0)
        for first in range(0, len(biases), 4):
            a = b = c = d = _F(0)
            for place in range(len(values)):
                a += weights[first, place] * values[place]
                b += weights[first + 1, place] * values[place]
                c += weights[first + 2, place] * values[place]
                d += weights[first + 3, place] * values[place]
            for offset, total in enumerate((a, b, c, d)):
                projected = _F(total + biases[first + offset])
                projections[patch, first + offset] = projected
                mixed = (mixed ^ projected.view(np.uint32)) * np.uint64(0x9E3779B97F4A7C15)
        hashes[patch] = mixed


@kernel
def _group(
    projections: np.ndarray, hashes: np.ndarray, distinct: np.ndarray
) -> tuple[np.ndarray, int]:
    """Each patch's group of equals, and the number of groups.

    A group gets a column of `distinct`: its projection, and under that its size.
    """
    count, width = projections.shape
    slots = np.full(1 << int(math.log2(count) + 2), -1, np.int32)
    groups, found = np.empty(count, np.uint32), 0
    sizes, words = np.zeros(count, np.int32), projections.view(np.uint64)
    for patch in range(count):
        slot = np.int64(hashes[patch] >> np.uint64(40)) & len(slots) - 1
        while slots[slot] >= 0:
            unlike = np.uint64(0)
            for word in range(width // 2):
                unlike |= words[patch, word] ^ words[np.uint32(slots[slot]), word]
            if unlike == 0:
                break
            slot = slot + 1 & len(slots) - 1
        if slots[slot] >= 0:
            groups[patch] = groups[slots[slot]]
        else:
            slots[slot], groups[patch] = patch, found
            for place in range(width):
                distinct[place, found] = projections[patch, place]
            found += 1
        sizes[groups[patch]] += 1
    for group in range(found):
        distinct[_SIZES, group] = sizes[group]
    return groups, found


@kernel(inline="always")
def _exp2(x: np.float32) -> np.float32:
    """2^x to float32's precision, for x within ±125. Unlike the library's, it can be vectorised."""
    whole = np.rint(x)
    rest = x - whole
    # The polynomial with the least relative error from −1/2 to 1/2, which is 1e-7.
    series = _F(0.0555073374) + rest * (_F(0.00967151281) + rest * _F(0.00132647272))
    series = _F(1) + rest * (_F(0.693146978) + rest * (_F(0.240222421) + rest * series))
    return np.int32(_F(series).view(np.int32) + np.int32(np.int32(whole) << 23)).view(_F)


@kernel(inline="always")
def _ordered(bits: np.int32) -> np.int32:
    """A float's bits as an integer of the same rank, and back: only its maximum is vectorised."""
    return np.int32(bits ^ np.int32(bits >> 31 & 0x7FFFFFFF))


@kernel(fastmath=_FAST, _nrt=False)
def _exponentiate_small(distinct: np.ndarray, voter: int, count: int) -> np.float32:
    """`_exponentiate` in one pass, for four dimensions and scores that cannot overflow."""
    a, b, c, d = distinct[0, voter], distinct[1, voter], distinct[2, voter], distinct[3, voter]
    sizes, row, total = distinct[_SIZES], distinct[_ROW], _F(0)
    for group in range(count):
        score = a * distinct[4, group] + b * distinct[5, group]
        row[group] = _exp2(score + c * distinct[6, group] + d * distinct[7, group])
        total += sizes[group] * row[group]
    return total


@kernel(fastmath=_FAST)
def _exponentiate(distinct: np.ndarray, voter: int, count: int) -> np.float32:
    """Compute one row of the softmax's numerators, and return its denominator."""
    sizes, row, total = distinct[_SIZES], distinct[_ROW], _F(0)
    keys, bits = (len(distinct) - 3) // 2, row.view(np.int32)
    for group in range(count):
        row[group] = 0
    for place in range(keys):
        query = distinct[place, voter]
        for group in range(count):
            row[group] += query * distinct[keys + place, group]
    top = _ordered(bits[0])
    for group in range(count):
        top = max(top, _ordered(bits[group]))
    highest = np.int32(_ordered(top)).view(_F)
    for group in range(count):
        row[group] = _exp2(max(row[group] - highest, _LEAST_SCORE))
        total += sizes[group] * row[group]
    return total


@kernel(fastmath={"contract"})
def _weigh(
    projections: np.ndarray,
    hashes: np.ndarray,
    distinct: np.ndarray,
    one_query: bool,
    importance: np.ndarray,
) -> int:
    """A patch's importance: its column's sum, in the row-wise softmax of queries times keys.

    Where all patches have one query, one votes for all. Returns a patch of the commonest kind.
    """
    groups, count = _group(projections, hashes, distinct)
    keys, padded = projections.shape[1] // 2, count + -count % _LANES
    sizes, row, votes = distinct[_SIZES], distinct[_ROW], distinct[_VOTES]
    largest = np.zeros(2 * keys, _F)
    for place in range(2 * keys):
        for group in range(count):
            largest[place] = max(largest[place], abs(distinct[place, group]))
        distinct[place, count:padded] = distinct[place, 0]  # a real group, with no members
    sizes[count:padded], votes[:padded] = 0, 0
    is_small = keys == 4 and (largest[:keys] * largest[keys:]).sum() < _SMALL_SCORE
    for voter in range(1 if one_query else count):
        voters = _F(len(groups)) if one_query else sizes[voter]
        if is_small:
            share = voters / _exponentiate_small(distinct, voter, padded)
        else:
            share = voters / _exponentiate(distinct, voter, padded)
        for group in range(padded):
            votes[group] += share * row[group]
    commonest, background = sizes[:count].argmax(), 0
    for patch in range(len(groups)):
        importance[patch] = votes[groups[patch]]
        background = patch if groups[patch] == commonest else background
    return background
