"""Notices float over a corner of the window. They never take the focus, nor stop anything."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from workbench.controls.icons import icon
from workbench.controls.widgets import label, push_button, styled, tip
from workbench.model.notice import Notice
from workbench.shell.theme import current_theme

_WIDTH = 460
_MOST = 3
_LONGEST = 600  # characters
_FADE_MILLISECONDS = 8000


class Card(QFrame):
    def __init__(self, notice: Notice, stack: "NoticeStack") -> None:
        super().__init__()
        self.notice, self._stack = notice, stack
        colour = getattr(current_theme(), "accent" if notice.kind == "info" else notice.kind)
        self.setStyleSheet(
            "Card { background: palette(button); border: 1px solid palette(mid); "
            f"border-left: 4px solid {colour}; border-radius: 4px; }}"
        )
        text = label(notice.text[:_LONGEST] + "…" * (len(notice.text) > _LONGEST), wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 8, 6, 8)
        row.addWidget(text, 1)
        if notice.offer is not None:
            words, accept = notice.offer
            self.button = push_button(words, notice.text)
            self.button.clicked.connect(self.dismiss)
            self.button.clicked.connect(lambda: stack.attempt(accept))
            row.addWidget(self.button)
        close = styled(
            QToolButton(), icon=icon("close"), toolTip=tip("Dismiss"), accessibleName="Dismiss"
        )
        close.clicked.connect(self.dismiss)
        if notice.declined is not None:
            close.clicked.connect(lambda: stack.attempt(notice.declined))
        row.addWidget(close)
        if notice.kind == "info":
            QTimer.singleShot(_FADE_MILLISECONDS * (2 if notice.offer else 1), self, self.dismiss)

    def dismiss(self) -> None:
        self._stack.remove(self)


class NoticeStack(QWidget):
    """Sits in its parent's right corner, just above `floor`."""

    def __init__(self, parent: QWidget, floor: QWidget, attempt: Callable[..., None]) -> None:
        super().__init__(parent)
        self.attempt = attempt
        self.cards: list[Card] = []
        self._window, self._floor = parent, floor
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self.hide()

    def add(self, notice: Notice) -> None:
        for card in self.cards[:]:
            if card.notice.text == notice.text:
                self.remove(card)
        self.clear(notice.topic)
        if len(self.cards) == _MOST:
            self.remove(min(self.cards, key=lambda card: card.notice.kind != "info"))
        self.cards.append(card := Card(notice, self))
        self._column.addWidget(card)
        card.show()
        self.place()

    def clear(self, topic: str) -> None:
        for card in self.cards[:]:
            if topic and card.notice.topic == topic:
                self.remove(card)

    def remove(self, card: Card) -> None:
        if card in self.cards:
            self.cards.remove(card)
            card.hide()
            card.deleteLater()
            self.place()

    def place(self) -> None:
        self.setVisible(bool(self.cards))
        self._column.invalidate()
        height = max(self._column.totalHeightForWidth(_WIDTH), 0)
        left, top = self._window.width() - _WIDTH - 12, self._floor.y() - height - 10
        self.setGeometry(left, top, _WIDTH, height)
        self.raise_()
