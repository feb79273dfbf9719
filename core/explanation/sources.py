"""The sprite or patch behind each of a network's inputs, found from the record alone."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from core.errors import NeatbenchError
from core.games.contract import GridFrame, Look
from core.games.vgdl import layout as at
from core.games.vgdl.compile_types import category_of
from core.games.vgdl.parse import parse_rules
from core.rollouts.records import Scene, Sight
from core.runs.records import Setup
from core.sensors.categories import CATEGORIES
from core.sensors.zones import ZONES, survey

Box = tuple[float, float, float]  # left, top and side, in the frame's own pixels
_GROUP = re.compile(rf"(patch \d+) .+|({'|'.join(CATEGORIES)}) (?:near|angle)")
_POSE = ("x", "y", "facing x", "facing y")


@dataclass(frozen=True)
class Source:
    """The inputs that tell of one thing."""

    name: str  # "patch 3", a category such as "NPC", or else the one input's name
    inputs: tuple[int, ...]
    box: Box | None = None  # where it is in the picture
    sprite: str = ""  # the type of a category's nearest sprite


def sources_of(scene: Scene, setup: Setup) -> list[Source]:
    groups: dict[str, list[int]] = {}
    owners = {zone: f"patch {rank}" for zone, (_, rank) in _zones(scene).items()}
    for place, name in enumerate(scene.input_names):
        match = _GROUP.fullmatch(name)
        group = (match[1] or match[2]) if match else owners.get(name, name)
        groups.setdefault(group, []).append(place)
    return [
        Source(name, tuple(places), *_locate(name, scene, setup)) for name, places in groups.items()
    ]


def masked_inputs(scene: Scene, masked: list[Source]) -> np.ndarray:
    """The inputs if these sources read 0. Zones are filled again, by the other patches."""
    inputs = scene.inputs.copy()
    inputs[[place for source in masked for place in source.inputs]] = 0
    for zone, (value, _) in _zones(replace(scene, inputs=inputs)).items():
        inputs[scene.input_names.index(zone)] = value
    return inputs


def _zones(scene: Scene) -> dict[str, tuple[float, int]]:
    """Each zone's value by the patches' offsets, and the rank of the patch that adds most to it."""
    read = dict(zip(scene.input_names, scene.inputs.tolist(), strict=True))
    if scene.sight is None or not read.keys() >= set(ZONES):
        return {}
    ranks = range(1, len(scene.sight.patches) + 1)
    offsets = np.array([[read.get(f"patch {rank} {axis}", 0.0) for axis in "yx"] for rank in ranks])
    values, owners = np.zeros(len(ZONES)), np.zeros(len(ZONES), np.int64)
    survey(offsets, values, owners)
    return dict(zip(ZONES, zip(values.tolist(), (owners + 1).tolist(), strict=True), strict=True))


def _locate(name: str, scene: Scene, setup: Setup) -> tuple[Box | None, str]:
    if scene.sight is not None:
        rank = name.removeprefix("patch ")
        return (_patch(scene.sight, int(rank)) if rank.isdecimal() else None), ""
    look, read = setup.look, dict(zip(scene.input_names, scene.inputs.tolist(), strict=True))
    if look is None or not isinstance(scene.frame, GridFrame) or not set(_POSE) <= read.keys():
        return None, ""
    avatar = round(read["x"] * look.width), round(read["y"] * look.height)
    if name in (*_POSE, "health", *look.names):  # the last are resources that it holds
        return (*avatar, look.block), ""
    if not {f"{name} near", f"{name} angle"} <= read.keys() or name not in CATEGORIES:
        return None, ""
    sprites = scene.frame.sprites
    members = sprites[np.isin(sprites[:, 0], _types(setup.files.get("rules", "")).get(name, []))]
    return _nearest(name, read, avatar, members, look)


def _patch(sight: Sight, rank: int) -> Box | None:
    if not 0 < rank <= len(sight.patches):
        return None
    row, column = divmod(int(sight.patches[rank - 1]), sight.importance.shape[1])
    return column * sight.stride, row * sight.stride, sight.size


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
