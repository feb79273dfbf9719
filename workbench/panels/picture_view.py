"""The base of the panels that show one picture of our own painting, for mouse and keyboard."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QTransform
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from core.runs.records import Setup
from workbench.controls.widgets import tip
from workbench.panels.plot_view import PlotView
from workbench.panels.view import HEADER, MARGIN
from workbench.plots.buttons import Button, Buttons
from workbench.plots.canvas import Canvas, Spot, text_width
from workbench.plots.graphics import CanvasItem, Graphics, ZoomBox
from workbench.plots.legend import Key
from workbench.plots.zoom import Zoom

Drag = Callable[[QPointF], None]  # given each place of the mouse, in the scene
_K = Qt.Key
_ARROWS = {_K.Key_Left: (-1, 0), _K.Key_Right: (1, 0), _K.Key_Up: (0, -1), _K.Key_Down: (0, 1)}
_ZOOMS = {_K.Key_Plus: 1.5, _K.Key_Equal: 1.5, _K.Key_Minus: 1 / 1.5}
_CLOSEST = 1 / 24  # of the picture's sides


class _Box(ZoomBox):
    """A drag that begins on something that can be moved moves that, and not the picture."""

    def __init__(self, graphics: Graphics, drag_at: Callable[[QPointF], Drag | None]) -> None:
        super().__init__(graphics, invertY=True)
        self._drag_at = drag_at
        self._drag: Drag | None = None
        limits = {"xMin": 0, "xMax": 1, "yMin": 0, "yMax": 1}
        self.setLimits(**limits, minXRange=_CLOSEST, minYRange=_CLOSEST)
        self.setRange(QRectF(0, 0, 1, 1))

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        if any(self.mouseEnabled()):
            super().wheelEvent(event, axis)
        else:
            event.ignore()  # the panel may scroll

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.isStart():
            is_left = event.button() == Qt.MouseButton.LeftButton
            self._drag = self._drag_at(event.buttonDownScenePos()) if is_left else None
        if self._drag is None:
            super().mouseDragEvent(event, axis)
        else:
            event.accept()
            self._drag(event.scenePos())


class PictureView(PlotView):
    """With the focus, the arrows go from one of its `targets` to the next, and Enter clicks it.

    If it `zooms`, so do + and −; 0 fits the picture, and Shift with an arrow pans.
    """

    keeps_picture = True
    zooms: ClassVar[bool] = True

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.box = _Box(self.graphics, self.drag_at)
        self.box.setMouseEnabled(self.zooms, self.zooms)
        self.box.sigRangeChanged.connect(self._zoomed)
        self.box.clicked.connect(self._clicked)
        self.graphics.scene().sigMouseMoved.connect(self.hover)
        self._item = CanvasItem(self.box, self._draw_item)
        self.buttons = Buttons(self)
        self.target: int | None = None  # the keyboard's place among the targets
        self._seen = QRectF(0, 0, 1, 1)
        self._picture_spots: list[Spot] = []

    def lay_out(self, width: float, height: float) -> Sequence[Button]:
        """Work out the picture, call `fill` with its room, and give the buttons to lay over it."""
        raise NotImplementedError

    def draw_picture(self, canvas: Canvas) -> None:
        """Paint within the room that was given to `fill`."""
        raise NotImplementedError

    def targets(self) -> list[Spot]:
        return [spot for spot in self.spots if spot.click]

    def click(self, point: QPointF, is_second: bool) -> None:
        """At a point of the scene where there is no spot. Shift `is_second`."""

    def drag_at(self, point: QPointF) -> Drag | None:
        return None

    def hover(self, point: QPointF) -> None:
        hand = Qt.CursorShape.PointingHandCursor
        self.graphics.viewport().setCursor(
            hand if self.is_clickable(point) else Qt.CursorShape.ArrowCursor
        )

    def fill(self, room: QRectF) -> Zoom:
        self.box.setGeometry(room)
        self.box.show()
        return Zoom(room, self._seen)

    def footer(self, keys: Sequence[Key], width: float, height: float) -> float:
        """Put a legend along the bottom, and return where the room above it ends."""
        legend = self.legend(keys, width - 2 * MARGIN)
        legend.place(MARGIN, top := height - legend.rows_height - MARGIN / 2)
        return top - MARGIN / 2

    def links(self, right: float, *links: tuple[str, str, Callable[[], object]]) -> list[Button]:
        """Buttons that end the first line, each with its label, tip and handler, from the right."""
        made = []
        for label, meaning, click in links if self.interactive else ():
            right -= (width := text_width(label) + 8)
            box = QRectF(right + 4, HEADER / 2 - 9, width, 18)
            made.append(Button(label, meaning, click, "link", box=box))
        return made

    def way_back(self) -> list[tuple[str, str, Callable[[], object]]]:
        """For `links`, once an ancestor has been opened."""
        if (back := self.selection.back) is None:
            return []
        meaning = "Return to what was on show before. Alt+Left does the same."
        return [("‹ Back", meaning, partial(self.select, back.selection))]

    @property
    def is_zoomed(self) -> bool:
        return self._seen.width() < 0.999

    def fit(self) -> None:
        self.box.setRange(QRectF(0, 0, 1, 1))

    def zoom_by(self, factor: float) -> None:
        spot = self._targeted()
        centre = self.box.mapSceneToView(spot.box.center()) if spot else None
        self.box.scaleBy((1 / factor, 1 / factor), centre)

    def show_setup(self, setup: Setup) -> None:
        self.target = None
        self.fit()
        super().show_setup(setup)

    def compose(self, width: float, height: float) -> None:
        self._picture_spots = []
        buttons = self.lay_out(width, height)
        if self.interactive:
            self.buttons.show(buttons, self.theme, self.graphics.viewportTransform())

    def draw_over(self, canvas: Canvas) -> None:
        canvas.spots += self._picture_spots
        self.spots = canvas.spots
        if canvas.interactive and (spot := self._targeted()):
            ring = spot.box.adjusted(-1, -1, 1, 1)
            canvas.boxes(ring.getRect(), None, canvas.theme.panel, 3.5)
            canvas.boxes(ring.getRect(), None, canvas.theme.text, 1.5)

    def fill_menu(self, menu: QMenu) -> None:
        if self.zooms:
            menu.addAction("Zoom in\t+", partial(self.zoom_by, _ZOOMS[_K.Key_Plus]))
            menu.addAction("Zoom out\t-", partial(self.zoom_by, _ZOOMS[_K.Key_Minus]))
            menu.addAction("Fit\t0", self.fit)
            menu.addSeparator()
        super().fill_menu(menu)

    def key_handler(self, event: QKeyEvent) -> Callable[[], object] | None:
        key, held, modifier = _K(event.key()), event.modifiers(), Qt.KeyboardModifier
        if held & (modifier.ControlModifier | modifier.AltModifier):
            return None
        if key in _ARROWS and not held & modifier.ShiftModifier:
            return partial(self._step, *_ARROWS[key])
        if key in (_K.Key_Return, _K.Key_Enter) and (spot := self._targeted()):
            return spot.click
        if not self.zooms:
            return None
        if key in _ARROWS:
            shift = [0.2 * self._seen.width() * way for way in _ARROWS[key]]
            return partial(self.box.translateBy, shift)
        return (
            partial(self.zoom_by, _ZOOMS[key]) if key in _ZOOMS else {_K.Key_0: self.fit}.get(key)
        )

    def event(self, event: QEvent) -> bool:
        is_key = event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
        if is_key and isinstance(event, QKeyEvent) and self.hasFocus():
            self.settle()
            if handler := self.key_handler(event):
                event.accept()
                if event.type() == QEvent.Type.KeyPress:
                    handler()
                return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.target = None
        self.redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The scene tells a click from a drag, once the button is let go."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """The scene calls `hover`."""

    def reveal(self, box: QRectF) -> None:
        """Bring a target into sight."""
        if not self.box.geometry().contains(box.center()):
            self.box.translateBy(self.box.mapSceneToView(box.center()) - self._seen.center())

    def _targeted(self) -> Spot | None:
        if self.target is None or not (spots := self.targets()):
            return None
        return spots[min(self.target, len(spots) - 1)]

    def _step(self, across: int, down: int) -> None:
        """To the nearest target that lies that way, or else to the next in order."""
        if not (spots := self.targets()):
            return
        place = 0
        if here := self._targeted():
            ways = [spot.box.center() - here.box.center() for spot in spots]
            gaps = {
                n: along + 2 * abs(way.x() * down + way.y() * across)
                for n, way in enumerate(ways)
                if (along := way.x() * across + way.y() * down) > 0.5
            }
            following = ((self.target or 0) + across + down) % len(spots)
            place = min(gaps, key=gaps.__getitem__, default=following)
        self.target = place
        self.reveal(spots[place].box)
        self.redraw()
        self.settle()
        if spot := self._targeted():
            corner = self.graphics.mapFromScene(spot.box.bottomRight())
            QToolTip.showText(self.mapToGlobal(corner), tip(spot.tip), self)

    def _zoomed(self) -> None:
        if (seen := self.box.targetRect()) != self._seen:
            self._seen = seen
            self.redraw()

    def _clicked(self, event: Any) -> None:
        point = event.scenePos()
        if (spot := self.spot_at(point)) and spot.click:
            spot.click()
        else:
            self.click(point, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def _draw_item(self, canvas: Canvas, _: QTransform) -> None:
        if not self.message:
            self.draw_picture(canvas)
        self._picture_spots = canvas.spots
