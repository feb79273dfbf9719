"""What can go wrong with a recording, in words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from zstandard import ZstdError

from core.errors import NeatbenchError

# What decoding raises when the stored data is not what the format promises.
_MALFORMED = (
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError),
    *(ZstdError, sqlite3.DatabaseError),
)
_BUSY = "another program is holding it"
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or has failed",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only, or it was moved",
    sqlite3.SQLITE_CANTOPEN: "its folder is missing or full, or access is denied",
    sqlite3.SQLITE_BUSY: _BUSY,
    sqlite3.SQLITE_LOCKED: _BUSY,
}


class WriteError(NeatbenchError):
    """A recording could not be written. Nothing is lost, and the write can be tried again."""


def error_code(error: Exception) -> int:
    """SQLite's primary result code, or 0."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def explained(path: Path, *, writing: bool = False) -> Iterator[None]:
    """Turn a failure of the disk, or a fault in the file, into a message."""
    try:
        yield
    except _MALFORMED as error:
        code = error_code(error)
        if code in _CAUSES and writing:
            raise WriteError(f"Cannot write {path}: {_CAUSES[code]}.") from error
        if code in _CAUSES:
            raise NeatbenchError(f"Cannot read {path}: {_CAUSES[code]}.") from error
        raise NeatbenchError(f"{path} is cut off or damaged: {error}.") from error
