"""The Species panel: how many genomes each species has, over time."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent

from core.runs.history import Series
from workbench.model.selection import THRESHOLD
from workbench.panels.chart import Chart
from workbench.panels.view import MARGIN, NO_GENOMES, is_baseline
from workbench.plots.canvas import CENTRE, RIGHT, SMALL, Canvas, Spot, mixed
from workbench.plots.legend import Key
from workbench.plots.plot import Lane, Stack, step_for
from workbench.shell.theme import Theme, species_colour

_MOST_BANDS = 300  # more would be too thin to see, and slow to draw


class SpeciesPanel(Chart):
    title = "Species"
    hint = "The size of each species appears here, stacked, once a population of genomes evolves."
    _pressed: tuple[QPointF, int, int] | None = None  # with the species and generation there

    def why_empty(self) -> str:
        return NO_GENOMES if is_baseline(self.setup) else self.hint

    def show_cursor(self, generation: int | None) -> None:
        if generation != self._cursor:
            self.redraw()  # the captions follow it
        super().show_cursor(generation)

    def lanes(self, canvas: Canvas) -> list[Lane]:
        lanes = []
        for name, series in self.runs:
            if len(series.species):
                step = step_for(np.ptp(series.rows["generation"]), canvas.width)
                stack = _stack(series, step, canvas.theme, self.selection.species)
                words = _caption(series, self._cursor)
                heading = f"{name}: {words}" if len(self.runs) > 1 else words
                tip = "Each band is a species, the oldest lowest. It has this colour in every view."
                tip += " Click a band to open its best genome."
                keys = [Key(heading, canvas.theme.muted, "", tip=tip)]
                limits = (0, stack.sizes.sum(axis=1).max())
                lanes.append(Lane("genomes", keys, stack=stack, limits=limits))
        return lanes

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        with_lanes = [series for _, series in self.runs if len(series.species)]
        for series, (lane, axes) in zip(with_lanes, self.plotted, strict=False):
            if lane.stack and not (series.rows["bred"] | series.rows["partial"])[-1]:
                left, right = float(axes.x(lane.stack.x[-1])), axes.box.right()
                middle = ((left + right) / 2, axes.box.center().y())
                stage = str(series.rows["stage"][-1])
                canvas.text(*middle, stage, canvas.theme.muted, CENTRE, SMALL, room=right - left)
        if self.inspects and self.plotted and canvas.width > 300:
            right = canvas.width - MARGIN - 2
            width = canvas.text(right, 11, "Try a threshold…", canvas.theme.positive, RIGHT, SMALL)
            tip = "See the distances between genomes, and the species that a threshold would give."
            show = partial(self.select, self.selection.on_page(THRESHOLD))
            canvas.spots.append(Spot(QRectF(right - width, 0, width, 18), tip, show))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, self._pressed = event.position(), None
        for lane, axes in self.plotted[:1]:
            where = (axes.generation(point.x()), axes.value(point.y()))
            if lane.stack and axes.box.contains(point) and (found := lane.stack.at(*where)):
                # Bands are drawn from a sample of generations, and may be absent between them.
                sampled = lane.stack.x[np.abs(lane.stack.x - where[0]).argmin()]
                self._pressed = point, int(lane.stack.labels[found[0]].split()[-1]), int(sampled)
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A click picks the band under it, and a second lets go. A drag only moves in time."""
        if self._pressed and event.button() == Qt.MouseButton.LeftButton:
            point, species, generation = self._pressed
            if (event.position() - point).manhattanLength() < 4:
                self.seek(generation)
                is_new = species != self.selection.species
                self.select(self.selection.of_species(species if is_new else None))


def _caption(series: Series, cursor: int | None) -> str:
    """About the last generation with species up to the cursor, or of all while it is live."""
    places, ids, _ = series.species.T
    generations = series.rows["generation"][places]
    reached = generations if cursor is None else generations[generations <= cursor]
    generation = reached[-1] if len(reached) else generations[0]
    if not (alive := ids[generations == generation]).any():
        return f"No speciation in generation {generation:,}"
    return f"{len(alive)} species in generation {generation:,}"


def _stack(series: Series, step: int, theme: Theme, picked: int | None) -> Stack:
    """The species of one generation in each `step`, or of fewer if there are too many."""
    places, ids, sizes = series.species.T
    rows = np.unique(places)
    generations = series.rows["generation"]
    while True:
        first = np.diff(generations[rows] // step, prepend=-1) > 0
        sampled = np.union1d(rows[first], rows[-1:])
        chosen = np.isin(places, sampled)
        shown, layers = np.unique(ids[chosen], return_inverse=True)
        if len(shown) <= _MOST_BANDS or len(sampled) <= 24:
            break
        step *= 2
    table = np.zeros((len(sampled), len(shown)))
    table[np.searchsorted(sampled, places[chosen]), layers] = sizes[chosen]
    labels = [f"species {each}" for each in shown.tolist()]
    fading = 0.7 if picked in shown else 0.0
    colours = [
        mixed(species_colour(each), theme.panel, fading * (each != picked))
        for each in shown.tolist()
    ]
    return Stack(labels, colours, generations[sampled], table)
