"""For each line `kind path` that it reads, records a run in a new process, to be killed.

It prints that process's id once the file exists, and "gone" when it has died. Forking saves
loading the kernels twenty times.
"""

import os
import sys
import time

from core import Recorder
from tests.recording.helpers import PLAY, TRAINING, begin, drive

RUNS = {"play": PLAY, "training": TRAINING | {"training.generations": 5, "training.tune": 10_000}}


def record_for_ever(values, path):
    run = begin(values)
    recorder = Recorder(run, path)
    print(os.getpid(), flush=True)
    end = time.monotonic() + 60  # in case the test dies first
    while time.monotonic() < end:
        recorder.add(run.step())
        recorder.flush()  # so that most kills land inside a commit


if __name__ == "__main__":
    for values in RUNS.values():
        drive(begin(values), until=7)
    for line in sys.stdin:
        kind, path = line.strip().split(" ", 1)
        if not (child := os.fork()):
            try:
                record_for_ever(RUNS[kind], path)
            finally:
                os._exit(1)
        os.waitpid(child, 0)
        print("gone", flush=True)
