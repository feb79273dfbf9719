"""The list of a run's edits, from which each one's moment can be reached."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from core.runs.settings import Settings
from workbench.controls.editor import spelled
from workbench.controls.widgets import styled, tip
from workbench.model.edits import Change


class EditList(QTreeWidget):
    sought = Signal(int)  # a time in the run's unit

    def __init__(self) -> None:
        super().__init__()
        styled(self, rootIsDecorated=False, uniformRowHeights=True, accessibleName="Edits")
        self.setColumnCount(3)
        self.setToolTip(tip("Click an edit, or press Enter on it, to go to its moment."))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setStyleSheet("QTreeView { border: none; } QTreeView::item { padding: 3px 2px; }")
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.changes: list[Change] = []
        self.itemClicked.connect(self._seek)
        self.itemActivated.connect(self._seek)

    def show_changes(self, changes: list[Change], unit: str, settings: Settings) -> None:
        self.setHeaderLabels([unit.title(), "Parameter", "Change"])
        if changes == self.changes:
            return
        self.changes, known = changes, settings.flat()
        self.clear()
        for change in changes:
            name = settings.declared(change.key).label if change.key in known else change.key
            when = "waits" if change.time is None else f"{change.time:,}"
            before = "" if change.before is None else f"{spelled(change.before)} "
            item = QTreeWidgetItem(self, [when, name, f"{before}→ {spelled(change.after)}"])
            item.setToolTip(1, tip(change.key, name))
        self.scrollToBottom()

    def _seek(self, item: QTreeWidgetItem) -> None:
        if (time := self.changes[self.indexOfTopLevelItem(item)].time) is not None:
            self.sought.emit(time)
