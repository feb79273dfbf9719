"""The files that were last opened or saved."""

import json
import os
from pathlib import Path

from core.recording import sessions
from core.recording.database import SUFFIX
from core.recording.reader import is_sample
from workbench.shell.layout import preferences

_MOST = 5


def remember(file: Path) -> list[Path]:
    """Put a file first, and return the list."""
    files = [
        each for each in dict.fromkeys([file.absolute(), *files_there()]) if not is_sample(each)
    ]
    preferences().setValue("recent", json.dumps([str(each) for each in files[:_MOST]]))
    return files[:_MOST]


def files_there() -> list[Path]:
    """The latest first, without those that have gone since."""
    try:
        names = json.loads(str(preferences().value("recent")))
        return [Path(name) for name in filter(os.path.isfile, names)]
    except (ValueError, TypeError):  # there are none yet, or the list was edited
        return []


def name_of(file: Path) -> str:
    """neatbench chose the file names in its own folder, so those go by the recording's name."""
    is_ours = file.suffix == SUFFIX and file.parent == sessions.folder().absolute()
    return sessions.describe(file).name if is_ours else file.name
