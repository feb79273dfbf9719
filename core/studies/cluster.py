"""Dask distributed, behind the interface that local workers have."""

import logging
from collections.abc import Callable
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import suppress
from functools import cache
from time import monotonic
from typing import Any

from threadpoolctl import threadpool_limits

from core.errors import NeatbenchError
from core.studies.fingerprint import all_libraries, fingerprint, require

CONNECT_SECONDS = 10


class Cluster(Executor):
    """A running scheduler's workers. Dask hands a lost worker's jobs to the others."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise NeatbenchError(
                "--cluster needs Dask. Install neatbench with its `cluster` extra."
            ) from None
        self._address = address
        self._code = fingerprint(all_libraries())
        # Whatever Dask's client would log comes back to us as an error.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self._client = Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            reason = str(error).partition("\n")[0]
            raise NeatbenchError(f"No Dask scheduler answers at {address!r}: {reason}.") from None
        self._jobs: dict[Future[Any], Any] = {}  # Dask forgets a job that nobody holds
        self._threads, self._counted = 0, -1e9

    @property
    def count(self) -> int:
        """How many jobs can run at once just now. Workers come and go."""
        if monotonic() - self._counted > 1:
            try:
                self._threads = sum(self._client.nthreads().values())
            except (OSError, RuntimeError):
                raise self._lost() from None
            self._counted = monotonic()
        return self._threads

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if self._client.status != "running":
            raise self._lost()
        future: Future[Any] = Future()
        # One opaque argument, or Dask would search the arguments for keys and tasks of its own.
        job = self._client.submit(_Job(self._code, fn, args, kwargs), pure=False)
        self._jobs[future] = job
        job.add_done_callback(lambda job: self._deliver(job, future))
        future.add_done_callback(self._jobs.pop)
        return future

    def close(self) -> None:
        """Withdraw the jobs that wait, and leave the cluster running."""
        for future in list(self._jobs):
            future.cancel()
        self._client.close()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self.close()

    def _deliver(self, job: Any, future: Future[Any]) -> None:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        with suppress(InvalidStateError):  # it was cancelled meanwhile
            try:
                result = job.result()
            except KilledWorker:
                text = "One job ended every worker that tried it. Their logs may say why."
                future.set_exception(NeatbenchError(text))
            except FutureCancelledError:
                future.set_exception(self._lost())
            except ModuleNotFoundError as error:
                text = f"A worker cannot import {error.name}. Install neatbench on every worker."
                future.set_exception(NeatbenchError(text))
            except OSError as error:  # the job's own, or the link broke as its result was fetched
                future.set_exception(error if job.status == "error" else self._lost())
            except Exception as error:
                future.set_exception(error)
            else:
                future.set_result(result)

    def _lost(self) -> NeatbenchError:
        return NeatbenchError(f"The Dask scheduler at {self._address} is gone.")


class _Job:
    def __init__(self, code: str, fn: Callable[..., Any], *arguments: Any) -> None:
        self._code, self._fn, self._arguments = code, fn, arguments

    def __call__(self) -> Any:
        require(all_libraries(), self._code)
        args, kwargs = self._arguments
        _limit_threads()
        return self._fn(*args, **kwargs)


@cache
def _limit_threads() -> None:
    """As in local workers, or sums would round differently."""
    threadpool_limits(1)
