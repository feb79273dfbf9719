"""Run a study from start to report, for scripts and for `neatbench study`."""

import math
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

from core.errors import NeatbenchError, suggestion
from core.execution.workers import Workers, core_count
from core.runs.warm_up import is_warm, warm_up
from core.studies.course import Course
from core.studies.earlier import earlier_plan
from core.studies.file import load_study
from core.studies.report import check_report, write_report
from core.studies.runner import Runner
from core.studies.store import Store, default_folder
from core.studies.study import Study
from core.studies.summary import Figures, Paired, Summary
from core.studies.tables import as_data

_EARLIER = "Results of an earlier release are kept apart. --earlier reports on them."


class StudyMonitor:
    """Follows a study. This one does nothing: subclass it, and pass an instance to `run_study`.

    Example:
        >>> class Printer(StudyMonitor):
        ...     def notice(self, text):
        ...         print(text)
    """

    def notice(self, text: str) -> None:
        """A sentence for the user, such as how many plays were stored already."""

    def progress(self, done: int, planned: int, text: str) -> None:
        """Called several times a second, with the counts of plays and the state in words."""

    def should_stop(self) -> bool:
        """True ends the study, with a report on the plays so far."""
        return False

    def compiling(self) -> AbstractContextManager[object]:
        """Entered while kernels compile, which takes long and is safe to abandon."""
        return nullcontext()


@dataclass(frozen=True)
class StudyResult:
    """A study's figures, from the plays that are stored.

    Example:
        >>> result.figures("rhNEAT").win_percent
        >>> result.difference("RHEA", "rhNEAT").p_value
    """

    summary: Summary = field(repr=False)
    files: Mapping[str, Path]  # by their keys in `neatbench study --json`

    @property
    def variants(self) -> tuple[str, ...]:
        return tuple(self.summary.names)

    @property
    def games(self) -> tuple[str, ...]:
        return tuple(self.summary.titles)

    @property
    def plays(self) -> int:
        return self.summary.done

    @property
    def planned(self) -> int:
        return self.summary.planned

    @property
    def complete(self) -> bool:
        return self.plays == self.planned

    @property
    def earlier_release(self) -> bool:
        """Whether the plays are those of an earlier release."""
        return self.summary.plan.is_earlier

    def figures(self, variant: str, game: str | None = None) -> Figures:
        """A variant's plays of one game, or of all.

        Raises:
            NeatbenchError: If the study has no such variant or game.
        """
        return self.summary.figures[self._variant(variant), self._game(game)]

    def difference(self, variant: str, rival: str, game: str | None = None) -> Paired:
        """A variant less a rival, over the plays that both have finished.

        Raises:
            NeatbenchError: If a name is unknown, or the two were not compared. With more than six
                variants, each is compared with the first only, and in a sweep with its base.
        """
        one, other, game = self._variant(variant), self._variant(rival), self._game(game)
        if (one, other) in self.summary.rivals:
            return self.summary.paired[one, other, game]
        if (other, one) in self.summary.rivals:
            return self.summary.paired[other, one, game].reversed()
        raise NeatbenchError(f"The study does not compare {one!r} with {other!r}.")

    def to_data(self) -> dict[str, Any]:
        """All the figures and the files' paths, as `neatbench study --json` prints them."""
        places = {key: str(file.absolute()) for key, file in self.files.items()}
        return as_data(self.summary) | places

    def _variant(self, name: str) -> str:
        return _spelled("variant", name, self.variants)

    def _game(self, name: str | None) -> str | None:
        return None if name is None else _spelled("game", name, self.games)


def run_study(
    study: Study | str | Path,
    *,
    out: str | Path | None = None,
    workers: int | Executor = 1,
    hours: float | None = None,
    overwrite: bool = False,
    monitor: StudyMonitor | None = None,
) -> StudyResult:
    """Play what is not yet stored of a study, and write its report, as `neatbench study` does.

    Each result is stored as it arrives, so the same call goes on after any interruption.

    Args:
        study: From `load_study`, or a name or file that it takes.
        out: The folder of results and reports; by default `studies` in neatbench's data folder.
        workers: The number of processes, 0 to play in this one, or an executor to borrow.
        hours: Stop and report after this long.
        overwrite: Whether the report may replace files that no study wrote.
        monitor: Is told of progress, and may stop the study.

    Raises:
        NeatbenchError: If the study is wrong, a file is in the way of its report, or a play fails.

    Example:
        >>> result = run_study(load_study("small", repeats=2), out="results", workers=2)
        >>> result.complete
        True
    """
    course, folder, monitor = _course(study), _folder(out), monitor or StudyMonitor()
    check_report(course.summary(None), folder, folder, overwrite=overwrite)
    with closing(Store(folder)) as store:
        try:
            with _executor(workers) as executor:
                _play(course, store, executor, math.inf if hours is None else hours, monitor)
        except NeatbenchError:
            if not monitor.should_stop():  # a batch system ends the cluster along with us
                raise
        return _result(course.summary(store), store, overwrite)


def report_study(
    study: Study | str | Path,
    *,
    out: str | Path | None = None,
    earlier: bool = False,
    overwrite: bool = False,
    monitor: StudyMonitor | None = None,
) -> StudyResult:
    """Play nothing, and write the report on what is stored, as `neatbench study --report` does.

    Args:
        study, out, overwrite, monitor: As for `run_study`.
        earlier: Report on an earlier release's results. So it does if they are all there is.

    Raises:
        NeatbenchError: If the study is wrong, a file is in the way of its report, or `earlier`
            finds no results.

    Example:
        >>> report_study("small", out="results").files["report"]
    """
    course, monitor = _course(study), monitor or StudyMonitor()
    with closing(Store(_folder(out))) as store:
        for _ in course.plans(store):  # a search goes as far as its stored plays
            pass
        summary, old = (
            course.summary(store),
            course.only_plan and earlier_plan(course.only_plan, store),
        )
        if old is None and earlier:
            raise NeatbenchError(
                f"{store.file} has no results of an earlier release for this study."
            )
        if old and (earlier or not summary.done):
            summary = Summary(old, store)
        elif old:
            monitor.notice(_EARLIER)
        return _result(summary, store, overwrite)


def _course(study: Study | str | Path) -> Course:
    return Course(study if isinstance(study, Study) else load_study(study))


def _folder(out: str | Path | None) -> Path:
    return default_folder() if out is None else Path(out)


@contextmanager
def _executor(workers: int | Executor) -> Iterator[Executor]:
    if isinstance(workers, Executor):
        yield workers
    else:
        with closing(Workers(workers)) if workers else ThreadPoolExecutor(1) as executor:
            yield executor


def _play(
    course: Course, store: Store, executor: Executor, hours: float, monitor: StudyMonitor
) -> None:
    deadline, told = None, set()
    for plan in course.plans(store):
        with closing(Runner(plan, store, executor)) as runner:

            def report(text: str, runner: Runner = runner) -> None:
                monitor.progress(course.done_before + runner.done, course.planned, text)

            for notice in runner.notices if course.only_plan else runner.game_notices:
                if notice not in told:
                    monitor.notice(notice)
                    told.add(notice)
            if runner.finished or monitor.should_stop():
                continue
            if deadline is None:
                if course.only_plan and earlier_plan(plan, store):
                    monitor.notice(_EARLIER)
                report("Starting")
                with monitor.compiling():  # once here, and not in every worker
                    if not is_warm(settings := next(plan.plays()).settings):
                        warm_up(settings, lambda _, text: report(text))
                deadline = monotonic() + 3600 * hours
            while not (runner.finished or monitor.should_stop()) and monotonic() < deadline:
                runner.step(count := getattr(executor, "count", core_count()))
                report(course.status(runner.status) + ("" if count else "; waiting for workers"))


def _result(summary: Summary, store: Store, overwrite: bool) -> StudyResult:
    return StudyResult(summary, write_report(summary, store, overwrite=overwrite))


def _spelled(kind: str, name: str, known: tuple[str, ...]) -> str:
    for each in known:
        if each.lower() == name.strip().lower():
            return each
    hint = suggestion(name, known) or f" There are: {', '.join(known)}."
    raise NeatbenchError(f"The study has no {kind} {name!r}.{hint}")
