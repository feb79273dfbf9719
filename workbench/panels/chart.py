"""What the three charts have in common: the axis of generations, edits, the cursor and clicks."""

from dataclasses import replace
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.runs.history import Series
from core.runs.records import Setup
from workbench.panels.view import MARGIN, NOT_EVOLVING, View, is_trained
from workbench.plots.canvas import CENTRE, RIGHT, SMALL, Canvas, Spot, faded, figure, text_width
from workbench.plots.legend import Key, Legend
from workbench.plots.names import MOST_LISTED, shortened
from workbench.plots.plot import Axes, Curve, Lane, describe, draw_lane, ticks
from workbench.shell.theme import Theme, current_theme

_STRIP = 7.0  # the height of a lane that is only a strip
_GAP = 4.0
_LABEL = 13.0  # the height of an edit's label


class Chart(View):
    """A subclass says what to plot, in `lanes`."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.runs: list[tuple[str, Series]] = []  # by name: one, or two to compare
        self.plotted: list[tuple[Lane, Axes]] = []  # as last drawn
        self._cursor: int | None = None
        self._dragging = False

    def lanes(self, canvas: Canvas) -> list[Lane]:
        """What to plot, from the top."""
        raise NotImplementedError

    def why_empty(self) -> str:
        return self.hint

    def show_setup(self, setup: Setup) -> None:
        self.runs, self._cursor = [], None
        super().show_setup(setup)

    def show_series(
        self, series: Series, other: Series | None = None, names: tuple[str, str] = ("A", "B")
    ) -> None:
        self.runs = [(names[0], series)] + ([(names[1], other)] if other else [])
        self.redraw()

    def show_cursor(self, generation: int | None) -> None:
        if generation != self._cursor:
            self._cursor = generation
            self.update()

    def compared(self, theme: Theme, curves: list[list[Curve]]) -> tuple[list[Key], list[Curve]]:
        """Two runs' curves together: colour tells the run, and the kind of line the quantity."""
        named = list(zip(self.runs, (theme.positive, theme.negative), curves, strict=True))
        keys = [Key(name, colour, "box") for (name, _), colour, _ in named]
        kinds = {curve.key.label: curve.key for each in curves for curve in each}
        keys += [replace(key, colour=theme.muted) for key in kinds.values()]
        return keys, [
            replace(curve, key=Key(f"{name}, {curve.key.label}", colour, curve.key.mark))
            for (name, _), colour, each in named
            for curve in each
        ]

    def draw(self, canvas: Canvas) -> None:
        self.plotted, lanes = [], []
        if len(generations := self._rows()["generation"]):
            span = (generations.min(), max(generations.max(), generations.min() + 4))
            lanes = self.lanes(canvas)
        if not lanes:
            canvas.message(NOT_EVOLVING if is_trained(self.setup) else self.why_empty())
            return
        self._lay_out(canvas, lanes, span)
        for lane, axes in self.plotted:
            _draw_values(canvas, lane, axes)
            draw_lane(canvas, lane, axes)
            if lane.inset:
                legend = Legend(canvas, lane.keys, self.switches, axes.box.width())
                legend.draw(axes.box.left() + 4, axes.box.center().y() - 7, self.set_switch)
        _draw_generations(canvas, self.plotted[-1][1])
        self._draw_edits(canvas)
        if not canvas.interactive:
            self._draw_cursor(canvas)

    def _rows(self) -> np.ndarray:
        """The tick and generation of every row charted."""
        rows = [series.rows[["tick", "generation"]] for _, series in self.runs]
        return np.concatenate(rows) if rows else np.empty(0, [("generation", int)])

    def _lay_out(self, canvas: Canvas, lanes: list[Lane], span: tuple[float, float]) -> None:
        """Place the lanes, and draw their legends."""
        labels = [lane.label(value) for lane in lanes for value in ticks(*lane.limits, 4)]
        left = max(26, *(text_width(label, SMALL) for label in labels)) + 10 + 14 * _roomy(canvas)
        width = max(canvas.width - left - MARGIN - 2, 1)
        indent = left if canvas.width > 420 else MARGIN
        room = canvas.width - indent - MARGIN
        legends = [
            Legend(canvas, lane.keys * (not lane.inset), self.switches, room) for lane in lanes
        ]
        free = canvas.height - (34 if _roomy(canvas) else 20)
        for lane, legend in zip(lanes, legends, strict=True):
            free -= legend.height + _GAP + (_STRIP if lane.strip else 0)
        share = max(free, 1) / sum(lane.weight for lane in lanes if not lane.strip)
        top = 3.0
        for lane, legend in zip(lanes, legends, strict=True):
            legend.draw(indent, top + 1, self.set_switch)
            top = canvas.snap(top + legend.height + _GAP)
            height = _STRIP if lane.strip else canvas.snap(share * lane.weight)
            self.plotted.append((lane, Axes(QRectF(left, top, width, height), span, lane.limits)))
            top += height

    def _draw_edits(self, canvas: Canvas) -> None:
        """A line for each edit; those too close to tell apart share one."""
        theme = canvas.theme
        boxes = [axes.box for _, axes in self.plotted]
        axes = next(axes for lane, axes in self.plotted if not lane.strip)
        owners: dict[tuple[int, str], list[str]] = {}
        for name, series in self.runs:
            for mark in series.marks:
                if mark.kind == "edit" and axes.span[0] <= mark.generation <= axes.span[1]:
                    owners.setdefault((mark.generation, mark.text), []).append(name)
        marks = [
            (float(axes.x(generation)), f"{names[0]}: " * (len(names) < len(self.runs)), text)
            for (generation, text), names in owners.items()
        ]
        marks.sort(key=lambda mark: mark[0])
        groups = [list(group) for _, group in groupby(marks, lambda mark: mark[0] // 5)]
        xs = [canvas.snap(group[-1][0]) + 0.5 for group in groups]
        ends = [(x, box.top(), x, box.bottom()) for x in xs for box in boxes]
        canvas.lines(ends, faded(theme.panel, 0.7), 2.5)
        canvas.lines(ends, theme.edit, dashed=True)
        top, free = boxes[0].top(), axes.box.right()
        for x, group in zip(xs[::-1], groups[::-1], strict=True):
            canvas.polygon([(x - 3.5, top - 3), (x + 3.5, top - 3), (x, top + 2.5)], theme.edit)
            tip = "\n".join(shortened([run + text for _, run, text in group], MOST_LISTED))
            canvas.spots.append(Spot(QRectF(x - 3, top - 3, 6, boxes[-1].bottom() - top), tip))
            # A dragged slider leaves many edits of one parameter; the last is the one that holds.
            latest = {(run, text.partition(" = ")[0]): text for _, run, text in group}
            labels = [run + text.partition(".")[2] for (run, _), text in latest.items()]
            room = boxes[-1].bottom() - axes.box.top() - 2
            labels = shortened(labels, max(int(room / _LABEL), 1))
            width = max(text_width(label, SMALL) for label in labels) + 6
            start = x + 2 if x + 2 + width <= free else x - 2 - width
            if start >= axes.box.left() and x <= free:
                plate = QRectF(start, axes.box.top() + 2, width, _LABEL * len(labels))
                canvas.rounded(plate, faded(theme.panel, 0.88), radius=3)
                for row, label in enumerate(labels):
                    y = plate.top() + (row + 0.5) * _LABEL
                    canvas.text(start + 3, y, label, theme.edit, size=SMALL)
                free = min(start, x)

    def _draw_cursor(self, canvas: Canvas) -> None:
        for _, axes in self.plotted:
            if self._cursor is not None and axes.span[0] <= self._cursor <= axes.span[1] + 1:
                x = canvas.snap(float(axes.x(self._cursor)))
                ends = (x, axes.box.top(), x, axes.box.bottom())
                canvas.lines(ends, faded(canvas.theme.panel, 0.7), 4)
                canvas.lines(ends, canvas.theme.text, 2, flat=True)

    def tip_at(self, point: QPointF) -> str:
        if tip := super().tip_at(point):
            return tip
        for lane, axes in self.plotted:
            if axes.box.contains(point):
                generation = axes.generation(point.x())
                return "\n".join(describe(lane, generation, axes.value(point.y())))
        return ""

    def is_clickable(self, point: QPointF) -> bool:
        return any(axes.box.adjusted(-4, -2, 4, 2).contains(point) for _, axes in self.plotted)

    def sizeHint(self) -> QSize:
        return QSize(360, 190)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._cursor is not None:  # over the kept picture, so that scrubbing costs nothing
            with QPainter(self) as painter:
                size = (self.width(), self.height())
                self._draw_cursor(Canvas(painter, current_theme(), size, self.devicePixelRatioF()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = event.button() == Qt.MouseButton.LeftButton and self.is_clickable(
            event.position()
        )
        if self._dragging:
            self._seek_pointer(event.position().x())
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging and event.buttons() & Qt.MouseButton.LeftButton:
            self._seek_pointer(event.position().x())
        else:
            super().mouseMoveEvent(event)

    def seek(self, generation: float) -> None:
        if len(rows := self._rows()):
            row = rows[np.abs(rows["generation"] - generation).argmin()]
            self.time_clicked.emit(int(row["tick"]), int(row["generation"]))

    def _seek_pointer(self, x: float) -> None:
        if self.plotted:
            self.seek(self.plotted[0][1].generation(x))


def _roomy(canvas: Canvas) -> bool:
    """Whether the axes get titles."""
    return canvas.height >= 220 and canvas.width >= 320


def _draw_values(canvas: Canvas, lane: Lane, axes: Axes) -> None:
    """A lane's vertical axis and its grid."""
    theme, box = canvas.theme, axes.box
    if lane.strip:
        canvas.text(
            box.left() - 5, box.center().y(), lane.name, lane.strip.key.colour, RIGHT, SMALL
        )
        return
    most = np.clip(box.height() / 22, 2, 7)
    values = ticks(*lane.limits, most, whole=lane.stack is not None and lane.limits[1] > 2)
    if len(values) > 2 and box.height() < 11 * len(values):
        values = values[[0, -1]]
    ys = [canvas.snap(y) + 0.5 for y in axes.y(values).tolist()]
    canvas.lines([(box.left(), y, box.right(), y) for y in ys], faded(theme.border, 0.55))
    for value, y in zip(values, ys, strict=True):
        y = min(max(y, box.top() + 3), box.bottom() - 3)
        canvas.text(box.left() - 5, y, lane.label(value), theme.muted, RIGHT, SMALL)
    if _roomy(canvas) and text_width(lane.name, SMALL) < box.height() + 14:
        canvas.upright_text(10, box.center().y(), lane.name, theme.muted)


def _draw_generations(canvas: Canvas, axes: Axes) -> None:
    theme, box = canvas.theme, axes.box
    y, free = box.bottom() + 0.5, 0.0
    if _roomy(canvas):
        canvas.text(box.center().x(), y + 24, "generation", theme.muted, CENTRE, SMALL)
    else:
        free = MARGIN + canvas.text(MARGIN - 3, y + 10, "gen.", theme.faint, size=SMALL) - 3
    values = ticks(*axes.span, box.width() / (text_width(figure(axes.span[1]), SMALL) + 26), True)
    xs = [canvas.snap(x) + 0.5 for x in axes.x(values).tolist()]
    canvas.lines([(box.left(), y, box.right(), y), *((x, y, x, y + 3) for x in xs)], theme.faint)
    for value, x in zip(values, xs, strict=True):
        half = text_width(figure(value), SMALL) / 2
        if free < x - half and x + half < canvas.width:
            canvas.text(x, y + 10, figure(value), theme.muted, CENTRE, SMALL)
