"""A picture from a game's own code, made fit to show and to record."""

import math
from typing import Any

import numpy as np

from core.contracts.game import PixelFrame

LARGEST_SIDE = 640


def as_picture(image: Any) -> PixelFrame:
    """A copy of a grey, RGB or RGBA image. A large one is shrunk by a whole factor.

    Whole numbers run from 0 to 255. So do others, unless none of them is above 1.

    Raises:
        ValueError: If it is not an image.
    """
    pixels = np.asarray(image)
    is_image = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (1, 3, 4))
    if not (is_image and pixels.size and pixels.dtype.kind in "biuf"):
        found = f"an array of shape {pixels.shape}" if pixels.ndim else type(image).__name__
        raise ValueError(f"a picture is an array of height × width × 3 numbers, not {found}")
    if pixels.dtype != np.uint8:
        shades = np.nan_to_num(pixels.astype(float))
        is_shares = pixels.dtype.kind in "bf" and shades.max() <= 1
        pixels = (shades * (255 if is_shares else 1)).clip(0, 255).round().astype(np.uint8)
    pixels = np.atleast_3d(pixels)
    rgb = pixels.repeat(3, axis=2) if pixels.shape[2] == 1 else pixels[..., :3].copy()
    return PixelFrame(shrunk(rgb, math.ceil(max(rgb.shape) / LARGEST_SIDE)))


def shrunk(rgb: np.ndarray, factor: int) -> np.ndarray:
    if factor == 1:
        return rgb
    from PIL import Image

    return np.asarray(Image.fromarray(rgb).reduce(factor))
