"""Errors that a user can mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class NeatbenchError(Exception):
    """A mistake in what the user gave us. Its text is one line that names the cause."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """The likely intended word, as a sentence to append to a message, or nothing."""
    spellings = {name.lower(): name for name in known}
    close = get_close_matches(word.lower(), spellings, n=1)
    return f" Did you mean {spellings[close[0]]!r}?" if close else ""
