"""A grid frame as a picture.

Most sprites sit exactly on a cell and most cells hold one of a few piles of sprites, so each pile
is composed once and stamped. Only sprites between cells, and those above them, are blended singly.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from core.contracts.game import GridFrame, Look

BACKDROP = (16, 18, 28)  # shows where a cell has no opaque sprite

Pile = tuple[int, ...]  # tile numbers, from the bottom up


def draw(frame: GridFrame, look: Look, side: int) -> np.ndarray:
    """A new RGB array, uint8 (height, width, 3), in which a block is `side` pixels wide."""
    brush = _brush(look, side)
    rows, columns = look.height // look.block, look.width // look.block
    kind, x, y, facing = frame.sprites.astype(np.int64).T
    tiles = kind * 5 + facing % 5
    cells, settled = _settle(x, y, look.block, rows, columns)

    image = np.empty((rows, side, columns, side, 3), np.uint8)
    piles, pile_of_cell = _piles(cells[settled], tiles[settled], rows * columns)
    for number in np.unique(pile_of_cell).tolist():
        row, column = np.divmod(np.flatnonzero(pile_of_cell == number), columns)
        image[row, :, column] = brush.pile(piles[number])

    picture = image.reshape(rows * side, columns * side, 3)
    loose = np.stack([tiles, x * side // look.block, y * side // look.block], axis=1)[~settled]
    for tile, left, top in loose.tolist():
        brush.blend(picture, tile, left, top)
    return picture


def resized(rgba: np.ndarray, side: int) -> np.ndarray:
    """A square tile at another size, as floats (side, side, 4) with colour multiplied by alpha.

    Each new pixel is the mean of the area that it covers. That repeats pixels exactly at whole
    multiples, and keeps them sharp and equally wide at other sizes.
    """
    size = len(rgba)
    old, new = np.arange(size) * side, np.arange(side)[:, None] * size
    shares = (np.minimum(old + side, new + size) - np.maximum(old, new)).clip(0) / size
    planes = rgba.transpose(2, 0, 1).astype(float)
    planes[:3] *= planes[3] / 255
    return (shares @ planes @ shares.T).transpose(1, 2, 0)


class _Brush:
    """One look's tiles and piles at one size, each made when it is first needed."""

    def __init__(self, look: Look, side: int) -> None:
        self._tiles = look.tiles.reshape(-1, *look.tiles.shape[2:])
        self._side = side
        self._layer = lru_cache(maxsize=None)(self._make_layer)
        self.pile: Callable[[Pile], np.ndarray] = lru_cache(maxsize=512)(self._make_pile)

    def _make_layer(self, tile: int) -> tuple[np.ndarray, np.ndarray]:
        """What the tile adds to a pixel, and how much of the pixel it keeps, both in 256ths."""
        layer = resized(self._tiles[tile], self._side)
        keep = np.round(256 - layer[..., 3:] * (256 / 255)).repeat(3, axis=2)
        return (layer[..., :3] * 256 + 128).astype(np.uint16), keep.astype(np.uint16)

    def _make_pile(self, pile: Pile) -> np.ndarray:
        cell = np.full((self._side, self._side, 3), BACKDROP, np.uint8)
        for tile in pile:
            self.blend(cell, tile, 0, 0)
        return cell

    def blend(self, picture: np.ndarray, tile: int, left: int, top: int) -> None:
        """Lay a tile over the picture; what falls outside is cut off."""
        under = picture[
            max(top, 0) : max(top + self._side, 0), max(left, 0) : max(left + self._side, 0)
        ]
        row, column = max(-top, 0), max(-left, 0)
        part = np.s_[row : row + under.shape[0], column : column + under.shape[1]]
        add, keep = self._layer(tile)
        under[:] = (under * keep[part] + add[part]) >> 8


_brush = lru_cache(maxsize=6)(_Brush)


def _settle(
    x: np.ndarray, y: np.ndarray, block: int, rows: int, columns: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each sprite's cell, and whether it fills that cell with no straddling sprite beneath it."""
    left, right = ((x + reach) // block for reach in (0, block - 1))
    top, bottom = ((y + reach) // block for reach in (0, block - 1))
    inside = (left >= 0) & (right < columns) & (top >= 0) & (bottom < rows)
    fills = (left == right) & (top == bottom) & inside
    straddling = np.flatnonzero(~fills)
    first = np.full((rows, columns), len(x))
    for row in (top, bottom):
        for column in (left, right):
            touched = row[straddling].clip(0, rows - 1), column[straddling].clip(0, columns - 1)
            np.minimum.at(first, touched, straddling)
    cells = np.where(fills, top * columns + left, 0)
    return cells, fills & (np.arange(len(x)) < first.ravel()[cells])


def _piles(cells: np.ndarray, tiles: np.ndarray, count: int) -> tuple[list[Pile], np.ndarray]:
    """The distinct piles, and the number of the pile in each of `count` cells."""
    order = np.argsort(cells, kind="stable")
    cells, tiles = cells[order], tiles[order]
    heights = np.arange(len(cells)) - np.searchsorted(cells, cells)
    piles: list[Pile] = [()]
    pile_of_cell = np.zeros(count, np.int64)
    for height in range(heights.max(initial=-1) + 1):
        here = heights == height
        pairs, which = np.unique(pile_of_cell[cells[here]] << 32 | tiles[here], return_inverse=True)
        pile_of_cell[cells[here]] = len(piles) + which
        piles += [(*piles[pair >> 32], pair & 0xFFFFFFFF) for pair in pairs.tolist()]
    return piles, pile_of_cell
