"""The sessions folder: where recordings land, and which of them are kept."""

import os
import re
import secrets
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from assets import ASSETS, SAMPLES
from core.errors import NeatbenchError
from core.file_kinds import is_recording
from core.folders import data_folder
from core.outputs import writing
from core.recording.database import (
    SUFFIX,
    Database,
    has_readers,
    reader_files,
    require_unclaimed,
    side_file,
)
from core.recording.errors import explained
from core.recording.reader import Recording, is_sample
from core.recording.retention import is_disposable
from core.runs.records import Setup

QUOTA_BYTES = 500_000_000
QUOTA_PLAYS = 30
QUOTA_TEXT = (
    f"Unsaved plays are deleted beyond {QUOTA_PLAYS} plays or {QUOTA_BYTES // 10**6} MB. "
    "Training stays, and so does a play that you edit, steer, fork, name or mark."
)


@dataclass(frozen=True)
class Session:
    """What a list shows of a recording."""

    path: Path
    name: str
    created: datetime
    size: int  # bytes
    title: str = ""
    agent: str = ""
    training: bool = False
    ticks: int = 0
    generations: int = 0
    kept: bool = True  # the user saved it, or it is training
    disposable: bool = False  # only these are ever pruned
    crashed: bool = False  # its run ended without closing it, and the user has not been told
    being_written: bool = False
    sample: bool = False
    problem: str = ""  # why it cannot be opened


def folder() -> Path:
    """sessions/ in a checkout, unless NEATBENCH_HOME is set; otherwise in the user's data."""
    is_checkout = (ASSETS.parent / "pyproject.toml").is_file() and SAMPLES.parent != ASSETS
    if is_checkout and not os.environ.get("NEATBENCH_HOME") and os.access(ASSETS.parent, os.W_OK):
        return SAMPLES
    return data_folder() / "sessions"


def new_path(setup: Setup) -> Path:
    game = re.sub(r"[^a-z0-9]+", "-", setup.title.lower()).strip("-")[:40] or "run"
    return folder() / f"{datetime.now():%Y%m%d-%H%M%S}-{game}-{secrets.token_hex(2)}{SUFFIX}"


def samples() -> list[Path]:
    return sorted(SAMPLES.glob(f"sample-*{SUFFIX}"))


def sample(kind: str) -> Path | None:
    """The sample of a "play" or of "training"."""
    return next((path for path in samples() if path.stem == f"sample-{kind}"), None)


def describe(path: str | Path) -> Session:
    """Facts about a file. One that cannot be opened has a `problem`."""
    path, size, changed = Path(path), 0, 0.0
    with suppress(OSError):
        size, changed = (status := path.stat()).st_size, status.st_mtime
    try:
        with Recording(path, announced=False) as recording, explained(path):
            setup, growing, about = recording.setup, recording.being_written, recording.about()
            return Session(
                path,
                recording.name,
                datetime.fromtimestamp(about.get("created", changed)),
                size,
                setup.title,
                str(setup.settings.get("run.agent", "")),
                setup.training,
                recording.ticks,
                recording.generations,
                kept=bool(about.get("kept", 1)) or setup.training,
                disposable=is_disposable(recording),
                crashed=not (growing or about.get("closed", 1)),
                being_written=growing,
                sample=is_sample(path),
            )
    except NeatbenchError as error:
        return Session(path, path.stem, datetime.fromtimestamp(changed), size, problem=str(error))


def listing() -> list[Session]:
    """The recordings in the sessions folder, newest first, then the samples."""
    return [*_own(), *map(describe, samples())]


def crashed() -> list[Session]:
    """Unsaved plays that a crash left behind, newest first. They stay until `keep` or `dismiss`."""
    return [each for each in _own() if each.crashed and each.ticks and not each.kept]


def dismiss(path: str | Path) -> None:
    """Stop offering a crashed play, and let it be pruned in its turn."""
    _note(Path(path), closed=1)


def keep(path: str | Path) -> None:
    """Never prune this recording."""
    if not is_sample(Path(path)):
        _note(Path(path), kept=1)


def rename(path: str | Path, name: str) -> None:
    with Recording(path) as recording:
        recording.rename(name)


def save(path: str | Path, target: str | Path) -> None:
    """Copy a recording, as far as it has been written. This replaces no other recording."""
    path, target = Path(path), Path(target)
    if path.resolve() == target.resolve():
        keep(path)
        return
    _check_unused(target)
    with closing(Database(path)) as source, writing(target) as temporary:
        source.copy_to(temporary, target)
        with closing(Database(temporary, target)) as copy, copy.writing():
            copy.note(kept=1, closed=1)
        side_file(target, "journal").unlink(missing_ok=True)  # it would undo the old file's commit


def delete(path: str | Path) -> None:
    _check_unused(path := Path(path))
    if path.exists() and path.suffix != SUFFIX and not is_recording(path):
        raise NeatbenchError(f"{path} is not a neatbench recording.")
    try:
        for file in path, side_file(path, "journal"), side_file(path, "lock"), *reader_files(path):
            file.unlink(missing_ok=True)
    except OSError as error:
        raise NeatbenchError(f"Cannot delete {path}: {error.strerror}.") from None


def prune() -> list[Path]:
    """Delete the disposable plays that are empty or beyond the quota. Returns those deleted."""
    plays = [each for each in _own() if each.disposable and not each.being_written]
    empty = [each for each in plays if not (each.ticks or each.generations)]
    plays = [each for each in plays if each not in empty]
    surplus = empty + [each for each in plays[QUOTA_PLAYS:] if not each.crashed]
    # What has to stay, as the newest does, takes no room from the others.
    rest = [each for each in plays[1:QUOTA_PLAYS] if not (each.crashed or has_readers(each.path))]
    while sum(each.size for each in rest) > QUOTA_BYTES:
        large = max(each.size for each in rest) / 2
        surplus.append(oldest_large := [each for each in rest if each.size >= large][-1])
        rest.remove(oldest_large)
    deleted = []
    for path in (session.path for session in surplus):
        with suppress(NeatbenchError):  # another window may just have taken it up
            if describe(path).disposable and not has_readers(path):
                delete(path)
                deleted.append(path)
    return deleted


def _own() -> list[Session]:
    files = [path for path in folder().glob(f"[!.]*{SUFFIX}") if not is_sample(path)]
    return sorted(map(describe, files), key=lambda session: session.created, reverse=True)


def _note(path: Path, **facts: object) -> None:
    with closing(Database(path)) as database, database.writing():
        database.note(**facts)


def _check_unused(path: Path) -> None:
    if is_sample(path):
        raise NeatbenchError(f"{path.name} is a sample, and stays as it is.")
    require_unclaimed(path)
