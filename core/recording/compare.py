"""Where two runs differ."""

from dataclasses import dataclass

import numpy as np

from core.parameters import Value
from core.recording.reader import Recording
from core.recording.tables import has_amounts

_FIGURES = ("best", "mean", "spread", "nodes", "links")
_STRETCH = 2000  # ticks or generations read at a time: most runs part early


@dataclass(frozen=True)
class Comparison:
    """What `compare` found. `settings` holds only those that differ, with both values."""

    settings: dict[str, tuple[Value | None, Value | None]]  # as at each run's end; None if unknown
    first_difference: int | None  # a tick's action or, in training, a generation's figures
    shared: int  # ticks or generations that both runs have; 0 if only one is of training


def compare(one: Recording, other: Recording) -> Comparison:
    """Find the settings in which two recorded runs differ, and the time at which they part.

    Raises:
        NeatbenchError: If a recording is damaged.

    Example:
        >>> compare(Recording("a.neatbench"), Recording("b.neatbench")).first_difference
        12
    """
    ours, theirs = one.settings_at(), other.settings_at()
    pairs = {key: (ours.get(key), theirs.get(key)) for key in ours | theirs}
    settings = {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
    if one.setup.training != other.setup.training:
        return Comparison(settings, None, 0)
    if one.setup.training:
        shared, differences = min(one.generations, other.generations), _other_figures
    else:
        shared, differences = min(one.ticks, other.ticks), _other_actions
    for first in range(0, shared, _STRETCH):
        if len(found := differences(one, other, first, min(first + _STRETCH, shared))):
            return Comparison(settings, int(found[0]), shared)
    return Comparison(settings, None, shared)


def _other_actions(one: Recording, other: Recording, first: int, stop: int) -> np.ndarray:
    if has_amounts(one[0]) or has_amounts(other[0]):
        ticks = range(first, stop)
        differs = (not np.array_equal(_amounts(one, at), _amounts(other, at)) for at in ticks)
        return first + np.flatnonzero(list(differs))
    ours, theirs = (each.tick_table(first, stop)["action"] for each in (one, other))
    return first + np.flatnonzero(ours != theirs)


def _amounts(recording: Recording, tick: int) -> list[float]:
    decision = recording[recording.at_tick(tick)].decision
    return [] if decision is None or decision.amounts is None else decision.amounts.tolist()


def _other_figures(one: Recording, other: Recording, first: int, stop: int) -> np.ndarray:
    series = one.series(first, stop), other.series(first, stop)
    shared = min(len(each.rows) for each in series)
    ours, theirs = (each.rows[:shared] for each in series)
    differs = ours["stage"] != theirs["stage"]
    pairs = [(ours[name], theirs[name]) for name in _FIGURES]
    # One that only one run has, such as a recording from before it was measured, tells nothing.
    for name in set(one.metric_names()) & set(other.metric_names()):
        a, b = (each.metrics.get(name, np.full(shared, np.nan))[:shared] for each in series)
        pairs.append((a, b))
    for a, b in pairs:
        differs |= ~np.isclose(a, b, rtol=0, atol=0, equal_nan=True)
    return np.minimum(ours["generation"], theirs["generation"])[differs]


def condition(recording: Recording) -> str:
    """Equal for runs that differ in nothing but their seeds."""
    setup = recording.setup
    settings = sorted(
        (key, str(value)) for key, value in setup.settings.items() if key != "run.seed"
    )
    edits = [
        (getattr(edit, setup.unit), edit.key, edit.value)
        for edit in recording.edits()
        if edit.key != "calls"  # a wall-clock budget's, which nobody chose
    ]
    return repr((settings, sorted(setup.files.items()), edits))
