"""Draw a study's charts with matplotlib, as SVG and PDF. Titles are left to their captions."""

import io
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, MaxNLocator

from core.studies.charts import Chart, Series
from core.studies.statistics import Estimate
from core.words import shortened

_INK, _WIDTH = "#1d222b", 6.5  # inches, which is a paper's text width
_STYLE = {
    "font.size": 9, "text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False,
    "axes.axisbelow": True, "grid.color": "#e1e4ea", "legend.frameon": False,
    "svg.fonttype": "none", "svg.hashsalt": "neatbench", "pdf.fonttype": 42,
}  # fmt: skip
_DIAMOND: dict[str, Any] = {"marker": "D", "mfc": "white", "mec": _INK, "ls": ""}
_NO_SVG_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))
_DASHES = ":", "--", "-."
_MOST_KEYS, _MOST_NUMBERS = 24, 150  # in a legend, and in the cells of a heat map


def drawn(chart: Chart, footnote: str = "") -> tuple[str, bytes]:
    """The same chart gives the same bytes."""
    # A letter that the font lacks gets a warning, and the SVG still holds it.
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        figure = Figure((_WIDTH, 3.2), layout="constrained")
        _KINDS[chart.kind](figure, figure.add_subplot(), chart)
        if footnote:
            figure.supxlabel(footnote, fontsize=8)
        figure.savefig(svg := io.StringIO(), format="svg", metadata=_NO_SVG_METADATA)
        figure.set_layout_engine("none")  # it is laid out by now
        figure.savefig(pdf := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
    return svg.getvalue()[svg.getvalue().index("<svg") :], pdf.getvalue()


def _columns(series: Series) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """x, y, and the two arms of each interval."""
    rows = [(x, y.value, y.low, y.high) for x, y in series.points]
    x, y, low, high = np.array(rows, float).reshape(-1, 4).T
    return x, y, np.array([y - low, high - y]).clip(0)


def _marks(series: Series) -> tuple[np.ndarray, np.ndarray]:
    return np.array(series.x, float), np.array(series.published, float)


def _rows(figure: Figure, axes: Axes, chart: Chart) -> None:
    names = [shortened(name, 100) for name in chart.categories]
    width = max(_WIDTH, 3.5 + 0.07 * max(map(len, names)))
    figure.set_size_inches(width, 0.9 + 0.24 * len(names))
    for series in chart.series:
        x, y, arms = _columns(series)
        if len(x):
            axes.barh(x, y, 0.7, xerr=arms, color=series.colour, ecolor=_INK)
        if series.published:
            axes.plot(*_marks(series)[::-1], **_DIAMOND, ms=4)
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel=chart.measure, ylim=(len(chart.series) - 0.4, -0.6))
    axes.grid(axis="x")
    _legend(figure, chart, [])


def _bars(figure: Figure, axes: Axes, chart: Chart) -> None:
    count, groups = len(chart.series), len(chart.categories)
    figure.set_size_inches(min(max(_WIDTH, groups * max(0.16, 0.05 * (count + 1))), 40), 3.8)
    for place, series in enumerate(chart.series):
        (x, y, arms), shift = _columns(series), (place - (count - 1) / 2) / (count + 1)
        axes.bar(x + shift, y, 1 / (count + 1), color=series.colour)
        axes.vlines(x + shift, y - arms[0], y + arms[1], _INK, linewidth=0.5)
        axes.plot(_marks(series)[0] + shift, _marks(series)[1], **_DIAMOND, ms=2.5)
    is_slanted = groups > 4
    turn: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(
        range(groups), [*map(shortened, chart.categories)], **turn if is_slanted else {}
    )
    axes.set(ylabel=chart.measure, xlim=(-0.5, groups - 0.5))
    axes.grid(axis="y")
    _legend(figure, chart, chart.series)


def _lines(figure: Figure, axes: Axes, chart: Chart) -> None:
    for series in chart.series:
        x, y, arms = _columns(series)
        if chart.kind == "curves":
            axes.fill_between(x, y - arms[0], y + arms[1], color=series.colour, alpha=0.15, lw=0)
            axes.plot(x, y, color=series.colour, marker="o", ms=3, markevery=[-1] * (len(x) > 0))
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        elif chart.kind == "lines" and len(x):
            axes.errorbar(x, y, arms, color=series.colour, marker="o", ms=4, capsize=2)
        elif series.is_line:
            axes.step(x, y, where="post", color=series.colour)
        else:
            axes.plot(x, y, "o", color=series.colour, ms=4)
    for place, level in enumerate(chart.levels.values()):
        axes.axhline(level, color=_INK, lw=0.8, ls=_DASHES[place % len(_DASHES)])
    if chart.categories:
        axes.set_xticks(range(len(chart.categories)), [*map(shortened, chart.categories)])
        axes.set_xlim(-0.5, len(chart.categories) - 0.5)
    elif all(x == int(x) for series in chart.series for x in series.x):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlabel=chart.across, ylabel=chart.measure)
    axes.grid(axis="y")
    _legend(figure, chart, chart.series if len(chart.series) > 1 or chart.levels else [])


def _heat(figure: Figure, axes: Axes, chart: Chart) -> None:
    cells = np.array([[_value(each) for each in series.y] for series in chart.series])
    mesh = axes.pcolormesh(cells, cmap="viridis", edgecolors="white", linewidth=0.5)
    figure.colorbar(mesh, label=chart.measure)
    for (row, column), value in np.ndenumerate(cells) if cells.size <= _MOST_NUMBERS else ():
        if not math.isnan(value):
            ink = _INK if np.asarray(mesh.norm(value)) > 0.55 else "white"
            text = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=ink)
    axes.set_xticks(np.arange(cells.shape[1]) + 0.5, [*map(shortened, chart.categories)])
    axes.set_yticks(np.arange(len(cells)) + 0.5, [shortened(each.name) for each in chart.series])
    axes.set(xlabel=chart.across, ylabel=chart.down)


def _value(estimate: Estimate | None) -> float:
    return estimate.value if estimate else math.nan


def _legend(figure: Figure, chart: Chart, series: Sequence[Series]) -> None:
    keys: list[tuple[Any, str]] = [(Patch(color=each.colour), each.name) for each in series]
    for place, name in enumerate(chart.levels):
        keys.append((Line2D([], [], color=_INK, lw=0.8, ls=_DASHES[place % len(_DASHES)]), name))
    if any(mark is not None for each in chart.series for mark in each.published):
        keys.append((Line2D([], [], **_DIAMOND, ms=4), "Published"))
    if 0 < len(keys) <= _MOST_KEYS:
        names = [shortened(name) for _, name in keys]
        columns = max(int(figure.get_figwidth() / (0.6 + 0.07 * max(map(len, names)))), 1)
        figure.set_figheight(figure.get_figheight() + 0.2 * math.ceil(len(keys) / columns))
        legend = figure.legend(
            [key for key, _ in keys],
            ["x" * len(name) for name in names],
            loc="outside upper left",
            ncols=columns,
        )
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)  # given at once, one that begins with _ would be left out


_KINDS: dict[str, Callable[[Figure, Axes, Chart], None]] = {
    "rows": _rows, "bars": _bars, "lines": _lines, "dots": _lines, "curves": _lines, "heat": _heat,
}  # fmt: skip
