"""The process that `Warmer` starts: settings come in as a JSON line, and progress goes out so."""

import json
import os
import sys
import threading

from core.runs.settings import Settings
from core.runs.warm_up import warm_up


def _end_with_parent() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(1)


if __name__ == "__main__":
    settings = Settings().changed(json.loads(sys.stdin.readline()))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    warm_up(settings, lambda fraction, text: print(json.dumps([fraction, text]), flush=True))
