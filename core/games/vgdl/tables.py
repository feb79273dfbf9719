"""The `rules` array while it is being written."""

from collections.abc import Iterable

import numpy as np

from core.games.vgdl import analysis
from core.games.vgdl import layout as at
from core.games.vgdl.description import Description
from core.games.vgdl.level import Level

UNBOUNDED = 2**31 - 1


def kind_of(place: int) -> int:
    """A type's address."""
    return at.FIRST_KIND + at.KIND_SIZE * place


def halves(value: float) -> np.ndarray:
    """The two words of an int64 or a float64."""
    return np.array([value]).view(np.int32)


class Tables:
    """The head is written in place, and all else is appended behind it."""

    def __init__(self, description: Description, level: Level) -> None:
        self.description, self.types, self.level = description, description.types, level
        self.head = np.zeros(at.RULES_HEAD, np.int32)
        self._parts, self._size = [self.head], len(self.head)

        has_pursuers = any(sprite.kind.endswith("PathAltChaser") for sprite in self.types)
        first = at.SEEN_AT + 1 if has_pursuers else at.EXTRAS
        self.stores = {each: first + n for n, each in enumerate(analysis.resources(description))}
        self.record_size = (first + len(self.stores) + 1) // 2 * 2  # copied two words at a time
        self.head[[at.HAS_PURSUERS, at.FIRST_STORE]] = has_pursuers, first
        self.head[at.RECORD_SIZE] = self.record_size

        self.tile_types = analysis.tile_types(description, level)
        self.made_types = analysis.made_types(description)
        self.present = {sprite[0] for sprite in level.sprites} | self.made_types
        self.present -= {place for place, sprite in enumerate(self.types) if not sprite.kind}
        self.record_types = self.present - (self.tile_types - self.made_types)
        self.strays, self.watched = analysis.stray_types(description)
        self.state_size = kind_of(len(self.types))

        # Past 31 types that interact, some share a bit, which only costs time.
        sides = {side for rule in description.interactions for side in (rule.first, rule.second)}
        involved = sorted({each for side in sides if side >= 0 for each in self.members(side)})
        self.bits = {place: 1 << number % 31 for number, place in enumerate(involved)}
        # Being near a tile with one of these bits proves that a sprite of that one type is there.
        lasting = self.tile_types - analysis.removable_types(description)
        self.solid_bits = sum(self.bits[each] for each in lasting.intersection(involved[-31:31]))

    def members(self, named: int) -> list[int]:
        """The types that a name covers, but for those that cannot appear."""
        return [each for each in self.types[named].members if each in self.present]

    def bits_of(self, named: int) -> int:
        return sum({self.bits[each] for each in self.members(named)})

    def add(self, words: Iterable[int] | np.ndarray) -> int:
        """Append some words, and return their address."""
        part = np.asarray(words if isinstance(words, np.ndarray) else list(words), np.int32).ravel()
        self._parts.append(part)
        self._size += len(part)
        return self._size - len(part)

    def add_list(self, items: Iterable[int | np.ndarray]) -> int:
        words = np.asarray(list(items), np.int32).ravel()
        return self.add(np.append(self._size + 1 + len(words), words))

    def add_kinds(self, places: Iterable[int]) -> int:
        return self.add_list(map(kind_of, places))

    def reserve(self, size: int) -> int:
        """The address of some more words in the state."""
        self.state_size += size
        return self.state_size - size

    def finish(self) -> np.ndarray:
        return np.concatenate(self._parts)
