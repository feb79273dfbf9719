"""Reading a user's file, up to a limit."""

from pathlib import Path

from core.errors import NeatbenchError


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
