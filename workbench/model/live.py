"""A run in progress, as the background thread steps it and the window's thread sees it."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from core.contracts.agent import Agent
from core.contracts.game import RUNNING
from core.errors import NeatbenchError
from core.parameters import Value
from core.recording.errors import WriteError
from core.recording.recorder import Recorder
from core.runs.history import History, Series
from core.runs.records import Edit, Moment
from core.runs.run import Run
from workbench.model.notice import Notice, failure
from workbench.model.pace import dwell, tick_seconds

_CATCH_UP_SECONDS = 0.05  # the most that a late step may borrow from the next one's wait
_PATIENCE_SECONDS = 0.25  # a tick that takes longer is shown while it is still being thought about


class LiveRun:
    """Only the background thread calls the methods that touch the run.

    The window reads the attributes and takes the news when it next draws, so a fast run never
    queues up work for it.
    """

    def __init__(self, run: Run, recorder: Recorder | None, news: deque[Notice]) -> None:
        self.setup = run.setup
        self.first_settings = run.settings
        self.recorder = recorder
        self.newest: tuple[int, Moment] | None = None  # to show, with its index in the recording
        self.replayed: deque[Edit] = deque()  # edits that a fork repeats from its original
        self.recent: deque[Moment] = deque(maxlen=12)  # decisions and generations, maybe unwritten
        self.seconds_left = math.nan
        self.finished = run.finished
        self.halted = False  # by a failure; stepping again is a retry
        self._run, self._news = run, news
        self._history, self._lock = History(), threading.Lock()
        self._last: tuple[int, Moment] | None = None
        self._shown_at = 0.0
        self._playing, self._speed, self._due = False, 1.0, 0.0
        self._goal: deque[str] = deque()  # single steps asked for: "tick" or "generation"
        self._asked: list[tuple[str, Value]] = []
        self._player: Callable[[], int] | None = None
        self._spent, self._first_fraction = 0.0, math.nan

    def series(self, latest: int) -> Series:
        """The figures of a run that is not recorded. For any thread."""
        with self._lock:
            return self._history.series(latest)

    def drive(self, playing: bool, speed: float, player: Callable[[], int] | None) -> None:
        """`player` gives the keyboard's action when it is due; None lets the agent play."""
        if (playing, speed) != (self._playing, self._speed):
            self._due = 0.0
        self._playing, self._speed, self._player = playing, speed, player
        if player is not None and not self._is_open and self._last and not self._goal:
            self._goal.append("generation")  # show the scene in which the player is to act
        if not playing:
            self._flush()

    def advance(self, unit: str) -> None:
        """Go on to the end of the next "tick" or "generation"."""
        self._goal.append(unit)

    def edit(self, key: str, value: Value) -> None:
        self._run.edit(key, value)
        self._asked.append((key, value))
        self.finished = self._run.finished  # training goes on when it is given more generations

    def champion(self) -> Agent:
        if (agent := self._run.agent) is None:
            raise NeatbenchError("There is no champion before the first generation has ended.")
        return agent

    def wait(self) -> float | None:
        """Seconds until the next step is due, or None if none is."""
        if self.finished or not (self._goal or self._playing):
            return None
        return 0.0 if self._goal else max(0.0, self._due - time.monotonic())

    def step(self) -> None:
        began = time.monotonic()
        try:
            self._keep(moment := self._next_moment())
        except Exception as error:
            self._halt(error)
            if not isinstance(error, WriteError):
                self._flush()
                self.finished = True
            return
        self._schedule(moment, began)
        if self._goal and self._reaches(moment, self._goal[0]):
            self._goal.popleft()
        if self._run.finished or not (self._playing or self._goal):
            self._flush()
        self.finished = self._run.finished

    def close(self) -> None:
        self._run.close()
        if self.recorder is not None:
            try:
                self.recorder.close()
            except WriteError as error:
                self._news.append(Notice(f"The end of the run is not recorded. {error}", "error"))
                self.recorder.close(discard=True)

    @property
    def _is_open(self) -> bool:
        """Whether the scene on show still waits for its action."""
        if self._last is None:
            return False
        scene = (moment := self._last[1]).scene
        return scene is not None and scene.outcome == RUNNING and moment.decision is None

    def _next_moment(self) -> Moment:
        if self._player and self._is_open and (not self._goal or self._goal[0] == "tick"):
            run: Any = self._run  # only a planner's run takes a player
            run.act(self._player())
        return self._run.step()

    def _keep(self, moment: Moment) -> None:
        self._news.extend(Notice(text) for text in moment.notices)
        if moment.decision or moment.scored:
            self.recent.append(moment)
        for edit in moment.edits:
            if (edit.key, edit.value) in self._asked:
                self._asked.remove((edit.key, edit.value))
            elif edit.is_parameter:
                self.replayed.append(edit)
        try:
            if self.recorder is not None:
                self.recorder.add(moment)
            else:
                with self._lock:
                    self._history.add(moment)
        finally:  # on a full disk the recorder still holds the moment
            self._last = (0 if self.recorder is None else len(self.recorder) - 1, moment)

    def _reaches(self, moment: Moment, unit: str) -> bool:
        if self._player:
            return self._is_open
        if unit == "tick":
            return moment.scored is None
        return moment.generation != self._run.generation or moment.scene is not None

    def _schedule(self, moment: Moment, began: float) -> None:
        if self._player and moment.scene:  # a player needs the time before the action, not after
            pause = 0.0 if moment.decision else tick_seconds(moment.scene, min(self._speed, 2))
        else:
            pause = dwell(moment, self._speed, self._run.settings.planner.hold)
        passing = moment.scene and moment.scored and not pause and not self._goal
        if not passing or began > self._shown_at + _PATIENCE_SECONDS:  # the rest would flicker
            self.newest, self._shown_at = self._last, began
        self._due = max(self._due, began - _CATCH_UP_SECONDS) + pause
        # Work before the first generation, such as the controls, says little about the rest.
        if moment.progress is not None and moment.population is not None:
            self._estimate(moment.progress.fraction, max(time.monotonic() - began, pause))

    def _estimate(self, fraction: float, seconds: float) -> None:
        if math.isnan(self._first_fraction):
            self._first_fraction = fraction
            return
        self._spent += seconds
        if (done := fraction - self._first_fraction) > 0:
            self.seconds_left = self._spent * (1 - fraction) / done

    def _flush(self) -> None:
        self.newest = self._last
        try:
            if self.recorder is not None:
                self.recorder.flush()
        except NeatbenchError as error:
            self._halt(error)

    def _halt(self, error: Exception) -> None:
        self._playing, self.halted, self.newest = False, True, self._last
        self._goal.clear()
        if isinstance(error, WriteError):
            text = f"The run is paused, and nothing is lost. {error}"
            self._news.append(Notice(text, "error", topic="disk"))
        else:
            self._news.append(failure(error))
