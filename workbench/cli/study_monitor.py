"""A study at a terminal: its progress, and Ctrl+C."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Self

from core.studies.running import StudyMonitor
from workbench.cli.options import progress_bar

_LOG_SECONDS = 30  # between lines of progress, where a log takes the place of the bar


class Terminal(StudyMonitor):
    """Notes Ctrl+C and SIGTERM, so that no number of them cuts a result or the report short."""

    def __init__(self) -> None:
        self.signal, self._raises = 0, False
        self._bar, self._logged = progress_bar(), monotonic()
        self._bar.columns = self._bar.columns[:3]  # the runner knows the time left better
        self._task = self._bar.add_task("Starting", start=False)

    def __enter__(self) -> Self:
        numbers = signal.SIGINT, signal.SIGTERM
        self._before = {number: signal.signal(number, self._note) for number in numbers}
        return self

    def __exit__(self, *_: object) -> None:
        self.end_bar()
        for number, handler in self._before.items():
            signal.signal(number, handler)

    def notice(self, text: str) -> None:
        print(text, file=sys.stderr)

    def progress(self, done: int, planned: int, text: str) -> None:
        bar = self._bar
        bar.update(self._task, description=text, completed=done, total=planned)
        bar.start_task(self._task)
        bar.start()
        if not bar.console.is_terminal and monotonic() - self._logged > _LOG_SECONDS:
            print(text, file=sys.stderr, flush=True)
            self._logged = monotonic()

    def end_bar(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def should_stop(self) -> bool:
        return bool(self.signal)

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """Around a long call that may be abandoned."""
        with suppress(KeyboardInterrupt):
            try:
                self._raises = True
                yield
            finally:
                self._raises = False

    compiling = at_once

    def _note(self, number: int, _: object) -> None:
        self.signal = self.signal or number
        if self._raises:
            self._raises = False
            raise KeyboardInterrupt
