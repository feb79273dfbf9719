"""Write a run down as it goes."""

import json
import threading
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from core.errors import NeatbenchError
from core.outputs import writing
from core.recording import chunks, overview, sessions, timeline
from core.recording.database import FORMAT_VERSION, SCHEMA, Claim, Database, connect, side_file
from core.recording.errors import explained
from core.recording.layout import pack_setup
from core.recording.plain import pack
from core.recording.reader import Recording
from core.runs import history
from core.runs.records import Moment, Setup
from core.runs.run import Run

WRITE_SECONDS = 0.25
_IDLE_SECONDS = 5.0  # moments that only report training's progress may wait this long
_CHUNK_MOMENTS = 512
_CHUNK_BYTES = 3_300_000  # before packing; a reel of Atari frames just fits
_BACKLOG_BYTES = 10 * _CHUNK_BYTES  # beyond this the run waits for the disk
_KEYFRAME_TICKS = 100
_KEYFRAME_SECONDS = 2.0


@dataclass(frozen=True)
class Stem:
    """The start of an earlier recording, from which a run goes on."""

    recording: Recording
    moments: int
    in_place: bool  # the rest of that file is dropped; otherwise the stem is copied


@dataclass(slots=True)
class _Entry:
    index: int
    moment: Moment
    origins: list[int]  # of chunks.LASTING
    weight: int
    marks: list[history.Mark]
    tick: tuple[object, ...] | None
    keyframe: tuple[int, int, bytes] | None = None


class Recorder:
    """Records a run that has not yet been stepped. Call `add` straight after each step.

    With no path, the file is a new one in the sessions folder, and a play counts as unsaved.
    With `overwrite`, it may replace a file that is not a recording.
    A thread of its own does the writing, so the run does not wait for the disk.

    Raises:
        NeatbenchError: If the run has begun, a file is in the way, or the disk cannot be written.

    Example:
        >>> with start(settings) as run, Recorder(run, "play.neatbench") as recorder:
        ...     while not run.finished:
        ...         recorder.add(run.step())
    """

    def __init__(
        self,
        run: Run,
        path: str | Path | None = None,
        *,
        stem: Stem | None = None,
        overwrite: bool = False,
    ) -> None:
        if stem is None and (run.tick or run.generation):
            raise NeatbenchError("A run can be recorded only from its first step.")
        self.path = sessions.new_path(run.setup) if path is None else Path(path)
        self._run = run
        self._count = stem.moments if stem else 0
        self._last = stem.recording[self._count - 1] if stem and self._count else None
        self._origins: list[tuple[object, int]] = [(None, 0)] * len(chunks.LASTING)
        self._boundary = self._keyframe_time = self._run.time
        self._keyframe_clock = self._write_clock = time.monotonic()
        self._waiting: list[_Entry] = []
        self._added_bytes = self._written_bytes = 0
        self._failed = False
        self._turn, self._closed = threading.Lock(), threading.Event()
        with ExitStack() as held:
            if stem and stem.in_place:
                held.enter_context(closing(Claim(self.path)))
                with closing(Database(self.path)) as database, database.writing():
                    _cut(database, stem, run)
            else:
                self._create(held, stem, path is not None or run.setup.training, overwrite)
            self._database = held.enter_context(closing(Database(self.path)))
            self._held = held.pop_all()
        self._thread = threading.Thread(target=self._keep_writing, name="recorder", daemon=True)
        self._thread.start()

    def __len__(self) -> int:
        return self._count

    def __bool__(self) -> bool:
        return True  # even before its first moment

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.close()
        finally:
            self.close(discard=True)

    def add(self, moment: Moment) -> None:
        """Take the moment of the step just made. After a `WriteError` it is still held."""
        if self._closed.is_set():
            raise NeatbenchError(f"The recorder of {self.path} is closed.")
        index, before = self._count, self._last
        for part, name in enumerate(chunks.LASTING):
            if (shown := chunks.lasting(moment, name)) is not self._origins[part][0]:
                self._origins[part] = shown, index
        entry = _Entry(
            index,
            moment,
            [origin for _, origin in self._origins],
            chunks.weight(moment, before),
            history.marks(moment, before, index),
            chunks.tick_row(moment, self._run.scene) if moment.decision else None,
        )
        if self._is_keyframe_due():
            entry.keyframe = self._run.time, index + 1, pack(self._run.snapshot())
        self._waiting.append(entry)
        self._count, self._last = index + 1, moment
        self._added_bytes += entry.weight
        if self._failed or self._added_bytes - self._written_bytes > _BACKLOG_BYTES:
            self.flush()

    def flush(self) -> None:
        """Put all that has been added on the disk."""
        with self._turn:
            if not (entries := self._waiting[:]):
                return
            try:
                self._write(self._unwritten(entries) if self._failed else entries)
            except BaseException:
                self._failed = True
                raise
            del self._waiting[: len(entries)]
            self._written_bytes += sum(entry.weight for entry in entries)
            self._failed, self._write_clock = False, time.monotonic()

    def close(self, discard: bool = False) -> None:
        """Finish the file. After a `WriteError`, try again, or `discard` what is unwritten."""
        if self._closed.is_set():
            return
        if not discard:
            self.flush()
            with self._database.writing():
                self._database.note(closed=1)
        self._closed.set()
        self._thread.join()
        self._waiting = []
        self._held.close()

    def _is_keyframe_due(self) -> bool:
        """Training has one for each generation. A play has fewer, and replays from the last."""
        if (now := self._run.time) == self._boundary or not self._run.can_snapshot:
            return False
        self._boundary = now
        is_recent = time.monotonic() < self._keyframe_clock + _KEYFRAME_SECONDS
        is_near = now < self._keyframe_time + _KEYFRAME_TICKS
        if is_recent and is_near and not self._run.setup.training:
            return False
        self._keyframe_time, self._keyframe_clock = now, time.monotonic()
        return True

    def _keep_writing(self) -> None:
        while not self._closed.wait(WRITE_SECONDS):
            is_stale = time.monotonic() > self._write_clock + _IDLE_SECONDS
            if is_stale or any(map(_is_news, self._waiting[:])):
                with suppress(Exception):  # the next `add` tries again, and raises it to the caller
                    self.flush()

    def _unwritten(self, entries: list[_Entry]) -> list[_Entry]:
        """Ctrl+C can end a write just after its commit, so ask the file how far it got."""
        with self._database.writing():
            stop = self._database.value("SELECT stop FROM chunks ORDER BY first DESC LIMIT 1")
        return [entry for entry in entries if entry.index >= (stop or 0)]

    def _write(self, entries: list[_Entry]) -> None:
        if not entries:
            return
        rows = [_chunk_row(some) for some in _split(entries)]
        series = history.figures(entry.moment for entry in entries)
        edits = [
            (entry.index, e.tick, e.generation, e.key, json.dumps(e.value), e.is_parameter)
            for entry in entries
            for e in entry.moment.edits
        ]
        with (database := self._database).writing():
            database.insert("chunks", rows)
            database.insert("keyframes", [entry.keyframe for entry in entries if entry.keyframe])
            database.insert("edits", edits)
            timeline.append(database, (mark for entry in entries for mark in entry.marks))
            overview.append(database, series)
            if series.metrics:
                known = json.loads(database.about().get("metrics", "[]"))
                database.note(metrics=json.dumps([*dict.fromkeys([*known, *series.metrics])]))
            if progress := entries[-1].moment.progress:
                database.note(
                    random_score=progress.random_score, constant_score=progress.constant_score
                )

    def _create(self, held: ExitStack, stem: Stem | None, kept: bool, overwrite: bool) -> None:
        setup = self._run.setup
        with writing(self.path) as temporary:
            held.enter_context(closing(Claim(self.path)))
            if not overwrite and self.path.exists() and self.path.stat().st_size:
                raise NeatbenchError(f"{self.path} exists already; choose another name.")
            side_file(self.path, "journal").unlink(missing_ok=True)  # of a file that is gone
            if stem:
                stem.recording.database.copy_to(temporary, self.path)
                if not stem.recording.about().get("kept", 1):
                    with suppress(NeatbenchError):  # what is read-only is not pruned either
                        sessions.keep(stem.recording.path)
            else:
                with explained(self.path, writing=True), closing(connect(temporary)) as blank:
                    blank.executescript(f"PRAGMA synchronous = OFF; {SCHEMA}")
            with closing(Database(temporary, self.path)) as database, database.writing():
                name = _name(setup)
                if stem:
                    _cut(database, stem, self._run)
                    name += f", from {setup.unit} {self._run.time}"
                    database.note(origin=stem.recording.name, origin_time=self._run.time)
                else:
                    database.insert("setup", [(pack_setup(setup),)])
                database.note(
                    name=name, created=time.time(), kept=kept, closed=0, release=_release()
                )
                if not kept:
                    database.note(file=self.path.name)


def _is_news(entry: _Entry) -> bool:
    moment = entry.moment
    is_fresh = entry.index in entry.origins
    return bool(is_fresh or entry.keyframe or moment.scene or moment.scored or moment.edits)


def _split(entries: list[_Entry]) -> list[list[_Entry]]:
    groups: list[list[_Entry]] = [[]]
    size = 0
    for entry in entries:
        if groups[-1] and (size + entry.weight > _CHUNK_BYTES or len(groups[-1]) == _CHUNK_MOMENTS):
            groups.append([])
            size = 0
        groups[-1].append(entry)
        size += entry.weight
    return groups


def _chunk_row(entries: list[_Entry]) -> tuple[object, ...]:
    first, moments = entries[0].index, [entry.moment for entry in entries]
    data = chunks.pack_chunk(first, moments, [entry.origins for entry in entries])
    outline = chunks.pack_outline(moments, [entry.tick for entry in entries if entry.tick])
    return first, first + len(moments), *chunks.clock(moments[-1]), outline, data


def _cut(database: Database, stem: Stem, run: Run) -> None:
    """Drop all that follows the stem, where `run` now stands."""
    stop = stem.moments
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")  # that of all that is added
    database.execute("DELETE FROM chunks WHERE first >= ?", stop)
    database.execute(
        "UPDATE chunks SET stop = ?1, ticks = ?2, generations = ?3 "
        "WHERE first = (SELECT max(first) FROM chunks) AND stop > ?1",
        *(stop, run.tick, run.generation),
    )
    database.execute("DELETE FROM keyframes WHERE stop > ?", stop)
    database.execute("DELETE FROM edits WHERE moment >= ?", stop)
    spared = timeline.BOOKMARK if stem.in_place else ""  # a resumed run comes by there again
    database.execute("DELETE FROM marks WHERE moment >= ? AND kind != ?", stop, spared)
    overview.cut(database, run.generation)
    database.note(closed=0, revision=time.time_ns())


def _name(setup: Setup) -> str:
    agent = Path(str(setup.settings["run.agent"])).stem
    return f"{setup.title}, {agent}, seed {setup.settings['run.seed']}"


def _release() -> str:
    try:
        return metadata.version("neatbench")
    except metadata.PackageNotFoundError:
        return "unknown"
