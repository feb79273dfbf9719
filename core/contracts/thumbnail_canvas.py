"""The canvas and colours of thumbnails that are drawn by hand."""

from itertools import pairwise, product

import numpy as np
from PIL import Image, ImageDraw

from core.contracts.grid_picture import BACKDROP
from core.contracts.listing import THUMBNAIL_SIZE

INK, FAINT, BLUE, ORANGE = "#d8e0f0", "#4d5373", "#5aaef7", "#f59140"


def canvas() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGB", THUMBNAIL_SIZE, BACKDROP)
    return image, ImageDraw.Draw(image)


def network_thumbnail() -> np.ndarray:
    """For a game that has no picture of its own."""
    image, pen = canvas()
    layers = [[(128, y) for y in (92, 192, 292)], [(288, 132), (288, 252)], [(448, 192)]]
    for sources, targets in pairwise(layers):
        for source, target in product(sources, targets):
            pen.line((source, target), FAINT, 7)
    for layer, colour in zip(layers, (BLUE, INK, ORANGE), strict=True):
        for centre in layer:
            pen.circle(centre, 28, colour)
    return np.asarray(image)
