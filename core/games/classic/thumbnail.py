"""XOR's picture for the gallery."""

import numpy as np
from PIL import ImageFont

from core.contracts.grid_picture import BACKDROP
from core.contracts.thumbnail_canvas import BLUE, FAINT, ORANGE, canvas


def xor_thumbnail() -> np.ndarray:
    image, pen = canvas()
    pen.rectangle((190, 94, 386, 290), outline=FAINT, width=5)
    for a, b in np.ndindex(2, 2):
        centre = (190 + 196 * a, 290 - 196 * b)
        pen.circle(centre, 46, ORANGE if a ^ b else BLUE)
        pen.text(centre, str(a ^ b), BACKDROP, ImageFont.load_default(54), "mm")
    return np.asarray(image)
