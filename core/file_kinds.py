"""Tell what a file is from its content, even if it is damaged, renamed or from another release."""

import codecs
import re
import sqlite3
import tomllib
from collections import Counter
from contextlib import closing, suppress
from enum import Enum
from pathlib import Path

from core.files import sqlite_uri

RECORDING_SUFFIX = ".neatbench"
RECORDING_ID = int.from_bytes(b"NEAT")  # SQLite's application id
_MOST_BYTES = 20_000_000  # as much as the largest agent
_MOST_TYPED = 1_000_000  # characters of a game, a level, settings, a study or a plugin
_AGENT = re.compile(r'"format"\s*:\s*"neatbench agent"|"neat_python_version"\s*:')
_GAME = re.compile(r"^[ \t]*(BasicGame\b|SpriteSet\s*$)", re.IGNORECASE | re.MULTILINE)
_CODE = re.compile(r"^(from|import) +(core|gymnasium)\b", re.MULTILINE)
_NEAT_PYTHON = re.compile(r"^[ \t]*pop_size\s*[=:]", re.IGNORECASE | re.MULTILINE)
_LEVEL_NAME = re.compile(r".+_lvl\d+\.txt")


class Kind(Enum):
    RECORDING = "a recording"
    DATABASE = "a database"  # such as a study's results
    AGENT = "a trained agent"
    GAME = "a game"
    LEVEL = "a game's level"
    SETTINGS = "a settings file"
    STUDY = "a study file"
    CODE = "a plugin or other Python code"
    OTHER = "another file"


def kind_of(file: Path) -> Kind | None:
    """None if there is no such file, or it is empty. Raises OSError if it cannot be read."""
    if not file.is_file() or not file.stat().st_size:
        return None
    # SQLite goes first: on POSIX, closing another handle would drop this process's locks.
    if (application := _application_id(file)) is not None:
        return Kind.RECORDING if application == RECORDING_ID else Kind.DATABASE
    with file.open("rb") as stream:
        data = stream.read(_MOST_BYTES)
    name = file.resolve().name.lower()
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", "replace")
    if "\0" in text:
        is_marked = data[68:72] == RECORDING_ID.to_bytes(4)
        return Kind.RECORDING if is_marked or name.endswith(RECORDING_SUFFIX) else Kind.OTHER
    if _AGENT.search(text):
        return Kind.AGENT
    return _typed_kind("\n".join(text[:_MOST_TYPED].splitlines()), name)


def is_recording(file: Path) -> bool:
    """Whether a file is one of ours, of any version, sound or not."""
    return _application_id(file) == RECORDING_ID


def peek(file: Path) -> sqlite3.Connection:
    """A connection that reads the header alone, takes no lock and mends nothing."""
    connection = sqlite3.connect(sqlite_uri(file, "mode=ro&immutable=1"), uri=True)
    connection.execute("PRAGMA writable_schema = ON")  # lets a file that is cut off be looked at
    return connection


def _application_id(file: Path) -> int | None:
    with suppress(sqlite3.Error), closing(peek(file)) as connection:
        if connection.execute("PRAGMA page_count").fetchone()[0]:
            return connection.execute("PRAGMA application_id").fetchone()[0]
    return None


def _typed_kind(text: str, name: str) -> Kind:
    if name.endswith(".py") or _CODE.search(text):
        return Kind.CODE
    if _GAME.search(text):
        return Kind.GAME
    if _NEAT_PYTHON.search(text):
        return Kind.SETTINGS
    keys: set[str] = set()
    with suppress(tomllib.TOMLDecodeError, RecursionError):
        keys = {key.lower() for key in tomllib.loads(text)}
    if keys or name.endswith(".toml"):
        return Kind.STUDY if keys & {"games", "agents", "variants", "grid"} else Kind.SETTINGS
    return Kind.LEVEL if _LEVEL_NAME.fullmatch(name) or _is_grid(text) else Kind.OTHER


def _is_grid(text: str) -> bool:
    """A level has no header: it is even rows with walls, or mostly floor around one avatar."""
    rows = [row.rstrip() for row in text.splitlines() if row.strip()]
    if not rows or rows[0][0] in "{<":  # JSON and XML are mostly indentation
        return False
    if "ACTION_" in text:  # a log, whose first line may be as long as its actions' names
        return False
    cells = Counter("".join(rows))
    even = sum(len(row) == len(rows[0]) for row in rows)
    if even > max(1, len(rows) / 2) and re.search(r"(.)\1\1", text):
        return True
    return cells["A"] == 1 and max(cells.values()) >= cells.total() / 3
