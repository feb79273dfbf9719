"""Files that only save time. One that is damaged counts as missing, and writing one never fails."""

import hashlib
import os
import stat
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from core.folders import cache_folder

_CHECKSUM_SIZE = hashlib.sha256().digest_size
used: set[str] = set()  # the names that this process has read or written


def read(name: str) -> bytes | None:
    for folder in _folders(writing=False):
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            if stored[:_CHECKSUM_SIZE] == hashlib.sha256(data := stored[_CHECKSUM_SIZE:]).digest():
                used.add(name)
                return data
    return None


def write(name: str, data: bytes) -> None:
    """Readers see the whole file or none of it, however many processes write it at once."""
    for folder in _folders(writing=True):
        draft = folder / f"{name}.{uuid.uuid4().hex[:16]}"
        try:
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(hashlib.sha256(data).digest() + data)
            draft.replace(folder / name)
        except OSError:
            with suppress(OSError):
                draft.unlink()
        else:
            used.add(name)
            return


def _folders(writing: bool) -> Iterator[Path]:
    """The user's cache, then a temporary one, so that a read-only home compiles only once."""
    yield cache_folder() / "kernels"
    with suppress(OSError):
        user = "" if sys.platform == "win32" else f"-{os.getuid()}"
        spare = Path(tempfile.gettempdir()) / f"neatbench-kernels{user}"
        if writing:
            spare.mkdir(mode=0o700, exist_ok=True)
        if _is_private(spare):
            yield spare


def _is_private(folder: Path) -> bool:
    """What is cached gets run, and anyone can make a folder among the temporary files."""
    if sys.platform == "win32":  # where each user has their own
        return True
    status = folder.lstat()
    is_closed = stat.S_ISDIR(status.st_mode) and not status.st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    return is_closed and status.st_uid == os.getuid()
