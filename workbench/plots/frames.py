"""A game's picture, with what the agent imagined or looked at laid over it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.contracts.game import GridFrame, Look
from core.contracts.grid_picture import draw
from core.contracts.records import DECIDED, Generation, Sight
from core.words import count
from workbench.plots.canvas import CENTRE, SMALL, Canvas, faded, misses, mixed
from workbench.plots.heat import HEAT
from workbench.plots.tiles import tiles

# A game brings its own background, so what lies over it is the same in every theme.
INK, HALO = "#ffffff", "#10121c"
FIRST_PATCH, LAST_PATCH = "#5cf2ff", "#2f7df0"
USUAL_HEAT = 32  # the background's place among the heat's colours
_MOST_PATHS = 150
_CAPTION = 15.0
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))

_grid_picture = lru_cache(maxsize=2)(draw)  # a tick's generations share one frame


@dataclass(frozen=True)
class Picture:
    """Where a picture lies, and how many of the canvas's units one of its pixels takes."""

    box: QRectF
    zoom: float

    def at(self, points: np.ndarray) -> np.ndarray:
        return points * self.zoom + (self.box.left(), self.box.top())

    def grid_box(self, sight: Sight) -> QRectF:
        """Where a map lies that has one cell around the middle of each patch."""
        rows, columns = sight.importance.shape
        left, top = self.at(np.full(2, (sight.size - sight.stride) / 2))
        return QRectF(left, top, *np.array([columns, rows]) * sight.stride * self.zoom)


def _centred(canvas: Canvas, room: QRectF, width: float, height: float, zoom: float) -> Picture:
    left = canvas.snap(room.center().x() - width * zoom / 2)
    top = canvas.snap(room.center().y() - height * zoom / 2)
    return Picture(QRectF(left, top, width * zoom, height * zoom), zoom)


def draw_grid(canvas: Canvas, room: QRectF, frame: GridFrame, look: Look) -> Picture:
    fit = min(room.width() / look.width, room.height() / look.height)
    side = max(1, int(fit * look.block * canvas.scale))
    picture = _centred(canvas, room, look.width, look.height, side / look.block / canvas.scale)
    canvas.image(picture.box, _grid_picture(frame, look, side))
    return picture


def uncover(
    canvas: Canvas, picture: Picture, frame: GridFrame, look: Look, place: np.ndarray
) -> None:
    """Bring the avatar's cell back through the paths, all of which begin there."""
    side = round(look.block * picture.zoom * canvas.scale)
    left, top = np.maximum(place.astype(int) * side // look.block, 0).tolist()
    cell = _grid_picture(frame, look, side)[top : top + side, left : left + side]
    if cell.size:
        rows, columns = (np.abs(np.linspace(-1, 1, count)) for count in cell.shape[:2])
        opacity = np.interp(np.hypot(rows[:, None], columns), (0.7, 1.15), (235, 0))
        box = QRectF(*np.array([left, top, *cell.shape[1::-1]]) / canvas.scale)
        canvas.image(box.translated(picture.box.topLeft()), np.dstack([cell, opacity.astype("u1")]))


def draw_pixels(canvas: Canvas, room: QRectF, rgb: np.ndarray) -> Picture:
    """Scaled by a whole number, unless that would waste much of the room."""
    height, width, _ = rgb.shape
    fit = max(min(room.width() / width, room.height() / height) * canvas.scale, 0.05)
    whole = int(fit) >= 0.8 * fit
    picture = _centred(canvas, room, width, height, (int(fit) if whole else fit) / canvas.scale)
    if not (whole and canvas.raster):  # enlarged first, so that smoothing blurs only the seams
        rgb = rgb.repeat(math.ceil(fit), axis=1).repeat(math.ceil(fit), axis=0)
    canvas.image(picture.box, rgb, smooth=not whole)
    return picture


def draw_reconstruction(
    canvas: Canvas, room: QRectF, rgb: np.ndarray, reconstruction: np.ndarray, numbers: int
) -> QRectF:
    """A frame, and beside it what an autoencoder makes of it. Returns the frame's place."""
    boxes = tiles(room, 2, rgb.shape[1] / rgb.shape[0], _CAPTION)
    first = draw_pixels(canvas, boxes[0], rgb).box
    second = first.translated(boxes[1].topLeft() - boxes[0].topLeft())
    canvas.image(second, reconstruction)
    for box, words in (first, "frame"), (second, f"rebuilt from {count(numbers, 'number')}"):
        x, y = box.center().x(), box.bottom() + _CAPTION / 2
        canvas.text(x, y, words, canvas.theme.muted, CENTRE, SMALL, room=box.width() + 6)
    return first


@dataclass(frozen=True, eq=False)
class Trails:
    """Paths as they were drawn, to tell which one the mouse is on."""

    places: np.ndarray  # in the population
    pieces: np.ndarray  # (paths, steps, 4)
    walked: np.ndarray
    ends: np.ndarray

    def at(self, point: QPointF) -> int | None:
        """The nearest within reach. Paths cross, so an end counts before a stretch."""
        along = misses(self.pieces[..., :2], self.pieces[..., 2:], point)
        gaps = np.where(self.walked, along, np.inf).min(axis=1, initial=np.inf)
        gaps = np.minimum(gaps, np.hypot(*(self.ends - point.toTuple()).T) - 3)
        return int(self.places[gaps.argmin()]) if gaps.min(initial=np.inf) <= 4 else None


def draw_rollouts(
    canvas: Canvas,
    picture: Picture,
    block: int,
    population: Generation,
    picked: int | None,
    species_colour: Callable[[int], str],
) -> Trails:
    """Each rollout's path in its species' colour; those of a `picked` species stand out."""
    assert population.rollouts is not None
    played = np.flatnonzero(population.rollouts.lengths)[:_MOST_PATHS]
    lengths, species = population.rollouts.lengths[played], population.species[played]
    # Paths share cells, so each keeps to its own place within a cell.
    order = np.arange(len(played))
    reach = 0.42 * block * np.sqrt((order + 1) / max(len(played), 1))
    lanes = reach * np.exp(1j * GOLDEN_ANGLE * order)
    offsets = np.column_stack([lanes.real, lanes.imag])[:, None]
    points = picture.at(population.rollouts.paths[played] + block / 2 + offsets)
    cell = block * picture.zoom
    pieces, walked = _pieces(points, cell)
    walked &= np.arange(pieces.shape[1]) < lengths[:, None]
    ends, fitness = points[order, lengths], population.fitness[played]
    width = 1.0 if len(played) > 30 else float(np.clip(cell / 13, 1.2, 2.4))
    radius = float(np.clip(cell / 8, 1.8, 3.5))
    for each in sorted(np.unique(species).tolist(), key=lambda each: each == picked):
        dim = picked != each and picked in species
        colour = faded(mixed(species_colour(each), INK, 0.15), 0.3 if dim else 0.95)
        members = species == each
        canvas.lines(pieces[members][walked[members]], colour, width, flat=True)
        canvas.dots(ends[members & ~(np.abs(fitness) >= DECIDED)], radius, colour)
        canvas.dots(ends[members & (fitness >= DECIDED)], radius + 2, None, colour, 1.6)
        canvas.crosses(ends[members & (fitness <= -DECIDED)], radius + 1, colour)
    return Trails(played, pieces, walked, ends)


def draw_picked(canvas: Canvas, trails: Trails, place: int, colour: str) -> None:
    for row in np.flatnonzero(trails.places == place):
        for ink, width in ((INK, 6), (HALO, 4.5), (colour, 3)):
            canvas.lines(trails.pieces[row][trails.walked[row]], ink, width)
        canvas.dots(trails.ends[row], 5, colour, INK, 1.5)


def draw_chosen(canvas: Canvas, picture: Picture, block: int, path: np.ndarray) -> Trails:
    points = np.round(picture.at(path + block / 2) * canvas.scale) / canvas.scale
    cell = block * picture.zoom
    pieces, walked = _pieces(points, cell)
    width = 4 if cell > 36 else 2
    canvas.lines(pieces[walked], HALO, width + 2)
    canvas.lines(pieces[walked], INK, width)
    canvas.dots(points[-1], 2.4 + 0.7 * width, INK, HALO, 1.2)
    return Trails(np.zeros(1, int), pieces[None], walked[None], points[-1:])


def _pieces(points: np.ndarray, cell: float) -> tuple[np.ndarray, np.ndarray]:
    """A path's steps as lines, and which are walked: a teleport is left as a gap."""
    starts, ends = points[..., :-1, :], points[..., 1:, :]
    stride = np.abs(ends - starts).max(axis=-1)
    return np.concatenate([starts, ends], axis=-1), (stride > 0) & (stride <= 2.5 * cell)


def heat_levels(sight: Sight) -> tuple[int, int]:
    """The importance of the median patch, which is background, and the highest."""
    usual = int(np.median(sight.importance))
    return usual, max(int(sight.importance.max()), usual + 1)


def draw_heat(canvas: Canvas, picture: Picture, sight: Sight, opacity: float) -> None:
    """The background is kept cool, so that what exceeds it stands out."""
    shades = np.interp(sight.importance, (-1, *heat_levels(sight)), (0, USUAL_HEAT, 255))
    colours = HEAT[shades.astype(int)]
    colours[..., 3] = colours[..., 3] * opacity
    canvas.image(picture.grid_box(sight), colours, smooth=True)


def draw_patches(canvas: Canvas, picture: Picture, sight: Sight) -> None:
    """A frame for each patch, fading with rank, and as many rank numbers as stay readable."""
    rows, columns = np.divmod(sight.patches, sight.importance.shape[1])
    corners = picture.at(np.column_stack([columns, rows]) * sight.stride).tolist()
    side = sight.size * picture.zoom
    colours = [
        mixed(FIRST_PATCH, LAST_PATCH, rank / max(len(corners) - 1, 1))
        for rank in range(len(corners))
    ]
    boxes = [(x, y, side, side) for x, y in corners]
    canvas.boxes(boxes, None, faded(HALO, 0.6), 3.0)
    for box, colour in zip(boxes[::-1], colours[::-1], strict=True):
        canvas.boxes(box, faded(colour, 0.12), colour, 1.4)
    taken: list[QRectF] = []
    for rank, (x, y) in enumerate(corners):
        if tag := _tag(picture.box, QRectF(x, y, side, side), 9 if rank < 9 else 15, taken):
            taken.append(tag)
            canvas.rounded(tag, colours[rank], radius=2)
            canvas.text(tag.center().x(), tag.center().y(), str(rank + 1), HALO, CENTRE, SMALL)


def _tag(picture: QRectF, patch: QRectF, width: float, taken: Sequence[QRectF]) -> QRectF | None:
    """A free place beside a patch for its number."""
    corners = (
        (patch.left(), patch.top() - 11),
        (patch.left(), patch.bottom()),
        (patch.right(), patch.top()),
        (patch.left() - width, patch.top()),
    )
    tags = (QRectF(x, y, width, 11) for x, y in corners)
    free = (tag for tag in tags if picture.contains(tag) and not any(map(tag.intersects, taken)))
    return next(free, None)
