"""The one run or recording on show. Its parts start runs, edit them and move through them."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from core.execution.workers import core_count
from core.parameters import Value
from core.recording.errors import WriteError
from core.recording.reader import Recording
from core.runs.presets import PAPER
from core.runs.settings import Settings
from workbench.model.driver import Driver
from workbench.model.edits import Edits
from workbench.model.keyboard import Keyboard
from workbench.model.launcher import Launcher
from workbench.model.live import LiveRun
from workbench.model.notice import Notice, failure
from workbench.model.opening import Opening
from workbench.model.playback import Playback
from workbench.model.playhead import Playhead


class Bench(QObject):
    """For the window's thread, which calls `poll` once a frame and `look_around` less often."""

    opened = Signal()  # there is a new `playhead`
    noticed = Signal(object)  # a Notice
    mended = Signal(str)  # notices on this topic no longer hold
    trust_asked = Signal(str, object)  # a warning, and what to call with the answer

    def __init__(self, *, recording: bool = True) -> None:
        super().__init__()
        self.playhead: Playhead | None = None
        self.opening: Opening | None = None
        self.keyboard: Keyboard | None = None
        self.preset = PAPER
        self.drafts: dict[str, Value] = {}  # changes that wait for a restart, a fork or the present
        self.speed = 1.0
        self.shows_sample = False
        self.workers = core_count()
        self.driver = Driver()
        self.runs = Launcher(self, recording)
        self.edits = Edits(self)
        self.playback = Playback(self)
        self._tripped: object = None
        self.driver.start()

    @property
    def live(self) -> LiveRun | None:
        return self.playhead.live if self.playhead else None

    @property
    def recording(self) -> Recording | None:
        """The recording on show, unless it is only the sample that fills a wait."""
        return self.playhead.recording if self.playhead and not self.shows_sample else None

    @property
    def is_editable(self) -> bool:
        """Whether an edit can reach the run on show. Finished training can be given more to do."""
        if self.opening or not (self.playhead and self.live) or self.playhead.past:
            return False
        return self.edits.latest.learns or not self.live.finished

    @property
    def settings(self) -> Settings:
        """Those of the moment on show, or of the run that is starting."""
        if self.opening is not None:
            return self.opening.settings
        if self.playhead is not None and self.playhead.settings is not None:
            return self.playhead.settings
        return self.edits.latest

    @property
    def wanted(self) -> Settings:
        return self.settings.changed(self.drafts) if self.drafts else self.settings

    def show(self, playhead: Playhead, *, sample: bool = False) -> None:
        """Put another run or recording on show, and close the last."""
        self._close_recording()
        self.playhead, self.shows_sample = playhead, sample
        self.keyboard = None
        self.driver.switch(playhead.live)
        if not sample:
            playhead.read_settings()
        self.opened.emit()

    def in_background(self, work: Callable[[], Notice | None]) -> None:
        self.driver.send(work)

    def trip(self, error: Exception) -> None:
        """Stop the playback that met this failure, and report it unless it was the last one."""
        if self.playhead is not None:
            self.playhead.replaying = False
        if self._tripped != (tripped := (self.playhead, str(error))):
            self._tripped = tripped
            self.noticed.emit(failure(error, "view"))

    def flush(self) -> None:
        """Bring the recording up to date, for a command that hands it on. It waits for the disk."""
        _flush(self.live)

    def flush_soon(self) -> Future[None]:
        """The same, on the background thread."""
        return self.driver.submit(_flush, self.live)

    def poll(self) -> None:
        while self.driver.news:
            self.noticed.emit(self.driver.news.popleft())
        self.runs.poll()
        if (playhead := self.playhead) is None:
            return
        self.playback.advance()
        if not self.shows_sample:
            playhead.read_settings()
        self.edits.send()
        self.playback.drive()

    def look_around(self) -> None:
        """What need not be noticed within a frame."""
        self.runs.reload_if_saved()
        if self.playhead is not None:
            self.playhead.read_marks()

    def close(self) -> None:
        self.runs.cancel()
        self._close_recording()
        self.playhead = None
        self.driver.stop()

    def _close_recording(self) -> None:
        if self.playhead is not None and self.playhead.recording is not None:
            self.playhead.recording.close()


def _flush(live: LiveRun | None) -> None:
    if live is not None and live.recorder is not None:
        with suppress(WriteError):  # the run itself reports it
            live.recorder.flush()
