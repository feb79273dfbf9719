"""The inside of a worker process: jobs come in on standard input, and replies go out."""

import os
import pickle
import queue
import sys
import threading
import traceback
from typing import IO

_NICENESS = 10


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8, "little"))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """The next message, or nothing once the other side has gone."""
    length = int.from_bytes(pipe.read(8), "little")
    message = pipe.read(length)
    return message if len(message) == length else b""


def serve() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a job prints must not end up among the replies
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        while job := receive(requests):
            jobs.put(job)
        os._exit(0)  # the pipe closes when the parent ends, however it ends

    threading.Thread(target=listen, daemon=True).start()
    while True:
        reply = _work(jobs.get())
        try:
            send(replies, reply)
        except OSError:
            os._exit(0)


def _work(job: bytes) -> bytes:
    try:
        function, args, kwargs = pickle.loads(job)
        return pickle.dumps((True, function(*args, **kwargs)))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return pickle.dumps((False, error))
