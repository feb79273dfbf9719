"""A game that is seen as numbers: its own picture, and beside it what the network is given."""

import numpy as np
from PySide6.QtCore import QRectF

from core.contracts.game import VectorFrame
from core.contracts.records import Scene
from core.execution.episode import Episode
from workbench.plots.canvas import CENTRE, RIGHT, SMALL, Canvas, faded, figure
from workbench.plots.frames import draw_pixels

_GAP, _BAR = 10.0, 4.0
_NARROWEST, _WIDEST = 104.0, 170.0  # of an input's cell
_LOWEST, _HIGHEST = 21.0, 36.0
_MOST_SHARE = 0.42  # of the room, for the inputs


def draw_rendered(canvas: Canvas, room: QRectF, scene: Scene, episode: Episode | None) -> QRectF:
    """The inputs go right of the picture or below, whichever leaves it larger. Returns its box."""
    assert isinstance(scene.frame, VectorFrame) and scene.frame.picture is not None
    rgb, count = scene.frame.picture.rgb, max(len(scene.inputs), 1)
    height, width, _ = rgb.shape
    rows = min(count, _fitting(room.height(), _LOWEST))
    columns = min(-(-count // rows), _fitting(_MOST_SHARE * room.width(), _NARROWEST + _GAP))
    side = columns * (_NARROWEST + _GAP)
    across = min(count, _fitting(room.width() + _GAP, _NARROWEST + _GAP))
    down = min(-(-count // across), _fitting(_MOST_SHARE * room.height(), _LOWEST))
    beside = min((room.width() - side) / width, room.height() / height)
    above = min(room.width() / width, (room.height() - down * _LOWEST - _GAP) / height)
    if beside >= above:
        side = min(room.width() - beside * width, columns * (_WIDEST + _GAP))
        spare = (room.width() - beside * width - side) / 2
        box = draw_pixels(canvas, room.adjusted(spare, 0, -spare - side, 0), rgb).box
        rows = min(rows, -(-count // columns))
        cells = QRectF(0, 0, side - _GAP, min(room.height(), rows * _HIGHEST))
        cells.moveTo(box.right() + _GAP, room.center().y() - cells.height() / 2)
    else:
        columns, rows = min(across, -(-count // down)), down
        below = min(room.height() - above * height, rows * _HIGHEST + _GAP)
        spare = (room.height() - above * height - below) / 2
        box = draw_pixels(canvas, room.adjusted(0, spare, 0, -spare - below), rgb).box
        wide = max(box.width(), columns * (_NARROWEST + _GAP) - _GAP)
        cells = QRectF(room.center().x() - wide / 2, box.bottom() + _GAP, wide, below - _GAP)
    history = scene.inputs[None] if episode is None else episode.inputs
    _draw_inputs(canvas, cells, rows, columns, scene, history)
    return box


def draw_remark(canvas: Canvas, room: QRectF, remark: str) -> QRectF:
    """Say why there is no picture, and return the room that is left."""
    if not remark:
        return room
    x, y = room.center().x(), room.bottom() - 8
    canvas.text(x, y, remark, canvas.theme.warning, CENTRE, SMALL, room=room.width())
    return room.adjusted(0, 0, 0, -20)


def _fitting(room: float, size: float) -> int:
    return max(int(room / size), 1)


def _draw_inputs(
    canvas: Canvas, room: QRectF, rows: int, columns: int, scene: Scene, history: np.ndarray
) -> None:
    """A bar for each that fits, scaled to its largest size in the episode, or else to 1."""
    theme, count = canvas.theme, len(scene.inputs)
    shown = count if count <= rows * columns else rows * columns - 1
    width, height = (room.width() + _GAP) / columns - _GAP, room.height() / rows
    sizes = np.nan_to_num(np.abs(history[:, :shown])).max(axis=0, initial=len(history) == 1)
    reaches = np.nan_to_num(scene.inputs[:shown] / np.where(sizes, sizes, 1)).clip(-1, 1)
    for place in range(min(count, rows * columns)):
        x = room.left() + place // rows * (width + _GAP)
        y = room.top() + (place % rows + 0.5) * height
        if place == shown:
            canvas.text(x, y, f"and {count - shown:,} more", theme.muted, size=SMALL, room=width)
            break
        value, reach = float(scene.inputs[place]), width / 2 * float(reaches[place])
        taken = canvas.text(x + width, y - 3, figure(value), theme.text, RIGHT, SMALL)
        name = scene.input_names[place]
        canvas.text(x, y - 3, name, theme.muted, size=SMALL, room=width - taken - 4)
        canvas.boxes((x, y + 5, width, _BAR), faded(theme.faint, 0.25))
        colour = theme.positive if value >= 0 else theme.negative
        canvas.boxes((x + width / 2 + min(reach, 0), y + 5, abs(reach), _BAR), colour)
