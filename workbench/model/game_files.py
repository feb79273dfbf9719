"""The files of the game that is being played, watched for an editor's saves."""

from pathlib import Path

from core.runs.settings import Settings
from workbench.model.choices import game_of


class GameFiles:
    """Notices when a grid game's rules or level are saved, in place or by replacement."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        game = game_of(settings) if settings.family.has_levels else None
        self._files = game.paths() if game else ()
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
        return [_stamp(file) for file in self._files]


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
