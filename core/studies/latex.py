"""A study's summary as a table for a paper."""

from collections.abc import Callable, Iterator

from core.studies.earlier import LABEL
from core.studies.statistics import Estimate
from core.studies.summary import Summary

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "\n": " "}
    | {"[": "{[}", "*": "{*}"}  # either would be an argument of the line break before it
)


def latex_table(summary: Summary) -> str:
    """The results, then the paired differences. Scores of different games are not averaged."""
    tables = [_results(summary), *([_differences(summary)] if summary.rivals else [])]
    note = r"% Needs \usepackage{booktabs}. Brackets hold 95% intervals, and p is Holm's."
    return "\n".join([note, "\n\\par\\bigskip\n".join(tables), ""])


def _results(summary: Summary) -> str:
    wins = summary.plan.counts_wins

    def rows(game: str | None) -> Iterator[tuple[list[str], list[str]]]:
        for name in summary.names:
            figures = summary.figures[name, game]
            estimates = [*[figures.win_percent] * wins, figures.score if game else None]
            yield [name], [str(figures.plays), *map(_cell, estimates)]

    return _tabular(summary, ["Variant"], ["Plays", *[r"Win rate (\%)"] * wins, "Mean score"], rows)


def _differences(summary: Summary) -> str:
    wins = summary.plan.counts_wins

    def rows(game: str | None) -> Iterator[tuple[list[str], list[str]]]:
        for name, rival in summary.rivals:
            paired = summary.paired[name, rival, game]
            of_wins = _tested(paired.win_points, paired.corrected_p) if wins else []
            of_scores = _tested(paired.score if game else None, paired.score_corrected_p)
            yield [name, rival], of_wins + of_scores

    heads = [*[r"$\Delta$ win rate", "$p$"] * wins, r"$\Delta$ score", "$p$"]
    return _tabular(summary, ["Variant", "Against"], heads, rows)


def _tabular(
    summary: Summary,
    of_names: list[str],
    of_figures: list[str],
    rows: Callable[[str | None], Iterator[tuple[list[str], list[str]]]],
) -> str:
    """A group of rows for each game. `rows` gives each row's names and figures."""
    has_total = summary.plan.counts_wins and len(summary.titles) > 1
    total: dict[str | None, str] = {None: "All"} if has_total else {}
    heads = ["Game", *of_names, *of_figures]
    columns = "l" * (1 + len(of_names)) + "r" * len(of_figures)
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", _row(heads)]
    for game, title in [*summary.titles.items(), *total.items()]:
        lines.append(r"\midrule")
        for place, (names, figures) in enumerate(rows(game)):
            texts = [each.translate(_ESCAPES) for each in ("" if place else title, *names)]
            lines.append(_row(texts + figures))
    lines.append(r"\bottomrule")
    if summary.plan.is_earlier:
        lines.append(_row([rf"\multicolumn{{{len(heads)}}}{{l}}{{{LABEL} of neatbench.}}"]))
    return "\n".join([*lines, r"\end{tabular}"])


def _tested(difference: Estimate | None, p: float) -> list[str]:
    chance = "$<0.001$" if p < 0.001 else f"${p:.3f}$"
    return [_cell(difference), chance if difference else "--"]


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(estimate: Estimate | None) -> str:
    if estimate is None:
        return "--"
    within = "" if estimate.low is None else rf"\;[{estimate.low:z.1f}, {estimate.high:z.1f}]"
    return f"${estimate.value:z.1f}{within}$"
