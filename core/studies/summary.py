"""A study's stored results, summed up by variant and game. It may be only partly done."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import combinations

from core.studies.plan import Plan, Play
from core.studies.published import Reference, references
from core.studies.result import Result
from core.studies.statistics import (
    Estimate,
    Mean,
    holm,
    mcnemar,
    student,
    win_difference,
    win_percent,
)
from core.studies.store import Store
from core.studies.study import Search, Variant

MAX_ALL_PAIRS = 6  # with more variants, each is compared with the first only
_CURVE_POINTS = 100
_CLEAR = 0.05  # a corrected p below this


@dataclass
class Figures:
    """One variant's plays of one game, or of all: `plays`, `wins`, `win_percent` and `score`."""

    wins: int | None = None  # None in training and on Atari
    scores: Mean = field(default_factory=Mean)
    lowest: float = math.inf  # of the scores
    highest: float = -math.inf
    ticks: int = 0
    steps: int = 0
    seconds: float = 0.0
    random: Mean = field(default_factory=Mean)  # in training, the controls
    constant: Mean = field(default_factory=Mean)
    curves: list[list[tuple[int, float]]] = field(default_factory=list)

    def add(self, result: Result) -> None:
        if result.win is not None:
            self.wins = (self.wins or 0) + result.win
        self.scores.add(result.reported_score)
        self.lowest = min(self.lowest, result.reported_score)
        self.highest = max(self.highest, result.reported_score)
        self.ticks += result.ticks
        self.steps += result.steps
        self.seconds += result.seconds
        if training := result.training:
            self.curves.append(training.curve)
            if training.random_score is not None:
                self.random.add(training.random_score)
            if training.constant_score is not None:
                self.constant.add(training.constant_score)

    @property
    def plays(self) -> int:
        return self.scores.count

    @property
    def win_percent(self) -> Estimate | None:
        return None if self.wins is None else win_percent(self.wins, self.plays)

    @property
    def score(self) -> Estimate | None:
        return self.scores.estimate()

    def learning_curve(self) -> list[tuple[float, Estimate]]:
        """The mean score across seeds by steps spent. A run that has ended keeps its last."""
        if not self.curves:
            return []
        first = max(curve[0][0] for curve in self.curves)
        last = max(curve[-1][0] for curve in self.curves)
        points = []
        for steps in sorted(
            {first + (last - first) * n / _CURVE_POINTS for n in range(_CURVE_POINTS + 1)}
        ):
            mean = Mean()
            for curve in self.curves:
                mean.add(curve[bisect_right(curve, (steps, math.inf)) - 1][1])
            if estimate := mean.estimate():
                points.append((steps, estimate))
        return points


@dataclass
class Paired:
    """A variant less a rival, over the plays that both have finished.

    `pairs` counts them. `win_points` and `score` are the differences, and `p_value` is McNemar's.
    `corrected_p` and `score_corrected_p` allow for the number of comparisons in the study.
    """

    gained: int = 0  # plays that only the variant won
    lost: int = 0
    scores: Mean = field(default_factory=Mean)
    corrected_p: float = 1.0
    score_corrected_p: float = 1.0

    def add(self, result: Result, rival: Result) -> None:
        self.gained += bool(result.win and not rival.win)
        self.lost += bool(rival.win and not result.win)
        self.scores.add(result.reported_score - rival.reported_score)

    def reversed(self) -> "Paired":
        """The rival less the variant."""
        scores = replace(self.scores, mean=-self.scores.mean)
        return replace(self, gained=self.lost, lost=self.gained, scores=scores)

    @property
    def pairs(self) -> int:
        return self.scores.count

    @property
    def win_points(self) -> Estimate | None:
        return win_difference(self.gained, self.lost, self.pairs) if self.pairs else None

    @property
    def p_value(self) -> float:
        return mcnemar(self.gained, self.lost)

    @property
    def score(self) -> Estimate | None:
        return self.scores.estimate()

    @property
    def win_sign(self) -> int:
        """1 if the variant clearly wins more, -1 if less, and 0 if no difference is detectable."""
        return 0 if self.corrected_p >= _CLEAR else 1 if self.gained > self.lost else -1

    @property
    def score_sign(self) -> int:
        return 0 if self.score_corrected_p >= _CLEAR else 1 if self.scores.mean > 0 else -1

    @property
    def score_p_value(self) -> float:
        return self.scores.p_value


@dataclass(frozen=True)
class Trials:
    """A search, as far as it has come. Each trial is a variant, on the seeds that it tunes on."""

    search: Search
    summary: "Summary | None"
    planned: int  # plays
    values: dict[str, float]  # what the search was told of each finished trial, by its name
    importance: dict[str, float]  # each parameter's share, by key


class Summary:
    """Its tables are by variant's name and game's name, where the game None is all together."""

    def __init__(self, plan: Plan, store: Store | None, trials: Trials | None = None) -> None:
        self.plan, self.study, self.trials = plan, plan.study, trials
        self.names = names = [variant.name for variant in plan.study.variants]
        self.titles = {game: levels[0].title for game, levels in plan.games.items()}
        self.rivals = _rivals(plan.study.variants)
        self.figures: dict[tuple[str, str | None], Figures] = defaultdict(Figures)
        self.paired: dict[tuple[str, str, str | None], Paired] = defaultdict(Paired)
        self.published: dict[tuple[str, str | None], Reference] = defaultdict(Reference)
        self.published_best: dict[str, int | None] = {}
        spelled = {name.lower(): name for name in names}
        for each in plan.study.published:
            name = spelled.get(each.name.lower(), each.name)
            self.published_best[name] = each.best_scores
            for game, reference in references(each, list(plan.games)).items():
                self.published[name, game] = reference
        for level, cells in plan.cells.items() if store else ():
            for repeat in plan.study.seeds:
                found = (
                    (cell.variant.name, store and store.get(Play(cell, repeat))) for cell in cells
                )
                self._add(level.game, {name: result for name, result in found if result})
        self._correct([None])
        self._correct(list(self.titles))

    @property
    def done(self) -> int:
        tried = self.trials.summary.done if self.trials and self.trials.summary else 0
        return tried + sum(self.figures[name, None].plays for name in self.names)

    @property
    def planned(self) -> int:
        """A search's winner is still to come while its base is the only variant."""
        if self.trials is None:
            return self.plan.total
        return self.trials.planned + self.plan.total * 2 // len(self.names)

    @property
    def rows(self) -> list[str]:
        """The variants, then what was only published."""
        return list(dict.fromkeys([*self.names, *self.published_best]))

    def best(self, game: str) -> list[str]:
        """The variants with the highest mean score, once all have played this game."""
        scores = {name: self.figures[name, game].scores for name in self.names}
        if not all(each.count for each in scores.values()):
            return []
        top = max(each.mean for each in scores.values())
        return [name for name in scores if math.isclose(scores[name].mean, top, abs_tol=1e-9)]

    def best_scores(self, name: str) -> int:
        """The paper's "Scores": the games in which a variant has the highest mean score."""
        return sum(name in self.best(game) for game in self.titles)

    def score_signs(self, name: str, rival: str) -> list[int]:
        return [self.paired[name, rival, game].score_sign for game in self.titles]

    def win_percent(self, names: Sequence[str]) -> Estimate | None:
        """Of these variants' plays together."""
        figures = [self.figures[name, None] for name in names]
        plays = sum(each.plays for each in figures)
        return win_percent(sum(each.wins or 0 for each in figures), plays) if plays else None

    def score(self, names: Sequence[str]) -> Estimate | None:
        """Likewise. Of several games, each runs from 0 at its lowest play to 1 at its highest."""
        means = {
            game: reduce(Mean.pooled, (self.figures[name, game].scores for name in names), Mean())
            for game in self.titles
        }
        if len(means) == 1:
            return next(iter(means.values())).estimate()
        if not all(mean.count for mean in means.values()):
            return None
        value = variance = 0.0
        for game, mean in means.items():
            lowest = min(self.figures[name, game].lowest for name in self.names)
            span = max(self.figures[name, game].highest for name in self.names) - lowest or 1
            value += (mean.mean - lowest) / span / len(means)
            variance += (mean.error / span / len(means)) ** 2 if mean.count > 1 else math.nan
        if math.isnan(variance):
            return Estimate(value)
        half = student(min(mean.count for mean in means.values()) - 1) * math.sqrt(variance)
        return Estimate(value, value - half, value + half)

    def _correct(self, games: Sequence[str | None]) -> None:
        """All comparisons of wins in these games are one family, and those of scores another."""
        family = [self.paired[*pair, game] for pair in self.rivals for game in games]
        wins = holm([each.p_value for each in family])
        scores = holm([each.score_p_value for each in family])
        for each, of_wins, of_scores in zip(family, wins, scores, strict=True):
            each.corrected_p, each.score_corrected_p = of_wins, of_scores

    def _add(self, game: str, results: dict[str, Result]) -> None:
        for place in (game, None):
            for name, result in results.items():
                self.figures[name, place].add(result)
            for name, rival in self.rivals:
                if name in results and rival in results:
                    self.paired[name, rival, place].add(results[name], results[rival])


def _rivals(variants: Sequence[Variant]) -> list[tuple[str, str]]:
    """A swept variant's only rival is its base."""
    bases = [each for each in variants if not each.swept]
    pairs = [
        (each.name, rival.name)
        for rival, each in combinations(bases, 2)
        if len(bases) <= MAX_ALL_PAIRS or rival is bases[0]
    ]
    return pairs + [
        (each.name, base.name)
        for each in variants
        for base in bases
        if each.swept and (each.origin, each.point) == (base.origin, base.point)
    ]
