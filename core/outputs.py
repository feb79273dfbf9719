"""Writing users' files: each appears whole or not at all, and destroys no work unasked."""

import os
import secrets
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.errors import NeatbenchError
from core.file_kinds import Kind, kind_of


def check_output(
    target: str | Path,
    *,
    overwrite: bool = False,
    may_replace: Callable[[Path], bool] = lambda _: False,
) -> None:
    """Raise NeatbenchError unless `target` may and can be written. Call it before the work starts.

    A file that is there already must be empty or pass `may_replace`, unless the user said
    `overwrite`. A recording is refused in any case. Nothing on the disk changes.
    """
    real = Path(os.path.realpath(target))
    with _explained(target):
        kind = _replaceable_kind(target)
        if kind and not (overwrite or may_replace(Path(target))):
            state = "exists already" if kind is Kind.OTHER else f"is {kind.value}"
            raise NeatbenchError(f"{target} {state}; choose another name, or give --overwrite.")
        tempfile.TemporaryFile(dir=next(filter(Path.exists, real.parents))).close()


def check_export(target: str | Path, *, overwrite: bool = False) -> None:
    """An export replaces any file but those that neatbench reads."""
    check_output(target, overwrite=overwrite, may_replace=lambda file: kind_of(file) is Kind.OTHER)


@contextmanager
def writing(target: str | Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which becomes `target` if all goes well.

    This replaces any file but a recording; `check_output` guards the others.
    """
    real = Path(os.path.realpath(target))
    temporary = real.parent / f"{_prefix(real)}{secrets.token_hex(4)}{Path(target).suffix}"
    try:
        with _explained(target):
            _replaceable_kind(target)
            real.parent.mkdir(parents=True, exist_ok=True)
            temporary.touch(exist_ok=False)
            yield temporary
            with temporary.open("r+b") as written:
                os.fsync(written.fileno())
            _replaceable_kind(target)  # a long export leaves time to record under its name
            temporary.replace(real)
            discard_drafts(real)
    finally:
        with suppress(OSError):
            temporary.unlink()


def discard_drafts(target: Path) -> None:
    """Delete what a killed process had written of this file."""
    real = Path(os.path.realpath(target))
    with suppress(OSError):
        for draft in real.parent.glob(f"{_prefix(real)}*"):
            draft.unlink()


def _replaceable_kind(target: str | Path) -> Kind | None:
    if (file := Path(target)).exists() and not file.is_file():
        raise NeatbenchError(f"Cannot write {target}: it is a folder or a device.")
    if (kind := kind_of(file)) is Kind.RECORDING:
        raise NeatbenchError(
            f"{target} exists already and is a recording, which is never replaced; "
            "choose another name."
        )
    return kind


@contextmanager
def _explained(target: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise NeatbenchError(f"Cannot write {target}: {error.strerror or error}.") from None


def _prefix(file: Path) -> str:
    return f".neatbench-{zlib.crc32(os.fsencode(file.name)):08x}-"
