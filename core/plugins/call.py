"""A part as a run calls it: with its current parameters, and its mistakes traced to their lines."""

import math
import reprlib
from collections.abc import Callable, Mapping
from typing import Any

from core.errors import NeatbenchError
from core.parameters import Value
from core.plugins.parts import Part


class Call:
    def __init__(self, part: Part, values: Callable[[], Mapping[str, Value]]) -> None:
        """`values` gives the part's parameters as they are now."""
        assert part.source is not None
        self.part, self._source, self._values = part, part.source, values
        self._function = part.source.declarations()[part.name].function
        self._line = self._function.__code__.co_firstlineno

    @property
    def values(self) -> Mapping[str, Value]:
        return self._values()

    def __call__(self, *arguments: object) -> Any:
        return self.guarded(self._function, *arguments, **self.values)

    def guarded(self, function: Callable[..., Any], /, *arguments: object, **values: Value) -> Any:
        try:
            return function(*arguments, **values)
        except _Traced:  # a heuristic's mistake, on its way out through a planner
            raise
        except (Exception, SystemExit) as error:
            raise _Traced(str(self._source.blame(error, self._line))) from error

    def mistake(self, text: str, line: int | None = None) -> NeatbenchError:
        """`text` goes on from "The heuristic hungry"."""
        error = NeatbenchError(f"The {self.part.kind} {self.part.name} {text}.")
        return _Traced(str(self._source.blame(error, line or self._line)))

    def number(self, given: Any, name: str = "") -> float:
        try:
            if math.isfinite(given):
                return float(given)
        except (TypeError, OverflowError):
            pass
        place = f" for {name!r}" if name else ""
        raise self.mistake(f"gave {reprlib.repr(given)}{place}, which is not a finite number")


class _Traced(NeatbenchError):
    """Its text names a plugin's file and line."""
