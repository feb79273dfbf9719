"""One level of a grid game as text alone, tiles included, to travel in jobs and in files.

The tiles are part of it because an agent is trained on their pixels: other art would blind it.
"""

import base64
import math
from dataclasses import dataclass

import numpy as np
import zstandard

from core.errors import NeatbenchError
from core.games.vgdl.catalogue import GridSource

_SIDES = (10, 5, 2, 1)  # of a cell; at 10, the paper's patches line up with the cells
_MAX_PIXELS = 40_000  # about an Atari screen's


@dataclass(frozen=True)
class PortableGrid:
    title: str
    level_name: str  # as `run.level` gave it
    rules: str
    level: str
    tiles: str  # RGBA by type, facing, row and column; compressed, in base 64


def pack_grid(source: GridSource, level_name: str) -> PortableGrid:
    from core.contracts.grid_picture import resized
    from core.games.vgdl.look import build_look

    look = build_look(source.open(), source)
    cells = look.width * look.height // look.block**2
    side = next(side for side in _SIDES if cells * side**2 <= _MAX_PIXELS)
    tiles = np.array([resized(tile, side) for facings in look.tiles for tile in facings])
    tiles[..., :3] *= 255 / np.maximum(tiles[..., 3:], 1e-9)
    packed = zstandard.compress(tiles.round().clip(0, 255).astype(np.uint8).tobytes())
    text = base64.b64encode(packed).decode()
    return PortableGrid(source.title, level_name.strip(), source.rules, source.level, text)


def read_tiles(text: str, types: int) -> np.ndarray:
    """Packed RGBA, uint32 (5 types, side, side)."""
    try:
        packed = base64.b64decode(text)
        side = math.isqrt(zstandard.frame_content_size(packed) // (20 * types))
        if side in _SIDES:
            return np.frombuffer(zstandard.decompress(packed), "<u4").reshape(5 * types, side, side)
    except (ValueError, zstandard.ZstdError):
        pass
    raise NeatbenchError("The game's tiles are damaged, or belong to other rules.")
