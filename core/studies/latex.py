"""A study's summary as a table for a paper."""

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
    """A group of rows for each game. Scores of different games are not averaged."""
    wins = summary.plan.counts_wins
    heads = ["Game", "Variant", "Plays", *[r"Win rate (\%)"] * wins, "Mean score"]
    total: dict[str | None, str] = {None: "All"} if wins and len(summary.titles) > 1 else {}
    lines = [
        r"% Needs \usepackage{booktabs}. Brackets hold 95% intervals.",
        rf"\begin{{tabular}}{{ll{'r' * (len(heads) - 2)}}}",
        r"\toprule",
        _row(heads),
    ]
    for game, title in [*summary.titles.items(), *total.items()]:
        lines.append(r"\midrule")
        for name in summary.names:
            figures = summary.figures[name, game]
            names = [title if name == summary.names[0] else "", name]
            estimates = [*[figures.win_percent] * wins, figures.score if game else None]
            cells = [*(each.translate(_ESCAPES) for each in names), str(figures.plays)]
            lines.append(_row(cells + [_cell(estimate) for estimate in estimates]))
    lines.append(r"\bottomrule")
    if summary.plan.is_earlier:
        lines.append(_row([rf"\multicolumn{{{len(heads)}}}{{l}}{{{LABEL} of neatbench.}}"]))
    return "\n".join([*lines, r"\end{tabular}", ""])


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(estimate: Estimate | None) -> str:
    if estimate is None:
        return "--"
    within = "" if estimate.low is None else rf"\;[{estimate.low:z.1f}, {estimate.high:z.1f}]"
    return f"${estimate.value:z.1f}{within}$"
