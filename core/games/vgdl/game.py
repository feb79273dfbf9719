"""A VGDL game in play."""

import zlib

import numpy as np

from core.contracts.game import Game, GridFrame
from core.errors import NeatbenchError
from core.games.vgdl import layout as at
from core.games.vgdl.compile import compile_game
from core.games.vgdl.level import parse_level
from core.games.vgdl.memory import constants, wide, words
from core.games.vgdl.model import advance, reseed
from core.games.vgdl.parse import parse_rules
from core.games.vgdl.sprites import following, position
from core.games.vgdl.strays import recall
from core.games.vgdl.tables import kind_of
from core.kernels import kernel


class GridGame(Game):
    """`rules_file` and `level_file` are only used in messages."""

    def __init__(
        self,
        rules: str,
        level: str,
        name: str = "game",
        rules_file: str = "rules",
        level_file: str = "level",
    ) -> None:
        self.name = name
        self.description = parse_rules(rules, rules_file)
        cells = parse_level(level, self.description, level_file)
        self.warnings = self.description.warnings + cells.warnings
        self.block = cells.block
        self.width, self.height = cells.columns * cells.block, cells.rows * cells.block
        program = compile_game(self.description, cells, level_file)
        self.actions, self.rules, self.stores = program.actions, program.rules, program.stores
        self.state = np.zeros(program.state_size, np.int32)
        self._start, self._words = program.start, words(self.state)
        self._seal = zlib.crc32(program.start.data, zlib.crc32(program.rules.data))
        self._drawn = self.rules[
            self.rules[at.DRAW_ORDER] + 1 : self.rules[self.rules[at.DRAW_ORDER]]
        ]
        self._kinds = np.array([*map(kind_of, range(len(self.description.types)))], np.int32)
        self.reset(0)

    def reset(self, seed: int) -> None:
        """As in GVGAI, the seed is read as a signed 32-bit number."""
        self.state[at.KEPT : len(self._start)] = self._start[at.KEPT :]
        reseed(self.state, (int(seed) + 2**31) % 2**32 - 2**31)

    def step(self, action: int) -> None:
        if not 0 <= action < len(self.actions):
            raise NeatbenchError(f"{self.name} has no action number {action}.")
        advance(self.rules, self.state, int(action))

    @property
    def score(self) -> float:
        return float(wide(self._words, at.SCORE))

    @property
    def ticks(self) -> int:
        return self._words[at.TICK]

    @property
    def outcome(self) -> int:
        return self._words[at.OUTCOME]

    def frame(self) -> GridFrame:
        return GridFrame(self._sprites(self.state, self._drawn, False))

    def all_sprites(self) -> np.ndarray:
        """Rows as in a frame, but by type id, and with invisible, dead and far-off sprites too."""
        return self._sprites(self.state[: self._words[at.TOP]].copy(), self._kinds, True)

    def sprite_positions(self) -> dict[str, list[tuple[int, int]]]:
        """Each type that has sprites, with their places, oldest first."""
        found: dict[str, list[tuple[int, int]]] = {}
        for place, x, y, _ in self.all_sprites().tolist():
            found.setdefault(self.description.types[place].name, []).append((x, y))
        return found

    def snapshot(self) -> bytes:
        """The state's words, after a checksum of them and of the game that they belong to."""
        body = self.state[at.KEPT : self._words[at.TOP]].tobytes()
        return zlib.crc32(body, self._seal).to_bytes(4, "little") + body

    def restore(self, snapshot: bytes) -> None:
        body = snapshot[4:]
        if not body or zlib.crc32(body, self._seal).to_bytes(4, "little") != snapshot[:4]:
            raise NeatbenchError(
                f"The saved state of {self.name} is damaged, or is from another level or release."
            )
        self.state[at.KEPT : at.KEPT + len(body) // 4] = np.frombuffer(body, np.int32)

    def _sprites(self, state: np.ndarray, kinds: np.ndarray, every: bool) -> np.ndarray:
        sprites = np.empty((self._words[at.POPULATION], 4), np.int32)
        return sprites[: _list_sprites(self.rules, state, kinds, every, sprites)]


@kernel(_nrt=False)
def _list_sprites(
    rules: np.ndarray, state: np.ndarray, kinds: np.ndarray, every: bool, sprites: np.ndarray
) -> int:
    """Fill rows of type id, x, y and facing. `every` adds dead avatars, and recalls strays."""
    table, now, row = constants(rules), words(state), 0
    for item in range(len(kinds)):
        kind = constants(kinds)[item]
        if every:
            recall(now, kind)
        template, sprite = table[kind + at.TEMPLATE], following(table, now, kind, 0)
        while sprite:
            if sprite < 0:
                x, y = table[template + at.FACE_X], table[template + at.FACE_Y]
            else:
                x, y = now[sprite + at.FACE_X], now[sprite + at.FACE_Y]
            sprites[row, 0] = (kind - at.FIRST_KIND) // at.KIND_SIZE
            sprites[row, 1], sprites[row, 2] = position(table, now, sprite)
            if abs(x) > abs(y):
                sprites[row, 3] = at.RIGHT if x > 0 else at.LEFT
            else:
                sprites[row, 3] = -1 if y == 0 else at.DOWN if y > 0 else at.UP
            row += every or sprite < 0 or not now[sprite + at.FLAGS] & at.DEAD
            sprite = following(table, now, kind, sprite)
    return row
