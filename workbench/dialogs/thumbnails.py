"""Pictures of games for the gallery and the welcome page. They need no Qt and no kernel."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from core.contracts.grid_picture import BACKDROP
from core.contracts.registry import family_of
from core.games.atari import names
from core.games.vgdl.catalogue import find_grid_game
from core.games.vgdl.preview import preview

WIDTH, HEIGHT = 576, 384
_INK, _FAINT, _BLUE, _ORANGE = "#d8e0f0", "#4d5373", "#5aaef7", "#f59140"
_OPENING_FRAMES = 200  # most games have left their title screen by then


def small_thumbnail(game: str, size: tuple[int, int]) -> bytes:
    """Any game's picture, cropped to fill this size, as a PNG."""
    if family_of(game).has_levels:
        picture = grid_thumbnail(game, 0)
    else:
        picture = atari_thumbnail(game) if names.atari_id(game) else task_thumbnail(game)
    ImageOps.fit(Image.fromarray(picture), size).save(file := BytesIO(), "PNG")
    return file.getvalue()


def grid_thumbnail(game: str, level: int) -> np.ndarray:
    return preview(find_grid_game(game, level), WIDTH, HEIGHT)


def atari_thumbnail(game: str) -> np.ndarray:
    """A moment of play. The emulator holds the GIL, so the window leaves this to a worker."""
    from ale_py import ALEInterface, LoggerMode, roms

    ALEInterface.setLoggerMode(LoggerMode.Error)
    ale = ALEInterface()
    ale.setInt("random_seed", 0)
    ale.loadROM(str(roms.get_rom_path(names.atari_roms()[game])))
    actions = ale.getMinimalActionSet()
    for frame in range(_OPENING_FRAMES):
        ale.act(actions[frame // 12 % len(actions)])
    before = ale.getScreenRGB()
    ale.act(actions[0])
    merged = np.maximum(before, ale.getScreenRGB())  # some sprites show on alternate frames
    return merged.repeat(2, axis=1)  # the console's pixels are twice as wide as they are high


def task_thumbnail(task: str) -> np.ndarray:
    image = Image.new("RGB", (WIDTH, HEIGHT), BACKDROP)
    pen = ImageDraw.Draw(image)
    if task == "xor":
        pen.rectangle((190, 94, 386, 290), outline=_FAINT, width=5)
        for a, b in np.ndindex(2, 2):
            centre = (190 + 196 * a, 290 - 196 * b)
            pen.circle(centre, 46, _ORANGE if a ^ b else _BLUE)
            pen.text(centre, str(a ^ b), BACKDROP, ImageFont.load_default(54), "mm")
    else:
        pen.line((50, 322, 526, 322), _FAINT, 6)
        pen.rounded_rectangle((208, 244, 348, 302), 10, _BLUE)
        pen.line((278, 256, 322, 62), _ORANGE, 16)
        for centre, radius in (((238, 304), 16), ((318, 304), 16), ((278, 256), 11)):
            pen.circle(centre, radius, _INK)
    return np.asarray(image)
