"""A study from start to end: one plan, or a search's several."""

from collections.abc import Iterator

from core.studies.plan import Plan
from core.studies.store import Store
from core.studies.study import Study
from core.studies.summary import Summary


class Course:
    def __init__(self, study: Study) -> None:
        self._searcher = None
        if study.search:
            from core.studies.search import Searcher  # Optuna is slow to import

            self._searcher = Searcher(study, study.search)
        self._plan = self._searcher.fresh if self._searcher else Plan(study)
        self.planned = self.summary(None).planned
        self.done_before = 0  # the plays of the plans before the latest

    @property
    def only_plan(self) -> Plan | None:
        return None if self._searcher else self._plan

    def plans(self, store: Store) -> Iterator[Plan]:
        """Each in turn, as far as those before it have been played out."""
        for plan in self._searcher.plans(store) if self._searcher else [self._plan]:
            yield plan
            self.done_before += plan.total

    def status(self, of_plan: str) -> str:
        return f"{self._searcher.stage}: {of_plan}" if self._searcher else of_plan

    def summary(self, store: Store | None) -> Summary:
        """Without a store it has no plays, and tells only what the study will write."""
        if self._searcher is None:
            return Summary(self._plan, store)
        return Summary(self._searcher.fresh, store, self._searcher.trials(store))
