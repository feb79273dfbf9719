"""The bar along the bottom: the timeline, the buttons that move in time, and the run's state."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QToolButton, QVBoxLayout, QWidget

from core.runs.records import Moment
from workbench.controls.icons import icon
from workbench.controls.timeline import Timeline
from workbench.controls.widgets import Caption, Choice, styled, tip, tool_button
from workbench.model import status
from workbench.model.bench import Bench
from workbench.model.pace import SPEEDS, speed_name
from workbench.plots.canvas import mixed
from workbench.shell.actions import Actions
from workbench.shell.theme import current_theme, text_scale


class PlayButton(QToolButton):
    def __init__(self, action: QAction) -> None:
        super().__init__()
        styled(self, toolTip=action.toolTip(), accessibleName=action.text())
        self._icons = [icon(name, QColor("white")) for name in ("play", "pause")]
        self._playing: bool | None = None
        self.setIconSize(QSize(18, 18))
        self.setFixedSize(46, 28)
        self.setStyleSheet("PlayButton { background: palette(highlight); border-radius: 14px; }")
        self.clicked.connect(action.trigger)
        self.show_playing(False)

    def show_playing(self, playing: bool) -> None:
        if playing != self._playing:
            self._playing = playing
            self.setIcon(self._icons[playing])


def speed_choice() -> Choice:
    choice = Choice("Speed", "How fast the run is shown (+ and −). It never changes a result.")
    for speed in SPEEDS:
        choice.offer(speed_name(speed), speed)
    choice.select(1.0)
    return choice


class Transport(QWidget):
    def __init__(self, bench: Bench, actions: Actions) -> None:
        super().__init__()
        self._bench, self._details = bench, status.Details()
        self.timeline = Timeline()
        self.timeline.sought.connect(bench.playback.seek_time)
        self.timeline.picked.connect(lambda mark: bench.playback.seek(mark.index))
        self.play = PlayButton(actions["play"])
        self.speed = speed_choice()
        self.speed.activated.connect(lambda: setattr(bench, "speed", self.speed.currentData()))
        self.state = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.state.setToolTip(tip("What the run, or the view of it, is doing."))
        self.details = Caption()
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setFixedSize(110, 8)
        self.progress.setToolTip(tip("The share of training that is done."))
        self._to_live = tool_button(actions["last"], text=True)
        self._planning = [tool_button(actions[name], text=True) for name in ("hold", "keyboard")]
        self._painted: object = None
        self._shown: Moment | None = None

        row = QHBoxLayout()
        row.setContentsMargins(6, 0, 6, 2)
        row.setSpacing(2)
        for name in ("first", "earlier", "back", "play", "forward", "later", "last"):
            row.addWidget(self.play if name == "play" else tool_button(actions[name]))
        for part in (self.speed, self.state, self.progress):
            row.addSpacing(8)
            row.addWidget(part)
        row.addSpacing(4)
        row.addWidget(self.details, 1)
        branching = [tool_button(actions[name], text=True) for name in ("bookmark", "fork")]
        for button in (self._to_live, *self._planning, *branching):
            row.addWidget(button)
        rows = QVBoxLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setSpacing(2)
        rows.addWidget(self.timeline)
        rows.addLayout(row)

    def show_time(self) -> None:
        """The cursor, which must keep up with a drag."""
        if (playhead := self._bench.playhead) is None:
            return
        now = playhead.time(place[1]) if (place := playhead.place()) else 0
        self.timeline.show_time(now, playhead.extent(), playhead.past and playhead.growing)
        if playhead.marks is not self.timeline.marks:
            self.timeline.show_marks(playhead.marks, playhead.unit)

    def show_moment(self, moment: Moment | None) -> None:
        """The one in the Game panel. A play's tick here is always that one's."""
        if moment is not self._shown:
            self._shown = moment
            if moment and moment.progress is None and self._bench.playhead:
                self.details.setText(self._details.of(self._bench, moment))

    def refresh(self) -> None:
        bench, playhead = self._bench, self._bench.playhead
        moment = place[1] if playhead and (place := playhead.place()) else None
        self.play.show_playing(playhead is not None and playhead.moving)
        self.show_time()
        self.speed.select(bench.speed)
        self._show_state(*status.state(bench))
        told = moment if moment is None or moment.progress else self._shown or moment
        self.details.setText(self._details.of(bench, told) if told else "")
        progress = moment.progress if moment else None
        self.progress.setVisible(progress is not None)
        if progress is not None:
            self.progress.setValue(round(1000 * progress.fraction))
        self._to_live.setVisible(playhead is not None and playhead.past and playhead.growing)
        for button in self._planning:
            button.setVisible(bench.settings.plans)

    def _show_state(self, word: str, role: str) -> None:
        theme = current_theme()
        self.state.setText(word)
        if self._painted != (theme, role, scale := text_scale()):
            self._painted, colour = (theme, role, scale), getattr(theme, role)
            widest = self.fontMetrics().horizontalAdvance("In the past")
            self.state.setFixedSize(widest + 30, round(22 * scale))
            self.state.setStyleSheet(
                f"QLabel {{ color: {colour}; background: {mixed(theme.window, colour, 0.16)}; "
                "border-radius: 11px; font-weight: 600; }"
            )
