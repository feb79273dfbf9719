"""The surroundings of the player: how far the other patches fill each zone.

A patch's rank changes whenever two things pass each other, so a weight for a rank has no steady
meaning. A weight for a zone has, and every patch teaches it.

Attention compiles `fill_zones`. It is plain here, as the window uses it and must not load numba.
"""

import math

import numpy as np

from core.contracts.joystick import FIRE, HORIZONTAL, VERTICAL

OFFSET_UNIT = 10  # patch sides in an offset of 1, as the network gets it
_REACHES, _LANES = ("close", "near", "far"), ("in line", "beside", "wide")
_ALONG = [*(f"{reach} {lane}" for reach in _REACHES for lane in _LANES), "nearest"]
_QUESTIONS = ("in column?", "in row?", "near?", "any?")
ZONES = (*(f"{zone} {axis}" for axis in "yx" for zone in _ALONG), *_QUESTIONS)
ZONE_AXES = (*[VERTICAL] * len(_ALONG), *[HORIZONTAL] * len(_ALONG), *[FIRE] * len(_QUESTIONS))
_EACH_AXIS = len(_ALONG)
# Zones blend into each other. These are where one takes over from the next, in patch sides.
REACH_EDGES, LANE_EDGES = (0.84, 2.27), (0.60, 2.63)
GRID = tuple(tuple(f"{reach} {lane}" for lane in _LANES) for reach in _REACHES)


def fill_zones(offsets: np.ndarray, values: np.ndarray, parts: np.ndarray) -> None:
    """Each zone's value and, in a patch's row of `parts`, what that patch adds to each zone.

    `offsets` has each patch's y and x from the first, and zeros for an empty place. The rows of
    the first patch and of empty places are left as they are.
    """
    for zone in range(len(values)):
        values[zone] = 0
    for rank in range(1, len(offsets)):
        y, x = offsets[rank, 0] * OFFSET_UNIT, offsets[rank, 1] * OFFSET_UNIT
        if y == 0 and x == 0:
            continue
        for axis, (along, across) in enumerate(((y, x), (x, y))):
            ahead, around = math.exp(-2 * across**2), math.exp(-(across**2) / 10)
            reaches = (
                math.tanh(4 * along) * math.exp(-(along**2) / 1.5),
                math.tanh(along) * math.exp(-(along**2) / 12),
                math.tanh(along / 3),
            )
            zone = axis * _EACH_AXIS
            for reach in reaches:
                for lane in (ahead, around - ahead, 1 - around):
                    parts[rank, zone] = reach * lane
                    zone += 1
            parts[rank, zone] = along * (values[-1] == 0)  # only the first that is there
            parts[rank, 2 * _EACH_AXIS + axis] = ahead
        parts[rank, -2], parts[rank, -1] = math.exp(-(y * y + x * x) / 9), 1.0
        for zone in range(len(values)):
            values[zone] += parts[rank, zone]
    for zone in range(len(values)):
        values[zone] = math.tanh(values[zone])
