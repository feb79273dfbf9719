"""The inspector's tabs, and the view in which its pages scroll."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QScrollBar, QTabBar, QWidget

from core.runs.records import Setup
from workbench.controls.widgets import styled, tip
from workbench.model.selection import DISTANCE, GENOME, PAGES, THRESHOLD, WHY, Selection
from workbench.panels.inspector.distance import DistancePage
from workbench.panels.inspector.genome import GenomePage
from workbench.panels.inspector.page import Case, Page
from workbench.panels.inspector.threshold import ThresholdPage
from workbench.panels.inspector.why import WhyPage
from workbench.panels.picture_view import PictureView
from workbench.plots.buttons import Button
from workbench.plots.canvas import Canvas, Spot
from workbench.plots.histogram import Histogram
from workbench.plots.sheet import ROW, Sheet

_MEANINGS = {
    WHY: "What drove the action or a node, and what would change it.",
    GENOME: "A genome's fitness, its parents and the mutations that made it.",
    DISTANCE: "Two genomes' genes, lined up, and their distance against the threshold.",
    THRESHOLD: "All distances in the population, and the species that a threshold would give.",
}


class InspectorView(PictureView):
    title = "Inspector"
    hint = "Click the action, a node, a rollout's path or a species' band to see its details here."
    zooms = False
    keeps_picture = False  # its words are a picture already

    is_loading = False  # the page's kernels

    edit_asked = Signal(str, float)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.bar = styled(QScrollBar(), singleStep=round(ROW), focusPolicy=Qt.FocusPolicy.NoFocus)
        self.bar.setAccessibleName("Inspector's scroll bar")
        self.bar.setRange(0, 0)
        self.bar.valueChanged.connect(self.redraw)
        self.histogram = Histogram(self.graphics)
        self._words, self._word_spots = QImage(), list[Spot]()
        self.page: Page | None = None  # once it is prepared
        self._open_pages()

    def show_setup(self, setup: Setup) -> None:
        self.page = None
        self._open_pages()
        super().show_setup(setup)

    def show_loading(self) -> None:
        if not self.is_loading:
            self.page, self.is_loading = None, True
            self.redraw()

    def show_case(self, case: Case) -> None:
        self.is_loading = False
        page, before, self.page = self.pages[case.selection.page], self.page, None
        page.prepare(case)
        self.page = page
        if page is not before:
            self.target = None
            self.bar.setValue(0)
        self.redraw()

    def lay_out(self, width: float, height: float) -> list[Button]:
        """A sheet finds its places as it is painted, so it is painted now."""
        self.fill(QRectF(0, 0, width, height))
        scale = self.devicePixelRatioF() * self.graphics.transform().m11()
        self._words = QImage(
            round(width * scale), round(height * scale), QImage.Format.Format_RGB32
        )
        self._words.fill(QColor(self.theme.panel))
        with QPainter(self._words) as painter:
            painter.scale(scale, scale)
            canvas = Canvas(painter, self.theme, (width, height), scale, interactive=True)
            sheet = Sheet(canvas, top := 4.0 - self.bar.value(), self.legend)
            if self.page is None:
                canvas.message("Loading…" if self.is_loading else self.hint)
            else:
                self.page.draw(sheet)
        self._word_spots = canvas.spots
        self.histogram.show_distribution(sheet.distribution)
        self.bar.setPageStep(round(height))
        self.bar.setMaximum(max(round(sheet.y - top + 12 - height), 0))
        self.bar.setEnabled(self.bar.maximum() > 0)
        return sheet.controls

    def draw_picture(self, canvas: Canvas) -> None:
        canvas.painter.drawImage(QRectF(0, 0, canvas.width, canvas.height), self._words)
        canvas.spots += self._word_spots

    def key_handler(self, event: QKeyEvent) -> Callable[[], object] | None:
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            return partial(self.bar.event, event)
        return super().key_handler(event)

    def reveal(self, box: QRectF) -> None:
        """Keep a row in sight beyond the one that the keyboard is on."""
        room = self.box.geometry().adjusted(0, 3 * ROW, 0, -3 * ROW)
        beyond = max(box.bottom() - room.bottom(), 0) + min(box.top() - room.top(), 0)
        before, wanted = self.bar.value(), self.targets()[self.target or 0].box.top()
        self.bar.setValue(before + round(beyond))
        self.settle()
        wanted -= self.bar.value() - before
        rows = [abs(spot.box.top() - wanted) for spot in self.targets()]
        self.target = rows.index(min(rows))

    def targets(self) -> list[Spot]:
        return [spot for spot in self._word_spots if spot.click]

    def fill_menu(self, menu: QMenu) -> None:
        menu.addAction("Clear the selection", lambda: self.select(Selection()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.event(event)

    def _open_pages(self) -> None:
        parts = self.select, self.redraw
        self.pages: dict[str, Page] = {
            WHY: WhyPage(*parts),
            GENOME: GenomePage(*parts),
            DISTANCE: DistancePage(*parts),
            THRESHOLD: ThresholdPage(*parts, self.edit_asked.emit),
        }


class InspectorPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view = InspectorView()
        self.tabs = styled(QTabBar(expanding=False), focusPolicy=Qt.FocusPolicy.TabFocus)
        self.tabs.setAccessibleName("Inspector's pages")
        for page in PAGES:
            self.tabs.setTabToolTip(self.tabs.addTab(page), tip(_MEANINGS[page]))
        self.tabs.currentChanged.connect(self.turn_to_tab)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 5, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.tabs, 0, 0, 1, 2)
        grid.addWidget(self.view, 1, 0)
        grid.addWidget(self.view.bar, 1, 1)
        self.setStyleSheet(
            "InspectorPanel { background: palette(base); } QTabBar::tab { padding: 4px 8px; }"
            "QScrollBar::handle:disabled { background: transparent; }"
        )
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setMinimumWidth(260)

    def show_selection(self, selection: Selection) -> None:
        self.view.show_selection(selection)
        if selection.page:
            self.tabs.setCurrentIndex(PAGES.index(selection.page))

    def turn_to_tab(self) -> None:
        if (page := PAGES[self.tabs.currentIndex()]) != self.view.selection.page:
            self.view.select(self.view.selection.on_page(page))

    def sizeHint(self) -> QSize:
        return QSize(310, 500)
