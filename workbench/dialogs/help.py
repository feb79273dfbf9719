"""The tour and the glossary: pages of the manual, in a window that can stay beside the run."""

import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor, QTextDocument
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QTabBar, QTextBrowser, QVBoxLayout, QWidget

from assets import DOCS
from workbench.controls.widgets import tip

PAGES = {"tour.md": "Tour", "glossary.md": "Glossary"}
_LINK = re.compile(r"\[([^]]+)\]\(([^)#]*)[^)]*\)")


class HelpWindow(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Help")
        self.resize(560, min(self.screen().availableSize().height() - 80, 760))
        self.tabs = QTabBar(expanding=False)
        self.tabs.setToolTip(tip("A tour of the window, and the words that it uses."))
        for title in PAGES.values():
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self._load)
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.search.setToolTip(tip("Find a word on this page (Ctrl+F). Enter finds the next."))
        self.search.textChanged.connect(self._find_first)
        self.search.returnPressed.connect(self._find_next)
        self.text = QTextBrowser(openLinks=False)
        self.text.document().setDocumentMargin(14)
        self.text.anchorClicked.connect(self._follow)
        top = QHBoxLayout()
        top.addWidget(self.tabs, 1)
        top.addWidget(self.search)
        rows = QVBoxLayout(self)
        rows.addLayout(top)
        rows.addWidget(self.text)
        QShortcut(QKeySequence("Esc"), self).activated.connect(self.close)
        QShortcut(QKeySequence("Ctrl+F"), self).activated.connect(self.search.setFocus)
        self._load(0)

    def turn_to(self, page: str) -> None:
        self.tabs.setCurrentIndex(list(PAGES).index(page))
        self.text.setFocus()

    def _follow(self, link: QUrl) -> None:
        self.turn_to(link.path())

    def _load(self, tab: int) -> None:
        """Links to the manual's other pages, which an installed copy lacks, become plain words."""
        page = (DOCS / list(PAGES)[tab]).read_text("utf-8")
        self.text.setMarkdown(_LINK.sub(lambda link: link[0 if link[2] in PAGES else 1], page))
        cursor = QTextCursor(self.text.document())
        while cursor.movePosition(QTextCursor.MoveOperation.NextBlock):
            shape = cursor.blockFormat()
            shape.setNonBreakableLines(False)  # or a long command would need scrolling sideways
            if shape.headingLevel():
                shape.setTopMargin(18)
                shape.setBottomMargin(6)
            cursor.setBlockFormat(shape)

    def _find_first(self) -> None:
        """A term's own entry, which begins with it, comes before its mentions."""
        document, word = self.text.document(), self.search.text().strip()
        first = found = document.find(word, 0, QTextDocument.FindFlag(0))
        while not found.isNull() and found.selectionStart() != found.block().position():
            found = document.find(word, found)
        found = first if found.isNull() else found
        self.text.setTextCursor(QTextCursor(document) if found.isNull() else found)

    def _find_next(self) -> None:
        if not self.text.find(word := self.search.text().strip()):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(word)
