"""What a plugin's method keeps and measures. Both must survive a recording unchanged."""

import numbers
import re
import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from core.errors import NeatbenchError
from core.plugins.call import Call

MAX_METRICS = 32
_METRIC = re.compile(r"[^\W\d_][\w ]{0,39}")


def plain(data: Any, call: Call, owner: str) -> Any:
    """A copy of `owner`.memory, if a snapshot would give this data back unchanged."""
    if isinstance(data, np.number | np.bool_):
        data = data.item()
    if isinstance(data, np.ndarray) and data.dtype.kind in "biuf":
        return data.copy()
    if type(data) is list:
        return [plain(each, call, owner) for each in data]
    if type(data) is dict and all(isinstance(key, str) and key != "$" for key in data):
        return {key: plain(each, call, owner) for key, each in data.items()}
    if data is None or isinstance(data, bool | int | float | str):
        return data
    raise call.mistake(
        f"left {reprlib.repr(data)} in {owner}.memory, which holds only numbers, text, arrays "
        "of numbers, lists, and dicts with text keys"
    )


class Metrics:
    """Gathers a generation's metrics."""

    def __init__(self) -> None:
        self._names: set[str] = set()  # of the whole run
        self._values: dict[str, float] = {}

    def add(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            if not _METRIC.fullmatch(name):
                raise NeatbenchError(
                    f"A metric's name is up to 40 letters, digits, spaces and _, and starts with "
                    f"a letter; not {name!r}."
                )
            if not isinstance(value, numbers.Real | np.bool_):
                raise NeatbenchError(f"The metric {name} is a number, not {reprlib.repr(value)}.")
            self._names.add(name)
            if len(self._names) > MAX_METRICS:
                raise NeatbenchError(f"A run has at most {MAX_METRICS} metrics.")
            self._values[name] = float(value)

    def take(self) -> dict[str, float] | None:
        values, self._values = self._values, {}
        return values or None
