"""The thread that drives a study's workers and reads its results."""

import traceback
from contextlib import closing
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QObject, QThread, Signal

from core.errors import NeatbenchError
from core.execution.workers import Workers
from core.runs.warm_up import is_warm
from core.studies.course import Course
from core.studies.earlier import LABEL, earlier_plan
from core.studies.plan import Plan
from core.studies.report import in_the_way, obstacles, write_report
from core.studies.runner import Runner
from core.studies.store import Store
from core.studies.study import Study
from core.studies.summary import Summary


class StudyThread(QThread):
    """Stop it with `requestInterruption`. It writes the report however far it got."""

    planned = Signal(object)  # the Plan; a search has several in turn
    arrived = Signal(object)  # a list of (Play, Result)
    summed = Signal(object, str)  # the Summary so far, and the status
    reported = Signal(object)  # the Path of each file written, by its kind
    failed = Signal(str)

    def __init__(
        self, study: Study, folder: Path, workers: int, parent: QObject, *, earlier: bool = False
    ) -> None:
        """With `earlier`, it plays nothing and reads what an earlier release stored."""
        super().__init__(parent)
        self._study, self._folder, self._workers = study, folder, workers
        self._earlier = earlier
        self.wants_report = False  # set it to have one written while the study goes on

    def run(self) -> None:
        try:
            course = Course(self._study)
            if theirs := obstacles(course.summary(None), self._folder, self._folder):
                raise NeatbenchError(f"{in_the_way(theirs)} Move or rename it first.")
            with closing(Store(self._folder)) as store:
                (self._read_earlier if self._earlier else self._drive)(course, store)
        except NeatbenchError as error:
            self.failed.emit(str(error))
        except Exception as error:  # a fault of ours must not take the window with it
            traceback.print_exc()
            self.failed.emit(f"The study failed: {error!r}")

    def _begin(self, plan: Plan, store: Store) -> int:
        """Show the plays that are stored, and count them."""
        stored = [(play, found) for play in plan.plays() if (found := store.get(play))]
        self.planned.emit(plan)
        self.arrived.emit(stored)
        return len(stored)

    def _read_earlier(self, course: Course, store: Store) -> None:
        if not (plan := course.only_plan and earlier_plan(course.only_plan, store)):
            raise NeatbenchError("No earlier release has stored results for this study.")
        status = f"{LABEL}: {self._begin(plan, store):,} of {plan.total:,} plays"
        self._sum(Summary(plan, store), store, status, report=True)

    def _drive(self, course: Course, store: Store) -> None:
        with closing(Workers(self._workers)) as workers:
            for plan in course.plans(store):
                self._begin(plan, store)
                self._play(course, plan, store, workers)
        summary = course.summary(store)
        ending = "Finished" if summary.done == summary.planned else "Stopped"
        self._sum(
            summary, store, f"{ending}: {summary.done:,} of {summary.planned:,} plays", report=True
        )

    def _play(self, course: Course, plan: Plan, store: Store, workers: Workers) -> None:
        runner, due = Runner(plan, store, workers), 0.0
        is_cold = not is_warm(next(plan.plays()).settings) and not course.done_before
        while not (runner.finished or self.isInterruptionRequested()):
            if (started := monotonic()) > due or self.wants_report:
                is_compiling = is_cold and runner.done == runner.reused
                status = (
                    "Compiling; this is needed once"
                    if is_compiling
                    else course.status(runner.status)
                )
                self._sum(course.summary(store), store, status, report=self.wants_report)
                # Summing holds the GIL, so a large study does it less often.
                due = started + max(0.5, 20 * (monotonic() - started))
            if results := runner.step(workers.count):
                self.arrived.emit(results)

    def _sum(self, summary: Summary, store: Store, status: str, *, report: bool) -> None:
        self.summed.emit(summary, status)
        if report:
            self.wants_report = False
            self.reported.emit(write_report(summary, store))
