"""Legends. An entry that names a switch is also its toggle."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRectF

from workbench.plots.canvas import SMALL, Canvas, Spot, faded, text_width
from workbench.plots.heat import HEAT
from workbench.shell.theme import DARK, SPECIES_COLOURS

ROW = 15.0
_GAP = 9.0
_MARK_WIDTHS = {
    "": 0.0,
    "box": 11.0,
    "ring": 12.0,
    "cross": 11.0,
    "dot": 12.0,
    "frame": 12.0,
    "heat": 28.0,
}


@dataclass(frozen=True)
class Key:
    label: str
    colour: str
    # "line", "thin", "thick", "dashed", "halo", "species", "band", "arrow", "box", "frame",
    # "dot", "ring", "cross" or "heat"; with none, the label is a heading.
    mark: str = "line"
    switch: str = ""
    tip: str = ""


class Legend:
    """Entries laid out in as many rows as the width needs."""

    def __init__(
        self, canvas: Canvas, keys: Sequence[Key], switches: Mapping[str, bool], width: float
    ) -> None:
        self._canvas = canvas
        self._entries: list[tuple[Key, bool, QRectF]] = []
        x = y = 0.0
        for key in keys:
            on = switches.get(key.switch, True)
            if on or canvas.interactive:
                span = _MARK_WIDTHS.get(key.mark, 16.0) + text_width(key.label, SMALL)
                if x and x + span > width:
                    x, y = 0.0, y + ROW
                self._entries.append((key, on, QRectF(x, y, span, ROW)))
                x += span + _GAP
        self.height = y + ROW if self._entries else 0.0

    def draw(self, left: float, top: float, set_switch: Callable[[str, bool], None]) -> None:
        canvas, theme = self._canvas, self._canvas.theme
        for key, on, place in self._entries:
            box = place.translated(left, top)
            x, y = box.left(), box.center().y()
            _mark(canvas, key.mark if on else "frame", key.colour if on else theme.faint, x, y)
            x += _MARK_WIDTHS.get(key.mark, 16.0)
            ink = theme.faint if not on else theme.muted if key.mark else key.colour
            canvas.text(x, y, key.label, ink, size=SMALL)
            if key.switch:
                tip = f"{key.tip} Click to {'hide' if on else 'show'}.".strip()
                canvas.spots.append(Spot(box, tip, partial(set_switch, key.switch, not on)))
            elif key.tip:
                canvas.spots.append(Spot(box, key.tip))


def _mark(canvas: Canvas, mark: str, colour: str, x: float, y: float) -> None:
    line = (x + 1, y, x + 12, y)
    match mark:
        case "line" | "thin" | "thick":
            canvas.lines(line, colour, {"thin": 1.0, "line": 1.7, "thick": 3.0}[mark])
        case "dashed":
            canvas.lines(line, colour, 1.2, dashed=True)
        case "halo":
            canvas.lines(line, DARK.window, 4.5)
            canvas.lines(line, colour, 2.2)
        case "species":
            for rise, each in zip((-3, 0, 3), SPECIES_COLOURS, strict=False):
                canvas.lines((x + 1, y + rise, x + 12, y + rise), each, 1.5)
        case "dot":
            canvas.dots((x + 4.5, y), 3.8, colour)
        case "band":
            canvas.boxes((x, y - 4, 13, 8), faded(colour, 0.25))
            canvas.lines(line, colour)
        case "arrow":
            canvas.curve([(x, y + 3), (x + 3, y - 1), (x + 7, y - 2), (x + 11, y)], colour, 1.2)
            canvas.polygon([(x + 13, y + 2), (x + 7.5, y + 1.5), (x + 11, y - 3.5)], colour)
        case "box":
            canvas.rounded(QRectF(x, y - 4, 8, 8), colour, radius=1.5)
        case "frame":
            canvas.rounded(QRectF(x + 0.5, y - 4, 8, 8), None, colour, radius=1.5)
        case "ring":
            canvas.dots((x + 4.5, y), 3.5, None, colour, 1.6)
        case "cross":
            canvas.crosses((x + 4, y), 3, colour)
        case "heat":
            canvas.image(QRectF(x, y - 4, 24, 8), HEAT[None, ::4, :3])
