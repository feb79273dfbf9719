"""A part as a run calls it: with its current parameters, and its mistakes traced to their lines."""

import math
import reprlib
from collections.abc import Callable, Generator, Mapping
from typing import Any

from core.errors import NeatbenchError
from core.parameters import Value
from core.plugins.declare import TIMES
from core.plugins.parts import Part


class Call:
    def __init__(
        self,
        part: Part,
        values: Callable[[], Mapping[str, Value]],
        now: Callable[[], tuple[int, int]] = lambda: (0, 0),
    ) -> None:
        """`values` gives the part's current parameters, and `now` the tick and generation."""
        assert part.source is not None
        self.part, self._source, self._values, self._now = part, part.source, values, now
        declared = part.source.declarations()[part.name]
        self._function, self._times = declared.function, declared.times
        self.companions = declared.companions
        self._line = self._function.__code__.co_firstlineno

    @property
    def values(self) -> Mapping[str, Value]:
        return self._values()

    def __call__(self, *arguments: object) -> Any:
        times = {name: self._now()[TIMES.index(name)] for name in self._times}
        return self.guarded(self._function, *arguments, **self.values, **times)

    def guarded(self, function: Callable[..., Any], /, *arguments: object, **values: Value) -> Any:
        try:
            return function(*arguments, **values)
        except _Traced:  # a heuristic's mistake, on its way out through a planner
            raise
        except (Exception, SystemExit) as error:
            raise _Traced(str(self._source.blame(error, self._line))) from error

    def resume(self, steps: Generator[Any, Any, Any], sent: object = None) -> tuple[Any, bool]:
        """What its generator yields or returns next, and whether it has ended."""

        def next_answer() -> tuple[Any, bool]:
            try:
                return steps.send(sent), False
            except StopIteration as end:
                return end.value, True

        return self.guarded(next_answer)

    def mistake(self, text: str, line: int | None = None) -> NeatbenchError:
        """`text` goes on from "The heuristic hungry"."""
        error = NeatbenchError(f"The {self.part.noun} {self.part.name} {text}.")
        return _Traced(str(self._source.blame(error, line or self._line)))

    def number(self, given: Any, name: str = "") -> float:
        try:
            if math.isfinite(given):
                return float(given)
        except (TypeError, OverflowError):
            pass
        place = f" for {name!r}" if name else ""
        raise self.mistake(f"gave {reprlib.repr(given)}{place}, which is not a finite number")

    def inputs(self, given: Any) -> Mapping[str, Any]:
        """What it returned, if that is a dict with names for keys."""
        if not isinstance(given, Mapping):
            raise self.mistake(f"gave {reprlib.repr(given)}, not a dict of numbers by name")
        return given


class _Traced(NeatbenchError):
    """Its text names a plugin's file and line."""
