"""A plain editor for a game's rules and level. The run reloads whenever they are saved."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices, QFontDatabase, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMessageBox,
    QPlainTextEdit,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from core.errors import NeatbenchError
from core.files import read_text
from core.outputs import writing
from workbench.controls.widgets import Caption, label, push_button, say, styled, tip

_MOST_BYTES = 1_000_000
_Button = QMessageBox.StandardButton


class FileText(QPlainTextEdit):
    def __init__(self, file: Path) -> None:
        super().__init__(tabChangesFocus=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.file = file
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.fontInfo().pointSizeF() * 1.1)
        self.setFont(font)
        self.setAccessibleName(file.name)
        self.load()

    @property
    def is_changed_on_disk(self) -> bool:
        return self.file.exists() and read_text(self.file, _MOST_BYTES) != self._stored

    def load(self) -> None:
        self._stored = read_text(self.file, _MOST_BYTES)
        self.setPlainText(self._stored)

    def save(self) -> None:
        with writing(self.file) as draft:
            draft.write_text(self.toPlainText(), "utf-8")
        self._stored = read_text(self.file, _MOST_BYTES)
        self.document().setModified(False)


class GameEditor(QWidget):
    saved = Signal()

    def __init__(self, parent: QWidget, files: Sequence[Path]) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Edit the game[*]")
        self.resize(820, min(self.screen().availableSize().height() - 80, 640))
        self.files, self.texts = tuple(files), [FileText(file) for file in files]
        self.tabs = QTabWidget()
        for text in self.texts:
            tab = self.tabs.addTab(text, text.file.name.replace("&", "&&"))
            self.tabs.setTabToolTip(tab, tip(f"{text.file}\nCtrl+Tab goes to the next file."))
            text.modificationChanged.connect(self._show_state)
            text.cursorPositionChanged.connect(self._show_state)
        self.tabs.currentChanged.connect(self._show_state)
        self.problem, self._place = label(wrap=True), Caption()
        self.problem.hide()
        folder = push_button("Open the folder", "To use an editor of your own, or to add levels.")
        folder.clicked.connect(
            lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(files[0].parent))
        )
        self.save_button = push_button("Save and play", "The run starts again with them (Ctrl+S).")
        self.save_button.setDefault(True)
        self.save_button.clicked.connect(self._save_and_play)
        QShortcut(QKeySequence("Ctrl+S"), self).activated.connect(self._save_and_play)
        QShortcut(QKeySequence("Esc"), self).activated.connect(self.close)
        buttons = QHBoxLayout()
        buttons.addWidget(self._place, 1)
        buttons.addWidget(folder)
        buttons.addWidget(self.save_button)
        rows = QVBoxLayout(self)
        rows.addWidget(self.tabs, 1)
        rows.addWidget(self.problem)
        rows.addLayout(buttons)
        self.texts[0].setFocus()
        self._show_state()

    def save(self) -> bool:
        """Whether nothing is left unsaved."""
        self.problem.hide()
        try:
            for text in self._modified():
                question = f"{text.file.name} was changed by another program. Replace that?"
                if text.is_changed_on_disk and self._ask(question, _Button.Yes) != _Button.Yes:
                    return False
                text.save()
        except NeatbenchError as error:
            say(self.problem, str(error))
        return not self._modified()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isVisible() and self._modified():
            answer = self._ask("Save the changes to the game?", _Button.Save | _Button.Discard)
            event.setAccepted(self.save() if answer == _Button.Save else answer == _Button.Discard)

    def _save_and_play(self) -> None:
        if self.save():
            self.saved.emit()

    def _modified(self) -> list[FileText]:
        return [text for text in self.texts if text.document().isModified()]

    def _ask(self, question: str, buttons: _Button) -> int:
        box = styled(QMessageBox(self), windowTitle="Edit the game", text=question)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setStandardButtons(buttons | _Button.Cancel)
        answer = box.exec()
        box.deleteLater()
        return answer

    def _show_state(self) -> None:
        """Messages about a mistake name its line."""
        text = self.texts[self.tabs.currentIndex()]
        self._place.setText(f"Line {text.textCursor().blockNumber() + 1} of {text.file}")
        self.setWindowModified(bool(self._modified()))
