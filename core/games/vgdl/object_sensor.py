"""The rhNEAT paper's inputs: the avatar, and the nearest sprite of each category."""

import math

import numpy as np

from core.games.vgdl import layout as at
from core.games.vgdl.analysis import avatar_resources, store_limit
from core.games.vgdl.categories import CATEGORIES
from core.games.vgdl.game import GridGame
from core.games.vgdl.memory import constants, wide, words
from core.games.vgdl.nearest import NOWHERE, are_tiles, nearest
from core.games.vgdl.sprites import unit
from core.kernels import inlined, kernel

_MAX_RESOURCES, _FULL_STORE = 3, 20.0

# A plan: whether health is read, where each resource is (or 0), whether each category is read.
_HEALTH, _STORES, _SEEN = 0, 1, 1 + _MAX_RESOURCES
_PLAN_SIZE = _SEEN + len(CATEGORIES)
MOST_INPUTS = 5 + _MAX_RESOURCES + 2 * len(CATEGORIES)


class ObjectSensor:
    """Reads the categories that have been seen since `reset`, even if they are empty by now."""

    def __init__(self, game: GridGame) -> None:
        self._game = game
        self._resources = avatar_resources(game.description)[:_MAX_RESOURCES]
        self._names: dict[bytes, tuple[str, ...]] = {}
        self.reset()

    def reset(self) -> None:
        game = self._game
        avatars = [sprite.options for sprite in game.description.types if sprite.is_avatar]
        self.plan = np.zeros(_PLAN_SIZE, np.int32)
        self.plan[_HEALTH] = any(
            max(options["healthPoints"], options["maxHealthPoints"]) > 0 for options in avatars
        )
        for slot, resource in enumerate(self._resources):
            self.plan[_STORES + slot] = game.stores[resource]

    def refresh(self) -> bool:
        """Take in the categories that the game shows now. Tells whether any is new."""
        return _notice(self._game.rules, self._game.state, self.plan)

    def expect_all(self) -> None:
        """Take in every category that the game could ever show, so the inputs never change."""
        rules = self._game.rules
        lists = rules[at.CATEGORIES : at.CATEGORIES + len(CATEGORIES)]
        self.plan[_SEEN:] = rules[lists] > lists + 1

    def read(self) -> np.ndarray:
        values = np.empty(MOST_INPUTS)
        return values[: sense(self._game.rules, self._game.state, self.plan, values)]

    def highest(self) -> np.ndarray:
        """Each input's upper end while all is inside the world: 1, or a full store if more."""
        ends, first = np.ones(len(self.names)), 4 + self.plan[_HEALTH]
        for place, resource in enumerate(self._resources, first):
            ends[place] = max(store_limit(self._game.description, resource) / _FULL_STORE, 1)
        return ends

    @property
    def names(self) -> tuple[str, ...]:
        key = self.plan.tobytes()
        if key not in self._names:
            names = ["x", "y", "facing x", "facing y", *["health"] * self.plan[_HEALTH]]
            names += [self._game.description.types[each].name for each in self._resources]
            for category, seen in zip(CATEGORIES, self.plan[_SEEN:], strict=True):
                names += [f"{category} near", f"{category} angle"] * seen
            self._names[key] = tuple(names)
        return self._names[key]


@kernel(_nrt=False)
def _notice(rules: np.ndarray, state: np.ndarray, plan: np.ndarray) -> bool:
    table, now, news = constants(rules), words(state), False
    for category in range(len(CATEGORIES)):
        if not plan[_SEEN + category] and nearest(table, now, category, 0, 0)[0] < NOWHERE:
            plan[_SEEN + category], news = 1, True
    return news


@kernel(_nrt=False)
def sense(rules: np.ndarray, state: np.ndarray, plan: np.ndarray, values: np.ndarray) -> int:
    """Write the inputs to the start of `values`, and return their number."""
    return sense_some(rules, state, plan, values, values, True, False)


@inlined
def standing(state: np.ndarray) -> tuple[int, int, int]:
    """The avatar's place and facing, and how many sprites have been removed."""
    now = words(state)
    avatar, removed = now[at.PLAYER], now[at.BIRTHS] - now[at.POPULATION]
    return wide(now, avatar + at.X), wide(now, avatar + at.FACE_X), removed


@inlined
def sense_some(
    rules: np.ndarray,
    state: np.ndarray,
    plan: np.ndarray,
    values: np.ndarray,
    influence: np.ndarray,
    every: bool,
    is_still: bool,
) -> int:
    """As `sense`. Unless `every` is wanted, it passes over categories that have no influence.

    `is_still` says that `standing` is as it was when `values` were sensed, so tiles are too.
    """
    table, now, wanted = constants(rules), words(state), constants(plan)
    avatar = now[at.PLAYER]
    x, y = now[avatar + at.X], now[avatar + at.Y]
    ahead_x, ahead_y = unit(now[avatar + at.FACE_X], now[avatar + at.FACE_Y])
    width, height = table[at.WIDTH], table[at.HEIGHT]
    values[0], values[1], values[2], values[3] = x / width, y / height, ahead_x, ahead_y
    count = 4
    if wanted[_HEALTH]:
        most = now[avatar + at.MAX_HEALTH]
        values[count] = now[avatar + at.HEALTH] / most if most > 0 else 0.0
        count += 1
    for slot in range(_STORES, _SEEN):
        if wanted[slot]:
            values[count] = now[avatar + wanted[slot]] / _FULL_STORE
            count += 1
    diagonal = math.sqrt(width * width + height * height)
    for category in range(len(CATEGORIES)):
        if not wanted[_SEEN + category]:
            continue
        is_needed = every or influence[count] != 0 or influence[count + 1] != 0
        if not is_needed or (is_still and are_tiles(table, now, category)):
            count += 2
            continue
        squared, across, down = nearest(table, now, category, x, y)
        near = angle = 1.0
        if squared < NOWHERE:
            distance = math.sqrt(squared)
            near = 1 - distance / diagonal
            cosine = (ahead_x * across + ahead_y * down) / distance if distance else 0.0
            side = ahead_x * down - ahead_y * across
            is_left = (side < 0) | ((side == 0) & (cosine < 0))
            angle = (1 - cosine) * (0.5 - is_left)
        values[count], values[count + 1] = near, angle
        count += 2
    return count
