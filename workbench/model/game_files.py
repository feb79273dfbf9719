"""The files of the game that is being played: copied to be edited, and watched for saves."""

import re
from itertools import count
from pathlib import Path

from core.folders import data_folder
from core.runs.games import find_game
from core.runs.settings import Settings
from workbench.model.choices import game_of


def paths_of(settings: Settings) -> tuple[Path, ...]:
    """None for a trained agent, which plays the copy in its own file."""
    game = game_of(settings) if settings.family.has_levels and settings.method else None
    return game.paths() if game else ()


def editable_copy(settings: Settings) -> tuple[str, str]:
    """Copy the game to a new folder of the user's. Returns the copy, and its level on show."""
    game = find_game(settings)
    stem = re.sub(r"^my_|_\d+$", "", game.paths()[0].stem)
    names = (f"my_{stem}" + f"_{number}" * (number > 1) for number in count(1))
    folder = next(each for name in names if not (each := data_folder() / "games" / name).exists())
    return game.copy_into(folder)


class GameFiles:
    """Notices when a grid game's rules or level are saved, in place or by replacement."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.files = paths_of(settings)
        self._seen = self._settling = self._stamps()

    def saved(self) -> bool:
        """True once after a change, when two calls in a row have found the files alike."""
        stamps, before = self._stamps(), self._settling
        self._settling = stamps
        if stamps != before or stamps == self._seen or None in stamps:
            return False
        self._seen = stamps
        return True

    def _stamps(self) -> list[tuple[int, int] | None]:
        return [_stamp(file) for file in self.files]


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
