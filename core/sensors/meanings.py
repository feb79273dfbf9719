"""What the inputs of attention, the clock and the autoencoder mean. It needs no compiler."""

import re

from core.sensors.attention_inputs import WALLS
from core.sensors.zones import OFFSET_UNIT, ZONES

_PATCH = re.compile(r"patch (\d+) (.+)")
_WAYS = {"y": ("above", "below"), "x": ("left of", "right of")}
_REACHES = {"close": "within about a patch", "near": "a few patches away", "far": "far away"}
_LANES = {
    "in line": "in line with it",
    "beside": "a little to the side of that line",
    "wide": "well off that line",
}
_PLAIN = {
    "constant": "Always 1, so that a link from it is a bias.",
    "bias": "Always 1, so that a link from it is a bias.",
    "in column?": "Whether another patch is straight above or below the first: 0 no, near 1 yes.",
    "in row?": "Whether another patch is level with the first: 0 no, near 1 yes.",
    "near?": "Whether another patch is within about three patches of the first: 0 no, near 1 yes.",
    "line?": "1 if something moves in the first patch's row or column, with no wall between.",
    "any?": "Whether attention found anything but the first patch: 0 no, near 1 yes.",
}


def meaning(name: str, names: tuple[str, ...]) -> str:
    """Of one of a network's inputs, `names`. Nothing if neither sensor gives it."""
    if name in _PLAIN:
        return _PLAIN[name]
    if re.fullmatch(r"clock \d+", name):
        return "1 in its own phase of a repeating clock, and 0 otherwise. It lets a plan be timed."
    if re.fullmatch(r"code \d+", name):
        return "One of the numbers, from −1 to 1, to which the autoencoder reduces the frame."
    if name in WALLS:
        before, after = _WAYS[name[-1]]
        what = "The nearest thing in clear line" if "line" in name else "The next step into line"
        return f"{what}: −1 if it is {before} the first patch, 1 if {after} it, and otherwise 0."
    if name in ZONES:
        return _zone(*name.rsplit(" ", 1))
    if match := _PATCH.fullmatch(name):
        return _feature(int(match[1]), match[2], centred=ZONES[0] in names)
    return ""


def _feature(rank: int, feature: str, centred: bool) -> str:
    patch = f"the patch that attention ranks at {rank}"
    if centred:
        patch = "the first patch, taken for the player," if rank == 1 else f"patch {rank}"
    if feature in ("red", "green", "blue"):
        return f"How {feature} {patch} is on average, from 0 to 1."
    if (axis := feature.removeprefix("moving ")) not in _WAYS:
        return ""
    start, end = ("top", "bottom") if axis == "y" else ("left", "right")
    if axis != feature:
        return f"How far {patch} has moved towards the {end} in the last step, in patch sides."
    if centred and rank > 1:
        return (
            f"How far {patch} lies {_WAYS[axis][1]} the first, in units of {OFFSET_UNIT} patch "
            "sides. The nearest moving things come first, and an empty place reads 0."
        )
    return f"Where {patch} lies: {'−1' if centred else '0'} at the {start}, and 1 at the {end}."


def _zone(zone: str, axis: str) -> str:
    before, after = _WAYS[axis]
    signs = f"Negative is {before} it, positive is {after} it, and 0 is nothing."
    if zone == "nearest":
        return f"The way from the first patch to the nearest other one. {signs}"
    reach, lane = zone.split(" ", 1)
    return f"Patches {_REACHES[reach]} from the first, and {_LANES[lane]}. {signs}".replace(
        "about a patch from", "about a patch of"
    )
