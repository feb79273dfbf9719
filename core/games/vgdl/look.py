"""The tiles with which a grid game is drawn: its own images where it has them, else our art."""

from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from core.contracts.game import Look
from core.errors import NeatbenchError
from core.games.vgdl.art import artworks
from core.games.vgdl.catalogue import GridSource
from core.games.vgdl.description import Description, SpriteType
from core.games.vgdl.standins import Picture, choose_pictures

MAX_IMAGE_SIDE = 1024
_FINE_SIDE = 48  # holds both our 16 pixels and GVGAI's 24 exactly
_FACINGS = ("UP", "LEFT", "DOWN", "RIGHT", "DOWN")  # the last is for a sprite that faces no way


class World(Protocol):
    """What a look depends on. A GridGame is one."""

    @property
    def description(self) -> Description: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def block(self) -> int: ...


def build_look(game: World, source: GridSource) -> Look:
    types = game.description.types
    tiles = [
        _tiles(sprite, picture, source.sprites)
        for sprite, picture in zip(types, choose_pictures(game.description), strict=True)
    ]
    side = max(each.shape[1] for each in tiles)
    enlarged = [each.repeat(n := side // each.shape[1], 1).repeat(n, 2) for each in tiles]
    names = tuple(sprite.name for sprite in types)
    return Look(game.width, game.height, game.block, names, np.stack(enlarged))


def _tiles(sprite: SpriteType, picture: Picture, folder: Path | None) -> np.ndarray:
    """A type's five facings."""
    shrink = sprite.options["shrinkfactor"]
    if folder and (files := image_files(sprite, folder)):
        images = {file: _fitted(_open(file), shrink) for file in set(files)}
        return np.stack([images[file] for file in files])
    name, colour = picture
    tiles = artworks()[name].tiles(colour)
    if shrink != 1 and name == sprite.options["img"].lower():  # a stand-in has its own size
        return np.stack([_fitted(Image.fromarray(tile), shrink) for tile in tiles])
    return tiles


def image_files(sprite: SpriteType, folder: Path) -> list[Path]:
    """The file for each facing, or none. Of an animation or a set of wall tiles, the first."""
    oriented = sprite.options["orientedImg"]
    name = (oriented or sprite.options["img"]).lower().removesuffix(".png")
    *inner, stem = name.replace("\\", "/").split("/")
    listing = _listing(folder)
    for part in inner:  # walking the listings forgives letter case, and never leaves the folder
        listing = _listing(listing[part]) if part in listing else {}
    endings = [".png", "_0.png"]
    if sprite.options["autotiling"]:
        endings.reverse()
    files = []
    for facing in _FACINGS:
        start = f"{stem}_{facing.lower()}" if oriented else stem
        files += [listing[start + end] for end in endings if start + end in listing][:1]
    return files if len(files) == len(_FACINGS) else []


def _listing(folder: Path) -> dict[str, Path]:
    return {file.name.lower(): file for file in folder.glob("*")}


def _open(file: Path) -> Image.Image:
    try:
        with Image.open(file, formats=["PNG"]) as image:
            if max(image.size) <= MAX_IMAGE_SIDE:
                return image.convert("RGBA")
    except (OSError, SyntaxError, ValueError):
        raise NeatbenchError(f"{file} is not a readable PNG image.") from None
    except Image.DecompressionBombError:
        pass
    raise NeatbenchError(f"{file} is too large: the limit is {MAX_IMAGE_SIDE} pixels a side.")


def _fitted(image: Image.Image, shrink: float) -> np.ndarray:
    """An image in the middle of a tile, of which it takes the share `shrink`."""
    side = min(max(round(_FINE_SIDE * shrink), 2), _FINE_SIDE)
    tile = Image.new("RGBA", (_FINE_SIDE, _FINE_SIDE))
    tile.paste(image.resize((side, side), Image.Resampling.BOX), ((_FINE_SIDE - side) // 2,) * 2)
    return np.asarray(tile)
