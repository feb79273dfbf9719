"""Wait for jobs in short steps, so that whoever drives a run can stop between them."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Executor, wait
from contextlib import closing
from time import monotonic
from typing import Any, TypeVar

from core.contracts.work import Work

T = TypeVar("T")
R = TypeVar("R")
SLICE = 0.1  # seconds


def gather(
    executor: Executor | None,
    jobs: Sequence[Callable[[], Any]],
    arrive: Callable[[int, Any], object] = lambda *_: None,
) -> Work[list[Any]]:
    """The jobs' results, in the jobs' order. With no executor they are run here.

    `arrive` is told each job's place and result as soon as it is there.
    """
    if executor is None:
        results: list[Any] = []
        due = monotonic() + SLICE
        for job in jobs:
            if monotonic() > due:
                yield len(results) / len(jobs)
                due = monotonic() + SLICE
            results.append(job())
            arrive(len(results) - 1, results[-1])
        return results
    futures = {executor.submit(job): place for place, job in enumerate(jobs)}
    waiting = set(futures)
    try:
        while True:
            done, waiting = wait(waiting, SLICE, FIRST_EXCEPTION)
            for future in done:
                arrive(futures[future], future.result())
            if not waiting:
                return [future.result() for future in futures]
            yield 1 - len(waiting) / len(jobs)
    finally:
        for future in waiting:
            future.cancel()


def during(work: Work[T], report: Callable[[float], R]) -> Generator[R, None, T]:
    """The same work, yielding what `report` makes of each share."""
    with closing(work):
        while True:
            try:
                share = next(work)
            except StopIteration as end:
                return end.value
            yield report(share)


def finish(work: Generator[Any, None, T]) -> T:
    """Drive some work to its end."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value
