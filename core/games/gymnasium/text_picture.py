"""The picture of a game that renders only text."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from rich.text import Text

_WIDTH, _HEIGHT = 14, 22  # of a character
_MOST_COLUMNS, _MOST_LINES = 132, 60


def draw_text(text: str) -> np.ndarray:
    """In grey, each character in a cell of its own, without the terminal's colours."""
    plain = Text.from_ansi(text.replace("\r\n", "\n")).plain.expandtabs().strip("\n")
    lines = plain.split("\n")[:_MOST_LINES]
    columns = min(max(map(len, lines)), _MOST_COLUMNS) or 1
    cells = [[_cell(each) for each in line[:columns].ljust(columns)] for line in lines]
    return np.pad(np.block(cells), _WIDTH)


@lru_cache(maxsize=512)
def _cell(character: str) -> np.ndarray:
    image, font = Image.new("L", (_WIDTH, _HEIGHT)), ImageFont.load_default(_HEIGHT - 5)
    ImageDraw.Draw(image).text((_WIDTH / 2, _HEIGHT - 5), character, 230, font, anchor="ms")
    return np.asarray(image)
