"""Results on disk. One SQLite file serves all the studies that share a folder."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from core.errors import NeatbenchError
from core.folders import data_folder
from core.parameters import Value
from core.studies.plan import Cell, Play
from core.studies.result import Result, Training

FILE_NAME = "results.sqlite"
FORMAT_VERSION = 2
_APPLICATION = int.from_bytes(b"nbSt")
# It also migrates format 1, which lacks only `loaded`.
_SCHEMA = f"""
BEGIN IMMEDIATE;
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE IF NOT EXISTS cells (
    cell TEXT PRIMARY KEY, game TEXT NOT NULL, level TEXT NOT NULL, settings TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS results (
    cell TEXT, code TEXT, repeat INTEGER, seed INTEGER NOT NULL, win INTEGER, score REAL NOT NULL,
    ticks INTEGER NOT NULL, steps INTEGER NOT NULL, seconds REAL NOT NULL, training TEXT,
    PRIMARY KEY (cell, code, repeat)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS loaded (code TEXT PRIMARY KEY, states TEXT NOT NULL);
COMMIT;
"""


def default_folder() -> Path:
    return data_folder() / "studies"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / FILE_NAME
        with self._errors():
            folder.mkdir(parents=True, exist_ok=True)
            # No write-ahead log: it fails on the network disks that clusters have.
            self._database = sqlite3.connect(self.file, timeout=60)
        try:
            self._prepare()
        except NeatbenchError:
            self.close()
            raise

    def add(self, play: Play, result: Result) -> None:
        """Store a result for good. Of two studies that race to one play, the first counts."""
        cell, code = play.cell, play.cell.code
        training = result.training and json.dumps(asdict(result.training))
        figures = (result.win, result.score, result.ticks, result.steps, result.seconds, training)
        with self._errors(), self._database as database:
            if self._version() < FORMAT_VERSION:  # not on opening: reading changes no file
                database.executescript(_SCHEMA)
            if result.loaded:
                states = json.dumps(result.loaded, sort_keys=True)
                code += "+" + hashlib.sha256(states.encode()).hexdigest()[:16]
                database.execute("INSERT OR IGNORE INTO loaded VALUES (?, ?)", (code, states))
            database.execute(
                "INSERT OR IGNORE INTO cells VALUES (?, ?, ?, ?)",
                (cell.key, cell.level.game, cell.level.name, json.dumps(cell.values)),
            )
            database.execute(
                "INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (cell.key, code, play.repeat, play.seed, *figures),
            )

    def get(self, play: Play) -> Result | None:
        row = self._row(
            "SELECT win, score, ticks, steps, seconds, training FROM results "
            "WHERE cell = ? AND code IN (SELECT value FROM json_each(?)) AND repeat = ?",
            (play.cell.key, self._current_codes(play.cell), play.repeat),
        )
        if row is None:
            return None
        win, score, ticks, steps, seconds, text = row
        training = None
        if text is not None:
            facts = json.loads(text)
            training = Training(**facts | {"curve": [tuple(point) for point in facts["curve"]]})
        return Result(None if win is None else bool(win), score, ticks, steps, seconds, training)

    def count(self, cell: Cell, repeats: range) -> tuple[int, int]:
        """How many of these plays are stored, and how many more only from other code."""
        current, ever = self._row(
            "SELECT count(DISTINCT CASE WHEN code IN (SELECT value FROM json_each(?)) "
            "THEN repeat END), count(DISTINCT repeat) FROM results "
            "WHERE cell = ? AND repeat >= ? AND repeat < ?",
            (self._current_codes(cell), cell.key, repeats.start, repeats.stop),
        )
        return current, ever - current

    def cells(self, game: str, level: str) -> dict[str, dict[str, Value]]:
        """The settings that have results on a level, by key."""
        rows = self._rows(
            "SELECT cell, settings FROM cells WHERE game = ? AND level = ?", game, level
        )
        return {key: json.loads(settings) for key, settings in rows}

    def codes(self, key: str) -> list[str]:
        """Each `Cell.code` that has results under a key."""
        rows = self._rows("SELECT DISTINCT code FROM results WHERE cell = ?", key)
        return sorted({code.partition("+")[0] for (code,) in rows})

    def agents(self) -> Iterator[str]:
        """The text of every champion's file."""
        for (training,) in self._rows("SELECT training FROM results WHERE training IS NOT NULL"):
            yield json.loads(training)["agent"]

    def close(self) -> None:
        self._database.close()

    def _current_codes(self, cell: Cell) -> str:
        """As JSON: the cell's code, alone and with each set of loaded files that is unchanged."""
        codes = [cell.code]
        if "-" in cell.code and self._version() > 1:
            query = "SELECT code, states FROM loaded WHERE code GLOB ?"
            for code, states in list(self._rows(query, f"{cell.code}+*")):
                if all(cell.snapshot.state(name) == at for name, at in json.loads(states).items()):
                    codes.append(code)
        return json.dumps(codes)

    def _version(self) -> int:
        return self._row("PRAGMA user_version")[0]

    def _prepare(self) -> None:
        application, version, tables = self._row(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        )
        if not tables:
            with self._errors():
                self._database.executescript(_SCHEMA)
        elif application != _APPLICATION:
            raise NeatbenchError(f"{self.file} holds no study's results. Choose another folder.")
        elif version > FORMAT_VERSION:
            raise NeatbenchError(f"{self.file} is from a newer neatbench. Upgrade to read it.")

    def _row(self, query: str, values: tuple[object, ...] = ()) -> Any:
        with self._errors():
            return self._database.execute(query, values).fetchone()

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        with self._errors():
            yield from self._database.execute(query, values)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise NeatbenchError(f"Cannot use {self.folder}: {error.strerror}.") from None
        except sqlite3.DatabaseError as error:
            raise NeatbenchError(f"Cannot use {self.file}: {error}.") from None
