"""The report's charts, as SVG that stands alone."""

import math
from collections.abc import Callable, Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from core.studies.earlier import LABEL
from core.studies.plan import Plan
from core.studies.statistics import Estimate
from core.studies.summary import Summary
from core.words import printable

# Okabe and Ito's colours, which colour-blind readers tell apart, then three more.
COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
    "#d55e00", "#7d64d6", "#d4ca52", "#8c5a3c", "#1b3a5c",
)  # fmt: skip
_INK, _GRID, _ONLY_PUBLISHED = "#1d222b", "#e1e4ea", "#c2c7d0"
_LETTER = 7  # a generous mean width, in pixels
_LONGEST = 44  # letters of a name

Scale = Callable[[float], float]
Bar = tuple[Estimate, float | None]  # and where the published figure is marked on it
Key = tuple[str, str, str]  # a legend's label, mark and colour


def colour(summary: Summary, name: str) -> str:
    if name not in summary.names:
        return _ONLY_PUBLISHED
    return COLOURS[summary.names.index(name) % len(COLOURS)]


def chart_names(plan: Plan) -> list[str]:
    """Of all that a study has once it is done."""
    if plan.counts_wins:
        return ["win-rate", "win-rate-by-game"]
    return [f"{'learning' if plan.study.training else 'score'}-{game}" for game in plan.games]


def charts(summary: Summary) -> dict[str, str]:
    """By a name for its file."""
    names = chart_names(summary.plan)
    if summary.plan.counts_wins:
        return dict(zip(names, (_overall(summary), _by_game(summary)), strict=True))
    chart = _learning if summary.study.training else _scores
    return {
        name: chart(summary, game)
        for name, game in zip(names, summary.titles, strict=True)
        if any(summary.figures[each, game].plays for each in summary.names)
    }


def _title(summary: Summary, subject: str) -> str:
    return f"{subject}, with 95% intervals" + f". {LABEL}" * summary.plan.is_earlier


class _Picture:
    def __init__(self, title: str, width: float, keys: Sequence[Key]) -> None:
        self.width = width
        self.root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self.root.attrib |= {"font-family": "Helvetica, Arial, sans-serif", "font-size": "12"}
        SubElement(self.root, "title").text = printable(title, " ")
        self.add("rect", width="100%", height="100%", fill="#ffffff")
        self.text(title, 16, 24, font_size=14, font_weight="bold")
        x, y = 16.0, 46.0
        for label, mark, fill in keys:
            room = 36 + _LETTER * len(_short(label))
            if x + room > width:
                x, y = 16, y + 18
            if mark == "bar":
                self.add("rect", x=x + 2, y=y - 10, width=12, height=12, fill=fill)
            elif mark == "diamond":
                self.diamond(x + 8, y - 4)
            else:
                self.line(x, y - 4, x + 16, y - 4, fill, stroke_dasharray=mark)
            self.text(_short(label), x + 21, y)
            x += room
        self.top = y + 20 if keys else 42

    def add(self, tag: str, **attributes: Any) -> Element:
        spelled = {
            key.replace("_", "-"): f"{value:.6g}" if isinstance(value, float) else str(value)
            for key, value in attributes.items()
        }
        return SubElement(self.root, tag, spelled)

    def text(self, words: str, x: float, y: float, anchor: str = "start", **more: Any) -> None:
        element = self.add("text", x=x, y=y, text_anchor=anchor, fill=_INK, **more)
        element.text = printable(words, " ")

    def line(self, x1: float, y1: float, x2: float, y2: float, ink: str, **more: Any) -> None:
        self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=ink, **more)

    def diamond(self, x: float, y: float) -> None:
        self.add("path", d=f"M{x:.1f} {y - 4:.1f}l4 4l-4 4l-4 -4z", fill="#ffffff", stroke=_INK)

    def y_axis(self, label: str, ticks: list[float], left: float, height: float) -> Scale:
        y = _scale(ticks, self.top + height, self.top)
        for tick in ticks:
            self.line(left, y(tick), self.width - 24, y(tick), _GRID)
            self.text(_brief(tick), left - 8, y(tick) + 4, "end")
        middle = self.top + height / 2
        self.text(label, 20, middle, "middle", transform=f"rotate(-90 20 {middle})")
        return y

    def x_axis(self, label: str, ticks: list[float], left: float, bottom: float) -> Scale:
        x = _scale(ticks, left, self.width - 24)
        for tick in ticks:
            self.line(x(tick), self.top, x(tick), bottom, _GRID)
            self.text(_brief(tick), x(tick), bottom + 16, "middle")
        self.text(label, (left + self.width - 24) / 2, bottom + 36, "middle")
        return x

    def svg(self, height: float) -> str:
        size = {"width": f"{self.width:.0f}", "height": f"{height:.0f}"}
        self.root.attrib |= size | {"viewBox": "0 0 {width} {height}".format_map(size)}
        return tostring(self.root, encoding="unicode")


def _overall(summary: Summary) -> str:
    bars = {name: _bar(summary, name, None) for name in summary.rows}
    return _rows(summary, "Win rate over all games", "Win rate (%)", bars)


def _scores(summary: Summary, game: str) -> str:
    bars: dict[str, Bar] = {
        name: (summary.figures[name, game].score or Estimate(0.0), None) for name in summary.names
    }
    return _rows(summary, f"{summary.titles[game]}: mean score", "Score", bars)


def _rows(summary: Summary, title: str, axis: str, bars: dict[str, Bar]) -> str:
    picture = _Picture(_title(summary, title), 1000, _diamond_key(summary))
    left, bottom = 28 + _LETTER * max(len(_short(n)) for n in bars), picture.top + 30 * len(bars)
    ends = [end or 0 for bar, mark in bars.values() for end in (bar.low, bar.high, bar.value, mark)]
    x = picture.x_axis(axis, _ticks(min(0, *ends), max(1, *ends)), left, bottom)
    for row, (name, (bar, mark)) in enumerate(bars.items()):
        y, fill = picture.top + 30 * row + 15, colour(summary, name)
        picture.text(_short(name), left - 8, y + 4, "end")
        start, end = sorted((x(0), x(bar.value)))
        picture.add("rect", x=start, y=y - 10, width=end - start, height=20, fill=fill)
        if bar.low is not None and bar.high is not None:
            picture.line(x(bar.low), y, x(bar.high), y, _INK, stroke_width=1.5)
        if mark is not None:
            picture.diamond(x(mark), y)
    return picture.svg(bottom + 48)


def _by_game(summary: Summary) -> str:
    rows, left, height = summary.rows, 64, 280
    keys = [(name, "bar", colour(summary, name)) for name in rows] + _diamond_key(summary)
    width = max(1000, left + 24 + len(summary.titles) * max(24, 7 * (len(rows) + 1)))
    picture = _Picture(_title(summary, "Win rate by game"), width, keys)
    y = picture.y_axis("Win rate (%)", _ticks(0, 100), left, height)
    group = (width - left - 24) / len(summary.titles)
    side = min(group / (len(rows) + 1), 40)
    longest = max(len(_short(title)) for title in summary.titles.values())
    slanted = _LETTER * longest > group
    # From the hardest game to the easiest, as in the paper.
    order = sorted(summary.titles, key=lambda at: sum(_bar(summary, n, at)[0].value for n in rows))
    for place, game in enumerate(order):
        title = summary.titles[game]
        centre, base = left + group * (place + 0.5), y(0) + 16
        if slanted:
            turn = f"rotate(-45 {centre:.1f} {base - 4:.1f})"
            picture.text(_short(title), centre, base, "end", transform=turn)
        else:
            picture.text(_short(title), centre, base, "middle")
        for row, name in enumerate(rows):
            x = centre + side * (row - (len(rows) - 1) / 2)
            bar, mark = _bar(summary, name, game)
            box = {"y": y(bar.value), "width": side - 1, "height": y(0) - y(bar.value)}
            picture.add("rect", x=x - (side - 1) / 2, fill=colour(summary, name), **box)
            if bar.low is not None and bar.high is not None:
                picture.line(x, y(bar.low), x, y(bar.high), _INK, opacity=0.7)
            if mark is not None:
                picture.diamond(x, y(mark))
    return picture.svg(y(0) + 30 + slanted * 0.65 * _LETTER * longest)


def _learning(summary: Summary, game: str) -> str:
    figures = {name: summary.figures[name, game] for name in summary.names}
    curves = {name: each.learning_curve() for name, each in figures.items() if each.plays}
    first = figures[next(iter(curves))]
    controls = [
        ("Random play", "2 3", first.random),
        ("Best constant action", "7 4", first.constant),
    ]
    levels = [(label, dashes, mean.mean) for label, dashes, mean in controls if mean.count]
    levels += [
        (f"{name}, published", "9 3 2 3", score)
        for name in summary.rows
        if (score := summary.published[name, game].score) is not None
    ]
    keys = [(name, "bar", colour(summary, name)) for name in curves]
    keys += [(label, dashes, _INK) for label, dashes, _ in levels]
    picture = _Picture(_title(summary, f"{summary.titles[game]}: mean across seeds"), 1000, keys)
    points = [point for curve in curves.values() for point in curve]
    scores = [end for _, at in points for end in (at.value, at.low, at.high) if end is not None]
    scores += [score for _, _, score in levels]
    y = picture.y_axis("Score on unseen seeds", _ticks(min(scores), max(scores)), 72, 280)
    bottom = picture.top + 280
    x = picture.x_axis("Game steps spent", _ticks(0, max(at for at, _ in points)), 72, bottom)
    for _, dashes, score in levels:
        picture.line(72, y(score), picture.width - 24, y(score), _INK, stroke_dasharray=dashes)

    def path(pairs: list[tuple[float, float | None]]) -> str:
        return " ".join(f"{x(a):.1f},{y(b):.1f}" for a, b in pairs if b is not None)

    for name, curve in curves.items():
        ink, (steps, end) = colour(summary, name), curve[-1]
        band = [(a, b.low) for a, b in curve] + [(a, b.high) for a, b in reversed(curve)]
        picture.add("polygon", points=path(band), fill=ink, opacity=0.15)
        mean = path([(a, b.value) for a, b in curve])
        picture.add("polyline", points=mean, fill="none", stroke=ink, stroke_width=2)
        picture.add("circle", cx=x(steps), cy=y(end.value), r=3, fill=ink)
    return picture.svg(bottom + 48)


def _bar(summary: Summary, name: str, game: str | None) -> Bar:
    published = summary.published[name, game].win_percent
    if name not in summary.names:
        return Estimate(published or 0.0), published
    return summary.figures[name, game].win_percent or Estimate(0.0), published


def _diamond_key(summary: Summary) -> list[Key]:
    shown = any(each.win_percent is not None for each in summary.published.values())
    return [("Published", "diamond", _INK)] if shown else []


def _ticks(low: float, high: float) -> list[float]:
    """About six round numbers that span a range."""
    if high - low < 1e-9 * max(abs(high), 1):
        low, high = low - 1, high + 1
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * n for n in (1, 2, 5, 10) if power * n * 6 >= high - low)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)]


def _scale(ticks: list[float], start: float, end: float) -> Scale:
    return lambda value: start + (end - start) * (value - ticks[0]) / (ticks[-1] - ticks[0])


def _brief(number: float) -> str:
    return f"{number / 1e6:g}M" if abs(number) >= 1e6 else f"{number:,g}"


def _short(name: str) -> str:
    return (
        name if len(name) <= _LONGEST else name[: _LONGEST // 2 - 1] + "…" + name[-_LONGEST // 2 :]
    )
