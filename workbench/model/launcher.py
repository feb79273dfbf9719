"""Starting runs, branching from them, and opening recordings."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import NeatbenchError
from core.parameters import Value
from core.recording import branches, sessions
from core.recording.reader import Recording
from core.recording.recorder import Recorder
from core.runs.games import trust_game, trust_warning
from core.runs.records import Edit
from core.runs.run import Run
from core.runs.settings import Settings
from core.runs.start import start
from workbench.model import choices
from workbench.model.driver import Opener
from workbench.model.examples import Offer, of_methods
from workbench.model.game_files import GameFiles
from workbench.model.notice import Notice, failure
from workbench.model.opening import Opening
from workbench.model.playhead import Playhead

if TYPE_CHECKING:
    from workbench.model.bench import Bench


class Launcher:
    """The run on show stays until the next one is there."""

    def __init__(self, bench: "Bench", records: bool) -> None:
        self._bench, self._records = bench, records
        self.original: Path | None = None  # what the latest fork was made from
        self._game_files: GameFiles | None = None

    def start(
        self, settings: Settings, preset: str | None = None, edits: Sequence[Edit] = ()
    ) -> None:
        """Start another run from its beginning. It makes `edits` when their time comes."""
        self._start(settings, preset or choices.nearest_preset(settings), edits)
        self._bench.edits.forget()

    def start_demo(self) -> None:
        self.start_example(of_methods()[0])

    def start_example(self, offer: Offer) -> None:
        self.start(offer.settings(), offer.example.preset)

    def restart(self, changes: Mapping[str, object] | None = None) -> None:
        self._start(self._wanted.changed(changes or {}), self._bench.preset)

    def choose_game(self, game: str, level: str | None = None) -> None:
        settings, preset = choices.with_game(self._wanted, self._bench.preset, game)
        self.start(settings if level is None else settings.changed({"run.level": level}), preset)

    def choose_agent(self, agent: str) -> None:
        self.start(*choices.with_agent(self._wanted, self._bench.preset, agent))

    def choose_preset(self, preset: str) -> None:
        self.start(choices.with_preset(self._wanted, preset), preset)

    def open_recording(self, path: Path) -> None:
        bench, shown = self._bench, self._bench.recording
        if bench.live and shown is not None and shown.path.resolve() == path.resolve():
            return
        recording = Recording(path)
        self.cancel()
        bench.edits.forget()
        bench.show(playhead := Playhead(recording))
        bench.preset = choices.nearest_preset(bench.settings)
        if not recording.being_written and playhead.unit == "tick":
            playhead.play(True)

    def fork(self) -> None:
        """Go on from the moment on show as a new branch, with the changes that wait."""
        bench = self._bench
        playhead, recording, settings = bench.playhead, bench.recording, bench.settings
        if playhead is None or recording is None or (place := playhead.place()) is None:
            return
        bench.flush_soon()
        at = playhead.branch_point(place[1])
        changes = {
            key: it for key, it in bench.drafts.items() if not bench.edits.needs_restart(key)
        }
        opener = partial(_fork, recording.path, at, changes, self._workers_for(settings))
        opening = self._open(settings.changed(changes), opener)
        text = f"This branch leaves its original at {playhead.unit} {at:,}. Compare shows both."
        opening.greeting = Notice(text, topic="fork")
        self.original = recording.path

    def resume(self) -> None:
        """Go on with the recording on show, in the same file."""
        if (recording := self._bench.recording) is not None:
            settings = choices.recorded(recording.settings_at())
            workers = self._workers_for(settings)
            self._open(settings, partial(branches.resume, recording.path, workers=workers))

    def watches(self, files: tuple[Path, ...]) -> bool:
        """Whether saving these would reload the game."""
        return self._game_files is not None and self._game_files.files == files

    def reload_if_saved(self) -> None:
        """Start again if an editor has saved the game's files."""
        if self._game_files is None or not self._game_files.saved():
            return
        asked, now = self._game_files.settings, self._wanted
        same = (asked.run.game, asked.run.level) == (now.run.game, now.run.level)
        opening = self._start(now if same else choices.released(asked), self._bench.preset)
        opening.greeting = Notice("The game was saved, and is reloaded.", topic="start")

    def if_trusted(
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
            self._bench.trust_asked.emit(warning, answer)
        else:
            go_on()

    def cancel(self) -> None:
        """Drop a run that is on its way, and what belonged to the one on show."""
        bench = self._bench
        if bench.opening is not None:
            bench.opening.cancel()
        bench.opening, bench.drafts = None, {}
        self._game_files = self.original = None

    def poll(self) -> None:
        """Show the run that was on its way, once it is there."""
        bench = self._bench
        if (opening := bench.opening) is None:
            return
        try:
            live = opening.poll()
        except Exception as error:
            bench.opening, bench.drafts, self.original = None, {}, None
            if bench.playhead is None or bench.shows_sample:
                bench.edits.latest = opening.settings
            bench.preset = choices.nearest_preset(bench.settings)
            bench.noticed.emit(failure(error, "start"))
            return
        if live is None:
            return
        bench.opening, bench.edits.latest = None, live.first_settings
        bench.mended.emit("start")
        bench.show(Playhead(None if live.recorder is None else Recording(live.recorder.path), live))
        bench.playback.take_over(opening.by_player)
        if opening.greeting is not None:
            bench.noticed.emit(opening.greeting)

    @property
    def _wanted(self) -> Settings:
        return choices.released(self._bench.wanted)

    def _workers_for(self, settings: Settings) -> int:
        return 0 if settings.family.is_instant(settings.run.game) else self._bench.workers

    def _start(self, settings: Settings, preset: str, edits: Sequence[Edit] = ()) -> Opening:
        self._bench.preset = preset
        return self._open(settings, partial(self._new_run, settings, edits))

    def _new_run(self, settings: Settings, edits: Sequence[Edit]) -> tuple[Run, Recorder | None]:
        """For the background thread."""
        run = start(settings, workers=self._workers_for(settings))
        run.replay(edits)
        try:
            return run, Recorder(run) if self._records else None
        except NeatbenchError as error:
            text = f"This run is not recorded, so it cannot be rewound. {error}"
            self._bench.driver.news.append(Notice(text, "warning"))
            return run, None

    def _open(self, settings: Settings, opener: Opener) -> Opening:
        self.cancel()
        self._bench.opening = opening = Opening(self._bench.driver, settings, opener)
        self._game_files = GameFiles(settings)
        self.if_trusted(settings, partial(self._begin, opening), self.cancel)
        return opening

    def _begin(self, opening: Opening) -> None:
        bench = self._bench
        if opening is not bench.opening:
            return
        opening.begin()
        sample = sessions.sample("play" if opening.settings.plans else "training")
        if opening.warmer is not None and bench.playhead is None and sample is not None:
            bench.show(playhead := Playhead(Recording(sample)), sample=True)
            playhead.loops = True
            playhead.play(True)


def _fork(path: Path, at: int, changes: Mapping[str, Value], workers: int) -> tuple[Run, Recorder]:
    """For the background thread, which needs a reader that the window cannot close."""
    with Recording(path) as recording:
        return branches.fork(recording, at, changes, workers=workers)
