"""Charts as data, and how one lane of a chart is drawn."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF

from workbench.plots.canvas import Canvas, faded, figure, mixed
from workbench.plots.legend import Key

_LINE_WIDTHS = {"thin": 1.0, "band": 1.0, "line": 1.5, "thick": 2.4}
_POINT = 3.0  # the least width of a chart's step, in pixels


@dataclass(frozen=True, eq=False)
class Curve:
    """A line in the style of its key, perhaps with a band around it. It holds recorded values."""

    key: Key
    x: np.ndarray
    y: np.ndarray
    band: tuple[np.ndarray, np.ndarray] | None = None


@dataclass(frozen=True, eq=False)
class Stack:
    """Areas piled on each other, the first at the bottom."""

    labels: list[str]
    colours: list[str]
    x: np.ndarray
    sizes: np.ndarray  # (len(x), len(labels))

    def at(self, generation: float, value: float) -> tuple[int, float] | None:
        """The layer at a point, and its size there."""
        if not len(self.x) or not self.x[0] - 0.5 <= generation <= self.x[-1] + 0.5:
            return None
        sizes = self.sizes[np.abs(self.x - generation).argmin()]
        layer = int(np.searchsorted(sizes.cumsum(), value, "right"))
        return (layer, sizes[layer]) if layer < len(sizes) else None


@dataclass(eq=False)
class Lane:
    """A plot with its own vertical axis. A chart's lanes share the axis of generations."""

    name: str
    keys: list[Key] = field(default_factory=list)  # the legend above it
    curves: list[Curve] = field(default_factory=list)
    levels: list[tuple[Key, float]] = field(default_factory=list)  # horizontal lines
    stack: Stack | None = None
    strip: Curve | None = None  # makes it a thin lane that shows a share by opacity
    limits: tuple[float, float] = (0.0, 1.0)
    weight: float = 1.0  # its part of the chart's height
    percent: bool = False
    inset: bool = False  # its legend lies within it, to save room

    def label(self, value: float) -> str:
        return f"{value:.0%}" if self.percent else figure(value)


def step_for(generations: float, width: float) -> int:
    """How many generations must share a step of a chart that is so many pixels wide."""
    return 2 ** math.ceil(math.log2(max(generations * _POINT / max(width, 1), 1)))


def peaks(x: np.ndarray, y: np.ndarray, step: int) -> np.ndarray:
    """The place of the highest value in each `step` generations, which is NaN only if all are.

    Steps start at multiples of `step`, so that a growing chart does not shimmer.
    """
    bins = x // step
    return np.lexsort((-y, bins))[np.diff(bins, prepend=-1) > 0]


def thinned(x: np.ndarray, y: np.ndarray, step: int) -> np.ndarray:
    """The places to draw: both ends, and the highest and lowest of each `step` generations."""
    ends = np.arange(len(x))[:: max(len(x) - 1, 1)]
    return np.unique(np.concatenate([ends, peaks(x, y, step), peaks(x, -y, step)]))


def ticks(low: float, high: float, most: float, whole: bool = False) -> np.ndarray:
    """Round values within a range, about `most` of them at most."""
    rough = (high - low) / max(most, 1)
    power = 10.0 ** math.floor(math.log10(rough))
    step = max(next(power * k for k in (1, 2, 5, 10) if power * k >= rough), 1.0 if whole else 0.0)
    values = np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1) * step
    return values if len(values) > 1 or most > 8 else ticks(low, high, most + 1, whole)


@dataclass(frozen=True)
class Axes:
    """Where a lane lies on the canvas."""

    box: QRectF
    span: tuple[float, float]  # of generations
    limits: tuple[float, float]

    @property
    def step(self) -> int:
        return step_for(self.span[1] - self.span[0], self.box.width())

    def x(self, generation: np.ndarray | float) -> Any:
        return np.interp(generation, self.span, (self.box.left(), self.box.right()))

    def y(self, value: np.ndarray | float) -> Any:
        """Values past the limits are held at the edge."""
        return np.interp(value, self.limits, (self.box.bottom(), self.box.top()))

    def generation(self, x: float) -> float:
        return float(np.interp(x, (self.box.left(), self.box.right()), self.span))

    def value(self, y: float) -> float:
        return float(np.interp(y, (self.box.top(), self.box.bottom()), self.limits[::-1]))


def draw_lane(canvas: Canvas, lane: Lane, axes: Axes) -> None:
    if lane.strip:
        _draw_strip(canvas, _thinned_curve(lane.strip, axes.step), axes)
    if lane.stack:
        _draw_stack(canvas, lane.stack, axes)
    curves = [_thinned_curve(curve, 2 * axes.step) for curve in lane.curves]
    for curve in curves:
        if curve.band:
            low, high = map(axes.y, curve.band)
            canvas.area(axes.x(curve.x), low, high, faded(curve.key.colour, 0.2))
    for key, value in lane.levels:
        y = axes.y(value)
        canvas.lines((axes.box.left(), y, axes.box.right(), y), key.colour, 1.2, dashed=True)
    for curve in curves:
        points = np.column_stack([axes.x(curve.x), axes.y(curve.y)])
        width = _LINE_WIDTHS[curve.key.mark]
        canvas.curve(points, curve.key.colour, width)
        known = np.pad(np.isfinite(curve.y), 1)
        sparse = width > 1 and axes.box.width() > 14 * np.diff(axes.span)[0]
        alone = known[1:-1] & (sparse | ~(known[:-2] | known[2:]))
        canvas.dots(points[alone], 0.8 + 0.8 * width, curve.key.colour)


def _thinned_curve(curve: Curve, step: int) -> Curve:
    kept = thinned(curve.x, curve.y, step)
    band = curve.band and (curve.band[0][kept], curve.band[1][kept])
    return Curve(curve.key, curve.x[kept], curve.y[kept], band)


def _draw_stack(canvas: Canvas, stack: Stack, axes: Axes) -> None:
    """A column for each generation or, where they are too many, for the tallest of each step."""
    kept = peaks(stack.x, stack.sizes.sum(axis=1), axes.step)
    shown = stack.x[kept]
    borders = np.r_[stack.x[0] - 0.5, (shown[1:] + shown[:-1]) / 2, stack.x[-1] + 0.5]
    x, sizes = axes.x(borders).repeat(2)[1:-1], stack.sizes[kept].repeat(2, axis=0)
    edges = axes.y(np.pad(sizes.cumsum(axis=1), ((0, 0), (1, 0))))
    present = sizes > 0
    starts = present.argmax(axis=0)
    stops = len(x) - present[::-1].argmax(axis=0)
    for layer in np.flatnonzero(present.any(axis=0)).tolist():
        life = slice(starts[layer], stops[layer])
        xs, low, high = x[life], edges[life, layer], edges[life, layer + 1]
        outline = np.concatenate([xs, xs[::-1], low, high[::-1]]).reshape(2, -1).T
        canvas.polygon(outline, stack.colours[layer])


def _draw_strip(canvas: Canvas, strip: Curve, axes: Axes) -> None:
    box, x = axes.box, axes.x(strip.x)
    canvas.boxes(box.getRect(), canvas.theme.raised)
    edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]])
    edges = np.round(edges * canvas.scale) / canvas.scale
    cells = np.broadcast_arrays(edges[:-1], box.top(), np.maximum(np.diff(edges), 1), box.height())
    shades = np.ceil(4 * np.sqrt(strip.y))
    for shade in range(1, 5):
        colour = mixed(canvas.theme.raised, strip.key.colour, 0.2 + 0.2 * shade)
        canvas.boxes(np.column_stack(cells)[shades == shade], colour)


def describe(lane: Lane, generation: float, value: float) -> list[str]:
    """The generation nearest to a point, then a line for each value that the lane has for it."""
    curves = [*lane.curves, *([lane.strip] if lane.strip else [])]
    known = np.concatenate([[], *(each.x for each in curves), lane.stack.x if lane.stack else []])
    if len(known) and known.min() - 0.5 <= generation <= known.max() + 0.5:
        generation = known[np.abs(known - generation).argmin()]
    lines = [f"Generation {generation:,.0f}"]
    for curve in curves:
        values = curve.y[(curve.x == generation) & ~np.isnan(curve.y)]
        lines += [f"{curve.key.label}: {lane.label(y)}" for y in values.tolist()]
    lines += [f"{key.label}: {figure(level)}" for key, level in lane.levels]
    if lane.stack and (found := lane.stack.at(generation, value)):
        lines.append(f"{lane.stack.labels[found[0]]}: {figure(found[1])}")
    return lines
