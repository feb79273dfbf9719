"""A study's stored results, summed up by variant and game. It may be only partly done."""

import math
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import combinations

from core.studies.plan import Plan, Play
from core.studies.published import Reference, references
from core.studies.result import Result
from core.studies.statistics import Estimate, Mean, mcnemar, win_difference, win_percent
from core.studies.store import Store

MAX_ALL_PAIRS = 6  # with more variants, each is compared with the first only
_CURVE_POINTS = 100


@dataclass
class Figures:
    """One variant's plays of one game, or of all: `plays`, `wins`, `win_percent` and `score`."""

    wins: int | None = None  # None in training and on Atari
    scores: Mean = field(default_factory=Mean)
    ticks: int = 0
    seconds: float = 0.0
    random: Mean = field(default_factory=Mean)  # in training, the controls
    constant: Mean = field(default_factory=Mean)
    curves: list[list[tuple[int, float]]] = field(default_factory=list)

    def add(self, result: Result) -> None:
        if result.win is not None:
            self.wins = (self.wins or 0) + result.win
        self.scores.add(result.reported_score)
        self.ticks += result.ticks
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
    """

    gained: int = 0  # plays that only the variant won
    lost: int = 0
    scores: Mean = field(default_factory=Mean)

    def add(self, result: Result, rival: Result) -> None:
        self.gained += bool(result.win and not rival.win)
        self.lost += bool(rival.win and not result.win)
        self.scores.add(result.reported_score - rival.reported_score)

    def reversed(self) -> "Paired":
        """The rival less the variant."""
        return Paired(self.lost, self.gained, replace(self.scores, mean=-self.scores.mean))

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
        return 0 if self.p_value >= 0.05 else 1 if self.gained > self.lost else -1

    @property
    def score_sign(self) -> int:
        score = self.score
        if score is None or score.low is None or score.high is None:
            return 0
        return (score.low > 0) - (score.high < 0)


class Summary:
    """Its tables are by variant's name and game's name, where the game None is all together."""

    def __init__(self, plan: Plan, store: Store) -> None:
        self.plan, self.study = plan, plan.study
        self.names = names = [variant.name for variant in plan.study.variants]
        self.titles = {game: levels[0].title for game, levels in plan.games.items()}
        self.rivals = [
            (name, rival)
            for rival, name in combinations(names, 2)
            if len(names) <= MAX_ALL_PAIRS or rival == names[0]
        ]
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
        for level, cells in plan.cells.items():
            for repeat in plan.study.seeds:
                found = ((cell.variant.name, store.get(Play(cell, repeat))) for cell in cells)
                self._add(level.game, {name: result for name, result in found if result})

    @property
    def done(self) -> int:
        return sum(self.figures[name, None].plays for name in self.names)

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

    def _add(self, game: str, results: dict[str, Result]) -> None:
        for place in (game, None):
            for name, result in results.items():
                self.figures[name, place].add(result)
            for name, rival in self.rivals:
                if name in results and rival in results:
                    self.paired[name, rival, place].add(results[name], results[rival])
