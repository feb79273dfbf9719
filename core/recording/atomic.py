"""Files that appear whole or not at all."""

import os
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import NeatbenchError
from core.recording.database import SUFFIX, is_recording


@contextmanager
def writing(target: str | Path, *, replace_recording: bool = False) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which becomes `target` if all goes well."""
    real = Path(os.path.realpath(target))
    temporary = real.parent / f"{_prefix(real)}{secrets.token_hex(4)}{Path(target).suffix}"
    try:
        if real.exists() and not real.is_file():
            raise NeatbenchError(f"Cannot write {target}: it is a folder or a device.")
        if (
            real.exists()
            and not replace_recording
            and (real.suffix == SUFFIX or is_recording(real))
        ):
            raise NeatbenchError(f"{target} is a recording; choose another name.")
        real.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch(exist_ok=False)
        yield temporary
        with temporary.open("r+b") as written:
            os.fsync(written.fileno())
        temporary.replace(real)
        discard_drafts(real)
    except OSError as error:
        raise NeatbenchError(f"Cannot write {target}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def discard_drafts(target: Path) -> None:
    """Delete what a killed process had written of this file."""
    real = Path(os.path.realpath(target))
    with suppress(OSError):
        for draft in real.parent.glob(f"{_prefix(real)}*"):
            draft.unlink()


def _prefix(file: Path) -> str:
    return f".neatbench-{zlib.crc32(os.fsencode(file.name)):08x}-"
