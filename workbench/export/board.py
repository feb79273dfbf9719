"""Panels laid out on one page, away from any window."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from core.contracts.game import PixelFrame, VectorFrame
from core.runs.records import Moment
from workbench.export.choices import CHARTS
from workbench.panels import exported
from workbench.panels.chart import Chart
from workbench.panels.view import View
from workbench.plots.canvas import Canvas
from workbench.plots.time_axis import MOST_ROWS, ChartRun, TimeAxis
from workbench.shell.theme import Theme

KINDS: dict[str, type[View]] = {panel.name: panel.kind for panel in exported()}
_GAP = 4
_LANE = 64  # the height of each lane of a chart that has several


class Board:
    """The game and the genome in one row, and the charts in a row beneath."""

    def __init__(
        self,
        names: Sequence[str],
        runs: Sequence[ChartRun],
        overlays: Mapping[str, bool],
        theme: Theme,
    ) -> None:
        """The first of `runs` is the one whose game and genome are shown."""
        assert runs[0].setup is not None
        self.views = {name: KINDS[name]() for name in names}
        self._setup, self._theme, self.time = runs[0].setup, theme, TimeAxis(MOST_ROWS)
        for view in self.views.values():
            view.show_setup(self._setup)
            if isinstance(view, Chart):
                view.link(self.time)
            for name, on in overlays.items():
                if name in view.switches or name.startswith(f"{view.title}: "):
                    view.set_switch(name, on)
                elif isinstance(view, Chart) and view.own(name) in view.switches:
                    view.set_switch(view.own(name), on)
        self.time.show_runs(runs)
        self._lanes = {
            name: sum(not lane.strip for lanes in view.chosen_lanes() for lane in lanes)
            for name, view in self.views.items()
            if isinstance(view, Chart)
        }
        self.views = {name: view for name, view in self.views.items() if self._lanes.get(name, 1)}
        rows = ([n for n in self.views if (n in CHARTS) == charts] for charts in (False, True))
        self._rows = [row for row in rows if row]

    def natural_size(self, moment: Moment) -> tuple[int, int]:
        """The size at which these panels look best, in the units of their text."""
        first, columns = self._rows[0][0], max(map(len, self._rows))
        if len(self._rows) == 2:
            return (max(960, 300 * columns) if columns > 1 else 540), 540
        if first in CHARTS:
            return 336 * columns, max(224, 32 + _LANE * max(self._lanes.values()))
        if columns > 1:
            return 960, 380
        if first == "game" and (look := self._setup.look) and moment.episode is None:
            return 496, 50 + 2 * round(240 * min(max(look.height / look.width, 0.25), 1))
        if first == "game" and moment.scene and isinstance(moment.scene.frame, PixelFrame):
            return (556 if self.views["game"].switches["importance"] else 340), 380
        frame = moment.scene and moment.scene.frame
        if first == "game" and isinstance(frame, VectorFrame) and frame.picture:
            return 680, 380
        return 440, 330

    def paint(self, painter: QPainter, size: tuple[float, float], scale: float) -> None:
        theme, (width, height) = self._theme, size
        painter.fillRect(QRectF(0, 0, width, height), QColor(theme.window))
        edges = [0, *[0.64] * (len(self._rows) - 1), 1]
        for row, above, below in zip(self._rows, edges, edges[1:], strict=False):
            for column, name in enumerate(row):
                left, right = ((width + _GAP) * k / len(row) for k in (column, column + 1))
                top, bottom = ((height + _GAP) * share for share in (above, below))
                inside = (right - left - _GAP, bottom - top - _GAP)
                canvas = Canvas(painter, theme, inside, scale)
                with canvas.clipped(QRectF(canvas.snap(left), canvas.snap(top), *inside)):
                    painter.translate(canvas.snap(left), canvas.snap(top))
                    canvas.boxes((-1, -1, inside[0] + 2, inside[1] + 2), theme.panel)
                    self.views[name].draw(canvas)

    def image(self, pixels: tuple[int, int], scale: float) -> QImage:
        image = QImage(*pixels, QImage.Format.Format_RGB32)
        image.fill(QColor(self._theme.window))
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self.paint(painter, (pixels[0] / scale, pixels[1] / scale), scale)
        return image
