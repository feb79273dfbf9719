"""Attention, explained: its scale, what the network is left with, and one patch's votes."""

from functools import lru_cache
from itertools import pairwise, product

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.contracts.game import PixelFrame
from core.contracts.records import Scene, Sight
from core.explanation.votes import Patches, Votes
from core.sensors.heat import from_heat
from core.sensors.zones import GRID, LANE_EDGES, REACH_EDGES
from workbench.plots.canvas import CENTRE, SMALL, Canvas, faded, text_width
from workbench.plots.frames import HALO, INK, USUAL_HEAT, Picture, heat_levels
from workbench.plots.heat import HEAT
from workbench.shell.theme import DARK

SCALE_WIDTH = 52.0
_BLANK = 22  # the grey of what is taken away
_ZONE_COLOURS = {"y": DARK.good, "x": DARK.warning}
_BEYOND = 1000.0  # patch sides; the outer zones end with the picture
_VOTER, _MAGNIFIED = (92, 242, 255), 60.0


def votes_figure(value: float) -> str:
    if value < 0.01:
        return f"{value:.0e}".replace("e-0", "e-").replace("-", "−")
    return f"{value:,.0f}" if value >= 100 else f"{value:.2g}" if value < 10 else f"{value:.0f}"


def draw_scale(canvas: Canvas, beside: QRectF, sight: Sight) -> None:
    """To the right of a picture. The numbers are votes, of which each patch has one to give."""
    theme, height = canvas.theme, min(beside.height() - 26, 220)
    bar = QRectF(beside.right() + 6, beside.center().y() - height / 2 + 7, 8, height)
    canvas.image(bar, HEAT[::-1, None, :3], smooth=True)
    usual, most = heat_levels(sight)
    if sight.extremes is None:  # an older recording kept only the order
        labels = [(255, "most"), (USUAL_HEAT, "usual")]
    else:
        canvas.text(bar.left(), bar.top() - 13, "votes", theme.muted, size=SMALL)
        shades = np.linspace((USUAL_HEAT, usual), (255, most), 4 if height > 90 else 2)
        labels = [(at, votes_figure(from_heat(heat, sight.extremes))) for at, heat in shades]
    for shade, words in labels:
        y = bar.bottom() - height * shade / 255
        canvas.lines((bar.right(), y, bar.right() + 2, y), theme.muted)
        canvas.text(bar.right() + 4, y, words, theme.muted, size=SMALL)


def chosen_only(rgb: np.ndarray, sight: Sight) -> np.ndarray:
    kept = np.full_like(rgb, _BLANK)
    for patch in sight.patches.tolist():
        kept[_pixels(sight, patch)] = rgb[_pixels(sight, patch)]
    return kept


def has_zones(scene: Scene) -> bool:
    return f"{GRID[0][0]} y" in scene.input_names


def draw_zones(canvas: Canvas, picture: Picture, scene: Scene, axis: str) -> None:
    """A zone lies on both sides of the player, and the side that fills it more is shaded."""
    assert scene.sight is not None
    read = dict(zip(scene.input_names, scene.inputs.tolist(), strict=True))
    player, colour = patch_box(picture, scene.sight, scene.sight.patches[0]), _ZONE_COLOURS[axis]
    reaches, lanes = (list(pairwise((0, *edges, _BEYOND))) for edges in (REACH_EDGES, LANE_EDGES))
    with canvas.clipped(picture.box):
        for row, column, ahead, aside in product(range(3), range(3), (-1, 1), (-1, 1)):
            lane = lanes[column] if column else (-lanes[0][1], lanes[0][1])
            if not column and aside < 0:
                continue
            spans = np.multiply(lane, aside), np.multiply(reaches[row], ahead)
            x, y = np.sort(spans if axis == "y" else spans[::-1]) * player.width()
            box = QRectF(x[0], y[0], x[1] - x[0], y[1] - y[0]).translated(player.center())
            filled = max(ahead * read[f"{GRID[row][column]} {axis}"], 0)
            fill = faded(colour, round(0.4 * filled, 2))
            canvas.boxes((box & picture.box).getRect(), fill, faded(colour, 0.35))


def name_zones(canvas: Canvas, picture: Picture, axes: str) -> None:
    x, y = picture.box.left() + 5, picture.box.top() + 9
    for axis in axes:
        x += canvas.text(x, y, f"{axis} zones", _ZONE_COLOURS[axis], size=SMALL, bold=True) + 8


def patch_box(picture: Picture, sight: Sight, patch: int) -> QRectF:
    rows, columns = _pixels(sight, patch)
    x, y = picture.at(np.array([columns.start, rows.start])).tolist()
    return QRectF(x, y, sight.size * picture.zoom, sight.size * picture.zoom)


def patch_at(picture: Picture, sight: Sight, point: QPointF) -> int:
    """The one whose middle is nearest."""
    x, y = ((point - picture.box.topLeft()) / picture.zoom).toTuple()
    places = np.rint((np.array([y, x]) - sight.size / 2) / sight.stride).astype(int)
    return int(np.ravel_multi_index(tuple(places), sight.importance.shape, mode="clip"))


def describe_patch(scene: Scene, patch: int) -> list[str]:
    sight, votes = scene.sight, _votes(scene)
    assert sight is not None
    importance = (votes.importance if votes else sight.importance).reshape(-1)
    rank, chosen = 1 + np.count_nonzero(importance > importance[patch]), sight.patches.tolist()
    lines = [f"Rank {rank:,} of {len(importance):,}"]
    lines += [f"importance {votes_figure(importance[patch])} votes"] if votes else []
    lines.append(f"chosen as patch {chosen.index(patch) + 1}" if patch in chosen else "not chosen")
    if votes:
        most = f"{100 * votes.given_to(patch).max():.2g}%".replace("1e+02", "100")
        most = "under 0.01%" if "e" in most or most.startswith("0.00") else most
        voter = "every patch" if votes.is_unanimous else "the brightest"
        lines.append(f"{voter} gives it {most}")
    return lines


def draw_pointed(canvas: Canvas, picture: Picture, room: QRectF, scene: Scene, patch: int) -> None:
    """Its voters light up, each by its part of the strongest vote, and a card magnifies it."""
    sight, frame = scene.sight, scene.frame
    assert sight is not None and isinstance(frame, PixelFrame)
    if votes := _votes(scene):
        given = votes.given_to(patch)
        light = np.full((*given.shape, 4), (*_VOTER, 0), np.uint8)
        light[..., 3] = (50 if votes.is_unanimous else 140) * given / (given.max() or 1)
        canvas.image(picture.grid_box(sight), light)
    box = patch_box(picture, sight, patch)
    canvas.boxes(box.getRect(), None, HALO, 4)
    canvas.boxes(box.getRect(), None, INK, 2)
    lines = describe_patch(scene, patch)
    width = _MAGNIFIED + 22 + max(text_width(line, SMALL, True) for line in lines)
    card = QRectF(0, 0, width, _MAGNIFIED + 12)
    below = box.center().y() < room.center().y()
    card.moveCenter(box.center() + QPointF(0, (box.height() + card.height() + 24) * (below - 0.5)))
    card.moveLeft(max(min(card.left(), room.right() - width), room.left()))
    canvas.rounded(card, faded(HALO, 0.94), DARK.border, 5)
    pixels = QRectF(card.left() + 6, card.top() + 6, _MAGNIFIED, _MAGNIFIED)
    canvas.image(pixels, sight.seen(frame)[_pixels(sight, patch)])
    canvas.boxes(pixels.getRect(), None, DARK.muted)
    for place, line in enumerate(lines):
        x, y, ink = pixels.right() + 8, pixels.top() + 7 + 15 * place, DARK.muted if place else INK
        canvas.text(x, y, line, ink, size=SMALL, bold=not place)


def draw_caption(canvas: Canvas, picture: Picture, words: str, colour: str) -> None:
    box = picture.box
    canvas.text(box.center().x(), box.bottom() + 8, words, colour, CENTRE, SMALL, room=box.width())


def _pixels(sight: Sight, patch: int) -> tuple[slice, slice]:
    top, left = (each * sight.stride for each in divmod(int(patch), sight.importance.shape[1]))
    return slice(top, top + sight.size), slice(left, left + sight.size)


@lru_cache(maxsize=1)
def _votes(scene: Scene) -> Votes | None:
    """None for an older recording, which lacks attention's parameters."""
    sight, frame = scene.sight, scene.frame
    if sight is None or sight.maps is None or not isinstance(frame, PixelFrame):
        return None
    return Votes(Patches(sight.seen(frame), sight.size, sight.stride), sight.maps)
