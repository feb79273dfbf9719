"""The forms of a Gymnasium game's name. Nothing slow is imported."""

import re

from core.contracts.listing import Group

GYMNASIUM = Group("gymnasium", "Gymnasium", "or type any id, or drop a .py file", "Gymnasium", 35)
CARTPOLE, CAR_RACING = "CartPole-v1", "CarRacing-v3"
_ID = re.compile(r"(?:[\w-]+/)?[\w-][\w.-]*-v\d+")
_OWN = re.compile(
    r"(?:(?P<file>(?:.*[/\\])?(?P<stem>[\w-]+)\.py)|(?P<module>[\w-]+(?:\.\w+)*))"
    r":(?P<id>(?:[\w-]+/)?\w[\w.-]*)"
)


def is_id(name: str) -> bool:
    """Whether a name has the form of a Gymnasium id, with or without a module."""
    return bool(_ID.fullmatch(name.strip().lower()) or own_module(name))


def own_module(name: str) -> str:
    """The module in a name of the form `module:Id` or `file.py:Id`, or nothing."""
    parts = _OWN.fullmatch(name.strip())
    return parts["stem"] or parts["module"] if parts else ""


def own_file(name: str) -> str:
    """The file in a name of the form `file.py:Id`, or nothing."""
    parts = _OWN.fullmatch(name.strip())
    return parts["file"] or "" if parts else ""


def title_of(name: str) -> str:
    return re.sub(r"-v\d+$", "", name.rpartition(":")[2])
