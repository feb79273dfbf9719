"""The dialog in which a game is chosen.

The families of games say what it lists. Only cards that come on screen get a thumbnail: a quick
one is drawn between events, and a slow one comes from a worker process.
"""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFontDatabase, QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from core.contracts import registry
from core.contracts.family import GameFamily
from core.contracts.listing import Entry, Group
from core.errors import NeatbenchError
from core.execution.workers import Workers
from core.words import count
from workbench.controls.widgets import ask_games_folder, label, push_button, say, tip
from workbench.dialogs.cards import Card, Offer, Shelf
from workbench.dialogs.thumbnails import further_entries, thumbnail

ALL = "All"


class Gallery(QDialog):
    chosen = Signal(str)  # a GAME

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose a game")
        screen = self.screen().availableSize()
        self.resize(min(screen.width() * 17 // 20, 1320), min(screen.height() * 9 // 10, 940))
        self.search = QLineEdit(placeholderText="Search, or type an id", clearButtonEnabled=True)
        self.search.setFixedWidth(240)
        self.search.setToolTip(
            "Search names and descriptions. Enter plays the first match, or any Gymnasium id, "
            "such as my_module:MyGame-v0."
        )
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        groups = {group for family in registry.families() for group in family.groups}
        self._groups = sorted(groups, key=lambda group: group.order)
        self._tabs = list(dict.fromkeys([ALL, *(group.tab for group in self._groups)]))
        for tab in self._tabs:
            self.tabs.addTab(tab)
        self.tabs.setToolTip("Show one kind of game. A search goes through them all.")
        self.add_button = push_button("Add folder…", "Add a GVGAI checkout, or your own VGDL games")
        self.notice = label(wrap=True)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)

        bar = QHBoxLayout()
        bar.setContentsMargins(0, 0, 16, 0)
        bar.addWidget(self.tabs)
        bar.addStretch()
        bar.addWidget(self.search)
        bar.addWidget(self.add_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 12, 4, 4)
        layout.addLayout(bar)
        layout.addWidget(self.notice)
        layout.addWidget(self._scroll, 1)

        self._sections: list[_Section] = []
        self._further: dict[str, list[Entry]] = {}  # by family, once a worker has listed them
        self._worker: Workers | None = None
        self._listing: Future | None = None
        self._queue: list[Card] = []
        self._job: tuple[Card, Future] | None = None
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._work)
        self.search.textChanged.connect(self._filter)
        self.tabs.currentChanged.connect(self._filter)
        self.add_button.clicked.connect(self._ask_for_folder)

    def cards(self) -> list[Card]:
        """The cards that the tab and the search leave, in order."""
        return [card for section in self._sections for card in section.shelf.shown]

    def add_folder(self, folder: str | Path) -> None:
        family, group = next(
            (family, group)
            for family in registry.families()
            for group in family.groups
            if group.is_added
        )
        try:
            added = family.add_folder(folder)
        except NeatbenchError as error:
            say(self.notice, str(error))
            return
        refused = list(added.refused)
        more = f" and {len(refused) - 5} more" if len(refused) > 5 else ""
        rest = f" Not playable: {', '.join(refused[:5])}{more}." if refused else ""
        say(self.notice, f"{added.summary}.{rest}", "good")
        self.search.clear()
        self._fill()
        self.open_tab(group.tab)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():  # as opposed to coming back from being minimised
            self._worker = Workers(1)
            self._listing = None if self._further else self._worker.submit(further_entries)
            self.notice.hide()
            self._fill()
            self.search.setFocus()
            self.search.selectAll()
            self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        if self._worker and not event.spontaneous():
            self._timer.stop()
            self._worker.close()
            self._worker = self._listing = self._job = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        playable = [card for card in self.cards() if card.isEnabled()]
        focused = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if isinstance(focused, Card | QPushButton):
                focused.click()
            elif typed := self._typed_id():
                self.accept()
                self.chosen.emit(typed)
            elif playable:
                playable[0].click()
        elif event.key() == Qt.Key.Key_Down and playable and not isinstance(focused, Card):
            playable[0].setFocus()
        elif event.text().isalnum():
            self.search.setFocus()
            self.search.insert(event.text())
        else:
            super().keyPressEvent(event)

    def _typed_id(self) -> str:
        """The search, if it has the form of a game's id and no card has that name."""
        typed = self.search.text().strip()
        is_listed = any(card.offer.game.lower() == typed.lower() for card in self.cards())
        return typed if not is_listed and registry.is_game_id(typed) else ""

    def _say_if_empty(self) -> None:
        is_empty = not self.cards()
        typed = is_empty and self._typed_id()
        self._nothing.setText(f"Press Enter to open {typed}." if typed else "No game matches.")
        self._nothing.setVisible(is_empty)

    def _fill(self) -> None:
        offers: dict[Group, list[Offer]] = {group: [] for group in self._groups}
        for family in registry.families():
            try:
                for entry in (*family.entries(), *self._further.get(family.name, ())):
                    offers[entry.group].append(_offer(family, entry))
            except NeatbenchError as error:
                say(self.notice, str(error))
        first = self._groups[0]
        self._sections = [_Section(group, offers[group], group is first) for group in offers]
        self._nothing = label("", "muted")
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 6, 6, 0)
        self._group = QButtonGroup(page)  # which lets the arrow keys move among the cards
        self._group.setExclusive(False)
        for section in self._sections:
            column.addWidget(section)
            section.more.clicked.connect(partial(self.open_tab, section.group.tab))
            for card in section.shelf.cards:
                self._adopt(card)
        column.addWidget(self._nothing)
        column.addStretch()
        self._queue, self._job = [], None
        self._scroll.setWidget(page)
        self._filter()

    def _adopt(self, card: Card) -> None:
        self._group.addButton(card)
        card.clicked.connect(partial(self._choose, card))
        card.wants_picture.connect(partial(self._want, card))
        card.focused.connect(partial(self._scroll.ensureWidgetVisible, card))

    def open_tab(self, tab: str) -> None:
        self.tabs.setCurrentIndex(self._tabs.index(tab))

    def _filter(self) -> None:
        for section in self._sections:
            section.narrow(self._tabs[self.tabs.currentIndex()], self.search.text().strip())
        self._say_if_empty()
        self._scroll.verticalScrollBar().setValue(0)

    def _choose(self, card: Card) -> None:
        if card.problem:
            say(self.notice, card.problem)
            return
        self.accept()
        self.chosen.emit(card.offer.game)

    def _want(self, card: Card) -> None:
        self._queue.append(card)
        self._timer.start()

    def _work(self) -> None:
        """Take in what the worker has finished, give it more, and draw one thumbnail here."""
        assert self._worker
        if self._listing and self._listing.done():
            listing, self._listing = self._listing, None
            self._extend(listing.result())
        if self._job and self._job[1].done():
            (card, future), self._job = self._job, None
            _complete(card, future.result)
        self._queue.sort(key=lambda card: card.visibleRegion().isEmpty())
        slow = [card for card in self._queue if card.offer.is_slow]
        quick = [card for card in self._queue if card not in slow]
        if slow and not self._job:
            self._queue.remove(slow[0])
            self._job = slow[0], self._worker.submit(thumbnail, slow[0].offer.game)
        if quick and (draw := quick[0].offer.thumbnail):
            self._queue.remove(quick[0])
            _complete(quick[0], draw)
        elif not (self._job or self._listing):
            self._timer.stop()

    def _extend(self, further: dict[str, list[Entry]]) -> None:
        self._further, sections = further, {each.group: each for each in self._sections}
        for family in registry.families():
            for entry in further.get(family.name, ()):
                self._adopt(sections[entry.group].shelf.add(_offer(family, entry)))
        for section in self._sections:
            section.narrow(self._tabs[self.tabs.currentIndex()], self.search.text().strip())
        self._say_if_empty()

    def _ask_for_folder(self) -> None:
        if folder := ask_games_folder(self):
            self.add_folder(folder)


class _Section(QWidget):
    def __init__(self, group: Group, offers: list[Offer], is_first: bool) -> None:
        super().__init__()
        self.group = group
        self.shelf = Shelf(offers, 300, even_rows=True) if is_first else Shelf(offers, 250)
        self.more = push_button("", f"Open the tab {group.tab}")
        heading = QHBoxLayout()
        heading.addWidget(label(group.title, "heading"))
        heading.addWidget(label(group.remark, "muted"))
        heading.addStretch()
        heading.addWidget(self.more)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(0, 2, 0, 2)
        self.body.addLayout(heading)
        if group.how_to_get:
            self.body.addLayout(_command_row(group))
        self.body.addWidget(self.shelf)

    def narrow(self, tab: str, query: str) -> None:
        """A search goes through every tab."""
        cards = [card for card in self.shelf.cards if card.offer.matches(query)]
        shown = cards if query or tab in (ALL, self.group.tab) else []
        if tab == ALL and not query:
            shown = [card for card in cards if card.offer.is_featured]
        self.more.setText(f"Show all {len(cards)}")
        self.more.setVisible(len(shown) < len(cards))
        self.shelf.show_only(shown)
        self.setVisible(bool(shown))


def _offer(family: GameFamily, entry: Entry) -> Offer:
    if entry.group.how_to_get:
        return Offer(entry.name, entry.title, entry.description)
    return Offer(
        entry.name,
        entry.title,
        entry.description,
        count(len(entry.levels), "level") if entry.levels else "",
        partial(family.thumbnail, entry.name),
        entry.problem,
        entry.featured,
        family.has_slow_thumbnails,
    )


def _complete(card: Card, picture: Callable[[], np.ndarray]) -> None:
    try:
        card.show_picture(picture())
    except NeatbenchError as error:
        card.show_problem(str(error))


def _command_row(group: Group) -> QHBoxLayout:
    command = QLineEdit(group.how_to_get, readOnly=True, cursorPosition=0)
    command.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    command.setToolTip(tip(group.why_missing))
    copy = push_button("Copy", "Copy the command")
    copy.clicked.connect(lambda: QApplication.clipboard().setText(group.how_to_get))
    row = QHBoxLayout()
    row.addWidget(label("To get them, run"))
    row.addWidget(command, 1)
    row.addWidget(copy)
    return row
