"""A study's results as plain data, for CSV and JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from core.studies.earlier import LABEL
from core.studies.effects import importance
from core.studies.plan import Plan, Play
from core.studies.statistics import Estimate
from core.studies.store import Store
from core.studies.summary import Summary, Trials

Row = dict[str, Any]
_FACTS = "variant", "agent", "game", "level", "repeat", "seed"


def play_columns(plan: Plan, keys: Sequence[str] = ()) -> list[str]:
    scores = ["win", "score", "reported_score"] if plan.counts_wins else ["score"]
    planning = [*scores, "ticks", "model_calls"]
    training = ["score", "generations", "steps", "random_score", "constant_score"]
    own = training if plan.study.training else planning
    return [*_FACTS, *own, *keys, *_note(plan)]


def play_rows(plan: Plan, store: Store, keys: Sequence[str] = ()) -> Iterator[Row]:
    """Each stored play, with its first value of each of `keys`.

    Timings are left out, so that equal studies give equal files.
    """
    columns = play_columns(plan, keys)
    for play in plan.plays():
        if result := store.get(play):
            own: tuple[object, ...]
            if training := result.training:
                controls = training.random_score, training.constant_score
                own = (result.score, result.ticks, result.steps, *controls)
            elif result.win is None:
                own = (result.score, result.ticks, result.steps)
            else:
                scores = result.score, result.reported_score
                own = (int(result.win), *scores, result.ticks, result.steps)
            values = (play.cell.values.get(key, play.cell.settings[key]) for key in keys)
            cells = *_facts(play), *own, *values, *_note(plan).values()
            yield dict(zip(columns, cells, strict=True))


def curve_columns(plan: Plan) -> list[str]:
    return [*_FACTS, "generation", "steps", "score", *_note(plan)]


def curve_rows(plan: Plan, store: Store) -> Iterator[Row]:
    """Each run's champions, with their scores on unseen seeds."""
    for play in plan.plays():
        if (result := store.get(play)) and result.training:
            for generation, point in enumerate(result.training.curve):
                cells = *_facts(play), generation, *point, *_note(plan).values()
                yield dict(zip(curve_columns(plan), cells, strict=True))


def trial_rows(trials: Trials) -> list[Row]:
    """The finished trials, in their order."""
    summary = trials.summary
    return [
        {"variant": variant.name, **variant.point, **figure_row(summary, variant.name, None)}
        for variant in (summary.study.variants if summary else ())
        if summary and variant.name in trials.values
    ]


def _facts(play: Play) -> tuple[object, ...]:
    variant, level = play.cell.variant, play.cell.level
    return variant.name, variant.agent, level.game, level.name, play.repeat, play.seed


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
        "steps": figures.steps / figures.plays if figures.plays else None,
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
        "planned": summary.planned,
        "complete": summary.done == summary.planned,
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
        "importance": importance(summary),
        **({"trials": trial_rows(summary.trials)} if summary.trials else {}),
    }


def _note(plan: Plan) -> Row:
    return {"note": LABEL} if plan.is_earlier else {}


def _paired_row(summary: Summary, name: str, rival: str, game: str | None) -> Row:
    paired = summary.paired[name, rival, game]
    row = {"pairs": paired.pairs, **_spread("score_difference", paired.score)}
    row |= {"score_p_value": paired.score_p_value, "score_corrected_p": paired.score_corrected_p}
    if not summary.plan.counts_wins:
        return row
    chances = {"p_value": paired.p_value, "corrected_p": paired.corrected_p}
    return row | _spread("win_points", paired.win_points) | chances


def _spread(name: str, estimate: Estimate | None) -> Row:
    figures = (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((name, f"{name}_low", f"{name}_high"), figures, strict=True))
