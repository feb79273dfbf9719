"""A histogram of distances, with the species threshold as a line that can be dragged."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from workbench.plots.canvas import CENTRE, SMALL, Canvas, faded, figure, text_width
from workbench.plots.plot import ticks

_BINS = 40


@dataclass(frozen=True)
class Histogram:
    room: QRectF  # with the handle above the bars, and the axis below
    end: float  # of the axis

    @property
    def box(self) -> QRectF:
        return self.room.adjusted(4, 20, -4, -28)

    def x(self, distance: float) -> float:
        return self.box.left() + self.box.width() * distance / self.end

    def distance(self, x: float) -> float:
        """In round steps of about a pixel."""
        value = float(np.interp(x, (self.box.left(), self.box.right()), (0, self.end)))
        return round(value, 1 if self.end > 8 else 2)

    def draw_bars(self, canvas: Canvas, distances: np.ndarray, kin: np.ndarray, name: str) -> None:
        """`kin` flags the distances within one species."""
        theme, box, edges = canvas.theme, self.box, np.linspace(0, self.end, _BINS + 1)
        every, within = (np.histogram(each, edges)[0] for each in (distances, distances[kin]))
        width = box.width() / _BINS
        lefts = box.left() + width * np.arange(_BINS)
        for counts, colour in ((every, theme.faint), (within, theme.positive)):
            heights = np.ceil(box.height() * counts / max(every.max(), 1))
            bars = np.broadcast_arrays(lefts, box.bottom() - heights, width - 1, heights)
            canvas.boxes(np.column_stack(bars), colour)
        y = box.bottom() + 0.5
        canvas.lines((box.left(), y, box.right(), y), theme.faint)
        for value in ticks(0, self.end, 7).tolist():
            canvas.text(self.x(value), y + 9, figure(value), theme.muted, CENTRE, SMALL)
        canvas.text(box.center().x(), y + 21, name, theme.muted, CENTRE, SMALL, room=canvas.width)

    def draw_lines(self, canvas: Canvas, threshold: float, own: float) -> None:
        """`own` is the run's threshold, which stays as a dashed line."""
        theme, box, x = canvas.theme, self.box, canvas.snap(self.x(threshold))
        canvas.boxes(
            (box.left(), box.top(), x - box.left(), box.height()), faded(theme.accent, 0.1)
        )
        canvas.lines((self.x(own), box.top(), self.x(own), box.bottom()), theme.text, dashed=True)
        canvas.lines((x, box.top() - 4, x, box.bottom()), theme.text, 2, flat=True)
        words = f"‹ {figure(threshold)} ›"
        handle = QRectF(0, self.room.top() + 1, text_width(words, bold=True) + 12, 17)
        handle.moveLeft(min(max(x - handle.width() / 2, 2), canvas.width - handle.width() - 2))
        canvas.rounded(handle, theme.text)
        canvas.text(*handle.center().toTuple(), words, theme.panel, CENTRE, bold=True)
