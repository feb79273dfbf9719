"""One lane of a chart, as pyqtgraph's items."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

from workbench.plots.axis import Axis
from workbench.plots.canvas import Canvas, faded, mixed
from workbench.plots.graphics import CanvasItem, Graphics, ZoomBox, in_pixels
from workbench.plots.plot import Curve, Lane, Stack, peaks, step_to_fit, thinned

_LINE_WIDTHS = {"thin": 1.0, "band": 1.0, "line": 1.5, "thick": 2.4}
_MOST_CELLS = 8000
_DOTTED = 14  # pixels between generations, from which each gets a dot


class Line(pg.PlotCurveItem):
    def __init__(self) -> None:
        super().__init__(antialias=True, connect="finite")
        self.setSegmentedLineMode("on")  # many times as quick as one jagged path
        self.colour, self.thickness = "", 1.0

    def show_curve(self, x: np.ndarray, y: np.ndarray, colour: str, width: float) -> None:
        self.colour, self.thickness = colour, width
        self.setData(x, y, connect="finite")

    def paint(self, painter: QPainter, *rest: Any) -> None:
        with in_pixels(self, painter) as (canvas, to_pixels):
            if not canvas.interactive:  # pyqtgraph's pens are in the device's pixels
                points = _mapped(to_pixels, *self.getData())
                canvas.curve(points, self.colour, self.thickness)
                return
        pen = pg.mkPen(self.colour, width=self.thickness * canvas.scale)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap if self.thickness > 1 else Qt.PenCapStyle.FlatCap)
        self.opts["pen"] = pen
        super().paint(painter, *rest)


class LanePlot:
    def __init__(self, graphics: Graphics) -> None:
        self._graphics = graphics
        self.box = ZoomBox(graphics)
        self.box.setMouseEnabled(y=False)
        self.axis = Axis("left")
        self.axis.linkToView(self.box)
        self.axis.setGrid(255)
        self.axis.setZValue(-1000)
        graphics.scene().addItem(self.axis)
        self._areas = CanvasItem(self.box, self._draw_areas)
        self._dots = CanvasItem(self.box, self._draw_dots)
        self._dots.setZValue(1000)
        self._lines: list[Line] = []
        self.lane = Lane("")  # without what is switched off
        self.curves: list[Curve] = []  # as drawn, thinned to the pixels
        self.stack: Stack | None = None
        self.rect, self.span, self.limits = QRectF(), (0.0, 1.0), (0.0, 1.0)
        self.is_log = False

    def show_lane(
        self, lane: Lane, span: tuple[float, float], switches: Mapping[str, bool], log: bool
    ) -> None:
        def is_on(*names: str) -> bool:
            return all(switches.get(name, True) for each in names for name in each.split("\n"))

        stack = lane.stack
        if stack and not stack.of_species:
            off = [k for k in np.unique(stack.layers).tolist() if not is_on(stack.key(k).switch)]
            stack = stack.where(~np.isin(stack.layers, off))
        self.lane = lane = replace(
            lane,
            curves=[curve for curve in lane.curves if is_on(curve.key.switch)],
            levels=[level for level in lane.levels if is_on(level[0].switch)],
            stack=stack,
        )
        can_log = not (lane.stack or lane.strip or lane.percent)
        self.is_log = log and can_log and bool((lane.values(span) > 0).any())
        self.span, self.limits = span, lane.limits(span, self.is_log)
        self.axis.logMode, self.axis.percent = self.is_log, lane.percent
        self.axis.whole = lane.counts and not self.is_log and self.limits[1] > 2

    def labels(self, height: float) -> list[str]:
        return [self.lane.name] if self.lane.strip else self.axis.labels(*self.limits, height)

    def place(self, rect: QRectF) -> None:
        self.rect, lane = rect, self.lane
        self.box.setGeometry(rect)
        self.box.setRange(xRange=self.span, yRange=self.limits)
        self.axis.show_theme(self._graphics.theme)
        self.axis.place(QRectF(0, rect.top(), rect.left(), rect.height()))
        self.box.show()
        self.axis.setVisible(lane.strip is None)
        self.curves = [self._thinned(curve) for curve in lane.curves]
        self.stack = lane.stack and self._thinned_stack(lane.stack)
        while len(self._lines) < len(self.curves):
            self._lines.append(line := Line())
            self.box.addItem(line, ignoreBounds=True)
        for line, curve in zip(self._lines, self.curves, strict=False):
            width = _LINE_WIDTHS[curve.key.mark]
            line.show_curve(curve.x, self.scaled(curve.y), curve.key.colour, width)
            line.show()
        for line in self._lines[len(self.curves) :]:
            line.hide()

    def hide(self) -> None:
        self.box.hide()
        self.axis.hide()

    def scaled(self, values: np.ndarray) -> np.ndarray:
        """In the view box's units. What is far outside comes nearer, where Qt can draw it."""
        if self.is_log:
            values = np.log10(np.where(values > 0, values, np.nan))
        low, high = self.limits
        return values.clip(low - 100 * (high - low), high + 100 * (high - low))

    def point(self, x: float, value: float | None = None) -> QPointF:
        """In the scene; with no value, half way up."""
        y = sum(self.limits) / 2 if value is None else self.scaled(np.array([value], float))[0]
        return self.box.mapViewToScene(QPointF(x, y))

    def layer_at(self, point: QPointF) -> tuple[int, int] | None:
        """The generation and the layer of the cell that is drawn at a point of the scene."""
        if not (self.stack and len(self.stack.x) and self.rect.contains(point)):
            return None
        stack, place = self.stack, self.box.mapSceneToView(point)
        column = int(np.searchsorted(_borders(stack.x), place.x())) - 1
        cells = np.flatnonzero((stack.columns == column) & (stack.tops() > place.y()))
        return (int(stack.generations[column]), int(stack.layers[cells[0]])) if len(cells) else None

    def _step(self, generations: np.ndarray, x: np.ndarray) -> int:
        return step_to_fit(generations, x, self.span[1] - self.span[0], self.rect.width())

    def _thinned(self, curve: Curve) -> Curve:
        if curve.species is not None or (step := self._step(curve.generations, curve.x)) == 1:
            return curve
        return curve.at(thinned(curve.generations, curve.y, step))

    def _thinned_stack(self, stack: Stack) -> Stack:
        """A column for each generation or, where they are too many, the tallest of each few."""
        step, totals = max(self._step(stack.generations, stack.x) // 2, 1), stack.totals()
        while True:
            thin = stack.at(peaks(stack.generations, totals, step))
            if len(thin.sizes) <= _MOST_CELLS or len(thin.x) <= 40:
                return thin
            step *= 2

    def _draw_areas(self, canvas: Canvas, to_pixels: QTransform) -> None:
        if self.lane.strip:
            self._draw_strip(canvas, to_pixels, self.lane.strip)
        if self.stack and len(self.stack.sizes):
            _draw_stack(canvas, to_pixels, self.stack)
        canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, not canvas.interactive)
        for curve in self.curves:
            if curve.band:
                low, high = map(self.scaled, curve.band)
                if self.is_log:
                    low = np.where(curve.band[0] <= 0, self.limits[0], low)
                (x, low), (_, high) = (_mapped(to_pixels, curve.x, y).T for y in (low, high))
                canvas.area(x, low, high, faded(curve.key.colour, 0.2))
        for key, value in self.lane.levels:
            if value > 0 or not self.is_log:
                y = self.point(0, value).y()
                canvas.lines((self.rect.left(), y, self.rect.right(), y), key.colour, 1.2, True)

    def _draw_dots(self, canvas: Canvas, to_pixels: QTransform) -> None:
        """For each generation where there is room, and for any that no line reaches."""
        for curve in self.curves:
            points = _mapped(to_pixels, curve.x, self.scaled(curve.y))
            known, width = np.pad(np.isfinite(points[:, 1]), 1), _LINE_WIDTHS[curve.key.mark]
            few = np.ptp(curve.generations) if len(points) else 0
            sparse = width > 1 and few and np.ptp(points[:, 0]) > _DOTTED * few
            alone = known[1:-1] & (bool(sparse) | ~(known[:-2] | known[2:]))
            radius = 0.8 + 0.8 * width if curve.species is None else 1.2 * width
            canvas.points(points[alone], radius, curve.key.colour)

    def _draw_strip(self, canvas: Canvas, to_pixels: QTransform, strip: Curve) -> None:
        rect, ground = self.rect, canvas.theme.raised
        canvas.boxes(rect.getRect(), ground)
        strip = strip.at(peaks(strip.generations, strip.y, self._step(strip.generations, strip.x)))
        edges = _borders(strip.x) * to_pixels.m11() + to_pixels.dx()
        cells = np.broadcast_arrays(edges[:-1], rect.top(), np.diff(edges), rect.height())
        shades = np.ceil(4 * np.sqrt(strip.y))
        for shade in range(1, 5):
            colour = mixed(ground, strip.key.colour, 0.2 + 0.2 * shade)
            canvas.cells(np.column_stack(cells)[shades == shade], colour)


def _mapped(to_pixels: QTransform, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.column_stack(
        [x * to_pixels.m11() + to_pixels.dx(), y * to_pixels.m22() + to_pixels.dy()]
    )


def _borders(x: np.ndarray) -> np.ndarray:
    """Between columns, and outside the first and the last."""
    ends = (2 * x[0] - x[1], 2 * x[-1] - x[-2]) if len(x) > 1 else (x[0] - 1, x[0] + 1)
    around = np.concatenate([ends[:1], x, ends[1:]])
    return (around[1:] + around[:-1]) / 2


def _draw_stack(canvas: Canvas, to_pixels: QTransform, stack: Stack) -> None:
    borders, tops = _borders(stack.x), stack.tops()
    corners = _mapped(to_pixels, borders[stack.columns], tops)
    opposite = _mapped(to_pixels, borders[stack.columns + 1], tops - stack.sizes)
    if canvas.raster:
        corners, opposite = (
            np.round(at * canvas.scale) / canvas.scale for at in (corners, opposite)
        )
    cells = np.hstack([corners, opposite - corners])
    layers, layer = np.unique(stack.layers, return_inverse=True)
    colours = [stack.key(each).colour for each in layers.tolist()]
    distinct, colour = np.unique(colours, return_inverse=True)
    for place, fill in enumerate(distinct.tolist()):
        canvas.cells(cells[colour[layer] == place], fill)
