"""A recording's figures as named columns, for CSV files and notebooks."""

from collections.abc import Iterable

import numpy as np

from core.neat.genome import OPERATORS
from core.runs.history import Series
from core.runs.records import Moment, Setup

_OF_ANY_RUN = ("best", "mean", "spread", "tied", "nodes", "links")
_MUTATIONS = tuple(operator.replace(" ", "_") for operator in OPERATORS)
COUNTS = ("species", *_MUTATIONS)
_OF_A_PLANNER = ("won", "lost", "undecided_best", "undecided_mean", "undecided_spread")


def has_amounts(moment: Moment) -> bool:
    """Whether a play's actions are continuous, so that no one action is played."""
    return moment.decision is not None and moment.decision.amounts is not None


def tick_columns(rows: np.ndarray, setup: Setup) -> dict[str, np.ndarray]:
    endings = ("lost", "won") if setup.look else ("ended", "won")
    return {
        **{name: rows[name] for name in ("tick", "episode", "episode_tick")},
        "generations": rows["generation"],
        "action": np.array(setup.actions)[rows["action"]],
        "score": rows["score"],
        "outcome": np.array([*endings, ""])[rows["outcome"].clip(-1, 1)],
        **{name: rows[name] for name in ("by_player", "model_calls", "seconds")},
    }


def generation_columns(
    series: Series, setup: Setup, metrics: Iterable[str]
) -> dict[str, np.ndarray]:
    """`metrics` are those of the whole run, so that every stretch has the same columns."""
    rows = series.rows
    columns = {"generation": rows["generation"], "stage": rows["stage"]}
    if setup.training:
        columns["unseen"] = rows["score"]
    else:
        columns |= {"tick": rows["tick"], "score": rows["score"]}
    columns |= {name: rows[name] for name in _OF_ANY_RUN}
    species = np.bincount(series.species[:, 0], minlength=len(rows))
    columns["species"] = _counts(species, species > 0)
    for name, counts in zip(_MUTATIONS, rows["mutations"].T, strict=True):
        columns[name] = _counts(counts, rows["bred"])
    columns |= {name: rows[name] for name in _OF_A_PLANNER if not setup.training}
    for name in ("steps",) * setup.training + ("species_born", "species_ended"):
        columns[name] = _counts(np.nan_to_num(rows[name]).astype(int), ~np.isnan(rows[name]))
    columns |= {name: rows[name] for name in ("gene_diversity", "weight_diversity")}
    for name in metrics:
        values = series.metrics.get(name, np.full(len(rows), np.nan))
        columns[f"metric_{name}" if name in columns else name] = values
    return columns


def _counts(counts: np.ndarray, known: np.ndarray) -> np.ndarray:
    """As in pandas, a column of counts turns to floats only if it needs a NaN."""
    return counts if known.all() else np.where(known, counts, np.nan)
