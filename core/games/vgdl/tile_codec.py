"""A grid game's tiles as text, to travel in jobs and in files.

An agent is trained on their pixels, so other art would blind it.
"""

import base64
import math

import numpy as np
import zstandard

from core.errors import NeatbenchError
from core.games.vgdl.catalogue import GridSource

_SIDES = (10, 5, 2, 1)  # of a cell; at 10, the paper's patches line up with the cells
_MAX_PIXELS = 40_000  # about an Atari screen's


def pack_tiles(source: GridSource) -> str:
    """RGBA by type, facing, row and column; compressed, in base 64."""
    from core.contracts.grid_picture import resized
    from core.games.vgdl.look import build_look

    look = build_look(source.open(), source)
    cells = look.width * look.height // look.block**2
    side = next(side for side in _SIDES if cells * side**2 <= _MAX_PIXELS)
    tiles = np.array([resized(tile, side) for facings in look.tiles for tile in facings])
    tiles[..., :3] *= 255 / np.maximum(tiles[..., 3:], 1e-9)
    packed = zstandard.compress(tiles.round().clip(0, 255).astype(np.uint8).tobytes())
    return base64.b64encode(packed).decode()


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
