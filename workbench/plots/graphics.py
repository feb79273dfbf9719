"""pyqtgraph, as all panels use it: no stock menus, and the same picture on any painter."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QWidget

from workbench.plots.canvas import Canvas
from workbench.shell.theme import current_theme

pg.setConfigOption("mouseRateLimit", 0)  # it would drop the last move of a quick drag


class Graphics(pg.GraphicsView):
    """A scene whose units are the panel's pixels. Keys, menus, tips and drops go to its parent.

    `still` and then `foreground` draw over the scene. With `keeps_picture`, the scene and `still`
    are drawn only after `forget_picture`, so that a moving cursor costs next to nothing.
    """

    def __init__(
        self,
        parent: QWidget,
        still: Callable[[Canvas], None],
        foreground: Callable[[Canvas], None],
        keeps_picture: bool,
    ) -> None:
        self.theme = current_theme()
        self.export: Canvas | None = None  # what is being drawn on, if not the screen
        self._foreground, self._keeps_picture = foreground, keeps_picture
        self._still = still
        self.paint_seconds = 0.0  # of the scene, when it was last painted
        self._picture: QImage | None = None
        super().__init__(parent, background=None)
        self.range: QRectF = QRectF(0, 0, 1, 1)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setAcceptDrops(False)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setStyleSheet("QGraphicsView { border: none; }")
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def canvas(self, painter: QPainter) -> Canvas:
        """For a painter in the scene's units."""
        if self.export is not None:
            return Canvas(painter, self.theme, self.range.size().toTuple(), self.export.scale)
        scale = self.devicePixelRatioF() * self.transform().m11()
        return Canvas(painter, self.theme, self.range.size().toTuple(), scale, interactive=True)

    def draw(self, canvas: Canvas) -> None:
        """Draw the scene into an export. pyqtgraph's own exporters fail on SVG."""
        self.export = canvas
        try:
            self._render(canvas.painter)
            self._foreground(canvas)
        finally:
            self.export = None

    def show_page(self, width: float, height: float, zoom: float) -> None:
        """So much of the scene, each unit of it `zoom` pixels."""
        if (page := QRectF(0, 0, width, height), zoom) != (self.range, self.transform().m11()):
            self.range = page
            self.resize(round(width * zoom), round(height * zoom))
            self.setSceneRect(page)
            self.setTransform(QTransform.fromScale(zoom, zoom))
            self.sigDeviceTransformChanged.emit(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """`show_page` has set the range."""

    def forget_picture(self) -> None:
        self._picture = None
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            if not self._keeps_picture:
                self._paint_scene(painter)
            else:
                scale = self.devicePixelRatioF()
                if self._picture is None or self._picture.size() != self.size() * scale:
                    self._picture = QImage(self.size() * scale, QImage.Format.Format_RGB32)
                    self._picture.setDevicePixelRatio(scale)
                    with QPainter(self._picture) as keeper:
                        self._paint_scene(keeper)
                painter.drawImage(0, 0, self._picture)
            painter.setTransform(self.viewportTransform())
            self._foreground(self.canvas(painter))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ToolTip, QEvent.Type.ContextMenu):
            event.ignore()
            return True
        return super().viewportEvent(event)

    def _paint_scene(self, painter: QPainter) -> None:
        began = time.perf_counter()
        painter.fillRect(self.rect().adjusted(0, 0, 1, 1), QColor(self.theme.panel))
        painter.setTransform(self.viewportTransform())
        self._render(painter)
        self.paint_seconds = time.perf_counter() - began

    def _render(self, painter: QPainter) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)  # as the items expect
        painter.setPen(QColor(self.theme.text))
        self.scene().render(painter, self.range, self.range)
        painter.setClipRect(self.range)  # an SVG would keep the last item's
        self._still(self.canvas(painter))


class ZoomBox(pg.ViewBox):
    """The wheel zooms and a drag pans; either emits `sigRangeChangedManually`."""

    clicked = Signal(object)  # pyqtgraph's MouseClickEvent, of the left button

    def __init__(self, graphics: Graphics, **options: Any) -> None:
        super().__init__(enableMenu=False, defaultPadding=0.0, **options)
        self.disableAutoRange()
        self.setFlag(self.GraphicsItemFlag.ItemIsFocusable, False)
        graphics.scene().addItem(self)

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.clicked.emit(event)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.button() != Qt.MouseButton.RightButton:  # which opens the panel's menu
            super().mouseDragEvent(event, axis)


@contextmanager
def in_pixels(item: Any, painter: QPainter) -> Iterator[tuple[Canvas, QTransform]]:
    """Within an item's `paint`: a canvas in the scene's units, and the map from the item's own.

    Lines and text drawn so keep their size under zoom, and grow with an export's resolution, as
    pyqtgraph's cosmetic pens do not.
    """
    to_scene = item.sceneTransform()
    painter.save()
    try:
        painter.setTransform(to_scene.inverted()[0], True)
        yield item.getViewWidget().canvas(painter), to_scene
    finally:
        painter.restore()


class CanvasItem(pg.GraphicsObject):
    """Fills a ZoomBox with whatever `draw(canvas, to_pixels)` paints. See `in_pixels`."""

    def __init__(self, box: ZoomBox, draw: Callable[[Canvas, QTransform], None]) -> None:
        super().__init__()
        self._box, self._draw = box, draw
        box.addItem(self, ignoreBounds=True)

    def boundingRect(self) -> QRectF:
        return self._box.viewRect()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()

    def to_pixels(self, x: float, y: float) -> QPointF:
        return self._box.mapViewToScene(QPointF(x, y))

    def paint(self, painter: QPainter, *_: object) -> None:
        with in_pixels(self, painter) as (canvas, to_scene):
            self._draw(canvas, to_scene)
