"""The canvas and colours of thumbnails that are drawn by hand."""

from PIL import Image, ImageDraw

from core.contracts.grid_picture import BACKDROP
from core.contracts.listing import THUMBNAIL_SIZE

INK, FAINT, BLUE, ORANGE = "#d8e0f0", "#4d5373", "#5aaef7", "#f59140"


def canvas() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGB", THUMBNAIL_SIZE, BACKDROP)
    return image, ImageDraw.Draw(image)
