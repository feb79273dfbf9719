"""Find any command by name."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QTextDocumentFragment
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from workbench.controls.widgets import styled, tip


class Palette(QDialog):
    def __init__(self, parent: QWidget, actions: Iterable[QAction]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Find a command")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._actions = list(actions)
        self._found: list[QAction] = []
        self.search = QLineEdit(placeholderText="Type a command's name")
        self.search.setToolTip(tip("Up and Down choose a command, and Enter gives it."))
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(self._run)
        self.list = styled(QTreeWidget(columnCount=2), headerHidden=True, rootIsDecorated=False)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().resizeSection(1, 140)
        self.list.setStyleSheet("QTreeView::item { padding: 3px; }")
        self.list.itemClicked.connect(self._run)
        rows = QVBoxLayout(self)
        rows.addWidget(self.search)
        rows.addWidget(self.list)
        self.resize(460, 440)
        self._list("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _list(self, typed: str) -> None:
        """Matches by name come before those by meaning, and what cannot be done now last."""

        def fits(text: str) -> bool:
            return all(word in text.lower() for word in typed.lower().split())

        self._found = sorted(
            (each for each in self._actions if fits(_words(each))),
            key=lambda each: (not each.isEnabled(), not fits(each.text())),
        )
        self.list.clear()
        for action in self._found:
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            item = QTreeWidgetItem(self.list, [action.text(), keys])
            item.setToolTip(0, action.toolTip())
            item.setDisabled(not action.isEnabled())
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)

    def _run(self) -> None:
        if self._found and (action := self._found[self.list.currentIndex().row()]).isEnabled():
            self.accept()
            action.trigger()


def _words(action: QAction) -> str:
    """Its name and its meaning, without the tooltip's markup."""
    return f"{action.text()} {QTextDocumentFragment.fromHtml(action.toolTip()).toPlainText()}"
