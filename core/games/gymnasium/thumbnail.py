"""CartPole's picture for the gallery."""

import numpy as np

from core.contracts.thumbnail_canvas import BLUE, FAINT, INK, ORANGE, canvas


def cartpole_thumbnail() -> np.ndarray:
    image, pen = canvas()
    pen.line((50, 322, 526, 322), FAINT, 6)
    pen.rounded_rectangle((208, 244, 348, 302), 10, BLUE)
    pen.line((278, 256, 322, 62), ORANGE, 16)
    for centre, radius in (((238, 304), 16), ((318, 304), 16), ((278, 256), 11)):
        pen.circle(centre, radius, INK)
    return np.asarray(image)
