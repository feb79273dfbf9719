"""The other windows and dialogs. Each is imported when it is first asked for."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from core.agents import load_agent
from core.contracts.settings import RunSettings
from core.runs.presets import resolve
from core.runs.records import Edit
from core.runs.settings import Settings
from workbench.controls.palette import Palette
from workbench.controls.widgets import styled
from workbench.model.bench import Bench
from workbench.shell.stage import Stage

if TYPE_CHECKING:
    from workbench.dialogs.browser import Browser
    from workbench.dialogs.comparison import ComparisonWindow
    from workbench.dialogs.gallery import Gallery
    from workbench.dialogs.game_editor import GameEditor
    from workbench.dialogs.help import HelpWindow
    from workbench.dialogs.study.window import StudyWindow

W = TypeVar("W", bound=QWidget)
_ABOUT = (
    "Watch neuroevolution play games, change it while it runs, rewind it, and keep the run.\n\n"
    "Its two methods are Rolling Horizon NEAT (Perez-Liebana, Alam and Gaina) and Hybrid "
    "Self-Attention NEAT (Khamesian and Malek)."
)


class Tools:
    def __init__(
        self, window: QWidget, bench: Bench, stage: Stage, attempt: Callable[..., None]
    ) -> None:
        self._window, self._bench, self._stage, self._attempt = window, bench, stage, attempt
        self.gallery: Gallery | None = None
        self.browser: Browser | None = None
        self.comparison: ComparisonWindow | None = None
        self.study: StudyWindow | None = None
        self.help: HelpWindow | None = None
        self.editor: GameEditor | None = None
        bench.trust_asked.connect(self._ask_to_trust)

    def handlers(self) -> dict[str, Callable[..., object]]:
        return {
            "gallery": self.choose_game,
            "recordings": self.browse,
            "compare": self._compare_with_shown,
            "export": self.export,
            "study": lambda: self._studies().propose(self._bench.wanted),
            "repeat": self._repeat_comparison,
            "studies": self._studies,
            "palette": lambda: Palette(
                self._window, filter(QAction.isVisible, self._window.actions())
            ).open(),
            "tour": partial(self._show_help, "tour.md"),
            "glossary": partial(self._show_help, "glossary.md"),
            "about": self._about,
        }

    def possible(self) -> dict[str, bool]:
        is_comparing = self.comparison is not None and self.comparison.isVisible()
        return {"repeat": is_comparing or self._bench.runs.original is not None}

    def choose_game(self) -> "Gallery":
        from workbench.dialogs.gallery import Gallery

        if self.gallery is None:
            self.gallery = Gallery(self._window)
            self.gallery.chosen.connect(
                lambda game: self._attempt(self._bench.runs.choose_game, game)
            )
        self.gallery.open()
        return self.gallery

    def browse(self, against: Path | None = None) -> None:
        """List the recordings; with `against`, in order to pick one to compare with it."""
        from workbench.dialogs.browser import Browser

        if self.browser is None:
            self.browser = Browser(self._window)
            self.browser.opened.connect(
                lambda path: self._attempt(self._bench.runs.open_recording, path)
            )
            self.browser.compared.connect(lambda paths: self._attempt(self.compare, *paths))
        self._bench.flush()
        shown = self._bench.recording
        self.browser.offer(shown.path if shown else None, against)

    def compare(self, one: Path, other: Path, *more: Path) -> None:
        from workbench.dialogs.comparison import ComparisonWindow

        self._bench.flush()
        comparison = ComparisonWindow(one, other, self._window, more)
        if self.comparison is not None:
            self.comparison.close()
            self.comparison.deleteLater()
        self.comparison = _raised(comparison)
        comparison.repeat_asked.connect(partial(self._attempt, self._repeat_comparison))
        comparison.export_asked.connect(partial(self._attempt, self._export_comparison))

    def export(self, panel: str = "") -> None:
        playhead, recording = self._bench.playhead, self._bench.recording
        if playhead and recording and (place := playhead.place()):
            self._bench.flush()
            self._export(
                recording.path, self._window, index=place[0], panel=panel,
                episode_tick=playhead.episode_tick if playhead.episode else None,
                genome=self._stage.genome.picked, overlays=self._stage.switches(),
            )  # fmt: skip

    def sweep(self, key: str) -> None:
        self._studies().propose_sweep(self._bench.wanted, key)

    def edit_game(self, files: tuple[Path, ...]) -> None:
        from workbench.dialogs.game_editor import GameEditor

        if self.editor is not None and self.editor.isVisible() and self.editor.files == files:
            _raised(self.editor)
        elif self.close_editor():
            self.editor = _raised(GameEditor(self._window, files))
            play = partial(self._play_edited, files, self._bench.settings.run)
            self.editor.saved.connect(partial(self._attempt, play))

    def close_editor(self) -> bool:
        """False if the user wants to go on with changes that are not saved."""
        if self.editor is not None:
            if not self.editor.close():
                return False
            self.editor.deleteLater()
        self.editor = None
        return True

    def close(self) -> None:
        """End whatever these windows have running."""
        for dialog in self._window.findChildren(QDialog):
            if dialog.isVisible():
                dialog.reject()
        for window in (self.comparison, self.study, self.help):
            if window is not None:
                window.close()

    def _compare_with_shown(self) -> None:
        """A branch is compared with its original, and any other run with one that is picked."""
        if (recording := self._bench.recording) is None:
            return
        if self._bench.runs.original is not None:
            self.compare(self._bench.runs.original, recording.path)
        else:
            self.browse(against=recording.path)

    def _export(self, session: Path, parent: QWidget, **shown: object) -> None:
        from workbench.export.dialog import ExportDialog

        dialog = ExportDialog(session, parent, **shown)  # type: ignore[arg-type]
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def _export_comparison(self) -> None:
        assert self.comparison is not None
        pair = self.comparison.pair
        first, *others = (recording.path for recording in pair.recordings)
        tick = pair.episode_tick if pair.training else None
        shown = {"episode_tick": tick, "overlays": self.comparison.switches()}
        self._export(first, self.comparison, index=pair.index, other=others, **shown)

    def _repeat_comparison(self) -> None:
        if self.comparison is None or not self.comparison.isVisible():
            self._compare_with_shown()
        assert self.comparison is not None
        self._studies().propose_comparison(*self.comparison.pair.sides())

    def _studies(self) -> "StudyWindow":
        from workbench.dialogs.study.window import StudyWindow

        if self.study is None:
            self.study = StudyWindow(self._window)
            self.study.play_asked.connect(partial(self._attempt, self._watch))
            self.study.agent_asked.connect(partial(self._attempt, self._watch_champion))
        return _raised(self.study)

    def _watch(self, settings: Settings, edits: Sequence[Edit] = ()) -> None:
        self._bench.runs.start(settings, edits=edits)
        _raised(self._window)

    def _watch_champion(self, file: Path) -> None:
        game = load_agent(file).game.name
        self._watch(resolve({"run.agent": str(file), "run.game": game, "run.episodes": 0}))

    def _ask_to_trust(self, warning: str, answer: Callable[[bool], None]) -> None:
        risk = "It can do anything that you can do on this computer. Do you trust it?"
        box = styled(QMessageBox(self._window), windowTitle="Trust this game?")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"{warning}\n\n{risk}")
        trust = box.addButton("Trust and run", QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.finished.connect(lambda: self._attempt(answer, box.clickedButton() is trust))
        box.finished.connect(box.deleteLater)
        box.open()

    def _play_edited(self, files: tuple[Path, ...], run: RunSettings) -> None:
        """Another game may have come on show since the editor was opened."""
        if not self._bench.runs.watches(files):
            self._bench.runs.choose_game(run.game, run.level)

    def _show_help(self, page: str) -> None:
        from workbench.dialogs.help import HelpWindow

        self.help = self.help or HelpWindow(self._window)
        _raised(self.help).turn_to(page)

    def _about(self) -> None:
        box = styled(QMessageBox(self._window), windowTitle="About neatbench", text="neatbench")
        box.setInformativeText(_ABOUT)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()


def _raised(window: W) -> W:
    window.show()
    window.raise_()
    window.activateWindow()
    return window
