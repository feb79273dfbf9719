import os
import signal
import subprocess
import sys
import time
from concurrent.futures import CancelledError
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from core.errors import NeatbenchError
from core.execution.workers import Workers


def until(condition):
    while not condition():
        time.sleep(0.01)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_results_and_errors_come_back():
    with Workers(2) as workers:
        assert list(workers.map(pow, range(50), [2] * 50)) == [n * n for n in range(50)]
        assert workers.submit(print, "this is not a reply", flush=True).result() is None
        assert workers.submit(bytes, 3_000_000).result() == bytes(3_000_000)
        with pytest.raises(ZeroDivisionError):
            workers.submit(divmod, 1, 0).result()
        pids = workers.pids
    assert pids and not any(map(psutil.pid_exists, pids))


def test_workers_give_way_and_keep_to_one_thread():
    with Workers(1) as workers:
        assert workers.submit(os.nice, 0).result() == min(os.nice(0) + 10, 19)
        assert workers.submit(os.getenv, "OPENBLAS_NUM_THREADS").result() == "1"


def test_a_killed_workers_job_is_run_again(tmp_path):
    marker = tmp_path / "begun"
    job = f"import os, time\nif not os.path.exists({str(marker)!r}):\n"
    job += f"    open({str(marker)!r}, 'w'); time.sleep(300)"
    with closing(Workers(1)) as workers:
        future = workers.submit(exec, job)
        until(marker.exists)
        [first] = workers.pids
        psutil.Process(first).kill()
        assert future.result(60) is None
        assert workers.submit(os.getpid).result() != first


def test_a_job_that_kills_every_worker_fails_alone():
    with Workers(1) as workers:
        with pytest.raises(NeatbenchError, match=r"3 workers in a row died .*exit code 7"):
            workers.submit(os._exit, 7).result()
        assert workers.submit(abs, -1).result() == 1


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        ((os._exit, 1), "exit code 1"),
        ((signal.raise_signal, signal.SIGSEGV), r"SIGSEGV \(segmentation fault"),
        ((signal.raise_signal, signal.SIGKILL), "SIGKILL: the machine may be out of memory"),
        ((sys.exit, 3), r"called exit\(3\)"),
        ((exec, "class Own(Exception): pass\nraise Own('why')", {}), "failed: Own: why"),
    ],
)
def test_a_workers_end_names_its_cause(job, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # for any core dump
    with Workers(1) as workers, pytest.raises(NeatbenchError, match=cause) as caught:
        workers.submit(*job).result()
    assert ("memory" in str(caught.value)) == ("SIGKILL" in cause)


def test_no_thread_of_a_worker_waits_on_its_standard_input():
    with Workers(1) as workers:
        assert os.path.samestat(workers.submit(os.fstat, 0).result(), Path(os.devnull).stat())


def test_close_does_not_wait_for_jobs():
    workers = Workers(1)
    pid = workers.submit(os.getpid).result()
    running, queued = (workers.submit(time.sleep, 3000) for _ in range(2))
    until(running.running)
    workers.close()
    assert isinstance(running.exception(), CancelledError) and queued.cancelled()
    assert not psutil.pid_exists(pid)


def test_workers_end_with_a_killed_parent_that_needs_no_main_guard():
    script = (
        "import os, time; from core.execution.workers import Workers; w = Workers(1)\n"
        "pid = w.submit(os.getpid).result(); w.submit(time.sleep, 3000)\n"
        "time.sleep(0.1); print(pid, flush=True); time.sleep(3000)"
    )
    root = Path(__file__).parents[2]
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=root, stdout=subprocess.PIPE
    ) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    deadline = time.monotonic() + 60
    until(lambda: has_ended(worker) or time.monotonic() > deadline)
    assert has_ended(worker)
