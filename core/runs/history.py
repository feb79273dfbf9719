"""The figures that charts draw, one row for each generation."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from core.contracts.method import MAX_STAGE_NAME
from core.contracts.records import DECIDED, Generation
from core.neat.genome import HEAD, LINK, OPERATORS
from core.runs.diversity import diversity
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
        ("undecided_worst", "f4"),
        ("steps", "f8"),  # game steps that training has spent; NaN in a play
        ("species_born", "f4"),  # since the last generation with species; NaN if it has none
        ("species_ended", "f4"),
        ("gene_diversity", "f4"),  # see `diversity`; NaN unless bred
        ("weight_diversity", "f4"),
    ]
)
SPECIES_FIGURES = np.dtype(
    [
        ("best", "f8"),  # its members' highest fitness that holds no win's or loss's value
        ("record", "f8"),  # its highest `best` so far
        ("age", "f4"),  # generations since its first
        ("stagnation", "f4"),  # generations since its record last rose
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
    species_figures: np.ndarray | None = None  # of SPECIES_FIGURES, in the order of `species`

    def of_species(self) -> np.ndarray:
        """`species_figures`, with NaN where none were recorded."""
        if self.species_figures is None:
            return np.full(len(self.species), math.nan, SPECIES_FIGURES)
        return self.species_figures

    def where(self, chosen: np.ndarray) -> "Series":
        """The rows for which a mask is true."""
        species = self.species[kept := chosen[self.species[:, 0]]]
        species[:, 0] = (np.cumsum(chosen) - 1)[species[:, 0]]
        metrics = {name: values[chosen] for name, values in self.metrics.items()}
        rows, of_species = self.rows[chosen], self.of_species()[kept]
        return replace(
            self, rows=rows, species=species, metrics=metrics, species_figures=of_species
        )


def joined(parts: Sequence[Series]) -> Series:
    """Stretches end to end, without their marks."""
    species = end_to_end([part.species for part in parts], np.int32).reshape(-1, 3).copy()
    lengths = np.array([len(part.rows) for part in parts], np.int32)
    species[:, 0] += np.repeat(np.cumsum(lengths) - lengths, [len(part.species) for part in parts])
    metrics = {
        name: np.concatenate([p.metrics.get(name, np.full(len(p.rows), math.nan)) for p in parts])
        for name in dict.fromkeys(name for part in parts for name in part.metrics)
    }
    rows = end_to_end([part.rows for part in parts], FIGURES)
    of_species = end_to_end([part.of_species() for part in parts], SPECIES_FIGURES)
    return Series(rows, species, metrics=metrics, species_figures=of_species)


def end_to_end(arrays: Iterable[np.ndarray], dtype: DTypeLike) -> np.ndarray:
    """One flat, read-only array. `np.concatenate` is many times slower on structured arrays."""
    parts: list[Any] = [np.ascontiguousarray(array, dtype) for array in arrays]
    return np.frombuffer(b"".join(parts), dtype)


def figures(moments: Iterable[Moment]) -> Series:
    """A row for each of these moments that scored a generation. See also `traced`."""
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
        _fill_diversity(rows, batches)
    rows["steps"] = [
        moment.progress.steps if moment.progress else math.nan for moment, _ in scoring
    ]
    rows["species_born"] = rows["species_ended"] = math.nan
    nobody = np.empty(0, HEAD)
    heads = [nobody if scored.genomes is None else scored.genomes.heads for scored in batches]
    _fill_genes(rows, *_pooled(heads, HEAD))
    species, of_species = _species(batches, planned)
    measured = [scored.metrics or {} for scored in batches]
    metrics = {
        name: np.array([each.get(name, math.nan) for each in measured])
        for name in dict.fromkeys(name for each in measured for name in each)
    }
    return Series(rows, species, metrics=metrics, species_figures=of_species)


def traced(series: Series, before: Series | None) -> Series:
    """Unthinned figures, with those that follow from earlier generations: the lives of species.

    `before` ends with the last earlier generation that had species; None if there was none.
    """
    if not len(series.species):
        return series
    # For each living species: when it was born, when its record last rose, and that record.
    alive: dict[int, tuple[float, float, float]] = {}
    if before is not None:
        last = before.species[:, 0] == before.species[-1, 0]
        at = int(before.rows["generation"][before.species[-1, 0]])
        known = zip(
            before.species[last, 1].tolist(), before.of_species()[last].tolist(), strict=True
        )
        alive = {
            k: (at - age, at - stagnant, record) for k, (_, record, age, stagnant) in known if k
        }
    rows, of_species = series.rows.copy(), series.of_species().copy()
    places, starts = np.unique(series.species[:, 0], return_index=True)
    members = list(zip(series.species[:, 1].tolist(), of_species["best"].tolist(), strict=True))
    lives: list[tuple[float, float, float]] = []
    turnover = []
    generations = rows["generation"][places].tolist()
    for at, (start, stop) in zip(generations, pairwise([*starts.tolist(), None]), strict=True):
        now = {}
        for species, best in members[start:stop]:
            born, improved, record = alive.get(species, (at, at, -math.inf))
            now[species] = (born, at, best) if best > record else (born, improved, record)
        lives += now.values()
        now.pop(0, None)  # which stands for no species
        turnover.append((len(now.keys() - alive.keys()), len(alive.keys() - now.keys())))
        alive = now
    births, improvements, of_species["record"] = np.array(lives, np.float64).T
    times = np.where(series.species[:, 1], rows["generation"][series.species[:, 0]], math.nan)
    of_species["age"], of_species["stagnation"] = times - births, times - improvements
    rows["species_born"][places], rows["species_ended"][places] = np.array(turnover).T
    return replace(series, rows=rows, species_figures=of_species)


def _species(batches: list[Generation], planned: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ends = [None if scored.bred else 0 for scored in batches]
    pairs = list(zip(batches, ends, strict=True))
    row, species = _pooled([scored.species[:end] for scored, end in pairs], np.int32)
    fitness = end_to_end([scored.fitness[:end] for scored, end in pairs], np.float64)
    fitness = np.where(planned[row] & (np.abs(fitness) >= DECIDED), math.nan, fitness)
    keys, place, sizes = np.unique(
        row << 32 | species.view(np.uint32), return_inverse=True, return_counts=True
    )
    of_species = np.full(len(keys), math.nan, SPECIES_FIGURES)
    np.fmax.at(of_species["best"], place, fitness)
    return np.column_stack([keys >> 32, keys, sizes]).astype(np.int32), of_species


def _fill_diversity(rows: np.ndarray, batches: list[Generation]) -> None:
    bred = [scored.genomes if scored.bred else None for scored in batches]
    sizes = np.array([len(genomes or ()) for genomes in bred], np.int64)
    links = [genomes.links if genomes else np.empty(0, LINK) for genomes in bred]
    rows["gene_diversity"], rows["weight_diversity"] = diversity(sizes, *_pooled(links, LINK))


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
    rows["best"], rows["mean"], rows["spread"], _ = _summary(row, fitness, len(rows))
    won, lost = planned[row] & (fitness >= DECIDED), planned[row] & (fitness <= -DECIDED)
    undecided = _summary(row[~(won | lost)], fitness[~(won | lost)], len(rows))
    for name, values in zip(("best", "mean", "spread", "worst"), undecided, strict=True):
        rows[f"undecided_{name}"] = values
    as_next = (fitness[1:] == fitness[:-1]) & (row[1:] == row[:-1])
    tied = np.zeros(len(row), bool)
    tied[1:] = as_next
    tied[:-1] |= as_next
    count = np.bincount(row, minlength=len(rows))  # 0 gives NaN
    for name, chosen in ("tied", tied), ("won", won), ("lost", lost):
        rows[name] = np.bincount(row, chosen, len(rows)) / count


def _summary(row: np.ndarray, rising: np.ndarray, rows: int) -> tuple[np.ndarray, ...]:
    """Each row's best, mean, standard deviation and worst; NaN for a row with no value."""
    count = np.bincount(row, minlength=rows)
    best, worst = np.full((2, rows), math.nan)
    worst[count > 0] = rising[(np.cumsum(count) - count)[count > 0]]
    best[count > 0] = rising[np.cumsum(count)[count > 0] - 1]
    mean = np.bincount(row, rising, rows) / count
    return best, mean, np.sqrt(np.bincount(row, (rising - mean[row]) ** 2, rows) / count), worst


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
        self._with_species: Series | None = None  # the last part that had any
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
        part, self._waiting = traced(figures(self._waiting), self._with_species), []
        if len(part.species):
            self._with_species = part
        self._rows += len(part.rows)
        if self._parts and len(self._parts[-1].rows) < _BATCH:
            part = joined([self._parts.pop(), part])
        self._parts.append(part)
        while self._rows - len(self._parts[0].rows) >= self._capacity:
            self._rows -= len(self._parts.popleft().rows)
