"""A recording's figures as named columns, for CSV files and notebooks."""

import numpy as np

from core.neat.genome import OPERATORS
from core.runs.history import STAGES, Series
from core.runs.records import Setup

_OF_ANY_RUN = ("best", "mean", "spread", "tied", "nodes", "links")
_OF_A_PLANNER = ("won", "lost", "undecided_best", "undecided_mean", "undecided_spread")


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


def generation_columns(series: Series, setup: Setup) -> dict[str, np.ndarray]:
    rows = series.rows
    columns = {"generation": rows["generation"], "stage": np.array(STAGES)[rows["stage"]]}
    if setup.training:
        columns["unseen"] = rows["score"]
    else:
        columns |= {"tick": rows["tick"], "score": rows["score"]}
    columns |= {name: rows[name] for name in _OF_ANY_RUN}
    columns["species"] = np.bincount(series.species[:, 0], minlength=len(rows))
    for place, operator in enumerate(OPERATORS):
        columns[operator.replace(" ", "_")] = rows["mutations"][:, place]
    return columns | {name: rows[name] for name in _OF_A_PLANNER if not setup.training}
