"""The figures that charts draw, one row for each generation."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import islice

import numpy as np

from core.neat.genome import OPERATORS
from core.rollouts.records import DECIDED
from core.runs.records import Moment

STAGES = ("neat", "attention", "tuning", "plans")
FIGURES = np.dtype(
    [
        ("tick", "i8"),
        ("generation", "i8"),
        ("stage", "i1"),  # an index into STAGES
        ("best", "f8"),
        ("mean", "f8"),
        ("spread", "f8"),  # the standard deviation of fitness
        ("score", "f8"),  # the game's; in training, the champion's on unseen seeds
        ("tied", "f4"),  # the share of candidates whose fitness equals another's
        ("nodes", "f4"),  # hidden nodes of the mean genome
        ("links", "f4"),
        ("mutations", "i2", (len(OPERATORS),)),  # genomes changed, by operator
        ("won", "f4"),  # the share of a planner's rollouts whose fitness holds a win's value
        ("lost", "f4"),
        ("undecided_best", "f4"),  # best, mean and spread of the others; NaN if there are none
        ("undecided_mean", "f4"),
        ("undecided_spread", "f4"),
    ]
)
_BITS = np.arange(len(OPERATORS))


@dataclass(frozen=True)
class Mark:
    """An event on the timeline."""

    tick: int
    generation: int
    kind: str  # "edit", "score", "restart", "champion", "end" or "bookmark"
    text: str


@dataclass(frozen=True, eq=False)
class Series:
    """A stretch of a run, perhaps thinned, to be charted."""

    rows: np.ndarray  # of FIGURES, in order
    species: np.ndarray  # int32 (n, 3): an index into `rows`, a species' id, its size
    marks: tuple[Mark, ...] = ()
    random_score: float = math.nan
    constant_score: float = math.nan


def figures(moment: Moment) -> tuple[np.void, np.ndarray]:
    """A row of FIGURES, and (id, size) for each species, of a moment that scored a generation."""
    scored = moment.scored
    assert scored is not None
    row = np.zeros((), FIGURES)
    row["tick"], row["generation"] = moment.tick, scored.number
    row["stage"] = STAGES.index(scored.stage)
    row["score"] = moment.scene.score if moment.scene else scored.unseen
    fitness = scored.fitness[~np.isnan(scored.fitness)]
    row["best"], row["mean"], row["spread"] = summary = _summary(fitness)
    if moment.scene and (decided := np.abs(fitness) >= DECIDED).any():
        row["won"], row["lost"] = (fitness >= DECIDED).mean(), (fitness <= -DECIDED).mean()
        summary = _summary(fitness[~decided])
    row["undecided_best"], row["undecided_mean"], row["undecided_spread"] = summary
    if len(fitness):
        row["tied"] = 1 - (np.unique_counts(fitness).counts == 1).sum() / len(fitness)
    if scored.genomes is not None:
        heads = scored.genomes.heads
        row["nodes"] = (heads["nodes"] - heads["inputs"] - heads["outputs"]).mean()
        row["links"] = heads["links"].mean()
        newborn = heads["mutations"][heads["born"] == scored.number]
        row["mutations"] = (newborn[:, None] >> _BITS & 1).sum(axis=0)
    species = scored.species if scored.stage == "neat" else scored.species[:0]
    return row[()], np.column_stack(np.unique_counts(species)).astype(np.int32)


def _summary(fitness: np.ndarray) -> tuple[float, ...]:
    return (fitness.max(), fitness.mean(), fitness.std()) if len(fitness) else (math.nan,) * 3


def marks(moment: Moment, before: Moment | None) -> list[Mark]:
    """The timeline's events in a moment, given the moment before it."""
    found = [("edit", f"{edit.key} = {edit.value}") for edit in moment.edits if edit.is_parameter]
    words = {"restart": "Population restarted", "champion": "New champion"}
    found += [(event, words[event]) for event in moment.events]
    scene, last = moment.scene, before.scene if before else None
    if scene and last and scene is not last and scene.episode == last.episode:
        if scene.score != last.score:
            found.append(("score", f"Score {scene.score - last.score:+g}"))
        if scene.outcome >= 0:
            found.append(("end", f"{('Lost', 'Won')[scene.outcome]} with {scene.score:g}"))
    return [Mark(moment.tick, moment.generation, kind, text) for kind, text in found]


class History:
    """The latest figures of a live run, in bounded memory."""

    def __init__(self, capacity: int = 20_000) -> None:
        self._figures: deque[tuple[np.void, np.ndarray]] = deque(maxlen=capacity)
        self._marks: deque[Mark] = deque(maxlen=capacity)
        self._last: Moment | None = None

    def add(self, moment: Moment) -> None:
        if moment.scored is not None:
            self._figures.append(figures(moment))
        self._marks.extend(marks(moment, self._last))
        self._last = moment

    def series(self, latest: int) -> Series:
        """The last `latest` rows."""
        chosen = list(islice(reversed(self._figures), latest))[::-1]
        rows = np.array([row for row, _ in chosen], FIGURES)
        sizes = [sizes for _, sizes in chosen]
        places = np.repeat(np.arange(len(sizes), dtype=np.int32), [len(each) for each in sizes])
        species = np.column_stack([places, np.concatenate([np.empty((0, 2), np.int32), *sizes])])
        first = rows["generation"][0] if len(rows) else 0
        shown = tuple(mark for mark in self._marks if mark.generation >= first)
        if self._last is None or (progress := self._last.progress) is None:
            return Series(rows, species, shown)
        return Series(rows, species, shown, progress.random_score, progress.constant_score)
