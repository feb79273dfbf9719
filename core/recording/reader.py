"""Read a recording, finished or still growing. Needs no compiled kernel, and runs no game."""

import json
import math
import operator
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from assets import SAMPLES
from core.errors import NeatbenchError
from core.parameters import Value
from core.recording import overview, tables, timeline
from core.recording.chunks import TICK, Chunk, Outline, lasting, unpack_outline, with_lasting
from core.recording.database import Database, announce_reader, is_claimed
from core.recording.errors import explained
from core.recording.layout import unpack_setup
from core.runs.history import Mark, Series, end_to_end
from core.runs.records import Edit, Moment

MAX_NAME = 200  # characters
_FRESH_SECONDS = 0.05  # how long another process's additions may go unseen
_CHUNKS_KEPT = 4


@dataclass(frozen=True)
class _Extent:
    being_written: bool
    revision: object = None  # changes when a resumed run drops its unfinished end
    moments: int = 0
    ticks: int = 0
    generations: int = 0


class Recording:
    """A run's moments, as a sequence. It grows with the file, and any thread may use it.

    Close it, or use `with`. Reading runs no game and no plugin.

    Args:
        path: A recording, of this release or an earlier one.

    Raises:
        NeatbenchError: If the file is missing, damaged, no recording, or of a newer release.

    Example:
        >>> with Recording("play.neatbench") as recording:
        ...     scores = recording.tick_table()["score"]
        ...     moment = recording[recording.at_tick(10)]
    """

    def __init__(self, path: str | Path, *, announced: bool = True) -> None:
        """While it is open no process prunes it, unless it is not `announced`."""
        self.path = Path(path)
        self.database = Database(self.path)
        self.format_version: int = self.database.version
        self._turn = threading.RLock()
        self._chunks: list[Chunk] = []  # the most recently used is last
        self._seen, self._seen_until, self._seen_changes = _Extent(False), 0.0, 0
        try:
            with self.database.reading():
                self.setup = unpack_setup(self.database.value("SELECT data FROM setup"))
                is_kept = self.about().get("kept", 1)
        except NeatbenchError:
            self.database.close()
            raise
        held = ExitStack()
        if announced and not is_kept:
            with suppress(NeatbenchError):  # a read-only folder cannot be pruned either
                held.callback(announce_reader(self.path).close)
        self._release = weakref.finalize(self, held.close)
        self.is_closed = False

    def close(self) -> None:
        self.is_closed = True
        self._release()
        self.database.close()

    def __enter__(self) -> "Recording":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def name(self) -> str:
        return str(self.about().get("name", self.path.stem))

    @property
    def origin(self) -> tuple[str, int] | None:
        """For a branch: its original's name, and the tick or generation at which they part."""
        about = self.about()
        at = about.get("origin_time")
        return (str(about.get("origin")), at) if isinstance(at, int) else None

    @property
    def ticks(self) -> int:
        """Actions played."""
        return self._extent().ticks

    @property
    def generations(self) -> int:
        """Generations finished."""
        return self._extent().generations

    @property
    def time(self) -> int:
        """How far it goes, in its `setup.unit`."""
        return self.generations if self.setup.training else self.ticks

    @property
    def being_written(self) -> bool:
        return self._extent().being_written

    def __len__(self) -> int:
        return self._extent().moments

    def __bool__(self) -> bool:
        return True  # even before its first moment

    def __getitem__(self, index: int) -> Moment:
        index = self._index(index)
        with self._turn, explained(self.path):
            chunk = self._chunk(index)
            moment = chunk.moment(index)
            for name, origin in chunk.origins(index).items():
                part = lasting(self._chunk(origin).moment(origin), name)
                moment = with_lasting(moment, name, part)
            if moment.decision and not 0 <= moment.decision.action < len(self.setup.actions):
                raise ValueError("it holds an action that its game lacks")
            return moment

    def __iter__(self) -> Iterator[Moment]:
        return (self[index] for index in range(len(self)))

    def at_tick(self, tick: int) -> int:
        """The index of a tick's decision, or of the last moment if the run ends before it."""
        return self._first_past("ticks", tick)

    def at_generation(self, generation: int) -> int:
        """The index of the moment that finished a generation, or else of the last moment."""
        return self._first_past("generations", generation)

    def at(self, time: int) -> int:
        """`at_tick` or `at_generation`, by its `setup.unit`."""
        return self.at_generation(time) if self.setup.training else self.at_tick(time)

    def step(self, index: int, unit: str, by: int) -> int:
        """The index that lies `by` of "tick" or "generation" from another, or else at that end."""
        last = len(self) - 1
        if last < 0:
            return 0
        index = min(max(index, 0), last)
        if self.setup.training:
            outline = self._outline(index)
            goal = int(outline.clock["generations"][index - outline.first]) - 1 + by
            return self.at_generation(goal) if goal >= 0 else 0
        if unit == "generation" or not by:  # in a play, each moment is a generation or a decision
            return min(max(index + by, 0), last)
        place, left = index, abs(by)
        while 0 <= place <= last:
            outline = self._outline(place)
            stops = outline.first + np.flatnonzero(outline.clock["ends"])
            stops = stops[stops > index] if by > 0 else stops[stops < index][::-1]
            if len(stops) >= left:
                return int(stops[left - 1])
            left -= len(stops)
            place = outline.first + (len(outline.clock) if by > 0 else -1)
        return last if by > 0 else 0

    def series(
        self, first: int = 0, stop: int | None = None, *, limit: int | None = None, every: int = 0
    ) -> Series:
        """The figures of generations `first` to `stop - 1`; with a limit, of evenly spaced ones.

        `every` sets that spacing instead, so that several runs give the same generations.
        """
        extent = self._extent()
        first, to_end = max(first, 0), stop is None or stop >= extent.generations
        last = (extent.generations if stop is None or to_end else stop) - 1
        with self._turn, self.database.reading():
            series = overview.read(self.database, first, last, limit, every)
            begin = self.at_generation(first - 1) + 1 if first else 0
            end = extent.moments if to_end else self.at_generation(last) + 1
            marks = timeline.read(self.database, begin, end, limit and min(limit, 200))
            about = self.about()
            scores = [about.get(name) for name in ("random_score", "constant_score")]
            controls = [math.nan if score is None else float(score) for score in scores]
        return replace(
            series, marks=tuple(marks), random_score=controls[0], constant_score=controls[1]
        )

    def marks(
        self, first: int = 0, stop: int | None = None, *, limit: int | None = 200
    ) -> list[Mark]:
        """The marks of moments `first` to `stop - 1`: at most `limit` of a kind, evenly spaced."""
        stop = len(self) if stop is None else stop
        with self.database.reading():
            return timeline.read(self.database, first, stop, limit)

    def bookmarks(self) -> list[Mark]:
        with self.database.reading():
            return timeline.bookmarks(self.database)

    def add_bookmark(self, index: int, name: str, moment: Moment | None = None) -> None:
        """Name a moment, which also keeps the recording. Give `moment` if it may be unwritten."""
        if moment is None:
            moment, index = self[index], self._index(index)
        mark = Mark(moment.tick, moment.generation, timeline.BOOKMARK, _checked_name(name), index)
        with self._changing():
            timeline.remove_bookmark(self.database, index)
            timeline.append(self.database, [mark])
            self.database.note(kept=1)

    def remove_bookmark(self, index: int) -> None:
        index = index + len(self) if index < 0 else index
        with self._changing():
            timeline.remove_bookmark(self.database, index)

    def rename(self, name: str) -> None:
        """Change the name that is shown, which also keeps the recording. The file's name stays."""
        with self._changing():
            self.database.note(name=_checked_name(name), kept=1)

    def edits(self, first: int = 0, stop: int | None = None) -> list[Edit]:
        """All that was done to the run, or to moments `first` to `stop - 1`, for `Run.replay`."""
        return self._edits("moment >= ? AND moment < ?", first, 2**62 if stop is None else stop)

    def settings_at(self, index: int = -1) -> dict[str, Value]:
        """Every parameter's value in a moment, by key."""
        index = index + len(self) if index < 0 else index
        edits = self._edits("is_parameter = 1 AND moment <= ?", index)
        return self.setup.settings | {edit.key: edit.value for edit in edits}

    def tick_rows(self, first: int = 0, stop: int | None = None) -> np.ndarray:
        """A row of TICK for each of ticks `first` to `stop - 1`."""
        stop = self.ticks if stop is None else min(stop, self.ticks)
        parts, place = [], self.at_tick(first)
        end = self.at_tick(stop - 1) if stop > max(first, 0) else -1
        while place <= end:
            parts.append(outline := self._outline(place))
            place = outline.first + len(outline.clock)
        rows = end_to_end([part.ticks for part in parts], TICK)
        if not np.isin(rows["action"], range(len(self.setup.actions))).all():
            raise NeatbenchError(f"{self.path} is damaged: it holds an action that its game lacks.")
        return rows[(rows["tick"] >= first) & (rows["tick"] < stop)]

    def tick_table(self, first: int = 0, stop: int | None = None) -> dict[str, np.ndarray]:
        """Columns with a row for each tick, as `pandas.DataFrame` takes them."""
        columns = tables.tick_columns(self.tick_rows(first, stop), self.setup)
        if len(self) and tables.has_amounts(self[0]):
            columns["action"][:] = ""
        return columns

    def generation_table(self, first: int = 0, stop: int | None = None) -> dict[str, np.ndarray]:
        """Columns with a row for each generation, or each stage of one."""
        return tables.generation_columns(self.series(first, stop), self.setup, self.metric_names())

    def metric_names(self) -> list[str]:
        """Of all the metrics that its method has recorded so far."""
        with self.database.reading():
            return [str(name) for name in json.loads(self.about().get("metrics", "[]"))]

    def about(self) -> dict[str, Any]:
        """Facts about the file, such as when it was `created` and by which `release`."""
        with self.database.reading():
            return self.database.about()

    def _changing(self) -> AbstractContextManager[None]:
        if is_sample(self.path):
            raise NeatbenchError("A sample cannot be changed. Save a copy of it first.")
        return self.database.writing()

    def _edits(self, condition: str, *values: int) -> list[Edit]:
        sql = f"SELECT tick, generation, key, value FROM edits WHERE {condition}"
        with self.database.reading():
            rows = self.database.execute(f"{sql} ORDER BY moment, rowid", *values).fetchall()
            return [Edit(int(tick), int(at), key, json.loads(text)) for tick, at, key, text in rows]

    def _index(self, index: int) -> int:
        index, length = operator.index(index), len(self)
        if not -length <= index < length:
            raise IndexError(f"{self.path} has {length} moments, so none has the index {index}.")
        return index % length

    def _extent(self) -> _Extent:
        """Asks the disk only now and then, since the window calls this many times a frame."""
        with self._turn:
            if time.monotonic() >= self._seen_until or self._seen_changes != Database.changes:
                self._seen_changes = Database.changes
                growing = is_claimed(self.path)  # first, so that a finished run is seen whole
                with self.database.reading():
                    row = self.database.execute(
                        "SELECT (SELECT value FROM about WHERE key = 'revision'), stop, ticks, "
                        "generations FROM chunks ORDER BY first DESC LIMIT 1"
                    ).fetchall()
                    revision, *counts = row[0] if row else (None,)
                    if not all(isinstance(count, int) and count >= 0 for count in counts):
                        raise ValueError("its length is not a count")
                if revision != self._seen.revision:
                    self._chunks = []
                self._seen = _Extent(growing, revision, *counts)
                self._seen_until = time.monotonic() + _FRESH_SECONDS
            return self._seen

    def _row(self, column: str, index: int) -> tuple[int, int, bytes]:
        sql = f"SELECT first, stop, {column} FROM chunks WHERE first <= ? ORDER BY first DESC"
        with self.database.reading():
            rows = self.database.execute(f"{sql} LIMIT 1", int(index)).fetchall()
            if not rows or index >= rows[0][1]:
                raise ValueError(f"moment {index} is missing")
            return rows[0]

    def _chunk(self, index: int) -> Chunk:
        kept = [chunk for chunk in self._chunks if chunk.first <= index < chunk.stop]
        chunk = kept[0] if kept else Chunk(*self._row("data", index))
        self._chunks = [*(each for each in self._chunks if each is not chunk), chunk]
        del self._chunks[:-_CHUNKS_KEPT]
        return chunk

    def _outline(self, index: int) -> Outline:
        with explained(self.path):
            return unpack_outline(*self._row("outline", index))

    def _first_past(self, clock: str, count: int) -> int:
        """The first moment after which more than `count` ticks or generations are finished."""
        count, last = min(max(int(count), 0), 2**62), max(len(self) - 1, 0)
        sql = f"SELECT first FROM chunks WHERE {clock} > ? ORDER BY {clock}, first LIMIT 1"
        with self.database.reading():
            if (first := self.database.value(sql, count)) is None:
                return last
            return min(first + int((self._outline(first).clock[clock] <= count).sum()), last)


def is_sample(path: Path) -> bool:
    return path.name.startswith("sample-") and path.resolve().parent == SAMPLES.resolve()


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME:
        raise NeatbenchError(f"A name has 1 to {MAX_NAME} characters.")
    return name
