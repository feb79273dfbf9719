"""A histogram of distances, with the species threshold as a line that can be dragged."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

from workbench.plots.axis import Axis
from workbench.plots.canvas import CENTRE, Canvas, faded, figure, text_width
from workbench.plots.graphics import CanvasItem, Graphics, ZoomBox

_BINS = 40
_HANDLE, _AXIS = 20.0, 16.0  # the heights above and below the bars


@dataclass(frozen=True, eq=False)
class Distribution:
    room: QRectF  # with the handle and the axis
    distances: np.ndarray
    kin: np.ndarray  # flags those within one species
    end: float  # of the axis
    threshold: float
    own: float  # the run's threshold, which stays as a dashed line
    move: Callable[[float], None]  # is given each threshold that the user tries


class Histogram(ZoomBox):
    """A click or a drag anywhere in it moves the line."""

    def __init__(self, graphics: Graphics) -> None:
        super().__init__(graphics, enableMouse=False)
        self.shown: Distribution | None = None
        self._graphics, self._axis = graphics, Axis("bottom")
        graphics.scene().addItem(self._axis)
        self._bars = [pg.BarGraphItem(x0=[0], width=1, height=[0], pen=(0, 0, 0, 0)) for _ in "ab"]
        for bars in self._bars:
            self.addItem(bars, ignoreBounds=True)
        CanvasItem(self, self._draw_lines).setZValue(10)
        for item in (self, self._axis):
            item.setZValue(10)
        self.clicked.connect(self._move)
        self.show_distribution(None)

    def show_distribution(self, shown: Distribution | None) -> None:
        self.shown, theme = shown, self._graphics.theme
        for item in (self, self._axis):
            item.setVisible(shown is not None)
        if shown is None:
            return
        box, edges = shown.room.adjusted(4, 0, -4, -_AXIS), np.linspace(0, shown.end, _BINS + 1)
        parts = shown.distances, shown.distances[shown.kin]
        counts = [np.histogram(each, edges)[0] for each in parts]
        pixel = max(counts[0].max(), 1) / (box.height() - _HANDLE)
        for bars, each, colour in zip(
            self._bars, counts, (theme.faint, theme.positive), strict=True
        ):
            heights = np.ceil(each / pixel) * pixel  # so that a single pair shows
            bars.setOpts(x0=edges[:-1], width=0.86 * edges[1], height=heights, brush=colour)
        self.setGeometry(box)
        self.setRange(xRange=(0, shown.end), yRange=(0, pixel * box.height()))
        self._axis.show_theme(theme)
        self._axis.setGeometry(QRectF(box.left(), box.bottom(), box.width(), _AXIS))
        self._axis.setRange(0, shown.end)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        self._move(event)

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        event.ignore()  # the page scrolls

    def _move(self, event: Any) -> None:
        if shown := self.shown:
            shown.move(self.mapSceneToView(event.scenePos()).x())

    def _draw_lines(self, canvas: Canvas, to_pixels: QTransform) -> None:
        if (shown := self.shown) is None:
            return
        theme, box = canvas.theme, self.geometry().adjusted(0, _HANDLE, 0, 0)
        x, own = (
            canvas.snap(to_pixels.map(QPointF(at, 0)).x()) for at in (shown.threshold, shown.own)
        )
        canvas.boxes(
            (box.left(), box.top(), x - box.left(), box.height()), faded(theme.accent, 0.1)
        )
        canvas.lines((own, box.top(), own, box.bottom()), theme.text, dashed=True)
        canvas.lines((x, box.top() - 4, x, box.bottom()), theme.text, 2, flat=True)
        words = f"‹ {figure(shown.threshold)} ›"
        handle = QRectF(0, shown.room.top() + 1, text_width(words, bold=True) + 12, 17)
        handle.moveLeft(min(max(x - handle.width() / 2, box.left()), box.right() - handle.width()))
        canvas.rounded(handle, theme.text)
        canvas.text(*handle.center().toTuple(), words, theme.panel, CENTRE, bold=True)
