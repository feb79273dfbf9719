"""The small tasks' pictures for the gallery."""

import numpy as np
from PIL import ImageFont

from core.contracts.grid_picture import BACKDROP
from core.contracts.thumbnail_canvas import BLUE, FAINT, INK, ORANGE, canvas


def xor_thumbnail() -> np.ndarray:
    image, pen = canvas()
    pen.rectangle((190, 94, 386, 290), outline=FAINT, width=5)
    for a, b in np.ndindex(2, 2):
        centre = (190 + 196 * a, 290 - 196 * b)
        pen.circle(centre, 46, ORANGE if a ^ b else BLUE)
        pen.text(centre, str(a ^ b), BACKDROP, ImageFont.load_default(54), "mm")
    return np.asarray(image)


def poles_thumbnail(shows_speed: bool) -> np.ndarray:
    image, pen = canvas()
    pen.line((50, 322, 526, 322), FAINT, 6)
    for turn in (1, 2) if shows_speed else ():
        pen.line((250, 256, 290 - 30 * turn, 62), FAINT, 12 - 4 * turn)
    pen.rounded_rectangle((208, 244, 368, 302), 10, BLUE)
    pen.line((250, 256, 290, 62), ORANGE, 14)
    pen.line((330, 256, 318, 196), ORANGE, 12)
    for x, y, radius in ((238, 304, 16), (338, 304, 16), (250, 256, 10), (330, 256, 9)):
        pen.circle((x, y), radius, INK)
    return np.asarray(image)


def cue_thumbnail() -> np.ndarray:
    image, pen = canvas()
    for place, height in enumerate((-50, 120, 60, -100, -40, 80, -120, 50, -70)):
        x = 80 + 44 * place
        pen.line((x, 192, x, 192 - height), ORANGE if place == 1 else BLUE, 24)
    pen.line((50, 192, 526, 192), FAINT, 4)
    pen.text((496, 130), "?", INK, ImageFont.load_default(110), "mm")
    return np.asarray(image)
