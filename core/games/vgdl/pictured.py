"""A grid game as a trained agent plays it: seen as a small picture, or by its sprites."""

import numpy as np

from core.contracts.game import RUNNING, WON, PixelFrame
from core.contracts.grid_picture import BACKDROP
from core.contracts.observed_game import ObservedGame, unpacked
from core.errors import NeatbenchError
from core.games.vgdl.game import GridGame
from core.games.vgdl.inputs import sensed_types, type_inputs
from core.games.vgdl.tables import kind_of
from core.games.vgdl.tile_codec import read_tiles
from core.games.vgdl.type_sensor import sense_types
from core.kernels import kernel

_BACKDROP = BACKDROP[0] | BACKDROP[1] << 8 | BACKDROP[2] << 16
_MAX_PIXELS = 1 << 20


class PicturedGame(ObservedGame):
    def __init__(self, game: GridGame, tiles: str) -> None:
        self._game, self.name, self.actions = game, game.name, game.actions
        self._tiles = read_tiles(tiles, len(game.description.types))
        side = self._tiles.shape[1]
        shape = game.height // game.block * side, game.width // game.block * side
        if shape[0] * shape[1] > _MAX_PIXELS:
            raise NeatbenchError(f"The tiles of {game.name} are too large for its level.")
        self._picture = np.zeros(shape, "<u4")
        types = sensed_types(game.description)
        self._kinds = np.array([*map(kind_of, types.values())], np.int32)
        self.sprite_names = type_inputs(types)
        self._sensed = np.zeros(len(self.sprite_names))
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._game.reset(seed)
        self._follow()

    def step(self, action: int) -> None:
        self._game.step(action)
        self._follow()

    def _follow(self) -> None:
        game = self._game
        self._score, self._ticks = game.score, game.ticks
        self._over, self._won = game.outcome != RUNNING, game.outcome == WON

    def observe(self) -> np.ndarray:
        self._picture.fill(_BACKDROP)
        _stamp(self._game.frame().sprites, self._game.block, self._tiles, self._picture)
        return self._picture

    def observe_sprites(self) -> np.ndarray:
        sense_types(self._game.rules, self._game.state, self._kinds, self._sensed)
        return self._sensed

    def frame(self) -> PixelFrame:
        return PixelFrame(unpacked(self.observe()))

    def snapshot(self) -> bytes:
        return self._game.snapshot()

    def restore(self, snapshot: bytes) -> None:
        self._game.restore(snapshot)
        self._follow()


@kernel
def _stamp(sprites: np.ndarray, block: int, tiles: np.ndarray, picture: np.ndarray) -> None:
    """Lay each sprite's tile of packed RGBA over the picture; what falls outside is cut off."""
    side, (height, width) = tiles.shape[1], picture.shape
    for sprite in range(len(sprites)):
        tile = sprites[sprite, 0] * 5 + sprites[sprite, 3] % 5
        left, top = sprites[sprite, 1] * side // block, sprites[sprite, 2] * side // block
        for y in range(max(-top, 0), min(side, height - top)):
            for x in range(max(-left, 0), min(side, width - left)):
                over, under = tiles[tile, y, x], picture[top + y, left + x]
                if over >= 0xFF000000:
                    picture[top + y, left + x] = over & 0xFFFFFF
                elif over > 0xFFFFFF:
                    picture[top + y, left + x] = _blend(over, under)


@kernel
def _blend(over: int, under: int) -> int:
    alpha, mixed = over >> 24, 0
    for shift in range(0, 24, 8):
        new, old = over >> shift & 255, under >> shift & 255
        mixed |= (new * alpha + old * (255 - alpha) + 127) // 255 << shift
    return mixed
