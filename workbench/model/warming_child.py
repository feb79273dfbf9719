"""The process that `Warmer` starts: settings come in as a JSON line, and progress goes out so."""

import json
import os
import threading
from typing import IO

from core.execution.worker import take_input
from core.runs.settings import Settings
from core.runs.warm_up import warm_up


def _end_with_parent(pipe: IO[bytes]) -> None:
    while os.read(pipe.fileno(), 1):
        pass
    os._exit(1)


if __name__ == "__main__":
    orders = take_input()
    settings = Settings().changed(json.loads(orders.readline()))
    threading.Thread(target=_end_with_parent, args=[orders], daemon=True).start()
    warm_up(settings, lambda fraction, text: print(json.dumps([fraction, text]), flush=True))
