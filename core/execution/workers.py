"""Worker processes behind the standard `Executor` interface.

They are fresh interpreters that never import the caller's main module, so a script needs no guard.
Jobs and results cross private pipes; nothing pickled ever reaches a file.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from core.errors import NeatbenchError
from core.execution.worker import receive, send

T = TypeVar("T")
ATTEMPTS = 3  # of one job; a job that kills every worker must not be tried for ever
_EXIT_SECONDS = 5
_WINDOWS_FAULTS = {
    0xC0000005: "an access violation",
    0xC0000017: "out of memory",
    0xC00000FD: "a stack overflow",
}
_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "NUMBA")
_OWN_GROUP: dict[str, Any] = {"process_group": 0}  # so that Ctrl-C reaches only the parent
if sys.platform == "win32":
    _OWN_GROUP = {
        "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP
        | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    }


def core_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Workers(Executor):
    """Low-priority processes, started when first needed, that end when their parent does.

    A dead worker is replaced and its job is run again, so jobs must be free of side effects.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self._jobs: queue.SimpleQueue[tuple[Future[Any], bytes] | None] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._processes: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()
        self._accepting, self._killed = True, False

    @property
    def pids(self) -> list[int]:
        with self._lock:
            return [process.pid for process in self._processes]

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        job = pickle.dumps((fn, args, kwargs))
        with self._lock:
            if not self._accepting:
                raise RuntimeError("These workers have been shut down.")
            self._jobs.put((future, job))
            if len(self._threads) < self.count:
                self._threads.append(threading.Thread(target=self._serve, daemon=True))
                self._threads[-1].start()
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with self._lock:
            self._accepting = False
            with suppress(queue.Empty):
                while cancel_futures:
                    if waiting := self._jobs.get_nowait():
                        waiting[0].cancel()
                        waiting[0].set_running_or_notify_cancel()
            for _ in self._threads:
                self._jobs.put(None)
        for thread in self._threads if wait else ():
            thread.join()

    def close(self) -> None:
        """End the workers at once, in the middle of their jobs if need be."""
        with self._lock:
            self._killed = True
            for process in self._processes:
                process.kill()
        self.shutdown(cancel_futures=True)

    def _serve(self) -> None:
        """Feed one worker. This thread only waits on pipes, so it leaves the GIL alone."""
        process = None
        for future, job in iter(self._jobs.get, None):
            if not future.set_running_or_notify_cancel():
                continue
            try:
                for _ in range(ATTEMPTS):
                    process = process or self._start_worker()
                    if reply := _exchange(process, job):
                        break
                    with suppress(subprocess.TimeoutExpired):  # or our kill would hide the cause
                        process.wait(_EXIT_SECONDS)
                    code = process.returncode
                    self._stop_worker(process)
                    process = None
                else:
                    raise NeatbenchError(
                        f"{ATTEMPTS} workers in a row died on the same job. "
                        f"The last {_describe_exit(code)}."
                    )
                succeeded, result = pickle.loads(reply)
                (future.set_result if succeeded else future.set_exception)(result)
            except Exception as error:
                future.set_exception(CancelledError() if self._killed else error)
        if process is not None:
            self._stop_worker(process)

    def _start_worker(self) -> "subprocess.Popen[bytes]":
        places = [Path(__file__).parents[2], *(Path(place).absolute() for place in sys.path)]
        environment = {
            **os.environ,
            **{f"{library}_NUM_THREADS": "1" for library in _THREAD_LIMITS},
            "VECLIB_MAXIMUM_THREADS": "1",
            "PYTHONPATH": os.pathsep.join(map(str, places)),
        }
        command = [sys.executable, "-P", "-c", "from core.execution.worker import serve; serve()"]
        with self._lock:
            if self._killed:
                raise CancelledError
            process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
                **_OWN_GROUP,
            )
            self._processes.append(process)
        return process

    def _stop_worker(self, process: "subprocess.Popen[bytes]") -> None:
        with self._lock:
            self._processes.remove(process)
        process.kill()
        with suppress(OSError), process:  # closes the pipes
            pass
        process.wait()


def _describe_exit(code: int | None) -> str:
    """How a process ended, by its return code."""
    if code is None:
        return "closed its pipe"
    if code in _WINDOWS_FAULTS:
        return f"ended with exit code 0x{code:X} ({_WINDOWS_FAULTS[code]})"
    if code >= 0:
        return f"ended with exit code {code}"
    name = {each.value: each.name for each in signal.Signals}.get(-code, f"signal {-code}")
    if name == "SIGKILL":
        return "was killed by SIGKILL: the machine may be out of memory, or someone stopped it"
    return f"was ended by {name} ({str(signal.strsignal(-code)).lower()})"


def _exchange(process: "subprocess.Popen[bytes]", job: bytes) -> bytes:
    """A worker's reply to a job, or nothing if it died."""
    assert process.stdin and process.stdout
    try:
        send(process.stdin, job)
        return receive(process.stdout)
    except OSError:
        return b""
