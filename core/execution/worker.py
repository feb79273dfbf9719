"""The inside of a worker process: jobs come in on standard input, and replies go out."""

import os
import pickle
import queue
import sys
import threading
import traceback
from typing import IO

from core.errors import NeatbenchError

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


def take_input() -> IO[bytes]:
    """Standard input, moved aside for a thread to wait on.

    On Windows a library that is being loaded looks at standard input, and hangs behind a read.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return pipe


def serve() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    requests, replies = take_input(), os.fdopen(os.dup(1), "wb")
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
    except SystemExit as error:
        return pickle.dumps((False, NeatbenchError(f"A worker's job called exit({error.code!r}).")))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        try:
            pickle.loads(reply := pickle.dumps((False, error)))
        except Exception:  # a user's own kind of error may not survive the trip
            cause = f"A worker's job failed: {type(error).__name__}: {error}"
            return pickle.dumps((False, NeatbenchError(cause)))
        return reply
