"""The Species panel: each species' size, fitness, age and stagnation, and births and ends."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from core.runs.history import Series, traced
from workbench.model.selection import THRESHOLD
from workbench.panels.chart import Chart
from workbench.panels.view import NO_GENOMES, is_baseline
from workbench.plots.canvas import CENTRE, SMALL, Canvas, mixed, text_width
from workbench.plots.lane_plot import LanePlot
from workbench.plots.legend import Key
from workbench.plots.plot import Curve, Lane, Stack, step_for
from workbench.plots.species_colours import species_colours
from workbench.plots.time_axis import Stretch

_MOST_APART = 2  # runs that get a lane each; more are overlaid, in summary
_MOST_POINTS = 3000  # of all species' lines
_CAPTION_MILLISECONDS = 200
_SIZES = (
    "Each band is a species, the oldest lowest. It has this colour in every view. Click a band to "
    "open its best genome."
)
_LINES = {  # a figure of each species, its axis, its heading and what it means
    "species-fitness": ("best", "fitness", "best fitness", "Wins and losses are left out."),
    "age": ("age", "age", "age", "Generations since the species was born."),
    "stagnation": (
        "stagnation", "stagnation", "stagnation",
        "Generations since the species' best fitness last passed its own record.",
    ),
}  # fmt: skip
_LONE = (
    "Species of one genome. If selection discards the weakest of every species, these die without "
    "offspring. So a much lower threshold can soon leave a single species."
)


class SpeciesPanel(Chart):
    title = "Species"
    hint = "The size of each species appears here, stacked, once a population of genomes evolves."
    titles: ClassVar = {
        "sizes": "Sizes", "species-fitness": "Fitness", "age": "Age", "stagnation": "Stagnation",
        "turnover": "Born and ended",
    }  # fmt: skip
    defaults: ClassVar = dict.fromkeys(titles, False) | {"sizes": True}

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        meaning = "See the distances between genomes, and the species that a threshold would give."
        self.threshold = self.controls.add_button("Try a threshold…", meaning, self._try_threshold)
        self._captions = QTimer(self, singleShot=True, interval=_CAPTION_MILLISECONDS)
        self._captions.timeout.connect(self.redraw)
        self._met: dict[str, np.ndarray] = {}  # each run's species that have their colours
        self._captioned: int | None = None

    def why_empty(self) -> str:
        if any(len(run.series.species) for run in self.time.view()[0]):
            return "This recording lacks these figures here. Choose others from the menu above."
        return NO_GENOMES if is_baseline(self.setup) else self.hint

    def wants(self, button: QPushButton) -> bool:
        if button is self.threshold:
            is_roomy = self.graphics.range.width() > 400
            return self.inspects and is_roomy and not is_baseline(self.setup)
        return super().wants(button)

    def fill_menu(self, menu: QMenu) -> None:
        super().fill_menu(menu)
        if self.inspects:
            menu.addAction(self.threshold.text(), self._try_threshold)

    def show_cursor(self, generation: int | None) -> None:
        super().show_cursor(generation)
        if generation != self._captioned:  # the captions follow it, at their leisure
            self._captioned = generation
            if not self.interactive:
                self.redraw()
            elif not self._captions.isActive():
                self._captions.start()

    def lanes(self, part: str, run: Stretch, alone: bool) -> list[Lane]:
        if not len(run.series.species):
            return []
        is_apart = alone or len(self.runs) <= _MOST_APART
        if part == "sizes":
            return [self._sizes(run) if is_apart else self._count(run)]
        run = replace(run, series=_with_lives(run))
        if part == "turnover":
            return self._turnover(run, alone)
        if not np.isfinite(run.series.of_species()[_LINES[part][0]]).any():
            return []
        return [self._lines(run, part) if is_apart else self._mean_line(run, part)]

    def clicked(self, plot: LanePlot, event: Any) -> None:
        """A click on a band also picks its species, and a second lets go."""
        if len(self.runs) > 1 or not (found := plot.layer_at(event.scenePos())):
            super().clicked(plot, event)
            return
        generation, species = found
        self.controls.seek(self.time.place_of(generation))
        self._pick(species if species != self.selection.species else None)

    def pick_next(self, by: int) -> None:
        """Of the species at the crosshair."""
        stack = next((plot.lane.stack for plot in self.plotted if plot.lane.stack), None)
        if stack and len(self.runs) == 1:
            column = np.abs(stack.x - self.controls.focus()).argmin()
            alive = [None, *stack.layers[stack.columns == column].tolist()]
            now = alive.index(self.selection.species) if self.selection.species in alive else 0
            self.controls.seek(stack.x[column])
            self._pick(alive[(now + by) % len(alive)])

    def own_keys(self) -> dict[str, Callable[[], object]]:
        return {"Up": lambda: self.pick_next(1), "Down": lambda: self.pick_next(-1)}

    def draw_still(self, canvas: Canvas) -> None:
        """Name the stage that follows the last species."""
        super().draw_still(canvas)
        runs = [run for run in self.time.view()[0] if len(run.series.species)]
        for run, plot in zip(runs, self.plotted, strict=False):
            last, method = run.rows[-1], run.run.setup and run.run.setup.method
            if plot.stack and method and not (last["bred"] or last["partial"]):
                left, right = (plot.point(x).x() for x in (plot.stack.x[-1], run.x[-1]))
                middle = ((left + right) / 2, plot.rect.center().y())
                title = method.stage(str(last["stage"])).title
                if text_width(title, SMALL) < 0.7 * (right - left):  # the last column reaches in
                    canvas.text(*middle, title, canvas.theme.muted, CENTRE, SMALL)
                elif right - left > 2 * SMALL:
                    canvas.upright_text(right - SMALL, middle[1], title, canvas.theme.muted)

    def _pick(self, species: int | None) -> None:
        self.select(self.selection.of_species(species))

    def _try_threshold(self) -> None:
        self.select(self.selection.on_page(THRESHOLD))

    def _colours(self, run: Stretch) -> Callable[[int], str]:
        """Any but the picked species fades."""
        colours, picked = species_colours(run.run.setup), self.selection.species
        places, ids, _ = run.series.species.T
        if run.series.species is not self._met.get(run.run.name):
            self._met[run.run.name] = run.series.species
            colours.meet(ids, places)
        fading = 0.7 if picked is not None and picked in ids else 0.0
        return lambda each: mixed(colours(each), self.theme.panel, fading * (each != picked))

    def _sizes(self, run: Stretch) -> Lane:
        places, ids, sizes = run.series.species.T
        rows, columns = np.unique(places, return_inverse=True)
        colour = self._colours(run)
        key = cache(lambda each: Key(f"species {each}", colour(each)))
        generations = run.rows["generation"][rows]
        stack = Stack(generations, run.x[rows], columns, ids, sizes, key, of_species=True)
        heading = Key(_caption(run.series, self.time.cursor), self.theme.muted, "", tip=_SIZES)
        return Lane("genomes", [heading], stack=stack, counts=True, own=True)

    def _count(self, run: Stretch) -> Lane:
        key, counts = self.key("species", self.theme.positive), _per_row(run)
        return Lane("species", [key], [run.curve(key, counts, counts > 0)], counts=True)

    def _turnover(self, run: Stretch, alone: bool) -> list[Lane]:
        theme, rows, (_, ids, sizes) = self.theme, run.rows, run.series.species.T
        if not ids.any():
            return []
        figures = {
            self.key("alive", theme.positive, "thick"): _per_row(run, ids > 0),
            self.key("lone", theme.muted, "band", _LONE): (lone := _per_row(run, sizes == 1)),
            self.key("born", theme.good): rows["species_born"],
            self.key("ended", theme.error, "line" if alone else "thin"): rows["species_ended"],
        }
        curves = [
            run.curve(key, values, _per_row(run) > 0, (0 * lone, lone) if values is lone else None)
            for key, values in figures.items()
            if np.isfinite(values).any()
        ]
        return [Lane("species", [curve.key for curve in curves], curves, counts=True)]

    def _lines(self, run: Stretch, part: str) -> Lane:
        """One curve for each colour, with a gap between its species."""
        figure, name, heading, meaning = _LINES[part]
        colour, (places, ids, _) = self._colours(run), run.series.species.T
        generations, values = run.rows["generation"][places], run.series.of_species()[figure]
        step = run.every * step_for(len(ids) / _MOST_POINTS) if run.is_drawn else 1
        kept = np.flatnonzero(generations % step == 0)
        kept = kept[np.argsort(ids[kept], kind="stable")]
        ends = np.flatnonzero(np.diff(ids[kept], append=-1)) + 1
        shades = np.array([colour(each) for each in ids[kept[ends - 1]].tolist()])
        shade = np.repeat(shades, np.diff(ends, prepend=0) + 1)
        y = np.insert(values[kept].astype(float), ends, math.nan)
        kept = np.insert(kept, ends, kept[ends - 1])
        whole = Curve(Key(name, ""), generations[kept], run.x[places[kept]], y, None, ids[kept])
        curves = [
            replace(whole.at(shade == each), key=Key(name, each))
            for each in np.unique(shades).tolist()
        ]
        keys = [Key(f"Each species' {heading}", self.theme.muted, "", tip=meaning)]
        is_play = not (run.run.setup and run.run.setup.training)
        return Lane(name, keys, curves, counts=figure != "best", fenced=is_play, own=True)

    def _mean_line(self, run: Stretch, part: str) -> Lane:
        figure, name, heading, meaning = _LINES[part]
        values = run.series.of_species()[figure]
        counts = _per_row(run, np.isfinite(values))
        means = _per_row(run, np.nan_to_num(values)) / counts.clip(1)
        key = self.key(f"species' mean {heading}", self.theme.positive, tip=meaning)
        return Lane(name, [key], [run.curve(key, means, counts > 0)], counts=figure != "best")


def _per_row(run: Stretch, values: np.ndarray | None = None) -> np.ndarray:
    """The sum over each row's species, or else their number."""
    return np.bincount(run.series.species[:, 0], values, len(run.rows))


def _with_lives(run: Stretch) -> Series:
    """An older recording has only sizes. Where no generation is left out, they tell of lives."""
    series = run.series
    if run.every > 1 or np.isfinite(series.rows["species_born"]).any():
        return series
    first = series.species[0, 0]
    is_start = series.rows["generation"][first] == 0
    known = traced(series, None if is_start else series.where(np.arange(len(run.rows)) == first))
    figures = known.of_species()
    figures["stagnation"] = math.nan
    if not is_start:
        known.rows["species_born"][first] = known.rows["species_ended"][first] = math.nan
    return known


def _caption(series: Series, cursor: int | None) -> str:
    """About the last generation with species up to the cursor, or of all while it is live."""
    places, ids, _ = series.species.T
    generations = series.rows["generation"][places]
    reached = generations if cursor is None else generations[generations <= cursor]
    generation = reached[-1] if len(reached) else generations[0]
    if not (alive := ids[generations == generation]).any():
        return f"No speciation in generation {generation:,}"
    return f"{len(alive)} species in generation {generation:,}"
