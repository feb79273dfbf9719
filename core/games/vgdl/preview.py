"""A picture of a level's start, made without the engine, so that nothing has to be compiled."""

from dataclasses import dataclass

import numpy as np

from core.contracts.game import GridFrame
from core.contracts.grid_picture import draw
from core.games.vgdl.catalogue import GridSource
from core.games.vgdl.description import Description
from core.games.vgdl.language import MAX_SIDE
from core.games.vgdl.level import level_rows
from core.games.vgdl.look import build_look
from core.games.vgdl.parse import parse_rules

_FACINGS = {"UP": 0, "LEFT": 1, "DOWN": 2, "RIGHT": 3}


@dataclass(frozen=True)
class _Cells:
    description: Description
    width: int
    height: int
    block: int = 1


def preview(source: GridSource, width: int, height: int) -> np.ndarray:
    """The level as RGB, as large as fits in `width` by `height` with whole pixels to a cell."""
    game = parse_rules(source.rules, str(source.rules_file))
    lines = [line for _, line in level_rows(source.level, str(source.level_file))[:MAX_SIDE]]
    world = _Cells(game, min(len(lines[0]), MAX_SIDE), len(lines))
    depth = {kind: -turn for turn, kind in enumerate(game.update_order)}
    sprites = [
        (kind, x, y, _FACINGS.get(game.types[kind].options["orientation"], -1))
        for y, line in enumerate(lines)
        for x, character in enumerate(line[: world.width])
        for kind in game.mapping.get(character, ())
        if not game.types[kind].options["invisible"]
    ]
    sprites.sort(key=lambda sprite: depth.get(sprite[0], 0))
    frame = GridFrame(np.array(sprites, np.int32).reshape(-1, 4))
    side = max(min(width // world.width, height // world.height), 1)
    return draw(frame, build_look(world, source), side)
