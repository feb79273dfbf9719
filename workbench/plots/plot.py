"""Charts as data: what a panel asks to have plotted."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.plots.legend import Key

PIXELS_A_POINT = 3.0  # where generations are closer, neighbouring ones share a point


@dataclass(frozen=True, eq=False)
class Curve:
    """A line in the style of its key, perhaps with a band around it. NaN is a gap."""

    key: Key
    generations: np.ndarray
    x: np.ndarray  # on the time axis
    y: np.ndarray
    band: tuple[np.ndarray, np.ndarray] | None = None
    species: np.ndarray | None = None  # of each point, where it is many species' lines in one
    is_score: bool = False  # a lane's limits always hold it

    def at(self, places: np.ndarray) -> "Curve":
        band = self.band and (self.band[0][places], self.band[1][places])
        species = None if self.species is None else self.species[places]
        parts = self.generations[places], self.x[places], self.y[places]
        return Curve(self.key, *parts, band, species, self.is_score)


@dataclass(frozen=True, eq=False)
class Stack:
    """Columns of cells piled on each other. The cells are in order: by column, then upwards."""

    generations: np.ndarray  # of each column
    x: np.ndarray
    columns: np.ndarray  # of each cell
    layers: np.ndarray
    sizes: np.ndarray
    key: Callable[[int], Key]  # a layer's
    of_species: bool = False  # whether its layers are species' ids

    def totals(self) -> np.ndarray:
        return np.bincount(self.columns, self.sizes, len(self.x))

    def tops(self) -> np.ndarray:
        totals = self.totals()
        return np.cumsum(self.sizes) - (np.cumsum(totals) - totals)[self.columns]

    def where(self, cells: np.ndarray) -> "Stack":
        columns, layers, sizes = self.columns[cells], self.layers[cells], self.sizes[cells]
        return replace(self, columns=columns, layers=layers, sizes=sizes)

    def at(self, columns: np.ndarray) -> "Stack":
        """Only these columns, given in order."""
        kept = self.where(np.isin(self.columns, columns))
        places = np.searchsorted(columns, kept.columns)
        generations, x = self.generations[columns], self.x[columns]
        return replace(kept, generations=generations, x=x, columns=places)


@dataclass(eq=False)
class Lane:
    """A plot with its own vertical axis. A chart's lanes share the time axis."""

    name: str
    keys: list[Key] = field(default_factory=list)  # the legend above it
    curves: list[Curve] = field(default_factory=list)
    levels: list[tuple[Key, float]] = field(default_factory=list)  # horizontal lines
    stack: Stack | None = None
    strip: Curve | None = None  # makes it a thin lane that shows a share by its shade
    weight: float = 1.0  # its part of the chart's height
    percent: bool = False
    counts: bool = False  # it starts at 0
    fenced: bool = False  # values far beyond the usual ones lie outside it, and flatten nothing
    own: bool = False  # it cannot be overlaid, so each run gets one

    def label(self, value: float) -> str:
        if self.percent:
            return f"{value:.0%}"
        text = f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value + 0:,.5g}"
        return text.replace("-", "−")

    def values(self, span: tuple[float, float], scores_only: bool = False) -> np.ndarray:
        """Those of its curves and levels that are in view."""
        parts = [np.array([value for _, value in self.levels])]
        for curve in self.curves:
            if curve.is_score or not scores_only:
                seen = (curve.x >= span[0]) & (curve.x <= span[1])
                parts += [y[seen] for y in (curve.y, *(curve.band or ()))]
        values = np.concatenate(parts)
        return values[np.isfinite(values)]

    def limits(self, span: tuple[float, float], log: bool) -> tuple[float, float]:
        """A range that shows it. With `log` they are logarithms, and it has a positive value."""
        if self.percent or self.strip:
            return 0.0, 1.0
        if self.stack:
            return 0.0, float(self.stack.totals().max(initial=1))
        values = self.values(span).clip(-1e300, 1e300)
        if log:
            values = np.log10(values[values > 0])
        elif self.counts:
            return 0.0, 1.08 * float(values.max(initial=0) or 1)
        elif self.fenced and len(values):
            scores = np.abs(self.values(span, scores_only=True))
            usual = max(scores.max(initial=1), np.quantile(np.abs(values), 0.7))
            values = values[np.abs(values) <= 10 * usual]
        if not len(values):
            return 0.0, 1.0
        low, high = float(values.min()), float(values.max())
        is_flat = high - low <= 1e-9 * abs(high)
        pad = max(0.1 * abs(high), high == 0) if is_flat else 0.06 * (high - low)
        return low - pad, high + pad


def step_for(generations: float) -> int:
    """The least power of two that is no less. Such steps keep a growing chart from shimmering."""
    return 2 ** math.ceil(math.log2(max(generations, 1)))


def step_to_fit(generations: np.ndarray, x: np.ndarray, span: float, width: float) -> int:
    """How many generations must share a point, where `span` of the axis is `width` pixels."""
    if len(x) < 2 or x[-1] <= x[0]:
        return 1
    pixels = max((x[-1] - x[0]) / span * width, 1)
    return step_for((generations[-1] - generations[0]) * PIXELS_A_POINT / pixels)


def peaks(generations: np.ndarray, y: np.ndarray, step: int) -> np.ndarray:
    """The place of the highest value in each `step` generations, which is NaN only if all are."""
    bins = generations // step
    return np.lexsort((-y, bins))[np.diff(bins, prepend=-1) > 0]


def thinned(generations: np.ndarray, y: np.ndarray, step: int) -> np.ndarray:
    """The places to draw: both ends, and the highest and lowest of each `step` generations."""
    ends = np.arange(len(y))[:: max(len(y) - 1, 1)]
    extremes = peaks(generations, y, step), peaks(generations, -y, step)
    return np.unique(np.concatenate([ends, *extremes]))
