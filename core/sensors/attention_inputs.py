"""Which inputs attention gives, and what each means. Nothing here needs the compiler."""

from dataclasses import dataclass

import numpy as np

from core.contracts.joystick import FIRE, HORIZONTAL, NO_AXIS, VERTICAL
from core.errors import NeatbenchError
from core.sensors.settings import AttentionSettings
from core.sensors.zones import ZONE_AXES, ZONES

_FEATURE_AXES = {
    "y": VERTICAL, "x": HORIZONTAL, "red": NO_AXIS, "green": NO_AXIS, "blue": NO_AXIS,
    "moving y": VERTICAL, "moving x": HORIZONTAL,
}  # fmt: skip
FEATURES = tuple(_FEATURE_AXES)
COLOUR, MOVEMENT = slice(2, 5), slice(5, 7)
WALLS = {
    "line y": VERTICAL, "line x": HORIZONTAL, "way y": VERTICAL, "way x": HORIZONTAL, "line?": FIRE,
}  # fmt: skip


@dataclass(frozen=True)
class Input:
    name: str
    axis: int = NO_AXIS  # of the joystick, on which it bears


def inputs_of(settings: AttentionSettings) -> list[Input]:
    """Zones bear on the joystick in place of all patches but the first; walls in place of all."""
    inputs = []
    for rank, place in np.argwhere(given_features(settings)).tolist():
        axis = NO_AXIS if rank and settings.centred else _FEATURE_AXES[FEATURES[place]]
        inputs.append(Input(f"{patch_name(rank)} {FEATURES[place]}", axis))
    inputs += map(Input, ZONES, ZONE_AXES) if settings.centred else ()
    if settings.walls:
        inputs = [*(Input(each.name) for each in inputs), *map(Input, WALLS, WALLS.values())]
    return [*inputs, Input("constant")]


def patch_name(rank: int) -> str:
    return f"patch {rank + 1}"


def given_features(settings: AttentionSettings) -> np.ndarray:
    """Which features of which patches are inputs."""
    given = np.ones((settings.patches, len(FEATURES)), bool)
    given[:, COLOUR], given[:, MOVEMENT] = settings.colour, settings.movement
    return given


def patch_grid(settings: AttentionSettings, shape: tuple[int, ...]) -> tuple[int, int]:
    """The rows and columns of patches in a picture of this height and width."""
    rows, columns = (max((side - settings.patch_size) // settings.stride + 1, 0) for side in shape)
    if rows * columns < settings.patches:
        raise NeatbenchError(
            f"attention.patches is {settings.patches}, but at this patch size and stride the "
            f"picture has only {rows * columns}."
        )
    return rows, columns
