"""The commands that open and save files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from assets import ASSETS
from core.contracts import registry
from core.errors import NeatbenchError
from core.execution.agent_file import GameNeeded, load_agent
from core.file_kinds import is_recording
from core.outputs import writing
from core.plugins.loading import is_plugin, load_plugin
from core.plugins.parts import available
from core.recording import sessions
from core.recording.database import SUFFIX
from core.runs.presets import is_foreign_config, resolve, to_toml
from workbench.controls.widgets import ask_games_folder, ask_name
from workbench.model import choices, recent
from workbench.model.bench import Bench
from workbench.model.champion import save_champion
from workbench.model.game_files import editable_copy, paths_of
from workbench.model.notice import Notice
from workbench.shell.tools import Tools

_RECORDINGS, _GAMES = f"Recordings (*{SUFFIX})", "VGDL games and levels (*.txt *.vgdl)"
_SETTINGS, _AGENTS = "Settings (*.toml)", "Trained agents (*.json)"
_ANY = f"All that neatbench opens (*{SUFFIX} *.txt *.vgdl *.toml *.json *.py *config* *.cfg *.ini)"
_CONFIGS = "neat-python configs (*)"


class Files:
    def __init__(self, window: QWidget, bench: Bench, tools: Tools) -> None:
        self._window, self._bench, self._tools = window, bench, tools
        self._folder = Path.cwd()  # where the last file was
        self.recent = recent.FILES.files()
        self._possible: tuple[object, dict[str, bool]] = None, {}
        bench.opened.connect(self._remember_recording)

    def handlers(self) -> dict[str, Callable[..., object]]:
        kinds = ";;".join([_ANY, _RECORDINGS, _GAMES, _SETTINGS, _AGENTS, "All files (*)"])
        return {
            "open": lambda: self._ask_to_open("Open", kinds, self.open),
            "load_settings": lambda: self._ask_to_open(
                "Load settings", f"{_SETTINGS};;{_CONFIGS}", self._load
            ),
            "load_plugin": lambda: self._ask_to_open(
                "Load a plugin", "Python (*.py)", self.plug_in
            ),
            "add_folder": self._ask_for_folder,
            "copy_game": self._copy_game,
            "edit_game": lambda: self._tools.edit_game(self._game_files()),
            "keep": self._keep,
            "save_copy": self._save_copy,
            "save_settings": self._save_settings,
            "save_agent": self._save_agent,
        }

    def possible(self) -> dict[str, bool]:
        """Finding a game reads its files, so it is done once for each run."""
        bench = self._bench
        if self._possible[0] != (asked := (bench.playhead, bench.settings.run)):
            files = self._game_files()
            is_own = bool(files) and not any(file.is_relative_to(ASSETS) for file in files)
            self._possible = asked, {"copy_game": bool(files), "edit_game": is_own}
        return self._possible[1]

    def open(self, path: Path) -> None:
        """Whatever was picked or dropped."""
        suffix = path.suffix.lower()
        if path.is_dir():
            self._tools.choose_game().add_folder(path)
        elif suffix == SUFFIX or is_recording(path):
            self._bench.runs.open_recording(path)
        elif suffix == ".json":
            self._watch(path)
        elif suffix == ".py":
            self._bench.trust_asked.emit(
                f"Opening {path.absolute()} would run its Python code.",
                lambda trusted: self._run(path) if trusted else None,
            )
        elif suffix == ".toml" or is_foreign_config(path):
            self._load(path)
        else:
            self._bench.runs.choose_game(*choices.game_and_level(path, self._bench.settings))
            self._remember(path)

    def list_recent_in(self, menu: QMenu, attempt: Callable[..., None]) -> None:
        menu.clear()
        for file in self.recent:
            menu.addAction(
                recent.name_of(file).replace("&", "&&"), partial(attempt, self.open, file)
            )
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def ask_for_agent(self) -> None:
        self._ask_to_open("Watch a trained agent", _AGENTS, self._watch)

    def _watch(self, file: Path) -> None:
        """A network of neat-python names no game, so it plays the one that is open."""
        now = self._bench.settings
        values = {"run.agent": str(file), "run.seed": now.run.seed, "run.episodes": 0}
        try:
            values["run.game"] = load_agent(file).game.name
        except GameNeeded:
            if now.plans or not now.run.game:
                raise NeatbenchError(
                    f"{file.name} is a network alone. Open its game first, then this file."
                ) from None
            values |= {"run.game": now.run.game, **choices.game_values(now)}
        self._bench.runs.start(resolve(values))
        self._remember(file)

    def _run(self, file: Path) -> None:
        """A Python file that the user has agreed to: a plugin, or else a game of their own."""
        if is_plugin(file):
            self.plug_in(file)
        else:
            games = [game for each in registry.families() for game in each.games_in_code(file)]
            if not games:
                raise NeatbenchError(f"{file.name} has no Gymnasium game, and is no plugin.")
            self._bench.runs.choose_game(games[0])
            if len(games) > 1:
                others = ", ".join(f"{file.stem}:{game.rpartition(':')[2]}" for game in games[1:])
                self._tell(f"For its other games, type one of these in the gallery: {others}.")
        self._remember(file)

    def plug_in(self, file: Path) -> None:
        """Its first task, if it has any, is started at once."""
        names = load_plugin(file)
        if tasks := [name for name in names if name in available("task")]:
            self._bench.runs.choose_game(tasks[0])
        if others := ", ".join(name for name in names if name not in tasks):
            self._tell(f"Loaded {others}. Choose them as agent, or in Parameters.")

    def _load(self, file: Path) -> None:
        self._bench.runs.start(choices.from_file(self._bench.settings, file))
        self._remember(file)

    def _remember(self, file: Path) -> None:
        self.recent = recent.FILES.add(file)
        if is_recording(file) and file.resolve().parent != sessions.folder().resolve():
            recent.RECORDINGS.add(file)

    def _remember_recording(self) -> None:
        if self._bench.live is None and self._bench.recording is not None:
            self._remember(self._bench.recording.path)

    def _ask_for_folder(self) -> None:
        if folder := ask_games_folder(self._window, str(self._folder)):
            self.open(Path(folder))

    def _game_files(self) -> tuple[Path, ...]:
        return paths_of(self._bench.settings)

    def _copy_game(self) -> None:
        if not self._tools.close_editor():
            return
        game, level = editable_copy(self._bench.settings)
        # An agent to start from is one for the original game.
        self._bench.runs.restart({"run.game": game, "run.level": level, "training.start": ""})
        self._remember(Path(game))
        self._tools.edit_game(self._game_files())

    def _keep(self) -> None:
        recording = self._bench.recording
        if recording and (name := ask_name(self._window, "Save the recording", recording.name)):
            sessions.rename(recording.path, name)
            self._remember(recording.path)
            self._tell(f"Saved among the recordings, as {recording.path}.")

    def _save_copy(self) -> None:
        recording = self._bench.recording
        if recording and (file := self._ask_to_save("Save a copy", _RECORDINGS, SUFFIX)):
            self._bench.flush()
            sessions.save(recording.path, file)
            self._remember(file)
            self._tell(f"Saved a copy as {file}.")

    def _save_settings(self) -> None:
        if file := self._ask_to_save("Save settings", _SETTINGS, ".toml"):
            with writing(file) as draft:
                draft.write_text(to_toml(choices.released(self._bench.wanted)), "utf-8")
            self._remember(file)
            self._tell(f"Saved the settings as {file}.")

    def _save_agent(self) -> None:
        if file := self._ask_to_save("Save the trained agent", _AGENTS, ".json"):
            save_champion(self._bench, file)
            self._remember(file)

    def _ask_to_open(self, title: str, kinds: str, use: Callable[[Path], None]) -> None:
        if file := QFileDialog.getOpenFileName(self._window, title, str(self._folder), kinds)[0]:
            self._folder = Path(file).parent
            use(Path(file))

    def _ask_to_save(self, title: str, kind: str, suffix: str) -> Path | None:
        """The dialog adds a missing suffix itself, so that it asks before replacing that file."""
        dialog = QFileDialog(self._window, title, str(self._folder), kind)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(Path(self._bench.settings.run.game).stem.lower() + suffix)
        file = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        self._folder = file.parent if file else self._folder
        return file

    def _tell(self, text: str) -> None:
        self._bench.noticed.emit(Notice(text))
