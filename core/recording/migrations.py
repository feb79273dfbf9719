"""What a recording of format version 1 holds, as today's records and state."""

import math
from typing import Any

import numpy as np

from core.recording.plain import conformed
from core.runs.history import FIGURES

_STAGES = np.array(["neat", "attention", "tuning", "plans"])  # its figures held places in this list


def was_bred(generation: dict[str, Any]) -> bool:
    """For a stored generation without the column `bred`."""
    return generation.get("stage") == _STAGES[0]


def figure_rows(stored: np.ndarray) -> np.ndarray:
    """A page's rows as FIGURES. Version 1 numbered its stages, and held 0 for no value."""
    rows = conformed(stored, FIGURES).ravel()
    if stored["stage"].dtype.kind == "U":
        return rows
    rows["stage"] = _STAGES[stored["stage"].ravel().astype(np.uint8)]
    bred, attention, tuning, _ = (rows["stage"] == stage for stage in _STAGES)
    rows["partial"], rows["bred"] = attention, bred
    for name in ("nodes", "links"):
        rows[name][~(bred | tuning)] = math.nan
    for name in ("tied", "won", "lost"):
        rows[name][np.isnan(rows["best"])] = math.nan
    return rows


def keyframe_state(state: dict[str, Any]) -> dict[str, Any]:
    """In version 1, the learner counted the steps, and a grid game's play no decisions."""
    if isinstance(trainer := state.get("trainer"), dict) and isinstance(
        trainer.get("counts"), list
    ):
        *counts, steps = trainer["counts"] or [None]
        return state | {"learner": trainer | {"counts": counts}, "steps": steps}
    if "played" in state:
        return {"moves": len(state["played"])} | state
    return state
