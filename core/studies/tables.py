"""A study's results as plain data, for CSV and JSON."""

from collections.abc import Iterator
from typing import Any

from core.studies.earlier import LABEL
from core.studies.plan import Plan
from core.studies.statistics import Estimate
from core.studies.store import Store
from core.studies.summary import Summary

Row = dict[str, Any]


def play_columns(plan: Plan) -> list[str]:
    scores = ["win", "score", "reported_score"] if plan.counts_wins else ["score"]
    planning = [*scores, "ticks", "model_calls"]
    training = ["score", "generations", "steps", "random_score", "constant_score"]
    own = training if plan.study.training else planning
    return ["variant", "agent", "game", "level", "repeat", "seed", *own, *_note(plan)]


def play_rows(plan: Plan, store: Store) -> Iterator[Row]:
    """Each stored play. Timings are left out, so that equal studies give equal files."""
    columns = play_columns(plan)
    for play in plan.plays():
        if result := store.get(play):
            variant, level = play.cell.variant, play.cell.level
            own: tuple[object, ...]
            if training := result.training:
                controls = training.random_score, training.constant_score
                own = (result.score, result.ticks, result.steps, *controls)
            elif result.win is None:
                own = (result.score, result.ticks, result.steps)
            else:
                scores = result.score, result.reported_score
                own = (int(result.win), *scores, result.ticks, result.steps)
            facts = (variant.name, variant.agent, level.game, level.name, play.repeat, play.seed)
            yield dict(zip(columns, (*facts, *own, *_note(plan).values()), strict=True))


def figure_row(summary: Summary, name: str, game: str | None) -> Row:
    figures, published = summary.figures[name, game], summary.published[name, game]
    return {
        "plays": figures.plays,
        "wins": figures.wins,
        **_spread("win_percent", figures.win_percent),
        **_spread("mean_score", figures.score),
        "best_scores": int(name in summary.best(game)) if game else summary.best_scores(name),
        "published_win_percent": published.win_percent,
        "published_mean_score": published.score,
    }


def summary_rows(summary: Summary) -> list[Row]:
    return [
        {"variant": name, "game": game or "(all)", **figure_row(summary, name, game)}
        | _note(summary.plan)
        for name in summary.names
        for game in (None, *summary.titles)
    ]


def as_data(summary: Summary) -> Row:
    """All the figures of the report."""
    return {
        "study": summary.study.name,
        "plays": summary.done,
        "planned": summary.plan.total,
        "complete": summary.done == summary.plan.total,
        "earlier_release": summary.plan.is_earlier,
        "variants": [
            {
                "name": name,
                **figure_row(summary, name, None),
                "cpu_seconds": summary.figures[name, None].seconds,
                "games": {game: figure_row(summary, name, game) for game in summary.titles},
            }
            for name in summary.names
        ],
        "comparisons": [
            {
                "variant": name,
                "against": rival,
                **_paired_row(summary, name, rival, None),
                "games": {game: _paired_row(summary, name, rival, game) for game in summary.titles},
            }
            for name, rival in summary.rivals
        ],
    }


def _note(plan: Plan) -> Row:
    return {"note": LABEL} if plan.is_earlier else {}


def _paired_row(summary: Summary, name: str, rival: str, game: str | None) -> Row:
    paired = summary.paired[name, rival, game]
    row = {"pairs": paired.pairs, **_spread("score_difference", paired.score)}
    if not summary.plan.counts_wins:
        return row
    return row | _spread("win_points", paired.win_points) | {"p_value": paired.p_value}


def _spread(name: str, estimate: Estimate | None) -> Row:
    figures = (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((name, f"{name}_low", f"{name}_high"), figures, strict=True))
