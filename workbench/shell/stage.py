"""The views, kept on the moment at the playhead."""

import time
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QSlider, QVBoxLayout, QWidget

from core.runs.records import Moment
from workbench.controls.widgets import styled, tip
from workbench.model.bench import Bench
from workbench.model.playhead import generation_shown
from workbench.panels import PANELS
from workbench.panels.chart import Chart
from workbench.panels.inspector.selection import Inquiry
from workbench.panels.view import MomentView, View
from workbench.plots.time_axis import TimeAxis

_GENOME_SECONDS = 0.07  # a network that changes more often cannot be read


class Stage(QObject):
    export_asked = Signal(str)

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.views: dict[str, View] = {
            name: panel.kind(bench) if panel.reads_bench else panel.kind()
            for name, panel in PANELS.items()
            if panel.is_view
        }
        self.time = TimeAxis()
        self.time.whole = False
        self._charts = [view for view in self.views.values() if isinstance(view, Chart)]
        for chart in self._charts:
            chart.link(self.time)
        self._momentary: dict[str, MomentView] = {
            name: view for name, view in self.views.items() if isinstance(view, MomentView)
        }
        self.game = self._momentary.pop("game")
        self.inquiry = Inquiry(bench, list(self.views.values()))
        self.moment: Moment | None = None
        self._shown: dict[str, tuple[object, float]] = {}  # what each shows, and since when
        self.episode = styled(
            QSlider(Qt.Orientation.Horizontal), focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.episode.setAccessibleName("Champion's episode")
        self.episode.setToolTip(tip("Drag, or step with Left and Right.", "The champion's episode"))
        self.episode.actionTriggered.connect(self._seek_episode)
        self.episode.hide()
        self.game_page = _page(self.game, self.episode)
        for view in self.views.values():
            view.time_clicked.connect(self._seek)
            view.export_asked.connect(self.export_asked)
        bench.opened.connect(self._begin)

    @property
    def genome(self) -> Any:
        return self.views["genome"]

    def switches(self) -> dict[str, bool]:
        return {name: on for view in self.views.values() for name, on in view.switches.items()}

    def refresh(self) -> None:
        if (playhead := self._bench.playhead) is None or (moment := playhead.shown()) is None:
            return
        moment = self.inquiry.played(playhead.setup, moment)
        why = self.inquiry.explanation(playhead, moment)
        self.game.show_moment(moment, why)
        self.game.catch_up()  # now, or the next frame may replace it before it is painted
        # While the game changes in every frame, the other panels leave it most of the time.
        if is_busy := moment is not self.moment:
            self.moment = moment
            cursor = generation_shown(moment)
            for view in self.views.values():
                view.show_cursor(cursor if playhead.past else None)
            self.episode.setVisible(playhead.episode is not None)
            if playhead.episode is not None and not self.episode.isSliderDown():
                self.episode.setMaximum(len(playhead.episode) - 1)
                self.episode.setValue(playhead.episode_tick)
        now = time.monotonic()
        for name, view in self._momentary.items():
            shown, since = self._shown.get(name, (None, 0.0))
            rest = max(_GENOME_SECONDS, view.rest() * is_busy)
            if shown != (moment, why) and (not playhead.moving or now > since + rest):
                self._shown[name] = (moment, why), now
                view.show_moment(moment, why)
        self.inquiry.refresh(playhead, moment, why)
        rest = max(chart.rest() for chart in self._charts)
        self.time.follow(playhead, rest if playhead.moving else 0.0)

    def _begin(self) -> None:
        assert self._bench.playhead is not None
        self.moment, self._shown = None, {}
        self.episode.hide()
        for view in self.views.values():
            view.show_setup(self._bench.playhead.setup)
        self.inquiry.begin(self._bench.playhead.setup)

    def _seek(self, tick: int, generation: int) -> None:
        if (playhead := self._bench.playhead) and playhead.recording is not None:
            playhead.seek(playhead.recording.at_generation(generation))

    def _seek_episode(self) -> None:
        if playhead := self._bench.playhead:
            playhead.seek_episode(self.episode.sliderPosition())


def _page(game: QWidget, slider: QSlider) -> QWidget:
    page = styled(QWidget(), objectName="page")
    page.setStyleSheet("#page { background: palette(base); } QSlider { margin: 0 10px 4px; }")
    rows = QVBoxLayout(page)
    rows.setContentsMargins(0, 0, 0, 0)
    rows.setSpacing(0)
    rows.addWidget(game, 1)
    rows.addWidget(slider)
    return page
