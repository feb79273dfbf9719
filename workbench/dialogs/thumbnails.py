"""Pictures of games, as a worker process makes them. They need no Qt and no kernel."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from core.contracts import registry
from core.contracts.listing import Entry


def thumbnail(game: str) -> np.ndarray:
    return registry.family_of(game).thumbnail(game)


def small_thumbnail(game: str, size: tuple[int, int]) -> bytes:
    """Cropped to fill this size, as a PNG."""
    ImageOps.fit(Image.fromarray(thumbnail(game)), size).save(file := BytesIO(), "PNG")
    return file.getvalue()


def further_entries() -> dict[str, list[Entry]]:
    """The games that are slow to list, by their family's name."""
    return {family.name: family.further_entries() for family in registry.families()}
