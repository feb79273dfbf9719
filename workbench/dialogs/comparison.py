"""Two runs side by side, on one time cursor."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QShortcut
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QHeaderView,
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
from workbench.controls.widgets import Caption, label, push_button, say, styled, tip, tool_button
from workbench.model.handlers import STEPS
from workbench.model.pair import LETTERS, Pair
from workbench.panels.fitness import FitnessPanel
from workbench.panels.game import GamePanel
from workbench.panels.species import SpeciesPanel
from workbench.shell.actions import Actions
from workbench.shell.theme import current_theme

_FRAME_MILLISECONDS = 30
_FRAMES_TO_GROW = 40


class ComparisonWindow(QWidget):
    repeat_asked = Signal()
    export_asked = Signal()

    def __init__(self, one: Path, other: Path, parent: QWidget) -> None:
        pair = Pair(one, other)
        super().__init__(parent, Qt.WindowType.Window)
        self.pair, self._frames = pair, 0
        self.setWindowTitle("Compare")
        place = QRect(QPoint(), parent.size() * 0.92)
        place.moveCenter(parent.geometry().center())
        self.setGeometry(place)
        self.games = [GamePanel(), GamePanel()]
        self.charts = [FitnessPanel(), SpeciesPanel()]
        for view, recording in zip([*self.games, *self.charts], pair.recordings * 2, strict=True):
            view.show_setup(recording.setup)
            view.time_clicked.connect(self._seek_chart)
            view.export_asked.connect(lambda _: self.export_asked.emit())
        self.differences = styled(
            QTreeWidget(), rootIsDecorated=False, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.differences.setHeaderLabels(["Settings that differ", *LETTERS])
        self.differences.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.differences.setStyleSheet(
            "QTreeView { border: none; } QTreeView::item { padding: 2px 4px; }"
        )
        header = self.differences.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setMaximumSectionSize(400)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.timeline = Timeline()
        self.timeline.sought.connect(pair.seek)
        self.timeline.picked.connect(lambda mark: pair.seek(getattr(mark, pair.unit)))
        self.parting = push_button("", "Go to where the two runs part.")
        self.parting.clicked.connect(lambda: pair.seek(pair.comparison.first_difference or 0))
        self.status, self.problem = Caption(), label(wrap=True)
        self.problem.hide()
        self.commands = Actions(self, self._handlers(), self._attempt)
        self.play = PlayButton(self.commands["play"])
        QShortcut(Qt.Key.Key_Escape, self, self.close)
        self._lay_out()
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._timer.timeout.connect(partial(self._attempt, self._frame))
        self._timer.start()
        self._attempt(self._show_whole)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()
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
        games, lower, bar = QGridLayout(), QHBoxLayout(), QHBoxLayout()
        for column, role in enumerate(("positive", "negative")):
            name = Caption("heading")
            name.setText(f"{LETTERS[column]}   {self.pair.recordings[column].name}")
            name.setStyleSheet(f"color: {getattr(current_theme(), role)}; padding: 3px 0;")
            games.addWidget(name, 0, column)
            games.addWidget(self.games[column], 1, column)
            games.setColumnStretch(column, 1)
        games.setRowStretch(1, 1)
        for part, share in zip([*self.charts, self.differences], (5, 4, 3), strict=True):
            lower.addWidget(part, share)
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
        rows.addLayout(games, 3)
        rows.addLayout(lower, 2)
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
            chart.show_cursor(pair.now if pair.training else max(m.generation for m in moments))
        self.timeline.show_time(pair.now, pair.extent(), False)
        self.play.show_playing(pair.playing)
        self.status.setText(f"  {pair.unit.title()} {pair.now:,} of {pair.extent():,}")

    def _show_whole(self) -> None:
        """What changes only when a run grows."""
        pair, comparison = self.pair, self.pair.comparison
        one, other = pair.series()
        for chart in self.charts:
            chart.show_series(one, other, LETTERS)
        marks = [
            replace(mark, text=f"{letter}: {mark.text}")
            for letter, series in zip(LETTERS, (one, other), strict=True)
            for mark in series.marks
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
        for key, values in comparison.settings.items():
            name = PARAMETERS[key].label if key in PARAMETERS else key
            cells = ["–" if value is None else spelled(value) for value in values]
            item = QTreeWidgetItem(self.differences, [name, *(cell[-24:] for cell in cells)])
            item.setToolTip(
                0, tip("\n".join(map(": ".join, zip(LETTERS, cells, strict=True))), key)
            )
        if not comparison.settings:
            QTreeWidgetItem(self.differences, ["None"]).setDisabled(True)

    def _seek_chart(self, tick: int, generation: int) -> None:
        self.pair.seek(generation if self.pair.training else tick)
