"""The sprite or patch behind each of a network's inputs, found from the record alone."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.contracts.game import GridFrame, Look
from core.contracts.records import Scene, Sight
from core.errors import NeatbenchError
from core.games.vgdl import layout as at
from core.games.vgdl.categories import CATEGORIES
from core.games.vgdl.compile_types import category_of
from core.games.vgdl.parse import parse_rules
from core.runs.records import Setup
from core.sensors.zones import ZONES, fill_zones

Box = tuple[float, float, float]  # left, top and side, in the frame's own pixels
_GROUP = re.compile(rf"(patch \d+) .+|({'|'.join(CATEGORIES)}) (?:near|angle)")
_POSE = ("x", "y", "facing x", "facing y")


@dataclass(frozen=True)
class Source:
    """The inputs that tell of one thing."""

    name: str  # "patch 3", a category such as "NPC", or else the one input's name
    inputs: tuple[int, ...]
    box: Box | None = None  # where it is in the picture
    sprite: str = ""  # the type of a category's nearest sprite, or why there is none
    # Of a patch: each zone that it adds to, as an input, and its part of that input's value.
    zones: tuple[tuple[int, float], ...] = ()


def sources_of(scene: Scene, setup: Setup) -> list[Source]:
    """A zone is no source of its own: it is shared among the patches that fill it."""
    zones, parts = _zone_parts(scene)
    groups: dict[str, list[int]] = {}
    for place, name in enumerate(scene.input_names):
        if place not in zones:
            match = _GROUP.fullmatch(name)
            groups.setdefault((match[1] or match[2]) if match else name, []).append(place)
    totals = sum(parts.values(), np.zeros(len(zones)))
    squashing = np.divide(np.tanh(totals), totals, out=np.ones(len(zones)), where=totals != 0)
    sources = []
    for name, places in groups.items():
        amounts = zip(zones, (squashing * parts.get(name, 0)).tolist(), strict=True)
        filled = tuple((zone, amount) for zone, amount in amounts if amount)
        sources.append(Source(name, tuple(places), *_locate(name, scene, setup), filled))
    return sources


def masked_inputs(scene: Scene, masked: list[Source]) -> np.ndarray:
    """The inputs if these sources read 0, and add nothing to any zone. The others keep their ranks.

    Zones move from their recorded values, so those that lose nothing stay the same to the last bit.
    """
    inputs = scene.inputs.astype(float)
    inputs[[place for source in masked for place in source.inputs]] = 0
    zones, parts = _zone_parts(scene)
    nothing = np.zeros(len(zones))
    totals = sum(parts.values(), nothing)
    lost = sum((parts.get(source.name, nothing) for source in masked), nothing)
    inputs[zones] += np.tanh(totals - lost) - np.tanh(totals)
    return inputs


def _zone_parts(scene: Scene) -> tuple[list[int], dict[str, np.ndarray]]:
    """The zones' places among the inputs, and what each patch adds to them before their tanh."""
    read = dict(zip(scene.input_names, scene.inputs.tolist(), strict=True))
    if scene.sight is None or not read.keys() >= set(ZONES):
        return [], {}
    names = [f"patch {rank + 1}" for rank in range(len(scene.sight.patches))]
    offsets = np.array([[read.get(f"{name} {axis}", 0.0) for axis in "yx"] for name in names])
    parts = np.zeros((len(names), len(ZONES)))
    fill_zones(offsets, np.zeros(len(ZONES)), parts)
    return list(map(scene.input_names.index, ZONES)), dict(zip(names, parts, strict=True))


def _locate(name: str, scene: Scene, setup: Setup) -> tuple[Box | None, str]:
    look, read = setup.look, dict(zip(scene.input_names, scene.inputs.tolist(), strict=True))
    if (sight := scene.sight) is not None:
        rank = name.removeprefix("patch ")
        box = _patch(sight, int(rank)) if rank.isdecimal() else None
        # A place that attention left empty repeats the first patch, and reads 0.
        repeats = box is not None and rank != "1" and box == _patch(sight, 1)
        is_empty = repeats and not (read.get(f"{name} y") or read.get(f"{name} x"))
        return (None, "empty") if is_empty else (box, "")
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
