"""A plugin's sensor, in the place of the object sensor."""

import reprlib
from collections.abc import Mapping

import numpy as np

from core.contracts.game import RUNNING
from core.games.vgdl.game import GridGame
from core.games.vgdl.object_sensor import ObjectSensor
from core.games.vgdl.state_view import GridState
from core.plugins.call import Call

MAX_INPUTS = 1000


class PluginSensor(ObjectSensor):
    """Reads every name that the real game has given since `reset`; one that is left out reads 0."""

    def __init__(self, game: GridGame, call: Call) -> None:
        super().__init__(game)
        self._call, self._real = call, GridState(game, self)

    def reset(self) -> None:
        super().reset()
        self.known: tuple[str, ...] = ()

    def refresh(self) -> bool:
        super().refresh()
        before, self.known = self.known, tuple(dict.fromkeys([*self.known, *self._ask(self._real)]))
        if not all(isinstance(name, str) for name in self.known):
            raise self._call.mistake("gave an input whose name is not text")
        if not 0 < len(self.known) <= MAX_INPUTS:
            raise self._call.mistake(f"gave {len(self.known):,} inputs, not 1 to {MAX_INPUTS:,}")
        return self.known != before

    def read(self) -> np.ndarray:
        if self._game.outcome != RUNNING:
            return np.zeros(len(self.known))
        return np.array(self.inputs(self._real))

    def inputs(self, state: GridState) -> list[float]:
        given = self._ask(state)
        return [self._call.number(given.get(name, 0.0), name) for name in self.known]

    @property
    def names(self) -> tuple[str, ...]:
        return self.known

    def _ask(self, state: GridState) -> Mapping[str, float]:
        if not isinstance(given := self._call(state), Mapping):
            raise self._call.mistake(f"gave {reprlib.repr(given)}, not a dict of numbers by name")
        return given
