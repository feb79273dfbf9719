"""A game's picture for the gallery."""

import numpy as np

from core.contracts.game import RUNNING, GridFrame
from core.contracts.thumbnail_canvas import BLUE, FAINT, INK, ORANGE, canvas, network_thumbnail
from core.games.gymnasium.names import CARTPOLE

_TICKS = 15  # played first, since some games start off screen


def thumbnail(name: str) -> np.ndarray:
    if name == CARTPOLE:  # which the window shows before Gymnasium has loaded
        return _cartpole()
    from core.games.gymnasium.game import open_gym

    game, picture = open_gym(name), None
    for _ in range(_TICKS):
        if game.outcome == RUNNING:
            game.step(0)
    if not isinstance(frame := game.frame(), GridFrame):
        picture = frame.rgb
    return network_thumbnail() if picture is None else picture


def _cartpole() -> np.ndarray:
    image, pen = canvas()
    pen.line((50, 322, 526, 322), FAINT, 6)
    pen.rounded_rectangle((208, 244, 348, 302), 10, BLUE)
    pen.line((278, 256, 322, 62), ORANGE, 16)
    for centre, radius in (((238, 304), 16), ((318, 304), 16), ((278, 256), 11)):
        pen.circle(centre, radius, INK)
    return np.asarray(image)
