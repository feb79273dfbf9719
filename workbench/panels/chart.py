"""What the charts have in common: lanes on a shared time axis, with edits and a cursor."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from PySide6.QtCore import QEvent, QRectF, QSize
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from core.errors import NeatbenchError
from core.runs.history import Series
from core.runs.records import Setup
from workbench.panels.chart_controls import ChartControls
from workbench.panels.plot_view import PlotView
from workbench.panels.view import MARGIN, NOT_EVOLVING, is_trained
from workbench.plots import chart_marks
from workbench.plots.axis import Axis
from workbench.plots.canvas import CENTRE, RIGHT, SMALL, Canvas, text_width
from workbench.plots.lane_plot import LanePlot
from workbench.plots.legend import ROW, Key
from workbench.plots.overlay import overlaid, run_keys
from workbench.plots.plot import Lane
from workbench.plots.time_axis import ChartRun, Stretch, TimeAxis

_STRIP = 7.0  # the height of a lane that is only a strip
_GAP = 4.0
_LOWEST = 34.0  # lane that can still be read


class Chart(PlotView):
    """A subclass names its `parts`, each of which is a switch, and says what to plot in `lanes`."""

    keeps_picture = True
    titles: ClassVar[dict[str, str]] = {}  # of its parts

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.plotted: list[LanePlot] = []  # as last drawn, from the top
        self.left_out = 0  # parts that had no room
        self._plots: list[LanePlot] = []
        self._time_scale = Axis("bottom")
        self._time_scale.whole = True
        self.graphics.scene().addItem(self._time_scale)
        self.switches |= {self.own("log"): False, "steps": False, "seeds": False}
        self.controls = ChartControls(self)
        self.time = TimeAxis()
        self.link(self.time)

    def parts(self) -> dict[str, str]:
        """The title of each, by its switch."""
        return self.titles

    def lanes(self, part: str, run: Stretch, alone: bool) -> list[Lane]:
        """What to plot of one run, from the top. Unless it is `alone`, others will be overlaid."""
        raise NotImplementedError

    def why_empty(self) -> str:
        return self.hint

    def own_keys(self) -> dict[str, Callable[[], object]]:
        """Further keys, as Qt spells them."""
        return {}

    def wants(self, button: QPushButton) -> bool:
        return button is not self.controls.fit or self.time.zoom is not None

    def clicked(self, plot: LanePlot, event: Any) -> None:
        self.controls.seek(plot.box.mapSceneToView(event.scenePos()).x())

    @property
    def runs(self) -> list[ChartRun]:
        return self.time.runs

    def own(self, name: str) -> str:
        """The name of a switch that other charts have too."""
        return f"{self.title}: {name}"

    def key(self, label: str, colour: str, mark: str = "line", tip: str = "") -> Key:
        """A curve's, which switches it."""
        return Key(label, colour, mark, self.own(label), tip)

    def link(self, time: TimeAxis) -> None:
        """Show the runs of this axis, and zoom, pan and point with its other charts."""
        self.time, self._turn = time, time.charts
        time.charts += 1
        time.changed.connect(self._show_change)
        time.grew.connect(self._take_turn)
        time.pointed.connect(self.repaint_soon)
        self._show_change()

    def show_setup(self, setup: Setup) -> None:
        super().show_setup(setup)
        self.time.clear()

    def show_series(self, series: Series) -> None:
        self.time.show_runs([ChartRun("", series, self.setup)])

    def show_cursor(self, generation: int | None) -> None:
        self.time.show_cursor(generation)

    def set_switch(self, name: str, on: bool) -> None:
        super().set_switch(name, on)
        if name == "steps":
            self.time.show_steps(on)
        elif name == "seeds":
            self.time.average_seeds(not on)

    def chosen_parts(self) -> list[str]:
        return [part for part in self.parts() if self.switches.get(part, True)]

    def chosen_lanes(self) -> list[list[Lane]]:
        """Those of each part that is switched on, with all runs in them."""
        stretches = self.time.view()[0]
        parts = [self._lanes_of_all(part, stretches) for part in self.chosen_parts()]
        parts = [lanes for lanes in parts if lanes]
        if len(stretches) > 1:
            runs = list(dict.fromkeys(run_keys(self.theme, stretches)))
            for lane in [lane for lanes in parts for lane in lanes if not lane.own][:1]:
                lane.keys = runs + lane.keys
        return parts

    def compose(self, width: float, height: float) -> None:
        try:
            parts = self.chosen_lanes()
        except NeatbenchError as error:  # a damaged stretch of a file
            parts, self.message = [], str(error)
        roomy = _is_roomy(width, height)
        free, self.left_out = height - (37 if roomy else 23), 0
        while self.interactive and len(parts) > 1 and _least_height(parts) > free:
            parts.pop()
            self.left_out += 1
        lanes = [lane for lanes in parts for lane in lanes]
        buttons = self.controls.place(width) if self.interactive else 0.0
        if not lanes and not self.message:
            self.message = NOT_EVOLVING if is_trained(self.setup) else self.why_empty()
        while len(self._plots) < len(lanes):
            self._plots.append(self._new_plot())
        self.plotted = self._plots[: len(lanes)]
        for plot in self._plots[len(lanes) :]:
            plot.hide()
        if lanes:
            self._lay_out(lanes, width, free, buttons, roomy)
        else:
            self._time_scale.hide()

    def draw_still(self, canvas: Canvas) -> None:
        if not self.plotted:
            return
        theme, roomy = canvas.theme, _is_roomy(canvas.width, canvas.height)
        for plot in self.plotted:
            lane, box = plot.lane, plot.rect
            name = f"{lane.name} (log)" if plot.is_log else lane.name
            if lane.strip:
                canvas.text(
                    box.left() - 5, box.center().y(), name, lane.strip.key.colour, RIGHT, SMALL
                )
            elif roomy and text_width(name, SMALL) < box.height() + 4:
                canvas.upright_text(10, box.center().y(), name, theme.muted)
        if roomy:
            canvas.text(
                box.center().x(), box.bottom() + 25, self.time.unit, theme.muted, CENTRE, SMALL
            )
        else:
            unit = {"generation": "gen.", "game step": "step"}.get(self.time.unit, self.time.unit)
            canvas.text(MARGIN - 4, box.bottom() + 11, unit, theme.faint, size=SMALL)
        chart_marks.draw_edits(canvas, self.plotted, self.time)

    def draw_over(self, canvas: Canvas) -> None:
        if self.plotted and self.time.cursor is not None:
            chart_marks.draw_cursor(canvas, self.plotted, self.time.place_of(self.time.cursor))
        if self.plotted and canvas.interactive:
            self.controls.draw(canvas)

    def fill_menu(self, menu: QMenu) -> None:
        self.controls.fill(menu)

    def sizeHint(self) -> QSize:
        return QSize(360, 190)

    def event(self, event: QEvent) -> bool:
        return (hasattr(self, "time") and self.controls.takes(event)) or super().event(event)

    def _lanes_of_all(self, part: str, stretches: Sequence[Stretch]) -> list[Lane]:
        each = [self.lanes(part, run, len(stretches) == 1) for run in stretches]
        if len(stretches) == 1:
            return each[0]
        own, shared = [], dict[str, list[tuple[Key, Lane]]]()
        for run, key, lanes in zip(stretches, run_keys(self.theme, stretches), each, strict=True):
            for lane in lanes:
                if lane.own:
                    heading = replace(lane.keys[0], label=f"{run.run.name}: {lane.keys[0].label}")
                    own.append(replace(lane, keys=[heading, *lane.keys[1:]]))
                else:
                    shared.setdefault(lane.name, []).append((key, lane))
        return own + [overlaid(self.theme, lanes) for lanes in shared.values()]

    def _lay_out(
        self, lanes: list[Lane], width: float, free: float, buttons: float, roomy: bool
    ) -> None:
        span, legends, heads = self.time.view()[1], [], []
        for place, (plot, lane) in enumerate(zip(self.plotted, lanes, strict=True)):
            plot.show_lane(lane, span, self.switches, self.switches[self.own("log")])
            legends.append(self.legend(lane.keys, width - 2 * MARGIN - buttons * (not place)))
            rows = max(legends[-1].rows_height, ROW * bool(buttons and not place))
            # With no legend above it, a lane still keeps its labels clear of a strip's name.
            heads.append(rows + _GAP + (_GAP * bool(place) + 2 if rows else _GAP * bool(place)))
        free -= sum(heads) + _STRIP * sum(lane.strip is not None for lane in lanes)
        share = max(free, len(lanes)) / sum(lane.weight for lane in lanes if not lane.strip)
        heights = [_STRIP if lane.strip else max(round(share * lane.weight), 1) for lane in lanes]
        labels = [text for p, h in zip(self.plotted, heights, strict=True) for text in p.labels(h)]
        left = round(max([26, *(text_width(text, SMALL) for text in labels)])) + 10 + 14 * roomy
        if not roomy:  # the unit stands left of the time axis's first label
            left = max(left, 30 + round(text_width(f"{span[1]:,.0f}", SMALL) / 2))
        top, inside = 3.0, max(width - left - MARGIN - 6, 1)
        for plot, legend, head, height in zip(self.plotted, legends, heads, heights, strict=True):
            legend.place(MARGIN, top + 1 + _GAP * (top > 3))
            plot.place(QRectF(left, top + head, inside, height))
            top += head + height
        self._time_scale.show_theme(self.theme)
        self._time_scale.place(QRectF(left, top, inside, 20))
        self._time_scale.setRange(*span)

    def _new_plot(self) -> LanePlot:
        plot = LanePlot(self.graphics)
        plot.box.sigRangeChangedManually.connect(self._follow_mouse)
        plot.box.clicked.connect(self._click)
        return plot

    def _sending_plot(self) -> LanePlot:
        return next(plot for plot in self._plots if plot.box is self.sender())

    def _follow_mouse(self, *_: object) -> None:
        self.time.zoom_to(*self._sending_plot().box.viewRange()[0])

    def _click(self, event: Any) -> None:
        self.clicked(self._sending_plot(), event)

    def _show_change(self) -> None:
        self.switches |= {"steps": self.time.wants_steps, "seeds": not self.time.averages_seeds}
        self.redraw()

    def _take_turn(self, turn: int) -> None:
        if turn == self._turn:
            self.redraw()


def _is_roomy(width: float, height: float) -> bool:
    """Whether the axes get titles."""
    return height >= 220 and width >= 320


def _least_height(parts: list[list[Lane]]) -> float:
    return sum(_LOWEST + ROW + 2 * _GAP for lanes in parts for _ in lanes) - _GAP
