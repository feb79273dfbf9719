"""Runs on one time cursor: two games side by side, and all the runs in the charts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QShortcut
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QHeaderView,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from core.errors import NeatbenchError
from core.runs.history import Mark
from core.runs.settings import PARAMETERS
from workbench.controls.editor import spelled
from workbench.controls.timeline import Timeline
from workbench.controls.transport import PlayButton, speed_choice
from workbench.controls.widgets import (
    Caption,
    Choice,
    label,
    owns_key,
    push_button,
    say,
    styled,
    tip,
    tool_button,
)
from workbench.model.handlers import STEPS
from workbench.model.pair import Pair
from workbench.model.playhead import generation_shown
from workbench.panels import Place, offered
from workbench.panels.chart import Chart
from workbench.panels.fitness import FitnessPanel
from workbench.panels.game import GamePanel
from workbench.plots.overlay import run_colour
from workbench.plots.time_axis import ChartRun, TimeAxis
from workbench.shell.actions import Actions
from workbench.shell.theme import current_theme

_FRAME_MILLISECONDS = 30
_FRAMES_TO_GROW = 40


class ComparisonWindow(QWidget):
    repeat_asked = Signal()
    export_asked = Signal()

    def __init__(self, one: Path, other: Path, parent: QWidget, more: Sequence[Path] = ()) -> None:
        pair = Pair([one, other, *more])
        super().__init__(parent, Qt.WindowType.Window)
        self.pair, self._frames = pair, 0
        self.setWindowTitle("Compare")
        place = QRect(QPoint(), parent.size() * 0.92)
        place.moveCenter(parent.geometry().center())
        self.setGeometry(place)
        self.games = [GamePanel(), GamePanel()]
        self.choices = [Choice("Run", "The run whose game is shown below.") for _ in self.games]
        for side, choice in enumerate(self.choices):
            for letter, recording in zip(pair.letters, pair.recordings, strict=True):
                choice.offer(f"{letter}   {recording.name}", letter)
            choice.setCurrentIndex(side)
            choice.activated.connect(partial(self._attempt, self._show_side, side))
            self.games[side].show_setup(pair.recordings[side].setup)
        panels = (p for each in pair.recordings for p in offered(each.setup, each.metric_names()))
        kinds = [FitnessPanel, *(panel.kind for panel in panels if panel.place is Place.CHARTS)]
        self.time = TimeAxis()
        self.charts: list[Chart] = [k() for k in dict.fromkeys(kinds) if issubclass(k, Chart)]
        for chart in self.charts:
            chart.show_setup(pair.recordings[0].setup)
            chart.link(self.time)
        self.time.show_runs(list(map(ChartRun.of, pair.letters, pair.recordings)))
        self.time.changed.connect(self._colour_names)
        for view in [*self.games, *self.charts]:
            view.time_clicked.connect(self._seek_chart)
            view.export_asked.connect(lambda _: self.export_asked.emit())
        self.differences = styled(
            QTreeWidget(), rootIsDecorated=False, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.differences.setHeaderLabels(["Settings that differ", *pair.letters])
        self.differences.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.differences.setStyleSheet(
            "QTreeView { border: none; } QTreeView::item { padding: 2px 4px; }"
        )
        header = self.differences.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setMaximumSectionSize(400)
        if len(pair.recordings) <= 5:
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.timeline = Timeline()
        self.timeline.sought.connect(pair.seek)
        self.timeline.picked.connect(lambda mark: pair.seek(getattr(mark, pair.unit)))
        self.parting = push_button("", "Go to where the two runs on show part.")
        self.parting.clicked.connect(lambda: pair.seek(pair.comparison.first_difference or 0))
        self.status, self.problem = Caption(), label(wrap=True)
        self.problem.hide()
        self.commands = Actions(self, self._handlers(), self._attempt)
        self.play = PlayButton(self.commands["play"])
        QShortcut(Qt.Key.Key_Escape, self, self.close)
        QShortcut(Qt.Key.Key_0, self, self.time.show_whole)
        self._lay_out()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._timer.timeout.connect(partial(self._attempt, self._frame))
        self._timer.start()
        self._attempt(self._show_whole)

    def switches(self) -> dict[str, bool]:
        """Those of its charts, for an export."""
        return {name: on for chart in self.charts for name, on in chart.switches.items()}

    def event(self, event: QEvent) -> bool:
        is_shortcut = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut and owns_key(self.focusWidget(), cast(QKeyEvent, event)):
            event.accept()
            return True
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()
        self.time.clear()
        self.pair.close()
        super().closeEvent(event)

    def _handlers(self) -> dict[str, Callable[..., object]]:
        pair = self.pair
        return {
            **{name: partial(pair.step, *step) for name, step in STEPS.items()},
            "play": lambda: pair.play(not pair.playing),
            "first": partial(pair.seek, 0),
            "last": lambda: pair.seek(pair.extent()),
            "export": self.export_asked.emit,
            "repeat": self.repeat_asked.emit,
        }

    def _lay_out(self) -> None:
        upper, others, bar = QWidget(), QTabWidget(), QHBoxLayout()
        games = QGridLayout(upper)
        games.setContentsMargins(0, 0, 0, 0)
        for column, (choice, game) in enumerate(zip(self.choices, self.games, strict=True)):
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            games.addWidget(choice, 0, column)
            games.addWidget(game, 1, column)
            games.setColumnStretch(column, 1)
        for chart in self.charts[1:]:
            others.addTab(chart, chart.title)
        lower, halves = QSplitter(), QSplitter(Qt.Orientation.Vertical)
        for splitter, shares in (
            (lower, {self.charts[0]: 5, others: 4, self.differences: 3}),
            (halves, {upper: 7, lower: 6}),
        ):
            splitter.setChildrenCollapsible(False)
            for part in shares:
                splitter.addWidget(part)
            splitter.setSizes([1000 * share for share in shares.values()])
        others.setVisible(others.count() > 0)
        speed = speed_choice()
        speed.activated.connect(lambda: setattr(self.pair, "speed", speed.currentData()))
        names = ["first", "earlier", "back", "play", "forward", "later", "last"]
        for each in names if self.pair.training else ["first", "back", "play", "forward", "last"]:
            bar.addWidget(self.play if each == "play" else tool_button(self.commands[each]))
        for part in (speed, self.parting):
            bar.addWidget(part)
        bar.addWidget(self.status, 1)
        for each in ("repeat", "export"):
            bar.addWidget(tool_button(self.commands[each], text=True))
        rows = QVBoxLayout(self)
        rows.setContentsMargins(8, 4, 8, 6)
        rows.setSpacing(5)
        rows.addWidget(halves, 1)
        rows.addWidget(self.problem)
        rows.addWidget(self.timeline)
        rows.addLayout(bar)

    def _attempt(self, work: Callable[..., object], *arguments: object) -> None:
        try:
            work(*arguments)
        except NeatbenchError as error:  # a damaged stretch of a file
            self.pair.playing = False
            say(self.problem, str(error))

    def _frame(self) -> None:
        pair = self.pair
        self._frames += 1
        if self._frames % _FRAMES_TO_GROW == 0 and pair.has_grown():
            self._show_whole()
        pair.advance()
        moments = pair.moments()
        for game, moment in zip(self.games, moments, strict=True):
            game.show_moment(moment)
        for chart in self.charts:
            chart.show_cursor(pair.now if pair.training else max(map(generation_shown, moments)))
        self.timeline.show_time(pair.now, pair.extent(), False)
        self.play.show_playing(pair.playing)
        self.status.setText(f"  {pair.unit.title()} {pair.now:,} of {pair.extent():,}")

    def _show_whole(self) -> None:
        """What changes only when a run grows."""
        pair, comparison = self.pair, self.pair.comparison
        self.time.refresh()
        self._colour_names()
        marks = [
            replace(mark, text=f"{letter}: {mark.text}")
            for letter, recording in zip(pair.letters, pair.recordings, strict=True)
            for mark in recording.marks()
            if mark.kind in ("edit", "end", "bookmark")
        ]
        what = "Figures" if pair.training else "Actions"
        if (first := comparison.first_difference) is None:
            self.parting.setText(f"{what} agree in all {comparison.shared:,} shared {pair.unit}s")
        else:
            self.parting.setText(f"{what} first differ at {pair.unit} {first:,}")
            marks.append(Mark(first, first, "bookmark", "The runs part"))
        self.parting.setEnabled(first is not None)
        self.timeline.show_marks(marks, pair.unit)
        self.differences.clear()
        for key, values in (differences := pair.differences()).items():
            name = PARAMETERS[key].label if key in PARAMETERS else key
            cells = ["–" if value is None else spelled(value) for value in values]
            item = QTreeWidgetItem(self.differences, [name, *(cell[-24:] for cell in cells)])
            item.setToolTip(
                0, tip("\n".join(map(": ".join, zip(pair.letters, cells, strict=True))), key)
            )
        if not differences:
            QTreeWidgetItem(self.differences, ["None"]).setDisabled(True)

    def _show_side(self, side: int, place: int) -> None:
        self.pair.show_side(side, place)
        self.games[side].show_setup(self.pair.recordings[place].setup)
        self._show_whole()

    def _colour_names(self) -> None:
        """As their curves are."""
        groups = self.time.groups()
        for choice in self.choices if groups else ():
            run = self.time.runs[choice.currentIndex()]
            colour = run_colour(current_theme(), [run in group for group in groups].index(True))
            if (
                style := f"QComboBox {{ color: {colour}; font-weight: 600; }}"
            ) != choice.styleSheet():
                choice.setStyleSheet(style)

    def _seek_chart(self, tick: int, generation: int) -> None:
        self.pair.seek(generation if self.pair.training else tick)
