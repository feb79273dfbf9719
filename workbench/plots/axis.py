"""pyqtgraph's axis, in the theme's colours and with labels that never collide."""

from functools import cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.plots.canvas import SMALL, font, text_width
from workbench.shell.theme import Theme

_LINE = 12.0  # the least height of a label's room


class Axis(pg.AxisItem):
    def __init__(self, orientation: str) -> None:
        self.whole = self.percent = False
        self._theme: Theme | None = None
        super().__init__(orientation, maxTickLength=3 if orientation == "bottom" else 0)
        self.setStyle(
            tickFont=font(SMALL), maxTickLevel=0, autoExpandTextSpace=False,
            autoReduceTextSpace=False, tickAlpha=255 if orientation == "bottom" else 140,
            tickTextOffset=4 if orientation == "left" else 2,
        )  # fmt: skip
        self.setTickDensity(1.5 if orientation == "bottom" else 2.2)
        self.enableAutoSIPrefix(False)

    def show_theme(self, theme: Theme) -> None:
        if theme != self._theme:
            self._theme, is_time = theme, self.orientation == "bottom"
            # Not pyqtgraph's cosmetic pens, which would stay thin in a large export.
            self.setPen(QPen(QColor(theme.faint)) if is_time else QPen(Qt.PenStyle.NoPen))
            self.setTickPen(QPen(QColor(theme.faint if is_time else theme.border)))
            self.setTextPen(QPen(QColor(theme.muted)))

    def place(self, rect: QRectF) -> None:
        self.show()  # a hidden axis takes no room
        if self.orientation == "left":
            self.setWidth(rect.width())
        else:
            self.setHeight(rect.height())
        self.setGeometry(rect)

    def boundingRect(self) -> QRectF:
        """With room for the labels at its ends."""
        return super().boundingRect().adjusted(-_LINE, -_LINE, _LINE, _LINE)

    def labels(self, low: float, high: float, size: float) -> list[str]:
        return self.tickStrings(self._values(low, high, size), 1, 0)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        [(spacing, _)] = [(0.5, 0)] if self.percent else super().tickSpacing(low, high, size)
        return [(max(spacing, 1.0) if self.whole else spacing, 0)]

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        """By its size in the scene, which larger text leaves as it is."""
        size = self.size().height() if self.orientation == "left" else self.size().width()
        return [(0.0, self._values(low, high, size))]

    def _values(self, low: float, high: float, size: float) -> list[float]:
        size = max(size, 1)
        levels = super().tickValues(low, high, size)
        values = np.unique([value for _, each in levels for value in each if value <= high + 1e-9])
        if self.logMode and high - low > 3:
            values = values[np.isclose(values, values.round())]
        elif self.logMode and high - low > 0.7:
            values = values[np.isin((10 ** (values % 1)).round(3), (1, 2, 5))]
        elif self.logMode:  # too narrow for decades
            [(spacing, _)] = self.tickSpacing(10**low, 10**high, size)
            values = np.log10(np.arange(10**low // spacing + 1, 10**high // spacing + 1) * spacing)
        room = _LINE
        if self.orientation == "bottom":
            room += max(map(_width, self.tickStrings(values.tolist(), 1, 0)), default=0)
        every = 1
        while len(kept := values[::every]) > 1 and np.diff(kept).min() / (high - low) * size < room:
            every += 1
        return kept.tolist()

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.percent:
            return [f"{value:.0%}" for value in values]
        numbers = 10 ** np.array(values) if self.logMode else np.array(values)
        if not self.logMode and len(numbers):
            numbers[np.abs(numbers) < 1e-12 * np.abs(numbers).max()] = 0  # rounding's remains
        return [_label(number) for number in numbers.tolist()]

    def paint(self, painter: QPainter, *_: Any) -> None:
        """Without the stock QPicture, which is scaled by a device's resolution."""
        painter.save()
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)
        painter.restore()


def _width(label: str) -> float:
    return text_width(label, SMALL)


def _label(number: float) -> str:
    size = abs(number)
    if 1e6 <= size < 1e12 and number % 1e4 == 0:
        text = f"{number / 1e6:,g}M"
    else:
        text = f"{number:,.12g}" if 1e-4 <= size < 1e12 else f"{number:.6g}"
    return text.replace("e-0", "e-").replace("-", "−")


@cache
def _ruler() -> Axis:
    return Axis("left")


def ticks(low: float, high: float, most: float, whole: bool = False) -> np.ndarray:
    """Round values within a range, about `most` of them at most, for a scale outside any scene."""
    ruler = _ruler()
    ruler.whole = whole
    ruler.setTickDensity(max(most, 1) / 2.25 / 2.5)
    spacing = ruler.tickSpacing(low, high, 300)[0][0]
    return np.arange(np.ceil(low / spacing - 1e-9), high / spacing + 1e-9) * spacing
