"""A search over settings with Optuna, as plans of a few trials and then one for its winner.

It keeps nothing of its own. Told the same results, it proposes the same trials, so it goes on from
the stored plays.
"""

import math
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import optuna
from optuna import distributions

from core.errors import NeatbenchError
from core.parameters import Value
from core.studies.file_values import are_ends
from core.studies.plan import Plan, check_course
from core.studies.store import Store
from core.studies.study import MAX_PLAYS, Search, Study, Variant
from core.studies.summary import Summary, Trials

WINNER = "Best found"
_WIDE = 20  # a range whose high end is this many times its low one is searched by ratio
_RANDOM_SHARE, _MOST_RANDOM = 3, 10  # one trial in so many, at the start, is drawn at random


class Searcher:
    def __init__(self, study: Study, search: Search) -> None:
        self._study, self._search, self._base = study, search, study.variants[0]
        self._each = Plan(study).total  # a trial's plays
        if self._each * search.trials > MAX_PLAYS:
            raise NeatbenchError(f"The search has over {MAX_PLAYS:,} plays, which is the limit.")
        self._variants: list[Variant] = []
        self._values: dict[str, float] = {}
        self._refused = 0  # trials whose values do not go together
        self._tried: Plan | None = None
        self.stage = ""  # in words
        self.fresh = self._fresh_plan()  # on seeds that no trial has had
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        with warnings.catch_warnings(action="ignore"):  # Optuna 4 calls two of these experimental
            sampler = optuna.samplers.TPESampler(
                seed=study.first_seed, multivariate=True, constant_liar=True,
                n_startup_trials=min(search.trials // _RANDOM_SHARE + 1, _MOST_RANDOM),
            )  # fmt: skip
        self._optuna = optuna.create_study(direction="maximize", sampler=sampler)

    def plans(self, store: Store) -> Iterator[Plan]:
        """It ends early if one has not been played out when the next is asked for."""
        search = self._search
        ranges = {key: _distribution(values) for key, values in search.ranges.items()}
        for first in range(0, search.trials, search.at_once):
            last = min(first + search.at_once, search.trials)
            asked = [self._optuna.ask(ranges) for _ in range(first, last)]
            if not (batch := {each: made for each in asked if (made := self._variant(each))}):
                continue
            self._variants += batch.values()
            self.stage = f"Trials {first + 1} to {last} of {search.trials}"
            yield (plan := Plan(replace(self._study, search=None, variants=tuple(batch.values()))))
            if (summary := Summary(plan, store)).done < plan.total:
                return
            for trial, variant in batch.items():
                self._values[variant.name] = self._value(summary, variant.name)
                self._optuna.tell(trial, self._values[variant.name])
        if not self._variants:
            raise NeatbenchError(f"No trial's values go together. {self._refusal}")
        best = max(self._variants, key=lambda variant: self._values[variant.name])
        self.fresh = self._fresh_plan(replace(best, name=WINNER))
        self.stage = "The winner on fresh seeds"
        yield self.fresh

    def trials(self, store: Store | None) -> Trials:
        variants = tuple(self._variants)
        if variants and not (self._tried and self._tried.study.variants == variants):
            self._tried = Plan(replace(self._study, search=None, variants=variants))
        planned = self._each * (self._search.trials - self._refused)
        summary = Summary(self._tried, store) if self._tried else None
        return Trials(self._search, summary, planned, dict(self._values), self._importance())

    def _fresh_plan(self, *winner: Variant) -> Plan:
        study = self._study
        first, repeats = study.seeds.stop, self._search.fresh_repeats or study.repeats
        variants = self._base, *winner
        return Plan(
            replace(study, search=None, variants=variants, first_seed=first, repeats=repeats)
        )

    def _variant(self, trial: optuna.Trial) -> Variant | None:
        """Numbers are rounded to be read, but stay within their range."""
        point = dict(trial.params)
        for key, ends in self._search.ranges.items():
            if are_ends(ends) and isinstance(point[key], float):
                point[key] = min(max(float(f"{point[key]:.3g}"), ends[0]), ends[1])
        name, values = f"Trial {trial.number + 1}", {**self._base.values, **point}
        variant = replace(self._base, name=name, values=values, point=point)
        try:
            for game in self._study.games:
                check_course(variant, variant.settings(game))
        except NeatbenchError as error:
            self._optuna.tell(trial, state=optuna.trial.TrialState.FAIL)
            self._refused, self._refusal = self._refused + 1, str(error)
            return None
        return variant

    def _value(self, summary: Summary, name: str) -> float:
        """Scores count by ratio, so that no one game rules. Beside wins, they only settle ties."""
        score = fmean(
            math.asinh(summary.figures[name, game].scores.mean) for game in summary.titles
        )
        wins = summary.figures[name, None].wins
        if wins is None or self._search.goal == "score":
            return score
        return wins + math.atan(score) / math.pi

    def _importance(self) -> dict[str, float]:
        if len(set(self._values.values())) < 2:
            return {}
        with warnings.catch_warnings(action="ignore"):
            evaluator = optuna.importance.PedAnovaImportanceEvaluator()
            return optuna.importance.get_param_importances(self._optuna, evaluator=evaluator)


def _distribution(values: Sequence[Value]) -> distributions.BaseDistribution:
    if not are_ends(values):
        return distributions.CategoricalDistribution(values)
    low, high = map(float, values)
    is_wide = 0 < _WIDE * low <= high
    if isinstance(values[0], int):
        return distributions.IntDistribution(int(low), int(high), log=is_wide)
    return distributions.FloatDistribution(low, high, log=is_wide)
