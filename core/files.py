"""Finding a user's file, and reading it up to a limit."""

import os
from pathlib import Path, PurePath

from core.errors import NeatbenchError


def expanded(path: str | Path) -> Path:
    """A path as typed, in which ~ is the home folder."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's raises where ~name is no user)


def sqlite_uri(file: PurePath, options: str) -> str:
    """What `sqlite3.connect(..., uri=True)` takes, with options such as "mode=ro"."""
    uri = (file.absolute() if isinstance(file, Path) else file).as_uri()
    if not uri.startswith("file:///"):  # SQLite wants a Windows server's name inside the path
        uri = uri.replace("file://", "file:////", 1)
    return f"{uri}?{options}"


def read_at_most(file: str | Path, limit: int) -> bytes:
    try:
        with Path(file).open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise NeatbenchError(f"Cannot read {file}: {error.strerror}.") from None
    if len(data) > limit:
        raise NeatbenchError(f"{file}: this is larger than {limit:,} bytes.")
    return data


def read_text(file: str | Path, limit: int) -> str:
    try:
        return read_at_most(file, limit).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise NeatbenchError(f"{file}: this is not UTF-8 text; save it as UTF-8.") from None
