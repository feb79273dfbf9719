"""A grid game as a plugin sees it: a view to read during one call, which cannot change it."""

import numpy as np

from core.contracts.game import LOST, WON
from core.contracts.records import WIN_VALUE
from core.errors import NeatbenchError, suggestion
from core.games.vgdl import layout as at
from core.games.vgdl.game import GridGame
from core.games.vgdl.object_sensor import ObjectSensor


class GridState:
    """Places are in cells from the top left, and are fractions between cells."""

    def __init__(self, game: GridGame, sensor: ObjectSensor) -> None:
        """`sensor` reads the real game, of which `game` may be a copy."""
        self._game, self._real_sensor, self._sensor = game, sensor, ObjectSensor(game)
        types = game.description.types
        self._ids = {each.name: place for place, each in enumerate(types)}
        self._covers = [
            np.array([place in each.lineage for each in types]) for place in range(len(types))
        ]

    @property
    def score(self) -> float:
        return self._game.score

    @property
    def ticks(self) -> int:
        return self._game.ticks

    @property
    def won(self) -> bool:
        return self._game.outcome == WON

    @property
    def lost(self) -> bool:
        return self._game.outcome == LOST

    @property
    def value(self) -> float:
        """The built-in heuristic's."""
        return WIN_VALUE if self.won else -WIN_VALUE if self.lost else self.score

    @property
    def senses(self) -> dict[str, float]:
        """The built-in sensor's."""
        self._sensor.plan = self._real_sensor.plan
        return dict(zip(self._sensor.names, self._sensor.read().tolist(), strict=True))

    @property
    def size(self) -> tuple[int, int]:
        game = self._game
        return game.width // game.block, game.height // game.block

    @property
    def avatar(self) -> tuple[float, float]:
        return self._own(at.X) / self._game.block, self._own(at.Y) / self._game.block

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(self._ids)

    def sprites(self, name: str) -> list[tuple[float, float]]:
        """The places of the sprites of a type, and of the types under it."""
        covered = self._covers[self._id(name)]
        sprites = self._game.all_sprites()
        return list(map(tuple, (sprites[covered[sprites[:, 0]], 1:3] / self._game.block).tolist()))

    def holds(self, resource: str) -> int:
        store = self._game.stores.get(self._id(resource))
        return self._own(store) if store else 0

    def _own(self, field: int) -> int:
        state = self._game.state
        return state.item(state.item(at.PLAYER) + field)

    def _id(self, name: str) -> int:
        if name not in self._ids:
            hint = suggestion(str(name), self._ids) or f" It has: {', '.join(self._ids)}."
            raise NeatbenchError(f"{self._game.name} has no sprite type {name!r}.{hint}")
        return self._ids[name]
