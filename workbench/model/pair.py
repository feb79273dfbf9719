"""Two recordings on one time cursor. Either may still be growing."""

import time
from contextlib import ExitStack
from pathlib import Path

from core.contracts.game import RUNNING
from core.errors import NeatbenchError
from core.recording.compare import Comparison, compare
from core.recording.reader import Recording
from core.runs.history import Series
from core.runs.records import Moment
from core.runs.settings import Settings
from workbench.model import choices
from workbench.model.pace import tick_seconds
from workbench.model.playhead import watched

LETTERS = ("A", "B")


class Pair:
    """The cursor is a tick or, in training, a generation and a tick of its champions' episodes."""

    def __init__(self, one: Path, other: Path) -> None:
        with ExitStack() as opened:
            self.recordings = [opened.enter_context(Recording(path)) for path in (one, other)]
            if len({recording.setup.training for recording in self.recordings}) > 1:
                raise NeatbenchError("A play and a training run have no clock in common.")
            for recording in self.recordings:
                if not len(recording):
                    raise NeatbenchError(f"{recording.name} has nothing to compare yet.")
            self.comparison: Comparison = compare(*self.recordings)
            self._opened = opened.pop_all()
        self.training = self.recordings[0].setup.training
        self.unit = "generation" if self.training else "tick"
        self.now = self.episode_tick = 0
        self.playing, self.speed = False, 1.0
        self._due = 0.0
        self._lengths = self._measure()
        self._read: tuple[object, list[Moment]] = (None, [])
        self.seek(self.comparison.first_difference or 0)

    @property
    def index(self) -> int:
        """Of the first recording's moment at the cursor."""
        return self.recordings[0].at(self.now)

    def extent(self) -> int:
        ends = [each.generations - 1 if self.training else each.ticks for each in self.recordings]
        return max(0, *ends)

    def moments(self) -> list[Moment]:
        """Both sides at the cursor. One that has ended stays at its end."""
        if self._read[0] != (key := (self.now, self.episode_tick, self._lengths)):
            moments = [each[each.at(self.now)] for each in self.recordings]
            tick = self.episode_tick
            self._read = key, [watched(m, m.episode, tick) if m.episode else m for m in moments]
        return self._read[1]

    def series(self) -> list[Series]:
        return [recording.series(limit=600) for recording in self.recordings]

    def sides(self) -> dict[str, Settings]:
        """Each side's settings at its end, under a name that tells it from the other."""
        keys = [key for key in self.comparison.settings if key != "run.seed"]
        sides = {}
        for letter, recording in zip(LETTERS, self.recordings, strict=True):
            values = recording.settings_at()
            facts = ", ".join(f"{key.partition('.')[2]} {values.get(key)}" for key in keys[:2])
            name = f"{letter}: {facts}{', …' * (len(keys) > 2)}" if keys else letter
            sides[name] = choices.released(choices.recorded(values))
        return sides

    def has_grown(self) -> bool:
        """Whether there is more since this was last asked. If so, `comparison` is renewed."""
        if (lengths := self._measure()) == self._lengths:
            return False
        self._lengths, self.comparison = lengths, compare(*self.recordings)
        return True

    def seek(self, when: int) -> None:
        self.now, self.episode_tick = min(max(when, 0), self.extent()), 0
        self.playing = False

    def step(self, unit: str, by: int) -> None:
        if self.training and unit == "tick":
            self.episode_tick = min(max(self.episode_tick + by, 0), self._last_episode_tick())
            self.playing = False
        else:
            self.seek(self.now + by)

    def play(self, playing: bool) -> None:
        if playing and self.now == self.extent() and not self.training:
            self.seek(0)
        self.playing, self._due = playing, time.monotonic()

    def advance(self) -> None:
        """Let time pass. Called once a frame."""
        if not self.playing or (now := time.monotonic()) < self._due:
            return
        scenes = [moment.scene for moment in self.moments() if moment.scene]
        going = [scene for scene in scenes if scene.outcome == RUNNING]
        seconds = max(tick_seconds(going[0], self.speed), 0.002) if going else 0.3 / self.speed
        by = 1 + int(min(now - self._due, 0.1) / seconds) if going else 1
        self._due = max(self._due, now - 0.1) + by * seconds
        if self.training and self.episode_tick < (last := self._last_episode_tick()):
            self.episode_tick = min(self.episode_tick + by, last)
        elif self.now < self.extent():
            self.seek(self.now + (1 if self.training else by))
            self.playing = True
        else:
            self.playing = any(recording.being_written for recording in self.recordings)

    def close(self) -> None:
        self._opened.close()

    def _measure(self) -> list[int]:
        return [len(recording) for recording in self.recordings]

    def _last_episode_tick(self) -> int:
        return max(len(moment.episode) if moment.episode else 1 for moment in self.moments()) - 1
