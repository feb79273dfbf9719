"""Playing, pausing, seeking and stepping, and the player's turn at the keyboard."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING

from workbench.model.choices import HOLD
from workbench.model.keyboard import Keyboard
from workbench.model.playhead import Playhead

if TYPE_CHECKING:
    from workbench.model.bench import Bench

_Move = Callable[[Playhead], None]


class Playback:
    """The window's thread never writes the recording in order to move.

    A move to a moment that is not yet on the disk waits until the background thread has written
    it, and later moves wait their turn behind it.
    """

    def __init__(self, bench: "Bench") -> None:
        self._bench = bench
        self._waiting: deque[tuple[Future[None] | None, _Move]] = deque()
        self._driven: object = None
        bench.opened.connect(self._waiting.clear)

    def play(self, playing: bool) -> None:
        self._bench.mended.emit("disk")
        self._move(lambda playhead: playhead.play(playing))

    def follow(self) -> None:
        self._move(Playhead.follow)

    def seek(self, index: int) -> None:
        self._waiting.clear()
        self._move(lambda playhead: playhead.seek(index), self._is_unwritten(index))

    def seek_time(self, when: int) -> None:
        self._waiting.clear()
        recording = self._bench.recording
        is_late = self._bench.live is not None and recording is not None and when >= recording.time
        self._move(lambda playhead: playhead.seek_time(when), is_late)

    def step(self, unit: str, by: int) -> None:
        """Move by ticks or generations; at the newest moment, that steps the run itself."""
        if (playhead := self._bench.playhead) is None:
            return
        place = playhead.place()
        steps_run = by > 0 and not playhead.past and (unit, playhead.unit) != ("tick", "generation")
        is_late = not steps_run and place is not None and self._is_unwritten(place[0] + max(by, 0))
        self._move(lambda playhead: self._step(playhead, unit, by), is_late)

    def take_over(self, taken: bool) -> None:
        """Give the game to the keyboard, in a new branch if it is in the past; or hand back."""
        bench = self._bench
        bench.keyboard = None
        if not taken or bench.playhead is None:
            return
        if bench.is_editable:
            bench.edits.edit(HOLD, False)
            bench.keyboard = Keyboard(bench.playhead.setup.actions)
            self.play(True)
            return
        bench.runs.fork()
        if bench.opening is not None:
            bench.opening.by_player = True

    def press(self, key: int) -> None:
        """One of the player's keys. While the run is paused, each plays one tick."""
        keyboard, playhead = self._bench.keyboard, self._bench.playhead
        assert keyboard is not None and playhead is not None
        if keyboard.press(key) and not playhead.running:
            self.step("tick", 1)

    def advance(self) -> None:
        """Let a frame's time pass."""
        playhead, live = self._bench.playhead, self._bench.live
        assert playhead is not None
        if live is not None and live.halted:
            live.halted = playhead.running = False
        self._catch_up(playhead)
        playhead.speed = self._bench.speed
        playhead.advance()

    def drive(self) -> None:
        """Tell the live run whether to go on, how fast, and who plays."""
        bench = self._bench
        if bench.playhead is None or (live := bench.live) is None:
            return
        may_step, keyboard = bench.playhead.may_step, bench.keyboard
        if (order := (live, may_step, bench.speed, keyboard)) != self._driven:
            self._driven = order
            bench.driver.send(live.drive, may_step, bench.speed, keyboard and keyboard.action)

    def _is_unwritten(self, index: int) -> bool:
        live, recording = self._bench.live, self._bench.recording
        return live is not None and recording is not None and index >= len(recording)

    def _move(self, move: _Move, is_late: bool = False) -> None:
        if (playhead := self._bench.playhead) is not None:
            self._waiting.append((self._bench.flush_soon() if is_late else None, move))
            self._catch_up(playhead)

    def _catch_up(self, playhead: Playhead) -> None:
        while self._waiting and ((written := self._waiting[0][0]) is None or written.done()):
            self._waiting.popleft()[1](playhead)
            self.drive()

    def _step(self, playhead: Playhead, unit: str, by: int) -> None:
        bench = self._bench
        if playhead.step(unit, by) or (live := playhead.live) is None or live.finished:
            return
        playhead.running = False
        if unit == "tick":
            bench.edits.edit(HOLD, False)  # or the tick would never end
        self.drive()
        for _ in range(by):
            bench.driver.send(live.advance, unit)
