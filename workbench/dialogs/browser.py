"""The dialog that lists, opens, compares, renames and deletes recordings."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QHeaderView,
    QMessageBox,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from core.errors import NeatbenchError
from core.recording import sessions
from core.recording.sessions import Session
from workbench.controls.widgets import ask_name, label, push_button, say, styled, tip
from workbench.model import recordings
from workbench.plots.canvas import figure

_COLUMNS = ("Name", "Score", "Length", "Recorded", "Size", "State")


class Browser(QDialog):
    opened = Signal(Path)
    compared = Signal(list)  # of two or more paths

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Recordings")
        self.resize(940, 500)
        self.sessions: list[Session] = []
        self._shown: Path | None = None  # in the main window
        self._against: Path | None = None
        self.heading, self.problem = label(role="heading"), label(wrap=True)
        self.table = styled(QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True)
        self.table.setHeaderLabels(_COLUMNS)
        self.table.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.table.setStyleSheet("QTreeView::item { padding: 4px 8px 4px 2px; }")
        header = self.table.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.itemSelectionChanged.connect(self._enable)
        self.table.itemDoubleClicked.connect(lambda: self._usual().click())
        self.rename = self._button("Rename…", "A play that has a name is kept.", self._rename)
        self.keep = self._button("Keep", "Never delete these plays to make room.", self._keep)
        self.delete = self._button("Delete…", "Delete these files for good.", self._delete)
        self.compare = self._button(
            "Compare", "The selected runs, or one and the run on show.", self._compare
        )
        self.show_it = self._button("Open", "Watch it, rewind it and fork it.", self._open)
        buttons = QHBoxLayout()
        for button in (self.rename, self.keep, self.delete, self.compare, self.show_it):
            buttons.addWidget(button)
        buttons.insertStretch(3)
        rows = QVBoxLayout(self)
        rows.setContentsMargins(16, 14, 16, 14)
        rows.setSpacing(10)
        quota = label(f"Folder: {sessions.folder()}\n{sessions.QUOTA_TEXT}", "muted", wrap=True)
        for part in (self.heading, self.table, self.problem, quota):
            rows.addWidget(part)
        rows.addLayout(buttons)

    def offer(self, shown: Path | None, against: Path | None) -> None:
        """Show the list. With `against`, its purpose is to pick a run to compare with that one."""
        self._shown, self._against = shown and shown.resolve(), against
        self.heading.setText("Compare the run on show with…" if against else "")
        self.heading.setVisible(against is not None)
        self._usual().setDefault(True)
        self._fill()
        others = [at for at, each in enumerate(self.sessions) if not self._is_shown(each)]
        if others and (item := self.table.topLevelItem(others[0])):
            self.table.setCurrentItem(item)
        self.table.setFocus()
        self.open()

    def chosen(self) -> list[Session]:
        rows = sorted(map(self.table.indexOfTopLevelItem, self.table.selectedItems()))
        return [self.sessions[row] for row in rows]

    def _button(self, text: str, meaning: str, work: Callable[[], None]) -> QPushButton:
        def attempt() -> None:
            try:
                work()
            except NeatbenchError as error:
                self._fill()
                say(self.problem, str(error))

        button = push_button(text, meaning)
        button.clicked.connect(attempt)
        return button

    def _usual(self) -> QPushButton:
        return self.compare if self._against else self.show_it

    def _is_shown(self, session: Session) -> bool:
        return session.path.resolve() == self._shown

    def _fill(self) -> None:
        before = {session.path for session in self.chosen()}
        self.table.clear()
        self.sessions = recordings.listing()
        for session in self.sessions:
            state = "On show" if self._is_shown(session) else _state(session)
            when, size = f"{session.created:%Y-%m-%d %H:%M}", f"{session.size / 1e6:,.1f} MB"
            score, meaning = recordings.score(session)
            length = "" if session.problem else recordings.length(session)
            item = QTreeWidgetItem(
                self.table, [session.name, figure(score), length, when, size, state]
            )
            item.setToolTip(1, meaning)
            item.setToolTip(0, tip(session.problem or str(session.path), session.name))
            for column in (1, 2, 4):
                item.setTextAlignment(
                    column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                )
            item.setSelected(session.path in before)
        self._enable()

    def _enable(self) -> None:
        chosen = self.chosen()
        sound = [session for session in chosen if not session.problem]
        is_single = len(chosen) == len(sound) == 1
        has_partner = is_single and self._shown is not None and not self._is_shown(sound[0])
        fixed = [
            each for each in chosen if each.sample or each.being_written or self._is_shown(each)
        ]
        self.show_it.setEnabled(is_single)
        self.compare.setEnabled(has_partner or len(chosen) == len(sound) > 1)
        self.rename.setEnabled(is_single and not sound[0].sample)
        self.keep.setEnabled(any(not session.kept for session in sound))
        self.delete.setEnabled(bool(chosen) and not fixed)
        say(self.problem, next((session.problem for session in chosen if session.problem), ""))

    def _open(self) -> None:
        self.accept()
        self.opened.emit(self.chosen()[0].path)

    def _compare(self) -> None:
        paths = [session.path for session in reversed(self.chosen())]  # the older first
        self.accept()
        self.compared.emit(paths if paths[1:] else [*paths, self._shown])

    def _rename(self) -> None:
        session = self.chosen()[0]
        if name := ask_name(self, "Rename", session.name):
            sessions.rename(session.path, name)
            self._fill()

    def _keep(self) -> None:
        for session in self.chosen():
            if not session.problem:
                sessions.keep(session.path)
        self._fill()

    def _delete(self) -> None:
        chosen = self.chosen()
        what = f"“{chosen[0].name}”" if len(chosen) == 1 else f"these {len(chosen)} recordings"
        box = styled(QMessageBox(self), windowTitle="Delete", text=f"Delete {what} for good?")
        box.setTextFormat(Qt.TextFormat.PlainText)
        delete = box.addButton("Delete", QMessageBox.ButtonRole.DestructiveRole)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.exec()
        box.deleteLater()
        if box.clickedButton() is delete:
            for session in chosen:
                sessions.delete(session.path)
            self._fill()


def _state(session: Session) -> str:
    states = (
        (session.problem, "Damaged"), (session.sample, "Sample"),
        (session.being_written, "Running"), (session.crashed, "Interrupted"),
        (recordings.is_elsewhere(session), "Elsewhere"),
        (session.kept, "Saved"), (not session.disposable, "Kept"),
    )  # fmt: skip
    return next((word for holds, word in states if holds), "Unsaved")
