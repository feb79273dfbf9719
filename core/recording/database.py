"""The SQLite file: its tables, and how it is opened, copied and claimed by one writer."""

import glob
import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from core.errors import NeatbenchError
from core.file_kinds import RECORDING_ID, RECORDING_SUFFIX, is_recording, peek
from core.files import sqlite_uri
from core.recording.errors import error_code, explained
from core.recording.plain import MAX_BYTES

SUFFIX = RECORDING_SUFFIX
FORMAT_VERSION = 2
SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
PRAGMA application_id = {RECORDING_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE about (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE setup (data BLOB);
CREATE TABLE chunks (
    first INTEGER PRIMARY KEY, stop INTEGER, ticks INTEGER, generations INTEGER,
    outline BLOB, data BLOB
);
CREATE INDEX chunks_by_ticks ON chunks (ticks);
CREATE INDEX chunks_by_generations ON chunks (generations);
CREATE TABLE keyframes (time INTEGER PRIMARY KEY, stop INTEGER, data BLOB);
CREATE TABLE edits (
    moment INTEGER, tick INTEGER, generation INTEGER, key TEXT, value TEXT, is_parameter INTEGER
);
CREATE INDEX edits_by_kind ON edits (is_parameter, moment);
CREATE TABLE marks (moment INTEGER, tick INTEGER, generation INTEGER, kind TEXT, text TEXT);
CREATE INDEX marks_by_kind ON marks (kind, moment);
CREATE TABLE figures (stride INTEGER, page INTEGER, data BLOB, PRIMARY KEY (stride, page));
"""
_PATIENCE_SECONDS = 10
_MAX_VARIABLES = 999  # the least that any build of SQLite allows in one statement


class Database:
    """A connection to a recording, for any thread. Use it inside `reading` or `writing`.

    The file has a rollback journal, not a write-ahead log, so that it is whole after each commit
    and a reader needs no side file. Only SQLite may open it: on POSIX, closing any other handle
    to a file drops all of this process's locks on it.
    """

    changes = 0  # made by this process to any recording, so that its readers need not ask the disk

    def __init__(self, path: Path, known_as: Path | None = None) -> None:
        """`known_as` is the name to use in messages about a temporary file."""
        _check_kind(path)
        self.path, self._known_as = path, known_as or path
        self._turn = threading.RLock()
        with explained(path):
            # Even a reader asks to write, where it may, to undo a commit that a crash cut short.
            self._connection = connect(path, "mode=rw")
        try:
            self._check_whole()
        except NeatbenchError:
            self.close()
            raise

    def reading(self) -> AbstractContextManager[None]:
        """A consistent view. Anything malformed met inside becomes a message."""
        return self._transaction("BEGIN", writing=False)

    def writing(self) -> AbstractContextManager[None]:
        """All of what is done inside reaches the disk, or none."""
        return self._transaction("BEGIN IMMEDIATE", writing=True)

    def execute(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self._connection.execute(sql, values)

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        with closing(self.execute(sql, *values)) as cursor:
            return (cursor.fetchone() or [None])[0]

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        """Many rows to a statement, because each statement waits its turn for the GIL."""
        if not rows:
            return
        slots, count = f"({', '.join('?' * len(rows[0]))})", _MAX_VARIABLES // len(rows[0])
        for start in range(0, len(rows), count):
            some = rows[start : start + count]
            sql = f"INSERT OR REPLACE INTO {table} VALUES {', '.join([slots] * len(some))}"
            self.execute(sql, *(value for row in some for value in row))

    def about(self) -> dict[str, Any]:
        return dict(self.execute("SELECT key, value FROM about LIMIT 100"))

    def note(self, **facts: object) -> None:
        self.insert("about", list(facts.items()))

    def copy_to(self, target: Path, known_as: Path) -> None:
        with self.reading(), explained(known_as, writing=True), closing(connect(target)) as copy:
            self.value("SELECT 1 FROM about")  # takes the lock, which `backup` would await for ever
            self._connection.backup(copy)

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    @contextmanager
    def _transaction(self, begin: str, writing: bool) -> Iterator[None]:
        with self._turn, explained(self._known_as, writing=writing):
            if self._connection.in_transaction:
                yield
                return
            self.execute(begin)
            with self._connection:
                yield
            Database.changes += writing

    def _check_whole(self) -> None:
        with self.reading():
            # A view, a trigger or a computed column could run for ever, so none is let in.
            for kind, name, page in self.execute("SELECT type, name, rootpage FROM sqlite_master"):
                computed = "SELECT 1 FROM pragma_table_xinfo(?) WHERE hidden"
                if kind not in ("table", "index") or not page or self.value(computed, name):
                    raise ValueError(f"it holds a strange {kind}")
            size = self.value("PRAGMA page_count") * self.value("PRAGMA page_size")
            if self.path.stat().st_size < size:
                raise ValueError("its end is missing")
            self.version = _checked_version(self.path, self._connection)


def connect(path: Path, options: str = "mode=rwc") -> sqlite3.Connection:
    connection = sqlite3.connect(
        sqlite_uri(path, options),
        timeout=_PATIENCE_SECONDS,
        uri=True,
        isolation_level=None,
        check_same_thread=False,
    )
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2 * MAX_BYTES)
    return connection


def _check_kind(path: Path) -> None:
    if not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises for a name that is too long)
        raise NeatbenchError(f"There is no file {path}.")
    if not os.access(path, os.R_OK):
        raise NeatbenchError(f"Cannot read {path}: access is denied.")
    if not path.stat().st_size:
        raise NeatbenchError(f"{path} is empty, not a neatbench recording.")
    if not is_recording(path):
        raise NeatbenchError(f"{path} is not a neatbench recording.")
    with explained(path), closing(peek(path)) as connection:
        _checked_version(path, connection)


def _checked_version(path: Path, connection: sqlite3.Connection) -> int:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise NeatbenchError(
            f"{path} has format version {version}, from a newer neatbench; this one reads up to "
            f"version {FORMAT_VERSION}."
        )
    return version


class Claim:
    """The right to add to a recording: a lock on a file beside it, which ends with the process."""

    def __init__(self, path: Path, kind: str = "lock") -> None:
        self._file = side_file(path, kind)
        with explained(path, writing=True):
            self._connection = connect(self._file)
            try:
                self._connection.execute("PRAGMA busy_timeout = 250")  # outlasts `is_claimed`
                self._connection.execute("PRAGMA journal_mode = OFF")
                self._connection.execute("BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                self._connection.close()
                if error_code(error) == sqlite3.SQLITE_BUSY:
                    raise _in_use(path) from None
                raise

    def close(self) -> None:
        self._connection.close()
        with suppress(OSError):  # Windows refuses while someone looks at it
            self._file.unlink()
        Database.changes += 1


def announce_reader(path: Path) -> Claim:
    """Until it is closed or its process ends, `has_readers` is true in every process."""
    return Claim(path, f"reader-{secrets.token_hex(4)}")


def has_readers(path: Path) -> bool:
    return any(map(_is_locked, reader_files(path)))


def reader_files(path: Path) -> list[Path]:
    stem = side_file(path, "reader-")
    return list(stem.parent.glob(f"{glob.escape(stem.name)}*"))


def is_claimed(path: Path) -> bool:
    """Whether a live run, in this process or another, is writing a recording."""
    return _is_locked(side_file(path, "lock"))


def _is_locked(file: Path) -> bool:
    try:
        with closing(connect(file, "mode=ro")) as connection:
            connection.execute("PRAGMA busy_timeout = 0")
            connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error_code(error) == sqlite3.SQLITE_BUSY
    return False


def require_unclaimed(path: Path) -> None:
    if is_claimed(path):
        raise _in_use(path)


def _in_use(path: Path) -> NeatbenchError:
    return NeatbenchError(f"{path} is still being written by a run.")


def side_file(path: Path, kind: str) -> Path:
    return Path(f"{os.path.realpath(path)}-{kind}")
