"""The runs that some charts show, and the stretch of them that is in view. It has no widgets."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.recording.compare import condition
from core.recording.reader import Recording
from core.runs.history import Series
from core.runs.records import Setup
from workbench.plots.legend import Key
from workbench.plots.plot import Curve, step_for

if TYPE_CHECKING:
    from workbench.model.playhead import Playhead

Span = tuple[float, float]
RECENT = 600  # generations of a play that are in view at first
_ROWS, MOST_ROWS = 1024, 2**15  # for the screen, and for what leaves it
_UNRECORDED = 20_000  # generations that are kept of a run with no recording
_NARROWEST = 4  # generations
_REFRESH_SECONDS = 0.25


@dataclass(frozen=True, eq=False)
class ChartRun:
    name: str
    source: Recording | Series
    setup: Setup | None
    condition: str = ""  # the same for runs that differ only in their seeds
    first: int = 0  # the generations to chart
    stop: int | None = None

    @staticmethod
    def of(name: str, recording: Recording, first: int = 0, stop: int | None = None) -> "ChartRun":
        return ChartRun(name, recording, recording.setup, condition(recording), first, stop)

    @property
    def is_closed(self) -> bool:
        """A chart may be asked to draw before it is told of the next recording."""
        return isinstance(self.source, Recording) and self.source.is_closed

    def generations(self) -> range:
        if self.is_closed:
            return range(0)
        if isinstance(self.source, Recording):
            count = self.source.generations
            return range(self.first, count if self.stop is None else min(self.stop, count))
        numbers = self.source.rows["generation"]
        return range(int(numbers[0]), int(numbers[-1]) + 1) if len(numbers) else range(0)

    def metric_names(self) -> list[str]:
        if self.is_closed:
            return []
        source = self.source
        return source.metric_names() if isinstance(source, Recording) else list(source.metrics)

    def read(self, first: int, stop: int, every: int) -> Series:
        first, stop = max(first, self.first), min(stop, self.generations().stop)
        if isinstance(self.source, Recording):
            return self.source.series(first, stop, limit=_ROWS, every=every)
        numbers = self.source.rows["generation"]
        return self.source.where((numbers >= first) & (numbers < stop) & (numbers % every == 0))


@dataclass(frozen=True, eq=False)
class Stretch:
    """What is in view of one run."""

    run: ChartRun
    series: Series
    x: np.ndarray  # each row's place on the axis
    every: int  # generations from one row to the next
    seeds: list["Stretch"] = field(default_factory=list)  # of its condition, itself among them
    is_drawn: bool = True  # otherwise nothing of it may be left out

    @property
    def rows(self) -> np.ndarray:
        return self.series.rows

    def curve(
        self,
        key: Key,
        values: np.ndarray,
        where: np.ndarray,
        band: tuple[np.ndarray, np.ndarray] | None = None,
    ) -> Curve:
        """Of the rows that a mask picks. `values` and `band` are of all rows."""
        band = band and (band[0][where], band[1][where])
        generations = self.rows["generation"][where]
        return Curve(key, generations, self.x[where], values[where].astype(float), band)


class TimeAxis(QObject):
    """Charts that share one zoom, pan and point together.

    Only about as many generations are read as there are pixels, so any run's length costs the same.
    """

    changed = Signal()  # what is in view
    grew = Signal(int)  # the same, by a run's own progress: it is this chart's turn to redraw
    pointed = Signal()  # the cursor or the crosshair

    def __init__(self, rows: int = _ROWS) -> None:
        """`rows` is the most generations of a run that are read for one view."""
        super().__init__()
        self._rows = rows
        self.runs: list[ChartRun] = []
        self.whole = True  # otherwise a play's latest generations are followed
        self.zoom: Span | None = None  # None while it follows the run
        self.cursor: int | None = None  # the generation on show; None while that is the newest
        self.crosshair: float | None = None
        self.wants_steps = False
        self.averages_seeds = True
        self.charts = 0  # how many have joined
        self._view: tuple[list[Stretch], Span] | None = None
        self._read_for: object = None
        self._ends: tuple[list[range], list[np.ndarray]] = ([], [])
        self._refreshed_at, self._length, self._turns = 0.0, -1, 0

    def show_runs(self, runs: Sequence[ChartRun]) -> None:
        self.runs, self._ends = list(runs), ([], [])
        self._change()

    def clear(self) -> None:
        self.zoom = self.cursor = self.crosshair = None
        self._refreshed_at, self._length = 0.0, -1
        self.show_runs([])

    def follow(self, playhead: "Playhead", rest: float = 0.0) -> None:
        """Call it once a frame. Charts take turns, and rest for at least so many seconds."""
        now = time.monotonic()
        if not self._turns and now > self._refreshed_at + max(rest, _REFRESH_SECONDS):
            self._refreshed_at, recording = now, playhead.recording
            if recording is not None:
                if not self.runs or self.runs[0].source is not recording:
                    self.runs = [ChartRun("", recording, playhead.setup)]
                is_new = self._wanted() != self._read_for
            elif is_new := self._length != (length := playhead.length()):
                assert playhead.live is not None
                self._length, is_all = length, self.whole or self.zoom or playhead.setup.training
                series = playhead.live.series(_UNRECORDED if is_all else 4 * RECENT)
                self.runs = [ChartRun("", series, playhead.setup)]
            if is_new:
                self._view, self._turns = None, self.charts
                self.view()
        elif self._turns:
            self._turns -= 1
            self.grew.emit(self._turns)

    def refresh(self) -> None:
        """Show what the recordings have gained."""
        if self._wanted() != self._read_for:
            self._change()

    @property
    def has_steps(self) -> bool:
        """Training's game steps were not always recorded."""
        ends = self._end_rows()
        return bool(ends) and not any(np.isnan(self._steps(rows)).any() for rows in ends)

    @property
    def by_steps(self) -> bool:
        return self.wants_steps and self.has_steps

    @property
    def step_name(self) -> str:
        return "game step" if self._is_training() else "tick"

    @property
    def unit(self) -> str:
        return self.step_name if self.by_steps else "generation"

    def show_steps(self, on: bool) -> None:
        if on != self.wants_steps:
            self.wants_steps, self.zoom, self.crosshair = on, None, None
            self._change()

    def average_seeds(self, on: bool) -> None:
        self.averages_seeds = on
        self._change()

    def show_whole(self, on: bool = True) -> None:
        """Let go of any zoom, and follow the run again."""
        self.whole, self.zoom, self._length = on, None, -1
        self._change()

    def zoom_to(self, low: float, high: float) -> None:
        """Within the runs. Zooming out to all of them follows them again."""
        generations = self._generations()
        start, end = generations.start, generations.stop - 1.0
        if self.by_steps:
            steps = np.concatenate([self._steps(rows) for rows in self._end_rows()])
            start, end = steps.min(), steps.max() + (not self._is_training())
        narrowest = _NARROWEST * (end - start) / max(len(generations) - 1, 1)
        if (width := max(high - low, narrowest)) >= (end - start) * (1 - 1e-9):
            self.show_whole()
            return
        low = min(max((low + high - width) / 2, start), end - width)
        self.zoom = (float(low), float(low + width))
        self._change()

    def show_cursor(self, generation: int | None) -> None:
        if generation == self.cursor:
            return
        before, self.cursor = self.cursor, generation
        if self._view is not None and self.zoom and before is not None and generation is not None:
            (low, high), old, new = self.zoom, self.place_of(before), self.place_of(generation)
            if low <= old <= high and not low <= new <= high and math.isfinite(new):
                self.zoom_to(new - (high - low) / 2, new + (high - low) / 2)
        self.pointed.emit()

    def point_at(self, x: float | None) -> None:
        if x != self.crosshair:
            self.crosshair = x
            self.pointed.emit()

    def place_of(self, generation: int, stretch: Stretch | None = None) -> float:
        """On the axis. NaN if it lies far outside what has been read."""
        if not self.by_steps:
            return generation
        for each in [stretch] if stretch else self.view()[0]:
            numbers = each.rows["generation"]
            if len(numbers) and numbers[0] <= generation <= numbers[-1] + each.every:
                return float(np.interp(generation, numbers, each.x))
        return math.nan

    def view(self) -> tuple[list[Stretch], Span]:
        """What is in view of each run, and the ends of the axis."""
        if self._view is None:
            self._read_for, window = self._wanted(), self._window()
            stretches = self.read(self._rows)
            span = self.zoom or (window.start, max(window.stop - 1, window.start + _NARROWEST))
            x = np.concatenate([[], *(each.x for each in stretches)])
            if self.by_steps and not self.zoom and len(x):
                span = (float(x.min()), float(max(x.max(), x.min() + 1)))
            self._view = stretches, span
        return self._view

    def read(self, most: int) -> list[Stretch]:
        """At most so many evenly spaced generations of each run, of those in view."""
        stretches: list[Stretch] = []
        for group in self.groups():
            window = self._window()
            while True:
                every = step_for(len(window) / most)
                seeds = [self._stretch(run, window, every) for run in group]
                if not (self.zoom and self.by_steps):
                    break
                window = _narrowed(window, seeds, self.zoom)
                if step_for(len(window) / most) == every:
                    break
            for each in seeds:
                each.seeds.extend(seeds)
            stretches += seeds
        return sorted(stretches, key=lambda each: self.runs.index(each.run))

    def groups(self, averaging: bool | None = None) -> list[list[ChartRun]]:
        """Runs that differ only in their seeds are one group."""
        groups: dict[object, list[ChartRun]] = {}
        averaging = self.averages_seeds if averaging is None else averaging
        for run in self.runs:
            if run.is_closed:
                continue
            group = groups.get(run.condition, [])
            joins = averaging and run.condition and _seed(run) not in map(_seed, group)
            groups.setdefault(run.condition if joins else run, []).append(run)
        return list(groups.values())

    def _change(self) -> None:
        self._view, self._turns = None, 0
        self.changed.emit()

    def _is_training(self) -> bool:
        return bool(self.runs and self.runs[0].setup and self.runs[0].setup.training)

    def _generations(self) -> range:
        spans = [span for run in self.runs if (span := run.generations())] or [range(0)]
        return range(min(span.start for span in spans), max(span.stop for span in spans))

    def _window(self) -> range:
        """The generations to read. In the past they move by pages, so that charts keep still."""
        every = self._generations()
        if self.zoom and not self.by_steps:
            return range(math.floor(self.zoom[0]), math.ceil(self.zoom[1]) + 1)
        if self.zoom or self.whole or self._is_training():
            return every
        first, page = every.stop - RECENT, RECENT // 2
        if self.cursor is not None and self.cursor < first:
            first = (self.cursor - page // 2) // page * page
        first = max(first, every.start)
        return range(first, min(first + RECENT, every.stop))

    def _wanted(self) -> object:
        window = self._window()
        return window, [(run, min(run.generations().stop, window.stop)) for run in self.runs]

    def _end_rows(self) -> list[np.ndarray]:
        """The first and last rows of each run that has any."""
        if (spans := [run.generations() for run in self.runs]) != self._ends[0]:
            self._ends = spans, [
                np.concatenate([run.read(at, at + 1, 1).rows for at in (span[0], span[-1])])
                for run, span in zip(self.runs, spans, strict=True)
                if span
            ]  # fmt: skip
        return self._ends[1]

    def _steps(self, rows: np.ndarray) -> np.ndarray:
        if self._is_training():
            return rows["steps"]
        ticks = rows["tick"]  # a tick's generations share it evenly
        first, after = (np.searchsorted(ticks, ticks, side) for side in ("left", "right"))
        return ticks + (np.arange(len(ticks)) - first) / (after - first)

    def _stretch(self, run: ChartRun, window: range, every: int) -> Stretch:
        beyond = every - 1 if self.zoom else 0  # so that curves reach the edges
        series = run.read(window.start - beyond, window.stop + beyond, every)
        edits = tuple(mark for mark in series.marks if mark.kind == "edit")
        x = self._steps(series.rows) if self.by_steps else series.rows["generation"]
        return Stretch(run, replace(series, marks=edits), x.astype(float), every)


def _seed(run: ChartRun) -> object:
    return run.setup and run.setup.settings.get("run.seed")


def _narrowed(window: range, stretches: list[Stretch], span: Span) -> range:
    """To the generations that lie within a span of steps, as far as these rows tell."""
    firsts, stops = [], []
    for each in stretches:
        numbers = each.rows["generation"]
        firsts.append(numbers[each.x <= span[0] - 1].max(initial=window.start))
        stop = min(window.stop, each.run.generations().stop)
        stops.append(numbers[each.x >= span[1] + 1].min(initial=stop - 1) + 1)
    return range(int(min(firsts)), int(max(stops)))
