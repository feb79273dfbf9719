"""The files that were last opened or saved."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from core.recording import sessions
from core.recording.database import SUFFIX
from core.recording.reader import is_sample
from workbench.model.preferences import preferences


@dataclass(frozen=True)
class Remembered:
    """A list of files among the preferences."""

    key: str
    most: int

    def add(self, file: Path) -> list[Path]:
        """Put a file first, and return the list."""
        files = dict.fromkeys([file.absolute(), *self.files()])
        kept = [each for each in files if not is_sample(each)][: self.most]
        preferences().setValue(self.key, json.dumps([str(each) for each in kept]))
        return kept

    def files(self) -> list[Path]:
        """The latest first, without those that have gone since."""
        try:
            names = json.loads(str(preferences().value(self.key)))
            return [Path(name) for name in filter(os.path.isfile, names)]
        except (ValueError, TypeError):  # there are none yet, or the list was edited
            return []


FILES, RECORDINGS = Remembered("recent", 5), Remembered("recordings", 100)


def name_of(file: Path) -> str:
    """neatbench chose the file names in its own folder, so those go by the recording's name."""
    is_ours = file.suffix == SUFFIX and file.parent == sessions.folder().absolute()
    return sessions.describe(file).name if is_ours else file.name
