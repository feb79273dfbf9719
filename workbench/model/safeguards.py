"""What keeps a user from losing a run, or a disk."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from core.recording import sessions
from workbench.model.bench import Bench
from workbench.model.live import LiveRun
from workbench.model.notice import Notice


class Safeguards:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._live: LiveRun | None = None
        self._size_limit = 0
        bench.opened.connect(self._offer_training_back)

    def offer_interrupted(self) -> None:
        """Offer the latest unsaved play that a crash left behind."""
        self._bench.in_background(self._find_interrupted)

    def watch_size(self) -> None:
        """A play that loops for days must not fill the disk."""
        bench, live = self._bench, self._live
        if live is None or live.recorder is None or live.setup.unit != "tick":
            return
        with suppress(OSError):
            if (size := live.recorder.path.stat().st_size) > self._size_limit:
                self._size_limit = size + sessions.QUOTA_BYTES
                bench.playback.play(False)
                text = f"The run is paused, as its recording has grown to {size / 1e6:,.0f} MB."
                go_on = ("Go on", partial(bench.playback.play, True))
                bench.noticed.emit(Notice(text, "warning", go_on, "disk"))

    def _find_interrupted(self) -> Notice | None:
        for session in sessions.crashed():
            text = f"“{session.name}” was interrupted after {session.ticks:,} ticks."
            recover = ("Recover", partial(self._recover, session.path))
            declined = partial(sessions.dismiss, session.path)
            return Notice(text, "warning", recover, declined=declined)
        return None

    def _recover(self, path: Path) -> None:
        bench = self._bench
        sessions.keep(path)
        sessions.dismiss(path)
        bench.runs.open_recording(path)
        bench.playback.follow()
        bench.playback.play(False)
        text = "The play is saved among the recordings. This is its last moment."
        bench.noticed.emit(Notice(text, offer=("Resume", bench.runs.resume), topic="start"))

    def _offer_training_back(self) -> None:
        """One stray click must not seem to have cost hours."""
        bench, left = self._bench, self._live
        self._live, self._size_limit = bench.live, sessions.QUOTA_BYTES
        if left is None or left.finished or left.recorder is None or left.setup.unit == "tick":
            return
        has_begun = left.newest is not None and left.newest[1].generation > 0
        if has_begun and left.recorder.path != bench.runs.original:
            text = f"Training of {left.setup.title} has stopped. Its recording can be resumed."
            back = ("Open it", partial(bench.runs.open_recording, left.recorder.path))
            bench.noticed.emit(Notice(text, offer=back, topic="training"))
