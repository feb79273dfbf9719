"""What the sensors' inputs mean, and which sprite each tells of. It needs no compiler."""

import math
import re
from collections.abc import Collection
from functools import lru_cache

import numpy as np

from core.contracts.family import Box, Sensed
from core.contracts.game import GridFrame, Look
from core.contracts.records import Scene
from core.errors import NeatbenchError
from core.games.vgdl import layout as at
from core.games.vgdl.categories import CATEGORIES
from core.games.vgdl.compile_types import category_of
from core.games.vgdl.description import Description
from core.games.vgdl.parse import parse_rules

_POSE = {
    "x": "The avatar's place across the level: 0 at the left edge, and 1 at the right.",
    "y": "The avatar's place down the level: 0 at the top, and 1 at the bottom.",
    "facing x": "Which way the avatar faces: −1 for left, 1 for right, and 0 for neither.",
    "facing y": "Which way the avatar faces: −1 for up, 1 for down, and 0 for neither.",
}
_HEALTH = "The avatar's health, as a share of the most that it can have."
_MEMBERS = (
    "character that moves by itself",
    "sprite that stays in place, such as a wall",
    "sprite that is pushed or flies, such as a box or a missile",
    "thing to collect",
    "door, or place where sprites appear",
    "sprite that the avatar made, such as its shot",
)
_OF_A_TYPE = {
    r"to (\S+) x": "The direction of the nearest {}: −1 for left, and 1 for right.",
    r"to (\S+) y": "The direction of the nearest {}: −1 for up, and 1 for down.",
    r"(\S+) closeness": "1 / (1 + the cells to the nearest {}), or 0 if there is none.",
    r"towards (\S+)": "From 1 for a move straight at the nearest {}, to −1 for one straight away.",
    r"beside (\S+)": "1 if the move ends on a {}, and less up to 3 cells from one that moves.",
    r"aimed at (\S+)": "For the use action, with the nearest {} in line: 1, or less if far off.",
}
OF_A_MOVE = {
    "is waiting": "1 for doing nothing.",
    "same way": "1 for a move the way of the rollout's last one, and −1 for one back.",
    "been there": "1 for a move to a place of this rollout's, or one that has just led nowhere.",
}
_USE = {"is use": "1 for the use action, which shoots or strikes."}


def sensed_types(description: Description) -> dict[str, int]:
    """By name, the ids of the types that an agent may observe, without those that only group."""
    placed = {each for made in description.mapping.values() for each in made}
    return {
        sprite.name: place
        for place, sprite in enumerate(description.types)
        if (place in placed or sprite.members == sprite.lineage) and category_of(sprite) is not None
    }


def type_inputs(types: Collection[str]) -> tuple[str, ...]:
    directions = (f"to {name} {axis}" for name in types for axis in "xy")
    return *_POSE, *directions, *(f"{name} closeness" for name in types)


def move_inputs(types: Collection[str], can_use: bool) -> tuple[str, ...]:
    moving = (f"{relation} {name}" for name in types for relation in ("towards", "beside"))
    using = *_USE, *(f"aimed at {name}" for name in types)
    return *OF_A_MOVE, *moving, *using * can_use


def meaning(name: str, look: Look | None) -> str:
    """Nothing for an input that is not this sensor's."""
    if name in (known := _POSE | OF_A_MOVE | _USE | {"health": _HEALTH}):
        return known[name]
    for category, member in zip(CATEGORIES, _MEMBERS, strict=True):
        if name == f"{category} near":
            return (
                f"How close the nearest {member} is: 1 in the avatar's own place, and 0 a whole "
                "diagonal of the level away. It reads 1 if none is left."
            )
        if name == f"{category} angle":
            return (
                f"The direction of the nearest {member}: 0 straight ahead, +0.5 to the avatar's "
                "right, −0.5 to its left, and ±1 behind it. It reads 1 if none is left."
            )
    for pattern, words in _OF_A_TYPE.items():
        if match := re.fullmatch(pattern, name):
            return words.format(match[1])
    if look is not None and name in look.names:
        return f"How much {name} the avatar holds, divided by 20."
    return ""


def sensed(scene: Scene, look: Look | None, rules: str) -> list[Sensed]:
    """Found from the record alone."""
    names = scene.input_names
    read = dict(zip(names, scene.inputs.tolist(), strict=True))
    if look is None or not isinstance(scene.frame, GridFrame):
        return []
    sprites = scene.frame.sprites
    found = _by_type(read, sprites, look)
    if not _POSE.keys() <= read.keys():
        return found
    avatar = round(read["x"] * look.width), round(read["y"] * look.height)
    own = {*_POSE, "health", *look.names}  # the last are resources that it holds
    found += [
        Sensed(name, (place,), (*avatar, look.block))
        for place, name in enumerate(names)
        if name in own
    ]
    for category in CATEGORIES:
        if read.keys() >= set(pair := (f"{category} near", f"{category} angle")):
            members = sprites[(sprites[:, :1] == _types(rules).get(category, [])).any(axis=1)]
            where = _nearest(category, read, avatar, members, look)
            found.append(Sensed(category, tuple(map(names.index, pair)), *where))
    return found


def _by_type(read: dict[str, float], sprites: np.ndarray, look: Look) -> list[Sensed]:
    inputs: dict[str, list[int]] = {}
    for place, name in enumerate(read):
        for pattern in _OF_A_TYPE:
            if (match := re.fullmatch(pattern, name)) and match[1] in look.names:
                inputs.setdefault(match[1], []).append(place)
    if len(sprites) and look.names[sprites[-1, 0]] in inputs:  # then the avatar is not drawn
        sprites = sprites[:0]
    return [
        Sensed(name, tuple(places), *_nearest_of_type(name, sprites, look))
        for name, places in inputs.items()
    ]


def _nearest_of_type(name: str, sprites: np.ndarray, look: Look) -> tuple[Box | None, str]:
    """Only if it is so both in a line and in steps, since the sensors use either."""
    places = np.unique(sprites[sprites[:, 0] == look.names.index(name), 1:3], axis=0)
    if not len(places):
        return None, "none in sight"
    offsets = np.abs(places - sprites[-1, 1:3])  # the avatar is drawn last
    steps, lines = offsets.sum(axis=1), np.hypot(*offsets.T)
    (x, y), *others = places[(steps == steps.min()) | (lines == lines.min())].tolist()
    return (None, "several") if others else ((x, y, look.block), "")


def _nearest(
    category: str, read: dict[str, float], avatar: tuple[int, int], members: np.ndarray, look: Look
) -> tuple[Box | None, str]:
    """The sensor's sums, backwards. Without a heading they give no direction, only a distance."""
    near, angle = read[f"{category} near"], read[f"{category} angle"]
    if near == angle == 1:
        return None, "none left"
    distance = (1 - near) * math.hypot(look.width, look.height)
    heading = complex(read["facing x"], read["facing y"])
    offsets = (members[:, 1:3] - avatar) @ (1, 1j)
    if heading:
        turn = math.copysign(math.acos(min(max(1 - 2 * abs(angle), -1), 1)), angle)
        offset = distance * heading / abs(heading) * complex(math.cos(turn), math.sin(turn))
        found = members[np.abs(offsets - offset) < 0.01]
        if not len(found):
            x, y = avatar[0] + round(offset.real), avatar[1] + round(offset.imag)
            return (x, y, look.block), "unseen"
    elif not len(found := members[np.abs(np.abs(offsets) - distance) < 1e-6]):
        return None, "unseen"
    kind, x, y, _ = found[found[:, 0].argmin()].tolist()  # the sensor's choice among equals
    return (x, y, look.block), look.names[kind]


@lru_cache(maxsize=2)
def _types(rules: str) -> dict[str, list[int]]:
    """The sprite types that each category may hold."""
    try:
        types = parse_rules(rules, "rules").types
    except NeatbenchError:  # a recording opens even if this release cannot play its game
        return {}
    members = {
        name: [place for place, sprite in enumerate(types) if category_of(sprite) == category]
        for category, name in enumerate(CATEGORIES)
    }
    shots = {each for kind in types if kind.is_avatar for each in kind.options.get("stype", ())}
    members[CATEGORIES[at.FROM_AVATAR]] = sorted(shots & set(members[CATEGORIES[at.MOVABLE]]))
    return members
