"""A study's charts as data. The report draws them with matplotlib, and the window with its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations
from typing import Literal

from core.parameters import Value
from core.studies.effects import Measure, groups, importance, measures
from core.studies.file_values import are_ends
from core.studies.statistics import Estimate
from core.studies.summary import Summary, Trials
from core.studies.variations import spelled

# Okabe and Ito's colours, which colour-blind readers tell apart, then three more.
COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
    "#d55e00", "#7d64d6", "#d4ca52", "#8c5a3c", "#1b3a5c",
)  # fmt: skip
_ONLY_PUBLISHED = "#c2c7d0"


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    x: Sequence[float]  # places in the chart's `categories`, if it has any
    y: Sequence[Estimate | None]
    published: Sequence[float | None] = ()
    is_line: bool = False  # among dots

    @property
    def points(self) -> list[tuple[float, Estimate]]:
        return [(x, y) for x, y in zip(self.x, self.y, strict=True) if y]


@dataclass(frozen=True)
class Chart:
    """In "rows", a series is one bar and a category. In "heat", it is a row of cells."""

    name: str  # of its file
    title: str
    kind: Literal["rows", "bars", "lines", "dots", "curves", "heat"]
    across: str  # what x is
    measure: str  # and what y is
    series: list[Series]
    categories: Sequence[str] = ()
    levels: dict[str, float] = field(default_factory=dict)  # lines to judge it by
    down: str = ""  # what a heat map's rows are

    @property
    def is_empty(self) -> bool:
        return not any(each.points for each in self.series)


def colour(summary: Summary, name: str) -> str:
    return _nth(summary.names.index(name)) if name in summary.names else _ONLY_PUBLISHED


def charts(summary: Summary) -> list[Chart]:
    """The same ones at any stage of a study, though some may be empty."""
    found = [*_of_parameters(summary), *_importance(summary), *_of_variants(summary)]
    return found + (list(_of_trials(summary, summary.trials)) if summary.trials else [])


def _nth(place: int) -> str:
    return COLOURS[place % len(COLOURS)]


def _rows(name: str, title: str, measure: str, bars: list[Series]) -> Chart:
    return Chart(name, title, "rows", "", measure, bars, [bar.name for bar in bars])


def _of_variants(summary: Summary) -> Iterator[Chart]:
    def bar(place: int, name: str, value: Estimate | None, mark: float | None = None) -> Series:
        return Series(name, colour(summary, name), [place], [value], [mark])

    if summary.plan.counts_wins:
        rates = [bar(at, name, *_rate(summary, name, None)) for at, name in enumerate(summary.rows)]
        yield _rows("win-rate", "Win rate", "Win rate (%)", rates)
        scores = [bar(at, name, summary.score([name])) for at, name in enumerate(summary.names)]
        yield _rows("score", "Mean score", measures(summary)[-1].label, scores)
        yield _by_game(summary)
        return
    for game, title in summary.titles.items():
        if summary.study.training:
            yield _learning(summary, game)
        names = enumerate(summary.names)
        scores = [bar(at, name, summary.figures[name, game].score) for at, name in names]
        yield _rows(f"score-{game}", f"{title}: mean score", "Score", scores)


def _rate(summary: Summary, name: str, game: str | None) -> tuple[Estimate | None, float | None]:
    """Ours, and the published one, which stands in where we have no such variant."""
    published = summary.published[name, game].win_percent
    if name in summary.names:
        return summary.figures[name, game].win_percent, published
    return None if published is None else Estimate(published), published


def _by_game(summary: Summary) -> Chart:
    """From the hardest game to the easiest, as in the paper."""
    rates = {game: [_rate(summary, name, game) for name in summary.rows] for game in summary.titles}
    games = sorted(rates, key=lambda game: sum(rate.value for rate, _ in rates[game] if rate))
    series = [
        Series(
            name, colour(summary, name), range(len(games)),
            [rates[game][at][0] for game in games], [rates[game][at][1] for game in games],
        )
        for at, name in enumerate(summary.rows)
    ]  # fmt: skip
    titles = [summary.titles[game] for game in games]
    return Chart("win-rate-by-game", "Win rate by game", "bars", "", "Win rate (%)", series, titles)


def _learning(summary: Summary, game: str) -> Chart:
    series = []
    for name in summary.names:
        curve = summary.figures[name, game].learning_curve()
        series.append(
            Series(name, colour(summary, name), [x for x, _ in curve], [y for _, y in curve])
        )
    first = max(
        (summary.figures[name, game] for name in summary.names), key=lambda it: it.plays > 0
    )
    controls = {"Random play": first.random, "Best constant action": first.constant}
    levels = {label: mean.mean for label, mean in controls.items() if mean.count}
    for name in summary.rows:
        if (score := summary.published[name, game].score) is not None:
            levels[f"{name}, published"] = score
    title = f"{summary.titles[game]}: learning, as the mean across seeds"
    axes = "Game steps spent", "Score on unseen seeds"
    return Chart(f"learning-{game}", title, "curves", *axes, series, levels=levels)


def _of_parameters(summary: Summary) -> Iterator[Chart]:
    study = summary.study
    for key in (*study.grid, *study.sweep):
        yield from (_against(summary, measure, key) for measure in measures(summary))
    for keys in combinations(study.grid, 2):
        by_origin = groups(summary, *keys)
        for place, (origin, found) in enumerate(by_origin.items(), 1):
            columns, rows = (sorted({each[side] for each in found}) for side in (0, 1))
            for measure in measures(summary):
                series = [
                    Series(
                        spelled(row),
                        "",
                        range(len(columns)),
                        [measure.of(found[x, row]) for x in columns],
                    )
                    for row in rows
                ]
                name = f"{measure.name}-by-{keys[0]}-and-{keys[1]}"
                title = f"{measure.label}, by {keys[0]} and {keys[1]}"
                if len(by_origin) > 1:
                    name, title = f"{name}-{place}", f"{origin}: {title}"
                labels = [*map(spelled, columns)]
                yield Chart(
                    name, title, "heat", keys[0], measure.label, series, labels, down=keys[1]
                )


def _against(summary: Summary, measure: Measure, key: str) -> Chart:
    by_origin = groups(summary, key)
    values = sorted({value for found in by_origin.values() for (value,) in found})
    places, categories = _axis(values)
    series = [
        Series(origin, _nth(at), places, [measure.of(found[value,]) for value in values])
        for at, (origin, found) in enumerate(by_origin.items())
    ]
    others = {each.name for each in summary.study.variants if not each.listed} - by_origin.keys()
    levels = {name: it.value for name in sorted(others) if (it := measure.of([name]))}
    name, title = f"{measure.name}-by-{key}", f"{measure.label}, by {key}"
    return Chart(name, title, "lines", key, measure.label, series, categories, levels)


def _axis(values: Sequence[Value]) -> tuple[Sequence[float], list[str]]:
    """Numbers stand at their own places, and anything else in a row."""
    if all(type(value) in (int, float) for value in values):
        return [*map(float, values)], []
    return range(len(values)), [*map(spelled, values)]


def _importance(summary: Summary) -> Iterator[Chart]:
    labels = {each.name: f"{each.label}: best value less worst" for each in measures(summary)}
    for name, gaps in importance(summary).items():
        ranked = enumerate(sorted(gaps, key=gaps.__getitem__, reverse=True))
        bars = [
            Series(key, COLOURS[0], [at], [Estimate(gaps[key])] if summary.done else [None])
            for at, key in ranked
        ]
        if summary.trials:
            yield _rows("importance", "Each parameter's importance", "Share (PED-ANOVA)", bars)
        elif len(gaps) > 1:
            title = f"Each parameter's importance for the {name.replace('-', ' ')}"
            yield _rows(f"importance-{name}", title, labels[name], bars)


def _of_trials(summary: Summary, trials: Trials) -> Iterator[Chart]:
    tried = trials.summary or summary
    done = [each for each in tried.study.variants if each.name in trials.values]
    for measure in measures(tried):
        results = {each.name: measure.of([each.name]) for each in done}
        means = [each and Estimate(each.value) for each in results.values()]
        leaders = accumulate(results, lambda *two: max(two, key=trials.values.__getitem__))
        numbers = range(1, len(done) + 1)
        best = dict(zip(results, means, strict=True))
        series = [
            Series("A trial", COLOURS[0], numbers, means),
            Series(
                "The best so far",
                COLOURS[1],
                numbers,
                [best[name] for name in leaders],
                is_line=True,
            ),
        ]
        title = f"{measure.label} of each trial, on the seeds that the search tunes on"
        yield Chart(f"{measure.name}-by-trial", title, "dots", "Trial", measure.label, series[::-1])
        for key, values in trials.search.ranges.items():
            places, categories = _axis(values)
            chosen = [each.point[key] for each in done]
            x = [float(it) if are_ends(values) else places[values.index(it)] for it in chosen]
            name, title = f"{measure.name}-by-{key}", f"{measure.label} of the trials, by {key}"
            dots = [Series("A trial", COLOURS[0], x, means)]
            yield Chart(name, title, "dots", key, measure.label, dots, categories)
