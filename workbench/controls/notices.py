"""Notices have a strip of their own, so they cover nothing. They never take the focus."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolBar, QToolButton, QVBoxLayout, QWidget

from workbench.controls.icons import icon
from workbench.controls.widgets import label, push_button, styled, tip
from workbench.model.notice import Notice
from workbench.shell.theme import current_theme

_MOST = 3
_LONGEST, _MOST_LINES = 600, 4  # characters and lines; the tooltip has the rest
_FADE_MILLISECONDS = 8000


class Card(QFrame):
    def __init__(self, notice: Notice, stack: "NoticeStack") -> None:
        super().__init__()
        self.notice, self._stack = notice, stack
        shown = "\n".join(notice.text.splitlines()[:_MOST_LINES])[:_LONGEST]
        text = label(shown + "…" * (len(shown) < len(notice.text.rstrip())), wrap=True)
        text.setToolTip(tip(notice.text[: 5 * _LONGEST]))
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        text.setMinimumWidth(1)  # so that a long path does not widen the window
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 1, 4, 1)
        row.addWidget(text, 1)
        if notice.offer is not None:
            words, accept = notice.offer
            self.button = push_button(words, notice.text)
            self.button.clicked.connect(self.dismiss)
            self.button.clicked.connect(lambda: stack.attempt(accept))
            row.addWidget(self.button)
        self.close_button = close = styled(
            QToolButton(), toolTip=tip("Dismiss"), accessibleName="Dismiss"
        )
        close.clicked.connect(self.dismiss)
        if notice.declined is not None:
            close.clicked.connect(lambda: stack.attempt(notice.declined))
        row.addWidget(close)
        self.recolour()
        if notice.kind == "info":
            QTimer.singleShot(_FADE_MILLISECONDS * (2 if notice.offer else 1), self, self.dismiss)

    def recolour(self) -> None:
        kind = self.notice.kind
        colour = getattr(current_theme(), "accent" if kind == "info" else kind)
        self.setStyleSheet(
            "Card { background: palette(button); border: 1px solid palette(mid); "
            f"border-left: 4px solid {colour}; border-radius: 4px; }}"
        )
        self.close_button.setIcon(icon("close"))

    def dismiss(self) -> None:
        self._stack.remove(self)


class NoticeStack(QToolBar):
    def __init__(self, attempt: Callable[..., None]) -> None:
        super().__init__(movable=False)
        self.setObjectName("notices")
        self.attempt = attempt
        self.cards: list[Card] = []
        self._content = QWidget()
        self._column = QVBoxLayout(self._content)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(2)
        self.addWidget(self._content)
        self.hide()

    def add(self, notice: Notice) -> None:
        for card in self.cards[:]:
            if card.notice.text == notice.text:
                self.remove(card)
        self.withdraw(notice.topic)
        if len(self.cards) == _MOST:
            self.remove(min(self.cards, key=lambda card: card.notice.kind != "info"))
        self.cards.append(card := Card(notice, self))
        self._column.addWidget(card)
        card.show()
        self.refresh()

    def withdraw(self, topic: str) -> None:
        for card in self.cards[:]:
            if topic and card.notice.topic == topic:
                self.remove(card)

    def dismiss_all(self) -> None:
        for card in self.cards[:]:
            card.close_button.click()

    def remove(self, card: Card) -> None:
        if card in self.cards:
            self.cards.remove(card)
            card.hide()
            card.deleteLater()
            self.refresh()

    def refresh(self) -> None:
        """A tool bar does not ask how high its wrapped text is."""
        self.setVisible(bool(self.cards))
        if self.cards:
            width = self.window().width() - 16
            self._column.invalidate()
            self._content.setFixedHeight(max(self._column.totalHeightForWidth(width), 0))
