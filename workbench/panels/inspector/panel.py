"""The inspector's tabs, and the view in which its pages scroll."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QScrollBar, QTabBar, QWidget

from core.runs.records import Setup
from workbench.controls.widgets import styled, tip
from workbench.model.selection import DISTANCE, GENOME, PAGES, THRESHOLD, WHY, Selection
from workbench.panels.inspector.distance import DistancePage
from workbench.panels.inspector.genome import GenomePage
from workbench.panels.inspector.page import Case, Page
from workbench.panels.inspector.threshold import ThresholdPage
from workbench.panels.inspector.why import WhyPage
from workbench.panels.view import View
from workbench.plots.canvas import Canvas
from workbench.plots.sheet import ROW, Sheet

_MEANINGS = {
    WHY: "What drove the action or a node, and what would change it.",
    GENOME: "A genome's fitness, its parents and the mutations that made it.",
    DISTANCE: "Two genomes' genes, lined up, and their distance against the threshold.",
    THRESHOLD: "All distances in the population, and the species that a threshold would give.",
}


class InspectorView(View):
    title = "Inspector"
    hint = "Click the action, a node, a rollout's path or a species' band to see its details here."

    is_loading = False  # the page's kernels

    edit_asked = Signal(str, float)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.bar = styled(QScrollBar(), singleStep=round(ROW), focusPolicy=Qt.FocusPolicy.NoFocus)
        self.bar.setAccessibleName("Inspector's scroll bar")
        self.bar.setRange(0, 0)
        self.bar.valueChanged.connect(self.redraw)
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
            self.bar.setValue(0)
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        sheet = Sheet(canvas, top := 4.0 - self.bar.value())
        if self.page is None:
            canvas.message("Loading…" if self.is_loading else self.hint)
        else:
            self.page.draw(sheet)
        self.bar.setPageStep(self.height())
        self.bar.setMaximum(max(round(sheet.y - top + 12 - canvas.height), 0))
        self.bar.setEnabled(self.bar.maximum() > 0)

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
