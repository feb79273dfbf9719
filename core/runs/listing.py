"""The games of all families, for the gallery and `neatbench games`."""

from pathlib import Path

import numpy as np

from core.contracts import registry
from core.contracts.family import GameFamily
from core.contracts.listing import Added, Entry, Group


def groups() -> list[Group]:
    declared = {group for family in registry.families() for group in family.groups}
    return sorted(declared, key=lambda group: group.order)


def entries() -> list[Entry]:
    """The games that are quick to list, in the order of their groups."""
    found = [entry for family in registry.families() for entry in family.entries()]
    return sorted(found, key=lambda entry: entry.group.order)


def further_entries() -> list[Entry]:
    """The others. A window leaves this to a worker."""
    return [entry for family in registry.families() for entry in family.further_entries()]


def thumbnail(name: str) -> np.ndarray:
    """A listed game's picture, as RGB. See `GameFamily.has_slow_thumbnails`."""
    return registry.family_of(name).thumbnail(name)


def added_folders() -> list[Path]:
    return _reader_of_folders().added_folders()


def add_folder(path: str | Path) -> Added:
    return _reader_of_folders().add_folder(path)


def remove_folder(path: str | Path) -> list[Path]:
    return _reader_of_folders().remove_folder(path)


def _reader_of_folders() -> GameFamily:
    return next(each for each in registry.families() if any(it.is_added for it in each.groups))
