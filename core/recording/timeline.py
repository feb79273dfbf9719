"""The timeline's marks, thinned so that any range reads in the same time."""

from collections.abc import Iterable

from core.recording.database import Database
from core.runs.history import EVENTS, Mark

BOOKMARK = "bookmark"
_THINNED = ("edit", "score", "end", *EVENTS)
_COLUMNS = "tick, generation, kind, text, moment"
_ALL = f"""
SELECT {_COLUMNS} FROM marks WHERE kind = ?1 AND moment >= ?2 AND moment < ?3
ORDER BY moment LIMIT ?4
"""
# Hops along the index from each mark to the first that lies at least ?4 moments further on,
# and gives all marks of the moments that it meets: several edits can share one.
_SPACED = f"""
WITH RECURSIVE hops (row) AS (
    SELECT (SELECT rowid FROM marks WHERE kind = ?1 AND moment >= ?2 ORDER BY moment LIMIT 1)
    UNION ALL
    SELECT (
        SELECT rowid FROM marks WHERE kind = ?1 AND moment >= last.moment + ?4
        ORDER BY moment LIMIT 1
    )
    FROM hops JOIN marks AS last ON last.rowid = row WHERE last.moment < ?3
    LIMIT ?5
)
SELECT {_COLUMNS} FROM marks WHERE kind = ?1 AND moment IN (
    SELECT moment FROM hops CROSS JOIN marks ON marks.rowid = row WHERE moment < ?3
)
"""


def append(database: Database, marks: Iterable[Mark]) -> None:
    rows = [(mark.index, mark.tick, mark.generation, mark.kind, mark.text) for mark in marks]
    database.insert("marks", rows)


def read(database: Database, first: int, stop: int, limit: int | None) -> list[Mark]:
    """The marks of these moments: every bookmark, and each other kind at up to `limit` moments."""
    found = bookmarks(database, first, stop)
    for kind in _THINNED:
        most = -1 if limit is None else limit + 1
        rows = database.execute(_ALL, kind, first, stop, most).fetchall()
        if limit is not None and len(rows) > limit:
            gap = -(-(stop - first) // max(limit, 1))
            rows = database.execute(_SPACED, kind, first, stop, gap, limit).fetchall()
        found += map(_mark, rows)
    return sorted(found, key=lambda mark: mark.index)


def bookmarks(database: Database, first: int = 0, stop: int = 2**62) -> list[Mark]:
    return list(map(_mark, database.execute(_ALL, BOOKMARK, first, stop, -1).fetchall()))


def remove_bookmark(database: Database, index: int) -> None:
    database.execute("DELETE FROM marks WHERE kind = ? AND moment = ?", BOOKMARK, index)


def _mark(row: tuple[int, int, str, str, int]) -> Mark:
    tick, generation, kind, text, index = row
    return Mark(int(tick), int(generation), kind, str(text), int(index))
