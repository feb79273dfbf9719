"""One export, in a process of its own. See `ExportJob`.

The order is a line of JSON on standard input, and the end of that input cancels the export. So
the export also stops, and tidies up, if the window is gone.
"""

import _thread
import json
import os
import signal
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

from core.errors import NeatbenchError
from core.execution.worker import take_input
from core.recording.exports import export_data
from core.recording.reader import Recording
from workbench.export.choices import MEDIA_SUFFIXES, find_genome


def _tell(kind: str, value: object) -> None:
    print(json.dumps([kind, value]), flush=True)


def _watch(orders: IO[bytes]) -> None:
    os.read(orders.fileno(), 1)
    _thread.interrupt_main()


def _export(session: str, out: Path, options: dict[str, Any]) -> None:
    with ExitStack() as stack:
        recording = stack.enter_context(Recording(Path(session)))
        if out.suffix.lower() in MEDIA_SUFFIXES:
            from workbench.export.media import export_media  # slow, and data needs none of it

            others = options.get("other", ())
            options["other"] = [stack.enter_context(Recording(Path(each))) for each in others]
            export_media(recording, out, progress=lambda done: _tell("progress", done), **options)
            return
        if (genome := options.get("genome")) is not None:
            options["index"] = find_genome(recording, genome)
        export_data(recording, out, **options)


def main() -> None:
    orders = take_input()
    session, out, options = json.loads(orders.readline())
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell may have switched it off
    with suppress(KeyboardInterrupt):
        threading.Thread(target=_watch, args=(orders,), daemon=True).start()
        try:
            _export(session, Path(out), options)
        except NeatbenchError as error:
            _tell("error", str(error))
        else:
            _tell("done", out)


if __name__ == "__main__":
    main()
