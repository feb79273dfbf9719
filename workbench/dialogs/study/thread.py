"""The thread that drives a study's workers and reads its results."""

import traceback
from contextlib import closing
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QObject, QThread, Signal

from core.errors import NeatbenchError
from core.execution.workers import Workers
from core.runs.warm_up import is_warm
from core.studies.earlier import LABEL, earlier_plan
from core.studies.plan import Plan
from core.studies.report import in_the_way, obstacles, write_report
from core.studies.runner import Runner
from core.studies.store import Store
from core.studies.study import Study
from core.studies.summary import Summary


class StudyThread(QThread):
    """Stop it with `requestInterruption`. It writes the report however far it got."""

    planned = Signal(object)  # the Plan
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
            plan = Plan(self._study)
            with closing(Store(self._folder)) as store:
                if self._earlier:
                    self._read_earlier(plan, store)
                else:
                    self._drive(plan, store)
        except NeatbenchError as error:
            self.failed.emit(str(error))
        except Exception as error:  # a fault of ours must not take the window with it
            traceback.print_exc()
            self.failed.emit(f"The study failed: {error!r}")

    def _begin(self, plan: Plan, store: Store) -> int:
        """Show the plays that are stored, and count them."""
        if theirs := obstacles(plan, self._folder, self._folder):
            raise NeatbenchError(f"{in_the_way(theirs)} Move or rename it first.")
        stored = [(play, found) for play in plan.plays() if (found := store.get(play))]
        self.planned.emit(plan)
        self.arrived.emit(stored)
        return len(stored)

    def _read_earlier(self, plan: Plan, store: Store) -> None:
        if (earlier := earlier_plan(plan, store)) is None:
            raise NeatbenchError("No earlier release has stored results for this study.")
        done = self._begin(earlier, store)
        self._sum(earlier, store, f"{LABEL}: {done:,} of {plan.total:,} plays", report=True)

    def _drive(self, plan: Plan, store: Store) -> None:
        self._begin(plan, store)
        with closing(Workers(self._workers)) as workers:
            runner, due = Runner(plan, store, workers), 0.0
            is_cold = not is_warm(next(plan.plays()).settings)
            while not (runner.finished or self.isInterruptionRequested()):
                if (started := monotonic()) > due or self.wants_report:
                    is_compiling = is_cold and runner.done == runner.reused
                    status = "Compiling; this is needed once" if is_compiling else runner.status
                    self._sum(plan, store, status, report=self.wants_report)
                    # Summing holds the GIL, so a large study does it less often.
                    due = started + max(0.5, 20 * (monotonic() - started))
                if results := runner.step(workers.count):
                    self.arrived.emit(results)
        ending = "Finished" if runner.finished else "Stopped"
        self._sum(plan, store, f"{ending}: {runner.done:,} of {plan.total:,} plays", report=True)

    def _sum(self, plan: Plan, store: Store, status: str, *, report: bool) -> None:
        summary = Summary(plan, store)
        self.summed.emit(summary, status)
        if report:
            self.wants_report = False
            self.reported.emit(write_report(summary, store))
