"""What is drawn over a chart's lanes: edits, the time cursor and the crosshair."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from workbench.plots.canvas import SMALL, Canvas, Spot, faded, text_width
from workbench.plots.lane_plot import LanePlot
from workbench.plots.names import MOST_LISTED, shortened
from workbench.plots.time_axis import TimeAxis

_LINE = 13.0  # the height of a line of text
Reading = tuple[str, str]  # a line of text, and the colour of what it is about


def draw_edits(canvas: Canvas, plots: Sequence[LanePlot], time: TimeAxis) -> None:
    """A line for each edit; those too close to tell apart share one."""
    theme, boxes = canvas.theme, [plot.rect for plot in plots]
    plot = next(plot for plot in plots if not plot.lane.strip)
    stretches, (low, high) = time.view()
    owners: dict[tuple[float, str], list[str]] = {}
    for stretch in stretches:
        for mark in stretch.series.marks:
            if low <= (at := time.place_of(mark.generation, stretch)) <= high:
                owners.setdefault((at, mark.text), []).append(stretch.run.name)
    marks = [
        (plot.point(at).x(), f"{', '.join(names)}: " * (len(names) < len(stretches)), text)
        for (at, text), names in owners.items()
    ]
    marks.sort(key=lambda mark: mark[0])
    groups = [list(group) for _, group in groupby(marks, lambda mark: mark[0] // 5)]
    xs = [canvas.snap(group[-1][0]) + 0.5 for group in groups]
    ends = [(x, box.top(), x, box.bottom()) for x in xs for box in boxes]
    canvas.lines(ends, faded(theme.panel, 0.7), 2.5)
    canvas.lines(ends, theme.edit, dashed=True)
    top, free = boxes[0].top(), plot.rect.right()
    for x, group in zip(xs[::-1], groups[::-1], strict=True):
        canvas.polygon([(x - 3.5, top - 3), (x + 3.5, top - 3), (x, top + 2.5)], theme.edit)
        tip = "\n".join(shortened([run + text for _, run, text in group], MOST_LISTED))
        canvas.spots.append(Spot(QRectF(x - 3, top - 3, 6, boxes[-1].bottom() - top), tip))
        # A dragged slider leaves many edits of one parameter; the last is the one that holds.
        latest = {(run, text.partition(" = ")[0]): text for _, run, text in group}
        labels = [run + text.partition(".")[2] for (run, _), text in latest.items()]
        labels = shortened(labels, max(int((plot.rect.height() - 2) / _LINE), 1))
        width = max(text_width(label, SMALL) for label in labels) + 6
        start = x + 2 if x + 2 + width <= free else x - 2 - width
        if start >= plot.rect.left() and x <= free:
            plate = QRectF(start, plot.rect.top() + 2, width, _LINE * len(labels))
            canvas.rounded(plate, faded(theme.panel, 0.88), radius=3)
            for row, label in enumerate(labels):
                y = plate.top() + (row + 0.5) * _LINE
                canvas.text(start + 3, y, label, theme.edit, size=SMALL)
            free = min(start, x)


def draw_cursor(canvas: Canvas, plots: Sequence[LanePlot], at: float) -> None:
    for plot in plots:
        if plot.span[0] <= at <= plot.span[1] + 1:
            x = canvas.snap(min(plot.point(at).x(), plot.rect.right()))
            ends = (x, plot.rect.top(), x, plot.rect.bottom())
            canvas.lines(ends, faded(canvas.theme.panel, 0.7), 4)
            canvas.lines(ends, canvas.theme.text, 2, flat=True)


def draw_crosshair(canvas: Canvas, plots: Sequence[LanePlot], at: float, y: float | None) -> None:
    for plot in plots:
        box, x = plot.rect, canvas.snap(plot.point(at).x()) + 0.5
        ends = [(x, box.top(), x, box.bottom())]
        if y is not None and box.top() <= y <= box.bottom() and not plot.lane.strip:
            ends.append((box.left(), canvas.snap(y) + 0.5, box.right(), canvas.snap(y) + 0.5))
        canvas.lines(ends, faded(canvas.theme.text, 0.55))


def readings(plots: Sequence[LanePlot], at: float, pointer: QPointF | None) -> list[Reading]:
    """Each curve's own value nearest to a place. One of another generation than most says so."""
    found: list[tuple[int, str, str]] = []
    for plot in plots:
        lane = plot.lane
        for curve in [*lane.curves, *([lane.strip] if lane.strip else [])]:
            for place in _nearest(curve.x, at, curve.species is None):
                if np.isfinite(curve.y[place]):
                    name = curve.key.label
                    if curve.species is not None:
                        name = f"species {curve.species[place]}, {lane.name}"
                    text = f"{name}: {lane.label(curve.y[place])}"
                    found.append((int(curve.generations[place]), text, curve.key.colour))
        if stack := lane.stack:
            under = pointer and plot.layer_at(pointer)
            cells = np.flatnonzero(np.isin(stack.columns, _nearest(stack.x, at, True)))[::-1]
            for cell in sorted(cells, key=lambda k: not under or stack.layers[k] != under[1]):
                key, generation = (
                    stack.key(stack.layers[cell]),
                    stack.generations[stack.columns[cell]],
                )
                found.append((int(generation), f"{key.label}: {stack.sizes[cell]}", key.colour))
    generations = [generation for generation, _, _ in found]
    usual = max(generations, key=generations.count, default=None)
    lines = [] if usual is None else [(f"Generation {usual:,}", "")]
    lines += [(text + f" (at {at:,})" * (at != usual), colour) for at, text, colour in found]
    for plot in plots:
        lines += [(f"{k.label}: {plot.lane.label(y)}", k.colour) for k, y in plot.lane.levels]
    return lines


def _nearest(x: np.ndarray, at: float, may_miss: bool) -> list[int]:
    """The places of the points nearest to a place, unless it lies beyond the ends."""
    if not len(x):
        return []
    misses = np.abs(x - at)
    least = np.nanmin(misses)
    if least and (not may_miss or not x[0] <= at <= x[-1]):
        return []
    return np.flatnonzero(x == x[np.nanargmin(misses)]).tolist()


def draw_readings(canvas: Canvas, lines: Sequence[Reading], x: float, top: float) -> None:
    """Beside the crosshair, on the side with more room."""
    theme, most = canvas.theme, max(int((canvas.height - top - 10) / _LINE), 2)
    texts = shortened([text for text, _ in lines], most)
    width = min(max(text_width(text, SMALL) for text in texts) + 22, canvas.width - 4)
    left = x + 10 if x < canvas.width / 2 else x - 10 - width
    left = min(max(left, 2), canvas.width - width - 2)
    plate = QRectF(left, top, width, _LINE * len(texts) + 6)
    canvas.rounded(plate, faded(theme.raised, 0.94), theme.border)
    for row, (text, (whole, colour)) in enumerate(zip(texts, lines, strict=False)):
        y, is_marked = top + 3 + (row + 0.5) * _LINE, bool(colour) and text == whole
        if is_marked:
            canvas.dots((left + 9, y), 3, colour)
        canvas.text(left + 6 + 10 * is_marked, y, text, theme.text, size=SMALL, room=width - 18)
