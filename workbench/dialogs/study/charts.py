"""One of a study's charts at a time, drawn anew as plays arrive."""

import html
import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QVBoxLayout, QWidget

from core.studies.charts import Chart, Series, charts
from core.studies.summary import Summary
from core.words import shortened
from workbench.controls.widgets import label
from workbench.shell.theme import current_theme

_MOST_KEYS, _MOST_NUMBERS = 12, 60  # in the legend, and in the cells of a heat map
_DASHES = (Qt.PenStyle.DotLine, "┈"), (Qt.PenStyle.DashLine, "╌"), (Qt.PenStyle.DashDotLine, "╴·")


class StudyCharts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None  # the one on show
        self._charts: list[Chart] = []
        self._is_chosen = False  # by the user; until then it shows the first that tells something
        self.choice = QComboBox(minimumContentsLength=12)
        self.choice.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.choice.setAccessibleName("Chart")
        self.choice.setToolTip("The report has all of these, as SVG and PDF.")
        self.choice.activated.connect(self._choose)
        self.legend = label(wrap=True, small=True)
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        self.plot = pg.PlotWidget(enableMenu=False)
        self.plot.setAntialiasing(True)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.getPlotItem().setContentsMargins(4, 10, 14, 4)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.choice)
        column.addWidget(self.plot, 1)
        column.addWidget(self.legend)

    def show_summary(self, summary: Summary | None) -> None:
        self._charts = charts(summary) if summary else []
        if summary and summary.trials:  # the trials fill long before the winner plays
            self._charts.sort(key=lambda chart: chart.kind != "dots")
        titles = [chart.title for chart in self._charts]
        if titles != [self.choice.itemText(row) for row in range(self.choice.count())]:
            self.choice.clear()
            self.choice.addItems(titles)
            self._is_chosen = False
        if not self._is_chosen:
            telling = (row for row, chart in enumerate(self._charts) if _differs(chart))
            self.choice.setCurrentIndex(next(telling, 0))
        self._draw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._draw()
        super().changeEvent(event)

    def _choose(self) -> None:
        self._is_chosen = True
        self._draw()

    def _draw(self) -> None:
        plot, theme = self.plot, current_theme()
        plot.clear()
        plot.setBackground(theme.panel)
        self.chart = chart = self._charts[self.choice.currentIndex()] if self._charts else None
        if chart is None:
            return
        is_rows, is_heat = chart.kind == "rows", chart.kind == "heat"
        rows = [each.name for each in chart.series] if is_rows or is_heat else []
        axes = {
            "bottom": (chart.measure, []) if is_rows else (chart.across, chart.categories),
            "left": ("" if is_rows else chart.down or chart.measure, rows),
        }
        for side, (title, names) in axes.items():
            axis = plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(theme.border)
            axis.setTextPen(theme.muted)
            axis.setLabel(html.escape(title))
            ticks = [(place, shortened(name, 34)) for place, name in enumerate(names)]
            axis.setTicks(
                [[], ticks] if side == "bottom" and len(ticks) > 6 else [ticks] if ticks else None
            )
        plot.invertY(is_rows)
        (self._draw_heat if is_heat else self._draw_series)(chart)
        plot.enableAutoRange()
        if chart.categories and not is_rows:
            plot.setXRange(-0.5, len(chart.categories) - 0.5, padding=0)
        self._draw_legend(chart)

    def _draw_series(self, chart: Chart) -> None:
        plot, ink, count = self.plot, current_theme().text, len(chart.series)
        for place, series in enumerate(chart.series):
            x, y, low, high = _columns(series)
            if not len(x):
                continue
            colour, pen = series.colour, pg.mkPen(series.colour, width=2)
            if chart.kind == "rows":
                plot.addItem(
                    pg.BarGraphItem(x0=0, y=x, width=y, height=0.7, brush=colour, pen=colour)
                )
                plot.addItem(pg.ErrorBarItem(x=y, y=x, left=y - low, right=high - y, pen=ink))
                continue
            if chart.kind == "bars":
                x, width = x + (place - (count - 1) / 2) / (count + 1), 1 / (count + 1)
                plot.addItem(pg.BarGraphItem(x=x, height=y, width=width, brush=colour, pen=colour))
            elif chart.kind == "curves":
                (band := QColor(colour)).setAlpha(40)
                plot.addItem(
                    pg.FillBetweenItem(pg.PlotDataItem(x, low), pg.PlotDataItem(x, high), band)
                )
                plot.plot(x, y, pen=pen)
            elif series.is_line:
                plot.plot(x, y, pen=pen, stepMode="right")
            else:
                line = pen if chart.kind == "lines" else None
                plot.plot(
                    x, y, pen=line, symbol="o", symbolSize=8, symbolBrush=colour, symbolPen=None
                )
            if chart.kind in ("bars", "lines"):
                arms = pg.mkPen(ink if chart.kind == "bars" else colour)
                plot.addItem(pg.ErrorBarItem(x=x, y=y, bottom=y - low, top=high - y, pen=arms))
        for place, level in enumerate(chart.levels.values()):
            dashes = pg.mkPen(ink, style=_DASHES[place % len(_DASHES)][0])
            plot.addItem(pg.InfiniteLine(level, angle=0, pen=dashes))

    def _draw_heat(self, chart: Chart) -> None:
        cells = [(x, row, y.value) for row, each in enumerate(chart.series) for x, y in each.points]
        values, colours = [value for *_, value in cells], pg.colormap.get("viridis")
        for x, y, value in cells:
            share = (value - min(values)) / (max(values) - min(values) or math.inf)
            fill = colours.mapToQColor(share)
            self.plot.addItem(
                pg.BarGraphItem(x=[x], y=[y], width=0.98, height=0.98, brush=fill, pen=fill)
            )
            if len(cells) <= _MOST_NUMBERS:
                text = pg.TextItem(f"{value:,.4g}", "k" if share > 0.55 else "w", anchor=(0.5, 0.5))
                text.setPos(x, y)
                self.plot.addItem(text, ignoreBounds=True)

    def _draw_legend(self, chart: Chart) -> None:
        is_keyed = chart.kind not in ("rows", "heat") and (len(chart.series) > 1 or chart.levels)
        keys = [
            (f'<span style="color: {each.colour}">■</span>', each.name) for each in chart.series
        ]
        keys += [(_DASHES[at % len(_DASHES)][1], name) for at, name in enumerate(chart.levels)]
        texts = [f"{mark}&nbsp;{html.escape(shortened(name))}" for mark, name in keys]
        self.legend.setText(" &nbsp; ".join(texts[:_MOST_KEYS]) + " …" * (len(texts) > _MOST_KEYS))
        self.legend.setVisible(bool(is_keyed))


def _columns(series: Series) -> np.ndarray:
    """x, y, and each interval's ends, which are y where there is none."""
    rows = [
        (x, y.value, *(y.value if end is None else end for end in (y.low, y.high)))
        for x, y in series.points
    ]
    return np.array(rows, float).reshape(-1, 4).T


def _differs(chart: Chart) -> bool:
    return len({y.value for series in chart.series for _, y in series.points}) > 1
