"""The scrubber: a run's whole length, its events and the cursor."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from core.runs.history import Mark
from workbench.controls.widgets import tip
from workbench.plots.axis import ticks
from workbench.plots.canvas import CENTRE, SMALL, Canvas, faded, figure
from workbench.plots.names import MOST_LISTED, shortened
from workbench.shell.theme import current_theme, text_scale

_EDGE, _HEIGHT = 12.0, 38  # these and the next grow with the text
_TRACK = 19.0  # the height of the track's middle
_REACH = 4.0  # how near the pointer must be to a mark, in pixels
# Each kind of mark has a colour and a shape of its own. Later kinds are drawn on top.
_ROLES = {
    "score": "good", "restart": "muted", "champion": "new", "end": "text", "edit": "edit",
    "bookmark": "warning",
}  # fmt: skip
_LEGEND = (
    "Drag to go back in time, or click a mark.\nGreen strokes are score events, grey strokes "
    "population restarts, yellow dots new champions, squares the ends of episodes, pink "
    "triangles edits, and flags bookmarks."
)


class Timeline(QWidget):
    sought = Signal(int)  # a time: a tick or, in training, a generation
    picked = Signal(object)  # a Mark

    def __init__(self) -> None:
        super().__init__()
        self.unit = "tick"
        self.now = self.extent = 0
        self.marks: Sequence[Mark] = ()
        self._times = np.empty(0)
        self._kinds = np.empty(0, str)
        self._past = False
        self._held_span: int | None = None  # the scale stands still under a drag
        self.setAccessibleName("Timeline")
        self.setFixedHeight(round(_HEIGHT * text_scale()))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def _width(self) -> float:
        return self.width() / text_scale()

    def changeEvent(self, event: QEvent) -> None:
        self.setFixedHeight(round(_HEIGHT * text_scale()))
        super().changeEvent(event)

    def show_time(self, now: int, extent: int, past: bool) -> None:
        if (now, extent, past) != (self.now, self.extent, self._past):
            self.now, self.extent, self._past = now, extent, past
            self.update()

    def show_marks(self, marks: Sequence[Mark], unit: str) -> None:
        self.marks, self.unit = marks, unit
        self._times = np.array([getattr(mark, unit) for mark in marks], float)
        self._kinds = np.array([mark.kind for mark in marks], str)
        self.update()

    def x_of(self, times: np.ndarray | float) -> np.ndarray:
        share = np.minimum(np.asarray(times) / self._span(), 1)
        return _EDGE + share * (self._width - 2 * _EDGE)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self) as painter:
            painter.scale(zoom := text_scale(), zoom)
            canvas = Canvas(painter, theme, (self._width, _HEIGHT), self.devicePixelRatioF() * zoom)
            now, end = self.x_of(np.array([self.now, self.extent])).tolist()
            colour = theme.warning if self._past else theme.accent
            for right, fill in (
                (self._width - _EDGE, theme.raised),
                (end, theme.border),
                (now, faded(colour, 0.75)),
            ):
                canvas.rounded(QRectF(_EDGE, _TRACK - 2.5, right - _EDGE, 5), fill, radius=2.5)
            for when in ticks(0, self._span(), self._width / 130, True):
                x = min(float(self.x_of(when)), self._width - 20)
                canvas.text(x, _TRACK + 13, figure(when), theme.faint, CENTRE, SMALL)
            for kind, role in _ROLES.items():
                xs = np.unique(self.x_of(self._times[self._kinds == kind]) // 2 * 2) + 0.5
                _draw_marks(canvas, kind, xs.tolist(), getattr(theme, role))
            canvas.dots((now, _TRACK), 6, colour, theme.window, 2)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        near = self._marks_near(event.pos().x() / text_scale())
        clock = "Run's tick" if self.unit == "tick" else self.unit.title()
        lines = [f"{clock} {getattr(mark, self.unit):,}: {mark.text}" for mark in near]
        text = "\n".join(shortened(lines, MOST_LISTED))
        QToolTip.showText(event.globalPos(), tip(text or _LEGEND), self)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._held_span = self._span()
        near = self._marks_near(event.position().x() / text_scale())
        if near and event.position().y() / text_scale() < _TRACK - 3:
            self.picked.emit(near[0])
        else:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held_span is not None:
            share = (event.position().x() / text_scale() - _EDGE) / (self._width - 2 * _EDGE)
            self.sought.emit(min(max(round(share * self._held_span), 0), self.extent))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held_span = None

    def _span(self) -> int:
        return self._held_span or max(self.extent, 10)

    def _marks_near(self, x: float) -> list[Mark]:
        """The rarer kinds first, since they are drawn on top."""
        near = np.flatnonzero(np.abs(self.x_of(self._times) - x) <= _REACH).tolist()
        order = list(_ROLES)
        return sorted((self.marks[at] for at in near), key=lambda mark: -order.index(mark.kind))


def _draw_marks(canvas: Canvas, kind: str, xs: list[float], colour: str) -> None:
    low = _TRACK - 5
    if kind in ("score", "restart"):
        top = low - (4 if kind == "score" else 9)
        canvas.lines([(x, top, x, low) for x in xs], faded(colour, 0.8))
    elif kind == "champion":
        canvas.dots([(x, low - 4) for x in xs], 2.5, colour)
    elif kind == "end":
        canvas.boxes([(x - 2.5, low - 6, 5, 5) for x in xs], colour)
    elif kind == "edit":
        for x in xs:
            canvas.polygon([(x - 4, low - 8), (x + 4, low - 8), (x, low)], colour)
    else:
        for x in xs:
            canvas.lines((x, low - 12, x, low), colour, 1.5)
            canvas.polygon([(x, low - 12), (x + 9, low - 8.5), (x, low - 5)], colour)
