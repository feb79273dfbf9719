"""Records as tables. Like fields lie together, where compression finds what changed."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from operator import attrgetter
from typing import Any, Protocol
from weakref import proxy

import numpy as np
from numpy.typing import DTypeLike

from core.recording.plain import conformed
from core.runs.history import end_to_end

Cell = Callable[[int], Any]  # a column's value in a row


class Column(Protocol):
    def write(self, values: list[Any], tables: "Writer") -> Any:
        """One field of many records, as plain data."""

    def read(self, stored: Any, tables: "Reader") -> Cell: ...


@dataclass(frozen=True)
class Table:
    """How one class of record is stored. The names are the file's, and never change."""

    record: type
    columns: dict[str, Column]
    fields: dict[str, str] = field(default_factory=dict)  # by column, where the names differ
    # For a column that older files lack: its value, from the record's other fields.
    derived: dict[str, Callable[[dict[str, Any]], Any]] = field(default_factory=dict)
    is_sound: Callable[[Any], object] = lambda _: True  # whether the views can draw it


@dataclass(frozen=True)
class Values:
    """A JSON list."""

    decode: Callable[[Any], Any]
    encode: Callable[[Any], Any] | None = None

    def write(self, values: list[Any], tables: "Writer") -> Any:
        return list(map(self.encode, values)) if self.encode else values

    def read(self, stored: Any, tables: "Reader") -> Cell:
        return lambda row: self.decode(stored[row])


@dataclass(frozen=True)
class Arrays:
    """Each row's shape, or null, and all their elements end to end."""

    dtype: DTypeLike
    shape: tuple[int | None, ...] = (None,)  # None stands for any length

    def write(self, values: list[Any], tables: "Writer") -> Any:
        return {
            "shapes": [None if value is None else value.shape for value in values],
            "elements": end_to_end([value for value in values if value is not None], self.dtype),
        }

    def read(self, stored: Any, tables: "Reader") -> Cell:
        shapes, elements = stored["shapes"], conformed(stored["elements"], np.dtype(self.dtype))
        sizes = (0 if shape is None else math.prod(map(int, shape)) for shape in shapes)
        starts = list(accumulate(sizes, initial=0))

        def cell(row: int) -> Any:
            if shapes[row] is None:
                return None
            array = elements[starts[row] : starts[row + 1]].reshape(shapes[row])
            if any(
                want not in (None, has) for want, has in zip(self.shape, array.shape, strict=True)
            ):
                raise ValueError("an array has the wrong shape")
            return array[()]

        return cell


@dataclass(frozen=True)
class Rows:
    """For each row, a row of another table, or null. A record that is shared is stored once."""

    table: str

    def write(self, values: list[Any], tables: "Writer") -> Any:
        return tables.place(self.table, values)

    def read(self, stored: Any, tables: "Reader") -> Cell:
        return lambda row: None if stored[row] is None else tables.get(self.table, stored[row])


class Writer:
    """Gathers records. A table must come before those that it points to in `layout`."""

    def __init__(self, layout: Mapping[str, Table]) -> None:
        self._layout = layout
        self._records: dict[str, dict[int, Any]] = {name: {} for name in layout}
        self._rows: dict[int, int] = {}

    def place(self, table: str, values: Sequence[Any]) -> list[int | None]:
        """Each value's row in a table; None for a value that does not belong there."""
        records, rows, kind = self._records[table], self._rows, self._layout[table].record
        for value in values:
            if type(value) is kind and id(value) not in records:
                rows[id(value)] = len(records)
                records[id(value)] = value
        return [rows[id(value)] if type(value) is kind else None for value in values]

    def tables(self) -> dict[str, dict[str, Any]]:
        stored = {}
        for name, table in self._layout.items():
            if records := list(self._records[name].values()):
                stored[name] = {
                    key: column.write(
                        list(map(attrgetter(table.fields.get(key, key)), records)), self
                    )
                    for key, column in table.columns.items()
                }
        return stored


class Reader:
    """Builds records when they are asked for, each once.

    A column that the file lacks leaves its field at the default, and an unknown one is ignored.
    """

    def __init__(self, layout: Mapping[str, Table], stored: Mapping[str, Any]) -> None:
        self._layout, self._stored = layout, stored
        self._cells: dict[str, list[tuple[str, Cell]]] = {}
        self._built: dict[tuple[str, int], Any] = {}

    def get(self, name: str, row: int) -> Any:
        if (name, row) not in self._built:
            self._built[name, row] = self._build(name, row)
        return self._built[name, row]

    def _build(self, name: str, row: int) -> Any:
        table, stored = self._layout[name], self._stored[name]
        if name not in self._cells:
            # The proxy avoids a cycle, which would keep megabytes until the collector runs.
            self._cells[name] = [
                (table.fields.get(key, key), column.read(stored[key], proxy(self)))
                for key, column in table.columns.items()
                if key in stored
            ]
        values = ((key, cell(row)) for key, cell in self._cells[name])
        fields = {key: value for key, value in values if value is not None}
        fields |= {key: find(fields) for key, find in table.derived.items() if key not in stored}
        record = table.record(**fields)
        if not table.is_sound(record):
            raise ValueError(f"a stored {name} contradicts itself")
        return record
