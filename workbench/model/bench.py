"""The one run or recording on show: how it is started, edited and moved through."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from core.contracts.agent import Agent
from core.errors import NeatbenchError
from core.execution.agent_file import write_agent
from core.execution.workers import core_count
from core.outputs import writing
from core.parameters import Value
from core.recording import branches, sessions
from core.recording.errors import WriteError
from core.recording.reader import Recording
from core.recording.recorder import Recorder
from core.runs.games import first_level, trust_game, trust_warning
from core.runs.run import Run
from core.runs.settings import Settings
from core.runs.start import start
from workbench.model import choices
from workbench.model.choices import HOLD
from workbench.model.driver import Driver, Opener
from workbench.model.examples import Offer, of_methods
from workbench.model.game_files import GameFiles
from workbench.model.keyboard import Keyboard
from workbench.model.live import LiveRun
from workbench.model.notice import Notice, failure
from workbench.model.opening import Opening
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
        self.preset = "paper"
        self.drafts: dict[str, Value] = {}  # changes that wait for a restart, a fork or the present
        self.speed = 1.0
        self.shows_sample = False
        self.original: Path | None = None  # what the latest fork was made from
        self.workers = core_count()
        self._records = recording
        self._latest = Settings()  # the live run's settings, with every edit sent to it
        self._game_files: GameFiles | None = None
        self._driven: object = None
        self._tripped: object = None
        self._driver = Driver()
        self._driver.start()

    @property
    def live(self) -> LiveRun | None:
        return self.playhead.live if self.playhead else None

    @property
    def recording(self) -> Recording | None:
        """The recording on show, unless it is only the sample that fills a wait."""
        return self.playhead.recording if self.playhead and not self.shows_sample else None

    @property
    def is_editable(self) -> bool:
        """Whether an edit can reach the run on show."""
        if self.opening or not (self.playhead and self.live) or self.playhead.past:
            return False
        return self.live.setup.training or not self.live.finished

    @property
    def plans(self) -> bool:
        return self.settings.plans

    @property
    def settings(self) -> Settings:
        """Those of the moment on show, or of the run that is starting."""
        if self.opening is not None:
            return self.opening.settings
        if self.playhead is not None and self.playhead.settings is not None:
            return self.playhead.settings
        return self._latest

    @property
    def wanted(self) -> Settings:
        return self.settings.changed(self.drafts) if self.drafts else self.settings

    def needs_restart(self, key: str) -> bool:
        return self.settings.declared(key).restart

    def start_demo(self) -> None:
        self.start_example(of_methods()[0])

    def start_example(self, offer: Offer) -> None:
        self.start(offer.settings(), offer.example.preset)

    def start(self, settings: Settings, preset: str | None = None) -> None:
        """Start a run from its beginning. The current one stays until this one is there."""
        self.preset = preset or choices.nearest_preset(settings)
        self._open(settings, partial(self._start, settings))
        self._game_files = GameFiles(settings)

    def restart(self, changes: Mapping[str, object] | None = None) -> None:
        self.start(choices.released(self.wanted).changed(changes or {}), self.preset)

    def choose_game(self, game: str, level: str | None = None) -> None:
        settings, preset = choices.with_game(choices.released(self.wanted), self.preset, game)
        if level is None:
            level = first_level(game)
        self.start(settings.changed({"run.level": level}), preset)

    def choose_agent(self, agent: str) -> None:
        self.start(*choices.with_agent(choices.released(self.wanted), self.preset, agent))

    def choose_preset(self, preset: str) -> None:
        self.start(choices.with_preset(self.wanted, preset), preset)

    def open_recording(self, path: Path) -> None:
        shown = self.recording
        if self.live and shown is not None and shown.path.resolve() == path.resolve():
            return
        recording = Recording(path)
        self._start_afresh()
        self._show(playhead := Playhead(recording))
        self.preset = choices.nearest_preset(self.settings)
        if not recording.being_written and not recording.setup.training:
            playhead.play(True)

    def fork(self) -> None:
        """Go on from the moment on show as a new branch, with the changes that wait."""
        playhead, recording = self.playhead, self.recording
        if playhead is None or recording is None or (place := playhead.place()) is None:
            return
        self.flush()
        at = playhead.branch_point(place[1])
        changes = {key: value for key, value in self.drafts.items() if not self.needs_restart(key)}

        workers = self._workers_for(self.settings)
        opener = partial(branches.fork, recording, at, changes, workers=workers)
        opening = self._open(self.settings.changed(changes), opener)
        text = f"This branch leaves its original at {playhead.unit} {at:,}. Compare shows both."
        opening.greeting = Notice(text, topic="fork")
        self.original = recording.path

    def resume(self) -> None:
        """Go on with the recording on show, in the same file."""
        if (recording := self.recording) is not None:
            settings = choices.recorded(recording.settings_at())
            workers = self._workers_for(settings)
            self._open(settings, partial(branches.resume, recording.path, workers=workers))

    def edit(self, key: str, value: object) -> None:
        self.edit_all({key: value})

    def edit_all(self, values: Mapping[str, object]) -> None:
        """Change parameters: in the run if it can take them, otherwise as drafts."""
        drafts = self.drafts | dict(
            Settings.checked(*each, self.settings.parts) for each in values.items()
        )
        self.settings.changed(drafts)  # refuses a bad combination
        self.drafts = {key: value for key, value in drafts.items() if value != self.settings[key]}
        self._send_drafts()

    def play(self, playing: bool) -> None:
        if self.playhead is not None:
            self.playhead.play(playing)
            self.mended.emit("disk")
            self._drive()

    def seek(self, index: int) -> None:
        if self.playhead is not None:
            self.flush()
            self.playhead.seek(index)
            self._drive()

    def seek_time(self, when: int) -> None:
        if self.playhead is not None:
            self.flush()
            self.playhead.seek_time(when)
            self._drive()

    def follow(self) -> None:
        if self.playhead is not None:
            self.playhead.follow()

    def step(self, unit: str, by: int) -> None:
        """Move by ticks or generations; at the newest moment, that steps the run itself."""
        if (playhead := self.playhead) is None:
            return
        self.flush()
        if not playhead.step(unit, by) and (live := self.live) and not live.finished:
            playhead.running = False
            if unit == "tick" and self.settings.planner.hold:
                self.edit(HOLD, False)  # or the tick would never end
            self._drive()
            for _ in range(by):
                self._driver.send(live.advance, unit)

    def take_over(self, taken: bool) -> None:
        """Give the game to the keyboard, in a new branch if it is in the past; or hand back."""
        self.keyboard = None
        if not taken or self.playhead is None:
            return
        if self.is_editable:
            self.edit(HOLD, False)
            self.keyboard = Keyboard(self.playhead.setup.actions)
            self.play(True)
            return
        self.fork()
        if self.opening is not None:
            self.opening.by_player = True

    def press(self, key: int) -> None:
        """One of the player's keys. While the run is paused, each plays one tick."""
        assert self.keyboard is not None and self.playhead is not None
        if self.keyboard.press(key) and not self.playhead.running:
            self.step("tick", 1)

    def save_agent(self, file: Path) -> None:
        """Save the champion of the generation on show."""
        if (playhead := self.playhead) is None or (place := playhead.place()) is None:
            return
        self.flush()
        if playhead.live is not None and not playhead.past:
            find = playhead.live.champion
        else:
            assert playhead.recording is not None
            find = partial(branches.champion, playhead.recording, playhead.branch_point(place[1]))
        self._if_trusted(self.settings, partial(self._driver.send, _save_agent, find, file))

    def in_background(self, work: Callable[[], Notice | None]) -> None:
        self._driver.send(work)

    def trip(self, error: Exception) -> None:
        """Stop the playback that met this failure, and report it unless it was the last one."""
        if self.playhead is not None:
            self.playhead.replaying = False
        if self._tripped != (tripped := (self.playhead, str(error))):
            self._tripped = tripped
            self.noticed.emit(failure(error, "view"))

    def flush(self) -> None:
        """Bring the recording up to date, for whatever is about to read it."""
        if (live := self.live) and live.recorder is not None:
            with suppress(WriteError):  # the run itself reports it
                live.recorder.flush()

    def poll(self) -> None:
        while self._driver.news:
            self.noticed.emit(self._driver.news.popleft())
        if self.opening is not None:
            self._poll_opening(self.opening)
        if (playhead := self.playhead) is None:
            return
        if (live := self.live) is not None:
            if live.halted:
                live.halted = playhead.running = False
            while live.replayed:
                edit = live.replayed.popleft()
                self._latest = self._latest.changed({edit.key: edit.value})
        playhead.speed = self.speed
        playhead.advance()
        if not self.shows_sample:
            playhead.read_settings()
        self._send_drafts()
        self._drive()

    def look_around(self) -> None:
        """What need not be noticed within a frame."""
        if self._game_files is not None and self._game_files.saved():
            asked, now = self._game_files.settings, self.wanted
            same = (asked.run.game, asked.run.level) == (now.run.game, now.run.level)
            self.start(choices.released(now if same else asked), self.preset)
            assert self.opening is not None
            self.opening.greeting = Notice("The game was saved, and is reloaded.", topic="start")
        if self.playhead is not None:
            self.playhead.read_marks()

    def close(self) -> None:
        self._cancel_opening()
        self._close_recording()
        self.playhead = None
        self._driver.stop()

    def _workers_for(self, settings: Settings) -> int:
        return 0 if settings.family.is_instant(settings.run.game) else self.workers

    def _start(self, settings: Settings) -> tuple[Run, Recorder | None]:
        """For the background thread."""
        run = start(settings, workers=self._workers_for(settings))
        try:
            return run, Recorder(run) if self._records else None
        except NeatbenchError as error:
            text = f"This run is not recorded, so it cannot be rewound. {error}"
            self._driver.news.append(Notice(text, "warning"))
            return run, None

    def _open(self, settings: Settings, opener: Opener) -> Opening:
        self._start_afresh()
        self.opening = opening = Opening(self._driver, settings, opener)
        self._if_trusted(settings, partial(self._begin, opening), self._start_afresh)
        return opening

    def _begin(self, opening: Opening) -> None:
        if opening is self.opening:
            opening.begin()
            if opening.warmer is not None and self.playhead is None:
                self._show_sample("play" if self.plans else "training")

    def _if_trusted(
        self, settings: Settings, go_on: Callable[[], None], stop: Callable[[], None] = lambda: None
    ) -> None:
        """A file can name any module as its game, so the user is asked before one is imported."""

        def answer(trusted: bool) -> None:
            with ExitStack() as unless_done:
                unless_done.callback(stop)
                if trusted:
                    trust_game(settings.run.game)
                    go_on()
                    unless_done.pop_all()

        try:
            warning = trust_warning(settings.run.game)
        except NeatbenchError:
            stop()
            raise
        if warning:
            self.trust_asked.emit(warning, answer)
        else:
            go_on()

    def _start_afresh(self) -> None:
        """Drop what belonged to the run on show, or to one that was on its way."""
        self._cancel_opening()
        self._game_files, self.drafts, self.original = None, {}, None

    def _cancel_opening(self) -> None:
        if self.opening is not None:
            self.opening.cancel()
            self.opening = None

    def _poll_opening(self, opening: Opening) -> None:
        try:
            live = opening.poll()
        except Exception as error:
            self.opening, self.drafts, self.original = None, {}, None
            if self.playhead is None or self.shows_sample:
                self._latest = opening.settings
            self.preset = choices.nearest_preset(self.settings)
            self.noticed.emit(failure(error, "start"))
            return
        if live is None:
            return
        self.opening, self._latest = None, live.first_settings
        self.mended.emit("start")
        self._show(Playhead(None if live.recorder is None else Recording(live.recorder.path), live))
        self.take_over(opening.by_player)
        if opening.greeting is not None:
            self.noticed.emit(opening.greeting)

    def _show_sample(self, kind: str) -> None:
        if (path := sessions.sample(kind)) is not None:
            self._show(playhead := Playhead(Recording(path)), sample=True)
            playhead.loops = True
            playhead.play(True)

    def _show(self, playhead: Playhead, *, sample: bool = False) -> None:
        self._close_recording()
        self.playhead, self.shows_sample = playhead, sample
        self.keyboard = None
        self._driver.switch(playhead.live)
        if not sample:
            playhead.read_settings()
        self.opened.emit()

    def _close_recording(self) -> None:
        if self.playhead is not None and self.playhead.recording is not None:
            self.playhead.recording.close()

    def _send_drafts(self) -> None:
        if not (self.drafts and self.is_editable and (live := self.live)):
            return
        for key in [key for key in self.drafts if not self.needs_restart(key)]:
            value = self.drafts.pop(key)
            self._latest = self._latest.changed({key: value})
            self._driver.send(live.edit, key, value)

    def _drive(self) -> None:
        if self.playhead is None or (live := self.live) is None:
            return
        may_step, keyboard = self.playhead.may_step, self.keyboard
        if (order := (live, may_step, self.speed, keyboard)) != self._driven:
            self._driven = order
            self._driver.send(live.drive, may_step, self.speed, keyboard and keyboard.action)


def _save_agent(find: Callable[[], Agent], file: Path) -> Notice:
    """For the background thread."""
    agent = find()
    with writing(file) as draft:
        draft.write_text(write_agent(agent), "utf-8")
    return Notice(f"Saved the champion as {file}.")
