"""The one time cursor: which moment of a run is on show, live or in the past. Needs no window."""

import math
import time
from collections.abc import Mapping
from dataclasses import replace

from core.contracts.game import VectorFrame
from core.contracts.registry import family_of
from core.errors import NeatbenchError
from core.execution.episode import Episode
from core.parameters import Value
from core.recording.reader import Recording
from core.runs.history import Mark
from core.runs.records import Moment, Setup
from core.runs.settings import Settings
from workbench.model.choices import recorded
from workbench.model.live import LiveRun
from workbench.model.pace import dwell, tick_seconds

_FRAME_SECONDS = 0.01  # the most work that one frame spends on catching up
_PIXEL_EPISODE_SECONDS = 15.0  # a champion is watched this long before a newer one replaces it
_VECTOR_EPISODE_SECONDS = 1.5
_PREVIEW_SECONDS = 1.0


def generation_shown(moment: Moment) -> int:
    """That of the population on show, which is one less than the number finished."""
    return moment.population.number if moment.population else moment.generation


class Playhead:
    """A place in a live run, in a recording, or in a live run and its recording.

    While `index` is None the newest moment is on show. In training, `episode_tick` is a second
    hand that goes through the champion's episode.
    """

    def __init__(self, recording: Recording | None, live: LiveRun | None = None) -> None:
        source = live or recording
        assert source is not None
        self.setup: Setup = source.setup
        self.recording, self.live = recording, live
        self.unit = self.setup.unit  # of this run's clock
        self.in_generations = self.unit == "generation"  # and its game is a champion's episode
        self.is_instant = _is_instant(self.setup)
        self.marks: list[Mark] = []  # as `read_marks` last found them
        self._marked_length = -1
        self.settings: Settings | None = None  # as `read_settings` last found them
        self._settings_index = 0
        self._settings_values: Mapping[str, Value] = {}
        self.index: int | None = None
        self.running = True  # whether the newest moment may move on
        self.replaying = False  # and one in the past
        self.loops = False
        self.speed = 1.0
        self.episode: Episode | None = None
        self.episode_tick = 0
        self._read: tuple[int, Moment] | None = None
        self._watched: tuple[Moment, Episode, int, Moment] | None = None
        self._due = self._episode_due = self._episode_began = 0.0

    @property
    def past(self) -> bool:
        return self.index is not None

    @property
    def playing(self) -> bool:
        return self.replaying if self.past else self.running

    @property
    def moving(self) -> bool:
        """Whether anything on show changes by itself. A champion's episode goes round for ever."""
        return self.playing and (self.past or self.growing or self.in_generations)

    @property
    def may_step(self) -> bool:
        """Whether the run itself should go on. A play waits for a viewer in its past."""
        return self.running and (self.in_generations or not self.past)

    @property
    def growing(self) -> bool:
        if self.live is not None:
            return not self.live.finished
        return self.recording is not None and self.recording.being_written

    def place(self) -> tuple[int, Moment] | None:
        """The index and the moment at the cursor, once there is one."""
        if self.index is None and self.live is not None and (newest := self.live.newest):
            return newest
        if self.recording is None or not len(self.recording):
            return None
        index = len(self.recording) - 1 if self.index is None else self.index
        if self._read is None or self._read[0] != index:
            try:
                self._read = (index, self.recording[index])
            except NeatbenchError:  # a damaged stretch: stay where there was something to show
                self.index, self.replaying = self._read[0] if self._read else self.index, False
                raise
        return self._read

    def shown(self) -> Moment | None:
        """The moment to draw: the same object for as long as nothing has changed."""
        if (place := self.place()) is None:
            return None
        moment = place[1]
        if not self.in_generations:
            return moment
        self._choose_episode(moment.episode)
        if self.episode is None:
            return moment
        key = (moment, self.episode, self.episode_tick)
        if self._watched is None or self._watched[:3] != key:
            self._watched = (*key, watched(moment, self.episode, self.episode_tick))
        return self._watched[3]

    def time(self, moment: Moment) -> int:
        """A moment on this run's clock."""
        if not self.in_generations:
            return moment.tick
        return moment.population.number if moment.population else 0

    def branch_point(self, moment: Moment) -> int:
        """The time from which a branch goes on. A generation that has ended stays behind it."""
        return self.time(moment) + (self.in_generations and moment.population is not None)

    def extent(self) -> int:
        """The latest time on that clock."""
        if self.live is not None and (newest := self.live.newest):
            return self.time(newest[1])
        return max(self.recording.time - self.in_generations, 0) if self.recording else 0

    def length(self) -> int:
        """A number that grows with the run."""
        if self.recording is not None:
            return len(self.recording)
        return place[1].generation if (place := self.place()) else 0

    def read_marks(self, again: bool = False) -> None:
        if self.recording is not None and (again or len(self.recording) != self._marked_length):
            self._marked_length = len(self.recording)
            self.marks = self.recording.marks()

    def read_settings(self) -> None:
        """Those recorded at the cursor. A live run's present has none: its edits are newer."""
        if (recording := self.recording) is None or (self.live and not self.past):
            self.settings = None
            return
        index = len(recording) - 1 if self.index is None else self.index
        if self.settings is not None and index == self._settings_index:
            return
        self._settings_index, values = index, recording.settings_at(index)
        if self.settings is None or values != self._settings_values:
            self._settings_values, self.settings = values, recorded(values, self.setup)

    def play(self, playing: bool) -> None:
        at_end = not (self.past or self.growing or self.in_generations)
        if playing and at_end:
            self.seek(0)
        if self.past:
            self.replaying, self._due = playing, time.monotonic()
        else:
            self.running = playing
            if not playing and self.live is None and self.growing and (place := self.place()):
                self.seek(place[0])  # another process cannot be paused, but the view can

    def seek(self, index: int) -> None:
        if self.recording is not None and len(self.recording):
            self.index = min(max(index, 0), len(self.recording) - 1)
            self.replaying = False

    def seek_time(self, when: int) -> None:
        if self.recording is not None and len(self.recording):
            self.seek(self.recording.at(when))

    def follow(self) -> None:
        """Go to the newest moment, and stay with it."""
        self.index, self.replaying = None, False

    def step(self, unit: str, by: int) -> bool:
        """Move by ticks or generations. False if only the run itself can go further."""
        if (place := self.place()) is None:
            return False
        if self.in_generations and unit == "tick":
            self._step_episode(place[0], by)
            return True
        if by > 0 and not self.past:
            return False
        if self.recording is not None and len(self.recording):
            index = self.recording.step(min(place[0], len(self.recording) - 1), unit, by)
            self.seek(index)
            if by > 0 and (index <= place[0] or index == len(self.recording) - 1):
                self.follow()
                self.running &= self.in_generations
        return True

    def seek_episode(self, tick: int) -> None:
        if place := self.place():
            self._step_episode(place[0], tick - self.episode_tick)

    def advance(self) -> None:
        """Let time pass in whatever is being played back. Called once a frame."""
        if not self.playing:
            return
        now = time.monotonic()
        if self.episode is not None:
            self._advance_episode(self.episode, now)
        if self.past and (not self.in_generations or self._has_crowd):
            self._replay_ticks(now)
        elif self.past and now >= self._due and self.episode is None:
            self._replay_generation(now)

    @property
    def _has_crowd(self) -> bool:
        """Then each moment of training is a tick to watch."""
        return bool((place := self.place()) and place[1].crowd)

    def _replay_ticks(self, now: float) -> None:
        assert self.recording is not None
        self._due = max(self._due, now - 0.1)
        while self.index is not None and self._due <= now:
            self._move_on(self.index, self.index + 1)
            if place := self.place():
                self._due += dwell(place[1], self.speed)
            if time.monotonic() > now + _FRAME_SECONDS:
                break

    def _replay_generation(self, now: float) -> None:
        assert self.recording is not None and self.index is not None
        if self._has_crowd:
            return
        self._move_on(self.index, self.recording.step(self.index, "generation", 1))
        if place := self.place():
            self._due = now + dwell(place[1], self.speed)

    def _move_on(self, index: int, following: int) -> None:
        assert self.recording is not None
        if index < following < len(self.recording):
            self.index = following
        elif self.loops:
            self.index = 0
        else:
            self.follow()
            self.running = self.growing or self.in_generations

    def _choose_episode(self, offered: Episode | None) -> None:
        """A newer champion's episode waits until the one on show has had its turn."""
        old = self.episode
        if offered is old or (old and offered and _is_same(old, offered)):
            return
        if old and offered and self.running and not self.past:
            frame = self._watched[3].scene.frame if self._watched and self._watched[3].scene else 0
            is_preview = math.isnan(old.mean)  # of an agent that has not yet been trained
            turn = _PREVIEW_SECONDS if is_preview else _PIXEL_EPISODE_SECONDS
            if isinstance(frame, VectorFrame):
                turn = 0.0 if self.is_instant else _VECTOR_EPISODE_SECONDS
            if time.monotonic() < self._episode_began + turn / self.speed:
                return
            if not turn:  # a list of cases goes round, whoever answers them
                self.episode = offered
                return
        # While attention is primed, each draft takes over where the one before stood.
        goes_on = old and offered and math.isnan(old.mean) and math.isnan(offered.mean)
        tick = min(self.episode_tick, len(offered) - 1) if goes_on and offered else 0
        self.episode, self.episode_tick = offered, tick
        self._episode_began = self._episode_due = time.monotonic()

    def _advance_episode(self, episode: Episode, now: float) -> None:
        scene = self._watched[3].scene if self._watched else None
        if scene is None:
            return
        if self.past and isinstance(scene.frame, VectorFrame) and now >= self._due:
            self._replay_generation(now)
        seconds = max(tick_seconds(scene, self.speed), 0.002)
        self._episode_due = max(self._episode_due, now - seconds - 0.1)
        if (ticks := int((now - self._episode_due) / seconds)) < 1:
            return
        self._episode_due += ticks * seconds
        if self.episode_tick < len(episode) - 1:
            self.episode_tick = min(self.episode_tick + ticks, len(episode) - 1)
            return
        self.episode_tick, self._episode_began = 0, 0.0
        if self.past and not isinstance(scene.frame, VectorFrame):
            self._replay_generation(now)

    def _step_episode(self, index: int, by: int) -> None:
        if not self.past and self.running and self.growing and self.recording is not None:
            self.seek(index)  # stay with this champion, while training goes on
            if self.episode is not None:
                self.seek_time(self.episode.generation)
        else:
            self.play(False)
        if self.episode is not None:
            self.episode_tick = min(max(self.episode_tick + by, 0), len(self.episode) - 1)


def _is_instant(setup: Setup) -> bool:
    game = str(setup.settings.get("run.game", ""))
    return family_of(game).is_instant(game)


def watched(moment: Moment, episode: Episode, tick: int) -> Moment:
    """A moment of training, with one tick of a champion's episode to look at."""
    scene, decision = episode[min(tick, len(episode) - 1)]
    return replace(moment, scene=scene, decision=decision, episode=episode)


def _is_same(one: Episode, other: Episode) -> bool:
    """A recording's copy of an episode is as good as the live one."""
    facts = [(each.generation, each.score, len(each), each.importance[:1]) for each in (one, other)]
    return facts[0] == facts[1]
