"""The base of the panels that are drawn by pyqtgraph."""

import time
from collections.abc import Sequence
from typing import ClassVar

from PySide6.QtCore import QEvent, QRectF, QTimer
from PySide6.QtGui import QFocusEvent, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.panels.view import View
from workbench.plots.canvas import Canvas, Spot
from workbench.plots.graphics import Graphics
from workbench.plots.legend import Key, LegendBar, button_style
from workbench.shell.theme import Theme, current_theme, text_scale

_REPAINT_MILLISECONDS = 25


class PlotView(View):
    """A scene that fills the panel, with legends and other widgets laid over it.

    A subclass makes its `ZoomBox(self.graphics)` and items once, and brings them up to date in
    `compose`. That is called after `redraw`, but only while the panel can be seen, and for each
    picture of an export. To show moments, derive from `MomentView` and then from this.
    """

    keeps_picture: ClassVar[bool] = False  # whether the scene changes only in `compose`

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.graphics = Graphics(self, self._draw_still, self._draw_foreground, self.keeps_picture)
        self.legends: list[LegendBar] = []
        self.interactive = True  # exports leave out what is only there to be clicked
        self.message = ""  # shown in the middle, as by an empty panel
        self._legends_used = 0
        self._composed_for: object = None
        self._compose_seconds = 0.0
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._settle_if_seen)
        self._still_spots: list[Spot] = []
        self._repaint = QTimer(self, singleShot=True, interval=_REPAINT_MILLISECONDS)
        self._repaint.timeout.connect(self.graphics.viewport().update)

    @property
    def theme(self) -> Theme:
        return self.graphics.theme

    def compose(self, width: float, height: float) -> None:
        """Place the view boxes (`setGeometry`) and legends, and give the items their data."""
        raise NotImplementedError

    def draw_still(self, canvas: Canvas) -> None:
        """Paint what lies over the scene, and changes only in `compose`."""

    def draw_over(self, canvas: Canvas) -> None:
        """Paint what lies over the scene, such as a heading or a cursor."""

    def legend(self, keys: Sequence[Key], width: float) -> LegendBar:
        """Within `compose`: one more legend, which has its `rows_height` and is yet to `place`."""
        if self._legends_used == len(self.legends):
            self.legends.append(bar := LegendBar(self))
            bar.switched.connect(self.set_switch)
        bar = self.legends[self._legends_used]
        self._legends_used += 1
        bar.show_keys(keys, self.switches, self.theme, width, self.interactive)
        return bar

    def put(self, button: QWidget, box: QRectF) -> None:
        """Lay a small button over a part of the scene."""
        if (style := button_style(self.theme, self.theme.positive)) != button.styleSheet():
            button.setStyleSheet(style)
        button.setGeometry(self.graphics.viewportTransform().mapRect(box).toRect())

    def repaint_soon(self) -> None:
        """For a change in what `draw_over` paints."""
        if self.interactive and not self._repaint.isActive():
            self._repaint.start()

    def redraw(self) -> None:
        self._composed_for = None
        if self.interactive:
            self._soon.start()

    def settle(self) -> None:
        """Compose now, if anything has changed."""
        zoom = text_scale()
        self._compose(current_theme(), self.width() / zoom, self.height() / zoom, zoom)

    def catch_up(self) -> None:
        self._settle_if_seen()

    def cost(self) -> float:
        return self._compose_seconds + self.graphics.paint_seconds

    def draw(self, canvas: Canvas) -> None:
        """Draw into an export. A panel that is in a window must not be asked to."""
        self.interactive = False
        self._compose(canvas.theme, canvas.width, canvas.height)
        self.graphics.draw(canvas)
        for bar in self.legends[: self._legends_used]:
            bar.draw(canvas)

    def grab(self) -> QPixmap:  # type: ignore[override]
        self.settle()
        return super().grab()

    def paintEvent(self, event: QPaintEvent) -> None:
        """The scene covers it all."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._settle_if_seen()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            QTimer.singleShot(0, self, self._settle_if_seen)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.graphics.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.graphics.viewport().update()

    def _settle_if_seen(self) -> None:
        if self.is_seen():
            self.settle()

    def _compose(self, theme: Theme, width: float, height: float, zoom: float = 1.0) -> None:
        if self._composed_for == (wanted := (theme, width, height, zoom)):
            return
        began = time.perf_counter()
        self._composed_for, self.graphics.theme = wanted, theme
        self.graphics.show_page(width, height, zoom)
        self._legends_used, self.message = 0, ""
        self.compose(width, height)
        for bar in self.legends[self._legends_used :]:
            bar.hide()
        self.graphics.scene().prepareForPaint()
        self.graphics.forget_picture()
        self._compose_seconds = time.perf_counter() - began

    def _draw_still(self, canvas: Canvas) -> None:
        self.draw_still(canvas)
        self._still_spots = canvas.spots

    def _draw_foreground(self, canvas: Canvas) -> None:
        canvas.spots += self._still_spots
        if self.message:
            canvas.message(self.message)
        self.draw_over(canvas)
        self.spots = canvas.spots
        if canvas.interactive and self.hasFocus():
            edge = QRectF(0.5, 0.5, canvas.width - 1, canvas.height - 1)
            canvas.rounded(edge, None, canvas.theme.accent, radius=2)
