"""What the parameters of a grid, a sweep or a search do to the results."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from core.parameters import Value
from core.studies.statistics import Estimate
from core.studies.summary import Summary

Groups = dict[tuple[Value, ...], list[str]]  # variants' names, by their values of some keys


class Measure(NamedTuple):
    name: str  # in a file's
    label: str
    of: Callable[[Sequence[str]], Estimate | None]  # some variants' plays together


def measures(summary: Summary) -> list[Measure]:
    label = "Score" if len(summary.titles) == 1 else "Score, from 0 to 1 in each game"
    wins = Measure("win-rate", "Win rate (%)", summary.win_percent)
    return [*[wins] * summary.plan.counts_wins, Measure("score", label, summary.score)]


def groups(summary: Summary, *keys: str) -> dict[str, Groups]:
    """For each listed variant that these keys vary. The grid's other parameters are pooled."""
    found: dict[str, Groups] = defaultdict(lambda: defaultdict(list))
    for cell in next(iter(summary.plan.cells.values())):
        variant = cell.variant
        if variant.swept in ("", *keys) and cell.values.keys() >= set(keys):
            found[variant.origin.name][tuple(cell.values[key] for key in keys)].append(variant.name)
    return found


def importance(summary: Summary) -> dict[str, dict[str, float]]:
    """By measure and key, the gap between a parameter's best value and its worst.

    Of a search there is one measure, "share": each parameter's part in what its best trials share.
    """
    if summary.trials:
        return {"share": summary.trials.importance}
    found: dict[str, dict[str, float]] = {}
    for measure in measures(summary):
        for key in (*summary.study.grid, *summary.study.sweep):
            for by_value in groups(summary, key).values():
                means = [each.value for each in map(measure.of, by_value.values()) if each]
                gaps = found.setdefault(measure.name, {})
                gaps[key] = max(gaps.get(key, 0), max(means, default=0) - min(means, default=0))
    return found
