"""The one background thread: it steps the run, and takes commands between steps."""

import queue
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QThread

from core.recording import sessions
from core.recording.recorder import Recorder
from core.runs.run import Run
from workbench.model.live import LiveRun
from workbench.model.notice import Notice, failure

Opener = Callable[[], tuple[Run, Recorder | None]]


class Driver(QThread):
    def __init__(self) -> None:
        super().__init__()
        self.news: deque[Notice] = deque(maxlen=100)
        self._commands: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._live: LiveRun | None = None

    def send(self, command: Callable[..., object], *arguments: object) -> None:
        """Have the thread call this between two steps. A notice or an error from it is news."""
        self._commands.put(partial(command, *arguments))

    def submit(self, command: Callable[..., object], *arguments: object) -> Future[None]:
        """`send`, with a future that is done once the command has ended, well or not."""
        ended: Future[None] = Future()
        self.send(command, *arguments)
        self.send(ended.set_result, None)
        return ended

    def open(self, opener: Opener) -> Future[LiveRun]:
        """Start a run, paused. The current one goes on until `switch` replaces it."""
        opening: Future[LiveRun] = Future()
        self.send(self._open, opener, opening)
        return opening

    def abandon(self, opening: Future[LiveRun]) -> None:
        """Give up a run that was asked for, whether or not it has started by now."""
        if not opening.cancel():
            self.send(lambda: None if opening.exception() else opening.result().close())

    def switch(self, live: LiveRun | None) -> None:
        """Close the current run, and step this one from now on."""
        self.send(self._switch, live)

    def stop(self) -> None:
        """Close the run, and wait for the thread to end."""
        self.switch(None)
        self.send(self.requestInterruption)
        self.wait()

    def run(self) -> None:
        while not self.isInterruptionRequested():
            try:
                if isinstance(result := self._take()(), Notice):
                    self.news.append(result)
            except Exception as error:
                self.news.append(failure(error))

    def _take(self) -> Callable[[], object]:
        if self._live is None:
            return self._commands.get()
        try:
            return self._commands.get(timeout=self._live.wait())
        except queue.Empty:
            return self._live.step

    def _open(self, opener: Opener, opening: Future[LiveRun]) -> None:
        if opening.set_running_or_notify_cancel():
            try:
                opening.set_result(LiveRun(*opener(), self.news))
            except Exception as error:
                opening.set_exception(error)

    def _switch(self, live: LiveRun | None) -> None:
        old, self._live = self._live, live
        if old is not None:
            old.close()
            sessions.prune()
