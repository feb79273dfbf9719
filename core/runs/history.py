"""The figures that charts draw, one row for each generation."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from core.contracts.method import MAX_STAGE_NAME
from core.contracts.records import DECIDED
from core.neat.genome import HEAD, OPERATORS
from core.runs.records import Moment

FIGURES = np.dtype(
    [
        ("tick", "i8"),
        ("generation", "i8"),
        ("stage", f"U{MAX_STAGE_NAME}"),
        ("partial", "?"),  # another stage of the same generation follows
        ("bred", "?"),  # by NEAT, and its genomes were recorded
        ("best", "f8"),
        ("mean", "f8"),
        ("spread", "f8"),  # the standard deviation of fitness
        ("score", "f8"),  # the game's; in training, the champion's on unseen seeds
        ("tied", "f4"),  # the share of candidates whose fitness equals another's
        ("nodes", "f4"),  # hidden nodes of the mean genome; NaN where there are no genomes
        ("links", "f4"),
        ("mutations", "i2", (len(OPERATORS),)),  # genomes changed, by operator, if bred
        ("won", "f4"),  # the share of a planner's rollouts whose fitness holds a win's value
        ("lost", "f4"),
        ("undecided_best", "f4"),  # best, mean and spread of the others; NaN if there are none
        ("undecided_mean", "f4"),
        ("undecided_spread", "f4"),
    ]
)
EVENTS = {"restart": "Population restarted", "champion": "New champion"}
_BATCH = 64  # numpy's cost is per call, so figures are worked out for many generations at once


@dataclass(frozen=True)
class Mark:
    """An event on the timeline."""

    tick: int
    generation: int
    kind: str  # "edit", "score", "restart", "champion", "end" or "bookmark"
    text: str
    index: int = 0  # of its moment, counted from the run's first


@dataclass(frozen=True, eq=False)
class Series:
    """A stretch of a run, perhaps thinned, to be charted."""

    rows: np.ndarray  # of FIGURES, in order
    species: np.ndarray  # int32 (n, 3): an index into `rows`, a species' id, its size
    marks: tuple[Mark, ...] = ()
    random_score: float = math.nan
    constant_score: float = math.nan
    # The method's own quantities, by name: a value for each row, and NaN where it has none.
    metrics: dict[str, np.ndarray] = field(default_factory=dict)

    def where(self, chosen: np.ndarray) -> "Series":
        """The rows for which a mask is true."""
        species = self.species[chosen[self.species[:, 0]]]
        species[:, 0] = (np.cumsum(chosen) - 1)[species[:, 0]]
        metrics = {name: values[chosen] for name, values in self.metrics.items()}
        return replace(self, rows=self.rows[chosen], species=species, metrics=metrics)


def joined(parts: Sequence[Series]) -> Series:
    """Stretches end to end, without their marks."""
    species = end_to_end([part.species for part in parts], np.int32).reshape(-1, 3).copy()
    lengths = np.array([len(part.rows) for part in parts], np.int32)
    species[:, 0] += np.repeat(np.cumsum(lengths) - lengths, [len(part.species) for part in parts])
    metrics = {
        name: np.concatenate([p.metrics.get(name, np.full(len(p.rows), math.nan)) for p in parts])
        for name in dict.fromkeys(name for part in parts for name in part.metrics)
    }
    return Series(end_to_end([part.rows for part in parts], FIGURES), species, metrics=metrics)


def end_to_end(arrays: Iterable[np.ndarray], dtype: DTypeLike) -> np.ndarray:
    """One flat, read-only array. `np.concatenate` is many times slower on structured arrays."""
    parts: list[Any] = [np.ascontiguousarray(array, dtype) for array in arrays]
    return np.frombuffer(b"".join(parts), dtype)


def figures(moments: Iterable[Moment]) -> Series:
    """A row for each of these moments that scored a generation."""
    scoring = [(moment, moment.scored) for moment in moments if moment.scored is not None]
    batches = [scored for _, scored in scoring]
    rows = np.zeros(len(scoring), FIGURES)
    rows["tick"] = [moment.tick for moment, _ in scoring]
    rows["generation"] = [scored.number for scored in batches]
    rows["stage"] = [scored.stage for scored in batches]
    rows["partial"] = [not moment.ends_generation for moment, _ in scoring]
    rows["bred"] = [scored.bred and scored.genomes is not None for scored in batches]
    rows["score"] = [moment.scene.score if moment.scene else at.unseen for moment, at in scoring]
    planned = np.array([moment.scene is not None for moment, _ in scoring], bool)
    with np.errstate(invalid="ignore", over="ignore"):
        _fill_fitness(rows, planned, *_pooled([scored.fitness for scored in batches], np.float64))
    nobody = np.empty(0, HEAD)
    heads = [nobody if scored.genomes is None else scored.genomes.heads for scored in batches]
    _fill_genes(rows, *_pooled(heads, HEAD))
    members = [scored.species[: None if scored.bred else 0] for scored in batches]
    row, species = _pooled(members, np.int32)
    pairs, sizes = np.unique_counts(row << 32 | species.view(np.uint32))
    species = np.column_stack([pairs >> 32, pairs, sizes]).astype(np.int32)
    measured = [scored.metrics or {} for scored in batches]
    metrics = {
        name: np.array([each.get(name, math.nan) for each in measured])
        for name in dict.fromkeys(name for each in measured for name in each)
    }
    return Series(rows, species, metrics=metrics)


def _pooled(arrays: list[np.ndarray], dtype: DTypeLike) -> tuple[np.ndarray, np.ndarray]:
    """For every element of every array: the array's place, and the element."""
    places = np.repeat(np.arange(len(arrays), dtype=np.int64), [len(array) for array in arrays])
    return places, end_to_end(arrays, dtype)


def _fill_fitness(
    rows: np.ndarray, planned: np.ndarray, row: np.ndarray, fitness: np.ndarray
) -> None:
    order = np.lexsort((fitness, row))
    order = order[~np.isnan(fitness[order])]
    row, fitness = row[order], fitness[order]
    rows["best"], rows["mean"], rows["spread"] = _summary(row, fitness, len(rows))
    won, lost = planned[row] & (fitness >= DECIDED), planned[row] & (fitness <= -DECIDED)
    rows["undecided_best"], rows["undecided_mean"], rows["undecided_spread"] = _summary(
        row[~(won | lost)], fitness[~(won | lost)], len(rows)
    )
    as_next = (fitness[1:] == fitness[:-1]) & (row[1:] == row[:-1])
    tied = np.zeros(len(row), bool)
    tied[1:] = as_next
    tied[:-1] |= as_next
    count = np.bincount(row, minlength=len(rows))  # 0 gives NaN
    for name, chosen in ("tied", tied), ("won", won), ("lost", lost):
        rows[name] = np.bincount(row, chosen, len(rows)) / count


def _summary(row: np.ndarray, rising: np.ndarray, rows: int) -> tuple[np.ndarray, ...]:
    """Each row's best, mean and standard deviation; NaN for a row with no value."""
    count = np.bincount(row, minlength=rows)
    best = np.full(rows, math.nan)
    best[count > 0] = rising[np.cumsum(count)[count > 0] - 1]
    mean = np.bincount(row, rising, rows) / count
    return best, mean, np.sqrt(np.bincount(row, (rising - mean[row]) ** 2, rows) / count)


def _fill_genes(rows: np.ndarray, row: np.ndarray, heads: np.ndarray) -> None:
    count = np.bincount(row, minlength=len(rows))
    count = np.where(count, count, math.nan)
    hidden = heads["nodes"] - heads["inputs"] - heads["outputs"]
    rows["nodes"] = np.bincount(row, hidden, len(rows)) / count
    rows["links"] = np.bincount(row, heads["links"], len(rows)) / count
    fresh = heads["mutations"] * (heads["born"] == rows["generation"][row])
    for bit in range(len(OPERATORS)):
        rows["mutations"][:, bit] = np.bincount(row, fresh >> bit & 1, len(rows))


def marks(moment: Moment, before: Moment | None, index: int) -> list[Mark]:
    """The timeline's events in a moment, given the moment before it."""
    scene, last = moment.scene, before.scene if before else None
    if scene is last and not moment.edits and not moment.events:
        return []
    found = [("edit", f"{edit.key} = {edit.value}") for edit in moment.edits if edit.is_parameter]
    found += [(event, EVENTS[event]) for event in moment.events]
    if scene and last and scene is not last and scene.episode == last.episode:
        if scene.score != last.score:
            found.append(("score", f"Score {scene.score - last.score:+g}"))
        if scene.outcome >= 0:
            found.append(("end", f"{('Lost', 'Won')[scene.outcome]} with {scene.score:g}"))
    return [Mark(moment.tick, moment.generation, kind, text, index) for kind, text in found]


class History:
    """The latest figures of a live run, in bounded memory. For one thread at a time."""

    def __init__(self, capacity: int = 20_000) -> None:
        self._capacity = capacity
        self._waiting: list[Moment] = []
        self._parts: deque[Series] = deque()
        self._rows = 0
        self._marks: deque[Mark] = deque(maxlen=capacity)
        self._last: Moment | None = None
        self._count = 0

    def add(self, moment: Moment) -> None:
        self._marks.extend(marks(moment, self._last, self._count))
        self._last = moment
        self._count += 1
        if moment.scored is not None:
            self._waiting.append(moment)
            if len(self._waiting) >= _BATCH:
                self._work_out()

    def series(self, latest: int) -> Series:
        """The last `latest` rows."""
        self._work_out()
        parts, count = [], 0
        for part in reversed(self._parts):
            if count >= latest:
                break
            parts.append(part)
            count += len(part.rows)
        series = joined(parts[::-1]).where(np.arange(count) >= count - latest)
        first = int(series.rows["generation"][0]) if len(series.rows) else 0
        shown = takewhile(lambda mark: mark.generation >= first, reversed(self._marks))
        series = replace(series, marks=tuple(shown)[::-1])
        if self._last is None or (progress := self._last.progress) is None:
            return series
        return replace(
            series, random_score=progress.random_score, constant_score=progress.constant_score
        )

    def _work_out(self) -> None:
        if not self._waiting:
            return
        part, self._waiting = figures(self._waiting), []
        self._rows += len(part.rows)
        if self._parts and len(self._parts[-1].rows) < _BATCH:
            part = joined([self._parts.pop(), part])
        self._parts.append(part)
        while self._rows - len(self._parts[0].rows) >= self._capacity:
            self._rows -= len(self._parts.popleft().rows)
