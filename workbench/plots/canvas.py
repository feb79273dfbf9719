"""A painter that takes arrays, so that many shapes cost one call to Qt."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QRegion,
)

from core.contracts.records import DECIDED
from workbench.shell.theme import Theme

SMALL, NORMAL, LARGE = 10, 11, 14  # sizes of text, in pixels
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0


@dataclass(frozen=True)
class Spot:
    """A part of a picture that answers the mouse."""

    box: QRectF
    tip: str
    click: Callable[[], None] | None = None
    drag: Callable[[QPointF], None] | None = None  # given each place, from the press on


@lru_cache(1024)
def faded(colour: str, opacity: float) -> str:
    """The colour as Qt's #AARRGGBB."""
    return f"#{round(255 * opacity):02x}{colour[-6:]}"


@lru_cache(1024)
def mixed(start: str, end: str, share: float) -> str:
    """The opaque colour that is a share of the way from one to another."""
    pairs = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def figure(value: float) -> str:
    """A number with few digits."""
    if value != value:
        return "–"
    text = f"{value:,.0f}" if abs(value) >= 1000 else f"{round(value, 3) + 0:.4g}"
    return text.replace("-", "−")


def fitness_figure(value: float) -> str:
    """A win's or a loss's millions are kept short."""
    short = f"{value:.3g}".replace("e+0", "e").replace("-", "−")
    return short if abs(value) >= DECIDED else figure(value)


def signed(value: float) -> str:
    """For numbers that stand in a column."""
    digits = 3 if abs(value) < 0.01 else 2 if abs(value) < 100 else 0
    return f"{value:+.{digits}f}".replace("-", "−") if abs(value) >= 0.0005 else "0"


@cache
def font(size: int, bold: bool = False) -> QFont:
    made = QFont()
    made.setPixelSize(size)
    made.setBold(bold)
    # Widths then stay in proportion at any scale, and exports get no coloured fringes.
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


@lru_cache(4096)
def text_width(text: str, size: int = NORMAL, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


@lru_cache(1024)
def _elided(text: str, size: int, bold: bool, room: float) -> str:
    return QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideRight, room)


@lru_cache(1024)
def _brush(colour: str | None) -> QBrush:
    return QBrush() if colour is None else QBrush(QColor(colour))


@lru_cache(1024)
def _pen(colour: str | None, width: float = 1.0, dashed: bool = False, flat: bool = False) -> QPen:
    if colour is None:
        return QPen(Qt.PenStyle.NoPen)
    cap = Qt.PenCapStyle.FlatCap if flat or dashed or width <= 1 else Qt.PenCapStyle.RoundCap
    pen = QPen(QColor(colour), width, Qt.PenStyle.SolidLine, cap, Qt.PenJoinStyle.RoundJoin)
    if dashed:
        pen.setDashPattern([3.5, 2.5])
    return pen


def _points(points: np.ndarray) -> list[QPointF]:
    return [QPointF(x, y) for x, y in points.tolist()]


def _polygon(points: np.ndarray) -> QPolygonF:
    polygon = create_qpolygonf(len(points))
    ndarray_from_qpolygonf(polygon)[:] = points.reshape(-1, 2)
    return polygon


def _packed(kind: type, rows: np.ndarray) -> PrimitiveArray:
    """Lines or rectangles as Qt lays them out, with no Python object for each."""
    array = PrimitiveArray(kind, 4)
    array.resize(len(rows))
    array.ndarray()[:] = rows
    return array


class Canvas:
    """A rectangle to draw in, from (0, 0). `scale` is the device's pixels to one of ours."""

    def __init__(
        self,
        painter: QPainter,
        theme: Theme,
        size: tuple[float, float],
        scale: float = 1.0,
        *,
        interactive: bool = False,
    ) -> None:
        self.painter, self.theme, self.scale = painter, theme, scale
        self.width, self.height = size
        self.interactive = interactive  # exports leave out what is only there to be clicked
        self.spots: list[Spot] = []
        self.raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        colour: str,
        align: float = LEFT,
        size: int = NORMAL,
        *,
        bold: bool = False,
        room: float | None = None,
    ) -> float:
        """One line, centred on `y` and cut to fit `room`. Returns its width."""
        if not text:
            return 0.0
        if room is not None and text_width(text, size, bold) > room:
            text = _elided(text, size, bold, room)
        width = text_width(text, size, bold)
        self.painter.setFont(font(size, bold))
        self.painter.setPen(_pen(colour))
        self.painter.drawText(QPointF(x - align * width, self.snap(y + 0.36 * size)), text)
        return width

    def upright_text(self, x: float, y: float, text: str, colour: str) -> None:
        self.painter.save()
        self.painter.translate(x, y)
        self.painter.rotate(-90)
        self.text(0, 0, text, colour, CENTRE, SMALL)
        self.painter.restore()

    def message(self, text: str, box: QRectF | None = None) -> None:
        """A few muted sentences in the middle of an empty space."""
        box = box or QRectF(0, 0, self.width, self.height)
        margin = max(16.0, (box.width() - 340) / 2)
        self.painter.setFont(font(NORMAL + 1, False))
        self.painter.setPen(QColor(self.theme.muted))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        self.painter.drawText(box.adjusted(margin, 0, -margin, 0), flags, text)

    def snap(self, position: float) -> float:
        """The nearest edge of a device pixel."""
        return round(position * self.scale) / self.scale

    @contextmanager
    def clipped(self, box: QRectF) -> Iterator[None]:
        self.painter.save()
        self.painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        try:
            yield
        finally:
            self.painter.restore()

    def lines(
        self,
        ends: object,
        colour: str,
        width: float = 1.0,
        dashed: bool = False,
        flat: bool = False,
    ) -> None:
        """Separate straight lines, each as x, y, x, y. `flat` ends never overlap."""
        if len(rows := np.asarray(ends).reshape(-1, 4)):
            self._use(None, colour, width, dashed, flat)
            packed = _packed(QLineF, rows)
            self.painter.drawLines(*packed.drawargs())

    def curve(self, points: object, colour: str, width: float = 1.5) -> None:
        """A line through points, with gaps at those that are NaN."""
        xy = np.asarray(points, float)
        known = np.isfinite(xy).all(axis=1)
        # On pixels, a long jagged line is stroked 25 times as slowly as its pieces.
        if self.raster and self.scale <= 2 and len(xy) > 80:
            self.lines(np.hstack([xy[:-1], xy[1:]])[known[:-1] & known[1:]], colour, width)
            return
        self._use(None, colour, width)
        for run in runs(known):
            self.painter.drawPolyline(_polygon(xy[run]))

    def polygon(self, points: object, fill: str) -> None:
        self._use(fill, None)
        self.painter.drawPolygon(_polygon(np.asarray(points)))

    def area(self, x: np.ndarray, low: np.ndarray, high: np.ndarray, fill: str) -> None:
        """What lies between two curves, where both are known."""
        for run in runs(np.isfinite(low + high)):
            outline = np.concatenate([x[run], x[run][::-1], low[run], high[run][::-1]])
            self.polygon(outline.reshape(2, -1).T, fill)

    def boxes(
        self, boxes: object, fill: str | None, edge: str | None = None, width: float = 1.0
    ) -> None:
        """Rectangles, each as x, y, width, height."""
        self._use(fill, edge, width)
        if len(rows := np.asarray(boxes).reshape(-1, 4)) == 1:  # quicker than packing it
            self.painter.drawRect(QRectF(*rows[0].tolist()))
        elif len(rows):
            packed = _packed(QRectF, rows)
            self.painter.drawRects(*packed.drawargs())

    def cells(self, boxes: np.ndarray, fill: str) -> None:
        """Rectangles that touch, with no seams between them."""
        if self.raster:
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self.boxes(boxes, fill)
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            return
        path = QPainterPath()
        for box in boxes.tolist():
            path.addRect(*box)
        self._use(fill, None)
        self.painter.drawPath(path)

    def points(self, centres: np.ndarray, radius: float, colour: str) -> None:
        """Many small, plain dots."""
        if not self.raster:
            self.dots(centres, radius, colour)
        elif len(centres):
            self._use(None, colour, 2 * radius)
            self.painter.drawPoints(_polygon(centres))

    def veil(self, box: QRectF, holes: Iterable[QRectF], fill: str) -> None:
        """Cover a box, but for some holes."""
        region = QRegion(box.toAlignedRect())
        for hole in holes:
            region -= QRegion(hole.toRect())
        self.painter.save()
        self.painter.setClipRegion(region, Qt.ClipOperation.IntersectClip)
        self.painter.fillRect(box, QColor(fill))
        self.painter.restore()

    def rounded(
        self, box: QRectF, fill: str | None, edge: str | None = None, radius: float = 4.0
    ) -> None:
        self._use(fill, edge)
        self.painter.drawRoundedRect(box, radius, radius)

    def dots(
        self,
        centres: object,
        radius: float,
        fill: str | None,
        edge: str | None = None,
        width: float = 1.0,
        dashed: bool = False,
    ) -> None:
        if points := _points(np.asarray(centres).reshape(-1, 2)):
            self._use(fill, edge, width, dashed)
            for point in points:
                self.painter.drawEllipse(point, radius, radius)

    def crosses(self, centres: object, radius: float, colour: str, width: float = 1.5) -> None:
        arms = radius * np.array([[-1, -1, 1, 1], [-1, 1, 1, -1]])
        self.lines(np.tile(np.reshape(np.asarray(centres), (-1, 1, 2)), 2) + arms, colour, width)

    def image(self, box: QRectF, pixels: np.ndarray, smooth: bool = False) -> None:
        """An RGB or RGBA array, stretched over a box."""
        pixels = np.ascontiguousarray(pixels)
        height, width, depth = pixels.shape
        kind = QImage.Format.Format_RGB888 if depth == 3 else QImage.Format.Format_RGBA8888
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        self.painter.drawImage(box, QImage(pixels.data, width, height, width * depth, kind))

    def _use(
        self,
        fill: str | None,
        edge: str | None,
        width: float = 1.0,
        dashed: bool = False,
        flat: bool = False,
    ) -> None:
        self.painter.setBrush(_brush(fill))
        self.painter.setPen(_pen(edge, width, dashed, flat))


def misses(starts: np.ndarray, ends: np.ndarray, point: QPointF) -> np.ndarray:
    """How far a point is from each of some straight lines, whose ends have x and y last."""
    starts, spans = starts - point.toTuple(), ends - starts
    along = -(starts * spans).sum(axis=-1) / np.maximum((spans**2).sum(axis=-1), 1e-9)
    return np.linalg.norm(starts + along.clip(0, 1)[..., None] * spans, axis=-1)


def runs(flags: np.ndarray) -> list[slice]:
    """The stretches in which an array is true."""
    if flags.all():
        return [slice(None)] if len(flags) else []
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]
