"""What the window tells its user."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass

from core.errors import NeatbenchError


@dataclass(frozen=True)
class Notice:
    text: str
    kind: str = "info"  # "info" fades by itself; "warning" and "error" wait to be dismissed
    offer: tuple[str, Callable[[], object]] | None = None  # a button's label, and what it does
    topic: str = ""  # a notice replaces the one before it on the same topic
    declined: Callable[[], object] | None = None  # called if the user dismisses the offer


def failure(error: BaseException, topic: str = "") -> Notice:
    """A user's mistake is said as it is. A fault of ours also leaves its traceback on stderr."""
    if isinstance(error, NeatbenchError):
        return Notice(str(error), "error", topic=topic)
    traceback.print_exception(error)
    return Notice(f"Something went wrong: {type(error).__name__}: {error}", "error", topic=topic)
