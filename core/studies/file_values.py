"""Parameters as a study file gives them: single values, lists and ranges."""

from collections.abc import Iterator, Mapping
from typing import Any

from core.errors import NeatbenchError
from core.parameters import Value
from core.runs.settings import Settings

INSTEAD = {
    "run.game": "games",
    "run.level": "levels",
    "run.agent": "agents",
    "run.seed": "first_seed",
    "run.episodes": "repeats",
}


def listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given]


def single_values(table: Mapping[str, Any]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for key, value in (_checked(*leaf) for leaf in _leaves(table)):
        if values.setdefault(key, value) != value:
            raise NeatbenchError(f"{key} is given twice.")
    return values


def read_lists(table: Mapping[str, Any], whose: str) -> dict[str, list[Value]]:
    lists: dict[str, list[Value]] = {}
    for spelled, given in _leaves(table):
        if not (checked := [_checked(spelled, value) for value in listed(given)]):
            raise NeatbenchError(f"The {whose} gives no values for {spelled}.")
        if (key := checked[0][0]) in lists:
            raise NeatbenchError(f"{key} is given twice.")
        lists[key] = list(dict.fromkeys(value for _, value in checked))
    return lists


def read_ranges(table: Mapping[str, Any]) -> dict[str, list[Value]]:
    if not (ranges := read_lists(table, "search")):
        raise NeatbenchError("A search needs a range, such as ranges.planner.calls = [100, 1000].")
    for key, values in ranges.items():
        if len(values) < 2 or (are_ends(values) and float(values[0]) > float(values[1])):
            raise NeatbenchError(
                f"The range of {key} needs a low and a higher end, or several choices."
            )
    return ranges


def are_ends(values: Any) -> bool:
    return len(values) == 2 and type(values[0]) in (int, float)


def _leaves(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Dotted keys, whether the file spells them in quotes, with dots or as tables."""
    for key, given in table.items():
        if isinstance(given, dict):
            yield from _leaves(given, f"{prefix}{key}.")
        else:
            yield prefix + key, given


def _checked(key: str, given: object) -> tuple[str, Value]:
    if instead := INSTEAD.get(key.strip().lower()):
        raise NeatbenchError(f"A study sets {key} for each play; use {instead!r} instead.")
    return Settings.checked(key, given)
