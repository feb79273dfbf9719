"""What a family of games says of them in the gallery and in `neatbench games`."""

from dataclasses import dataclass
from pathlib import Path

from core.words import count

THUMBNAIL_SIZE = 576, 384  # the width and height that a family aims for


@dataclass(frozen=True)
class Group:
    """Games that are listed under one heading. Several families may share one."""

    name: str  # as `neatbench games --json` gives it
    title: str
    remark: str  # follows the title
    tab: str  # of the gallery; several groups may share one
    order: int
    is_added: bool = False  # its games come from the folders that the user added
    how_to_get: str = ""  # the command that brings its games, if they are not on this machine
    why_missing: str = ""


SMALL_TASKS = Group("tasks", "Small tasks", "for training on numbers", "Tasks", 30)


@dataclass(frozen=True)
class Entry:
    """A game in a list."""

    name: str  # what to give as GAME
    title: str
    description: str  # one line; may be empty
    group: Group
    levels: tuple[int, ...] = ()
    file: Path | None = None
    problem: str = ""  # why it cannot be played, if so
    featured: bool = True  # shown even where its group is cut short


@dataclass(frozen=True)
class Added:
    """What adding a folder brought."""

    folders: tuple[Path, ...]
    names: tuple[str, ...]  # of the games that can be played
    refused: dict[str, str]  # why, by name

    @property
    def summary(self) -> str:
        return f"Added {count(len(self.names), 'game')}"
