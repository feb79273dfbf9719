"""A drop-down list whose open rows also say what each entry is."""

from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import QStyle, QStyledItemDelegate

from workbench.controls.widgets import Choice

MEANING = Qt.ItemDataRole.UserRole + 1
_GAP = 16
_MOST_CHARACTERS = 80  # a plugin's description, or a file's path, may be of any length


class DescribedChoice(Choice):
    def __init__(self, name: str, meaning: str) -> None:
        super().__init__(name, meaning)
        self.setItemDelegate(_Rows(self))

    def offer(self, text: str, value: object, meaning: str = "") -> None:
        super().offer(text, value, meaning)
        self.setItemData(self.count() - 1, " ".join(meaning.split()), MEANING)

    def column(self, role: int) -> int:
        """The width of the entries' names, or of their meanings."""
        texts = (str(self.itemData(row, role))[:_MOST_CHARACTERS] for row in range(self.count()))
        return max(map(self.fontMetrics().horizontalAdvance, texts), default=0) + _GAP

    def showPopup(self) -> None:
        self.setMaxVisibleItems(self.count())
        self.view().setMinimumWidth(self.column(Qt.ItemDataRole.DisplayRole) + self.column(MEANING))
        super().showPopup()


class _Rows(QStyledItemDelegate):
    def __init__(self, choice: DescribedChoice) -> None:
        super().__init__(choice)
        self._choice = choice

    def sizeHint(self, option: Any, index: Any) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 6)

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        super().paint(painter, option, index)
        room = option.rect.adjusted(self._choice.column(Qt.ItemDataRole.DisplayRole), 0, 0, 0)
        text = option.fontMetrics.elidedText(
            index.data(MEANING), Qt.TextElideMode.ElideRight, room.width()
        )
        is_lit = option.state & QStyle.StateFlag.State_Selected
        ink = option.palette.color(
            QPalette.ColorRole.HighlightedText if is_lit else QPalette.ColorRole.Text
        )
        ink.setAlphaF(0.7)
        painter.save()
        painter.setPen(ink)
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
        painter.restore()
