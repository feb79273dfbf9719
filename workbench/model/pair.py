"""Two or more recordings on one time cursor. Any may still be growing."""

import time
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path
from string import ascii_uppercase

from core.contracts.game import RUNNING
from core.errors import NeatbenchError
from core.parameters import Value
from core.recording.compare import Comparison, compare
from core.recording.reader import Recording
from core.runs.records import Moment
from core.runs.settings import Settings
from core.studies.study import Change
from workbench.model import choices
from workbench.model.pace import tick_seconds
from workbench.model.playhead import watched


def letters(count: int) -> list[str]:
    """Names for runs: A to Z, then A2 and so on."""
    return [ascii_uppercase[k % 26] + (str(k // 26 + 1) if k >= 26 else "") for k in range(count)]


def require_one_clock(recordings: Sequence[Recording]) -> None:
    if len({recording.setup.training for recording in recordings}) > 1:
        raise NeatbenchError("A play and a training run have no clock in common.")


def _changes(recording: Recording, keys: Collection[str]) -> list[Change]:
    """A study plays one episode, so ticks count from the start of the last that was edited."""
    edits = [edit for edit in recording.edits() if edit.key in keys]
    training, start = recording.setup.training, 0
    if edits and not training and (scene := recording[recording.at(edits[-1].tick)].scene):
        start = edits[-1].tick - scene.ticks
    by_time: dict[int, dict[str, Value]] = {}
    for edit in edits:
        at = edit.generation if training else max(edit.tick - start, 0)
        by_time.setdefault(at, {})[edit.key] = edit.value
    return [Change(at, values) for at, values in by_time.items()]


class Pair:
    """The cursor is a tick or, in training, a generation and a tick of its champions' episodes."""

    def __init__(self, paths: Sequence[Path]) -> None:
        with ExitStack() as opened:
            self.recordings = [opened.enter_context(Recording(path)) for path in paths]
            require_one_clock(self.recordings)
            for recording in self.recordings:
                if not len(recording):
                    raise NeatbenchError(f"{recording.name} has nothing to compare yet.")
            self.sides_on_show = [0, 1]  # the places of the two whose games are shown
            self.comparison: Comparison = compare(*self.on_show)
            self._opened = opened.pop_all()
        self.training = self.recordings[0].setup.training
        self.unit = self.recordings[0].setup.unit
        self.letters = letters(len(paths))
        self.now = self.episode_tick = 0
        self.playing, self.speed = False, 1.0
        self._due = 0.0
        self._lengths = self._measure()
        self._read: tuple[object, list[Moment]] = (None, [])
        self.seek(self.comparison.first_difference or 0)

    @property
    def on_show(self) -> list[Recording]:
        return [self.recordings[place] for place in self.sides_on_show]

    def show_side(self, side: int, place: int) -> None:
        """Put another of the runs on the left, 0, or on the right."""
        self.sides_on_show[side] = place
        self.comparison, self._read = compare(*self.on_show), (None, [])

    def differences(self) -> dict[str, list[Value | None]]:
        """Every run's value, at its end, of each parameter in which any differ."""
        settings = [recording.settings_at() for recording in self.recordings]
        values = {key: [each.get(key) for each in settings] for one in settings for key in one}
        return {key: row for key, row in values.items() if row.count(row[0]) < len(row)}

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
            moments = [each[each.at(self.now)] for each in self.on_show]
            tick = self.episode_tick
            self._read = key, [watched(m, m.episode, tick) if m.episode else m for m in moments]
        return self._read[1]

    def sides(self) -> tuple[dict[str, Settings], dict[str, tuple[Change, ...]]]:
        """Each side's first settings and its edits, under a name that tells it from the other."""
        keys = [key for key in self.comparison.settings if key != "run.seed"]
        sides, schedules = {}, {}
        for place in self.sides_on_show:
            letter, recording = self.letters[place], self.recordings[place]
            values, first = recording.settings_at(), choices.recorded(recording.setup.settings)
            changes = _changes(recording, first.bearing().keys() - {choices.HOLD})
            times = {key: change.at for change in changes for key in change.values}
            facts = ", ".join(
                f"{key.partition('.')[2]} {values.get(key)}"
                + (f" from {self.unit} {times[key]:,}" if times.get(key) else "")
                for key in keys[:2]
            )
            name = f"{letter}: {facts}{', …' * (len(keys) > 2)}" if keys else letter
            if changes and not changes[0].at:
                first = first.changed(changes.pop(0).values)
            sides[name], schedules[name] = choices.released(first), tuple(changes)
        return sides, schedules

    def has_grown(self) -> bool:
        """Whether there is more since this was last asked. If so, `comparison` is renewed."""
        if (lengths := self._measure()) == self._lengths:
            return False
        self._lengths, self.comparison = lengths, compare(*self.on_show)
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
