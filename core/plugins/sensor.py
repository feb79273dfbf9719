"""A plugin's sensor, in the place of a game's own."""

from typing import Any

from core.plugins.call import Call

MAX_INPUTS = 1000


class PluginSensor:
    """Reads every name that the real game has given since `reset`; one that is left out reads 0."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.reset()

    def reset(self) -> None:
        self.names: tuple[str, ...] = ()

    def refresh(self, state: Any) -> bool:
        given = self._call.inputs(self._call(state))
        before, self.names = self.names, tuple(dict.fromkeys([*self.names, *given]))
        if not all(isinstance(name, str) for name in self.names):
            raise self._call.mistake("gave an input whose name is not text")
        if not 0 < len(self.names) <= MAX_INPUTS:
            raise self._call.mistake(f"gave {len(self.names):,} inputs, not 1 to {MAX_INPUTS:,}")
        return self.names != before

    def read(self, state: Any) -> list[float]:
        given = self._call.inputs(self._call(state))
        return [self._call.number(given.get(name, 0.0), name) for name in self.names]
