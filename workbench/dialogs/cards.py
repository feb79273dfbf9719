"""The gallery's cards, and the shelves that lay them out in rows."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from math import ceil

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QImage,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QAbstractButton, QWidget

from core.contracts.grid_picture import BACKDROP
from workbench.shell.theme import current_theme

GAP = 12
_PAD, _RADIUS = 10, 8
_ASPECT = 0.6  # of a thumbnail's frame: height over width


@dataclass(frozen=True)
class Offer:
    """What a card says."""

    game: str
    title: str
    description: str
    note: str = ""  # stands beside the title
    thumbnail: Callable[[], np.ndarray] | None = None  # None: the game is not here
    problem: str = ""
    is_featured: bool = True  # shown even where its section is cut short
    is_slow: bool = False  # its thumbnail is left to a worker

    def matches(self, query: str) -> bool:
        text = f"{self.game} {self.title} {self.description}".casefold()
        return all(word in text for word in query.casefold().split())


class Card(QAbstractButton):
    wants_picture = Signal()  # once, when it is first on screen
    focused = Signal()

    def __init__(self, offer: Offer, parent: QWidget) -> None:
        super().__init__(parent)
        self.offer, self.problem = offer, offer.problem
        self.picture: QImage | None = None
        self._asked = offer.thumbnail is None
        self.setAccessibleName(offer.title)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setEnabled(offer.thumbnail is not None)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._explain()

    def show_picture(self, rgb: np.ndarray) -> None:
        height, width, _ = rgb.shape
        self.picture = QImage(
            rgb.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888
        ).convertToFormat(QImage.Format.Format_RGB32)
        self.update()

    def show_problem(self, problem: str) -> None:
        self.problem = problem
        self._explain()
        self.update()

    def _explain(self) -> None:
        about = escape(self.problem or self.offer.description)
        self.setToolTip(f"<b>{escape(self.offer.game)}</b><br>{about}")

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def heightForWidth(self, width: int) -> int:
        """The height without the description, for which the shelf adds room."""
        return self._frame_height(width) + self.fontMetrics().height() + 2 * _PAD

    def description_height(self, width: int) -> int:
        if not self.offer.description:
            return 0
        metrics, wrap = self.fontMetrics(), Qt.TextFlag.TextWordWrap
        needed = metrics.boundingRect(0, 0, width - 2 * _PAD, 0, wrap, self.offer.description)
        return min(needed.height(), 4 * metrics.lineSpacing()) + 3

    def _frame_height(self, width: int) -> int:
        return round(width * _ASPECT) if self.offer.thumbnail else 0

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._asked:
            self._asked = True
            self.wants_picture.emit()
        theme, here = current_theme(), self.isEnabled()
        lit = here and (self.underMouse() or self.hasFocus())
        outline = QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), _RADIUS, _RADIUS)
        frame = QRectF(0, 0, self.width(), self._frame_height(self.width()))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if here:
                painter.fillPath(outline, QColor(theme.panel))
                painter.setClipPath(outline)
                self._paint_picture(painter, frame)
                painter.setClipping(False)
            self._paint_words(painter, frame.height())
            edge = QPen(QColor(theme.accent if lit else theme.border), 2 if lit else 1.2)
            edge.setStyle(Qt.PenStyle.SolidLine if here else Qt.PenStyle.DashLine)
            painter.strokePath(outline, edge)

    def _paint_picture(self, painter: QPainter, frame: QRectF) -> None:
        painter.fillRect(frame, QColor(*BACKDROP))
        if self.problem:
            painter.fillRect(frame, QColor(current_theme().raised))
            painter.setPen(current_theme().error)
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            cause = self.problem.rpartition(".txt, ")[2]  # the tooltip has the file's whole path
            painter.drawText(frame.adjusted(_PAD, _PAD, -_PAD, -_PAD), flags, cause)
        elif self.picture is not None:
            scale, fit = self.devicePixelRatioF(), Qt.AspectRatioMode.KeepAspectRatio
            if 0.8 < self.picture.height() / self.picture.width() / _ASPECT < 1.2:
                fit = Qt.AspectRatioMode.KeepAspectRatioByExpanding  # a slight crop beats bars
            smooth = Qt.TransformationMode.SmoothTransformation
            picture = self.picture.scaled((frame.size() * scale).toSize(), fit, smooth)
            painter.setClipRect(frame, Qt.ClipOperation.IntersectClip)
            picture.setDevicePixelRatio(scale)
            place = QRectF(frame.topLeft(), picture.deviceIndependentSize())
            place.moveCenter(frame.center())
            painter.drawImage(place.topLeft().toPoint(), picture)

    def _paint_words(self, painter: QPainter, top: float) -> None:
        theme, offer = current_theme(), self.offer
        line = QRectF(_PAD, top + _PAD - 1, self.width() - 2 * _PAD, self.fontMetrics().height())
        painter.setPen(theme.muted if self.isEnabled() else theme.faint)
        painter.drawText(line, Qt.AlignmentFlag.AlignRight, offer.note)
        below = line.adjusted(0, line.height() + 3, 0, 0)
        below.setBottom(self.height() - _PAD + 2)
        painter.drawText(below, Qt.TextFlag.TextWordWrap, offer.description)
        bold = QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setFont(bold)
        painter.setPen(theme.text if self.isEnabled() else theme.muted)
        room = int(line.width()) - self.fontMetrics().horizontalAdvance(f"{offer.note} ")
        title = painter.fontMetrics().elidedText(offer.title, Qt.TextElideMode.ElideRight, room)
        painter.drawText(line, Qt.AlignmentFlag.AlignLeft, title)


class Shelf(QWidget):
    """Cards in rows that fill the width. A card is at least `narrowest` pixels wide."""

    def __init__(self, offers: list[Offer], narrowest: int, *, even_rows: bool = False) -> None:
        super().__init__()
        self.cards = [Card(offer, self) for offer in offers]
        self.shown: list[Card] = []
        self._narrowest, self._even_rows = narrowest, even_rows

    def add(self, offer: Offer) -> Card:
        self.cards.append(Card(offer, self))
        return self.cards[-1]

    def show_only(self, cards: list[Card]) -> None:
        self.shown = cards
        for card in self.cards:
            card.setVisible(card in cards)
        self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(self._narrowest, 0)

    def resizeEvent(self, event: object) -> None:
        self._arrange()

    def _arrange(self) -> None:
        columns = max((self.width() + GAP) // (self._narrowest + GAP), 1)
        if self._even_rows and self.cards:
            columns = ceil(len(self.cards) / ceil(len(self.cards) / columns))
        width, top = (self.width() + GAP) // columns - GAP, 0
        for first in range(0, len(self.shown), columns):
            row = self.shown[first : first + columns]
            height = max(
                each.heightForWidth(width) + each.description_height(width) for each in row
            )
            for column, card in enumerate(row):
                card.setGeometry(column * (width + GAP), top, width, height)
            top += height + GAP
        self.setFixedHeight(top)
