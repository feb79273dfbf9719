"""What the panels that draw records have in common."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QMouseEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from core.explanation.decision import Explanation
from core.neat.genome import Genome
from core.runs.history import Series
from core.runs.records import Moment, Setup
from workbench.controls.widgets import tip
from workbench.model.selection import Selection
from workbench.plots.canvas import Canvas, Spot
from workbench.plots.species_colours import species_colours
from workbench.shell.theme import text_scale

MARGIN = 8.0
HEADER = 26.0  # the height of a panel's first line
NO_GENOMES = "This agent has no genomes. Choose one that evolves networks to see them here."
_MOST_BUSY = 0.08  # the share of a moving run's time that a panel beside the game may take
_LONGEST_REST = 1.0  # seconds
PICKING = "Click to open it, or Shift+click to compare it with the one on show."
SWITCH_TITLES = {"sees": "What the network sees"}  # where a switch's name is too short
NOT_EVOLVING = "A trained agent plays as it is. Choose an agent that evolves to see this chart."


def is_trained(setup: Setup | None) -> bool:
    """Whether a run's agent comes from a file."""
    return setup is not None and setup.plays_saved_agent


def is_baseline(setup: Setup | None) -> bool:
    """Whether a run's method breeds no genomes."""
    if setup is None or setup.method is None:
        return False
    return setup.method.species_rule(setup.first_settings) is None


class View(QWidget):
    """A panel whose `draw` paints records on any canvas: its own, a video's frame or an SVG."""

    title: ClassVar[str]
    hint: ClassVar[str]  # what will appear; shown while the panel is empty
    defaults: ClassVar[dict[str, bool]] = {}  # the overlays that can be switched

    time_clicked = Signal(int, int)  # a tick and a generation
    selected = Signal(object)  # a Selection
    export_asked = Signal(str)  # this panel's name in exports

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setup: Setup | None = None
        self.species_colour = species_colours(None)  # call it with a species' id
        self.switches = dict(self.defaults)
        self.selection = Selection()
        self.inspects = False  # whether an inspector shows what is selected here
        self.spots: list[Spot] = []
        self.is_behind = False  # another panel's tab, where Qt still counts it as visible
        self._drag: Callable[[QPointF], None] | None = None
        self.setAccessibleName(self.title)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # for the menu key
        self.setMouseTracking(True)
        self.setMinimumSize(200, 110)

    def show_setup(self, setup: Setup) -> None:
        """Forget the last run, and expect records of this one."""
        self.setup, self.selection = setup, Selection()
        self.species_colour = species_colours(setup)
        self.redraw()

    def show_moment(self, moment: Moment) -> None:
        """Show the game and the population at a moment. Charts ignore it."""

    def show_series(self, series: Series) -> None:
        """Chart these figures. Other panels ignore it."""

    def show_cursor(self, generation: int | None) -> None:
        """Mark a generation on a chart; None while the view is live."""

    def show_selection(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.redraw()

    def select(self, selection: Selection) -> None:
        """Select something here, and so in every panel."""
        self.show_selection(selection)
        self.selected.emit(selection)

    def set_switch(self, name: str, on: bool) -> None:
        self.switches[name] = on
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        raise NotImplementedError

    def is_seen(self) -> bool:
        return self.isVisible() and not self.is_behind

    def set_in_front(self, is_in_front: bool) -> None:
        self.is_behind = not is_in_front
        if self.is_seen():
            self.catch_up()

    def catch_up(self) -> None:
        """It can be seen again: do what was put off meanwhile."""

    def cost(self) -> float:
        """The seconds that its latest change took to draw."""
        return 0.0

    def rest(self, least: float = 0.0) -> float:
        """The seconds to wait between changes while the run moves, so the game stays smooth."""
        return max(least, min(self.cost() / _MOST_BUSY, _LONGEST_REST) * self.is_seen())

    def to_scene(self, point: QPointF) -> QPointF:
        """From the widget's pixels to the units that it is drawn in, which larger text enlarges."""
        return point / text_scale()

    def spot_at(self, point: QPointF) -> Spot | None:
        return next((spot for spot in reversed(self.spots) if spot.box.contains(point)), None)

    def tip_at(self, point: QPointF) -> str:
        return spot.tip if (spot := self.spot_at(point)) else ""

    def is_clickable(self, point: QPointF) -> bool:
        return bool((spot := self.spot_at(point)) and (spot.click or spot.drag))

    def fill_menu(self, menu: QMenu) -> None:
        for name, on in self.switches.items():
            action = menu.addAction(SWITCH_TITLES.get(name, name.capitalize()))
            action.setCheckable(True)
            action.setChecked(on)
            action.toggled.connect(partial(self.set_switch, name))
        menu.addSeparator()
        menu.addAction("Export…", partial(self.export_asked.emit, self.title.lower()))

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()

    def sizeHint(self) -> QSize:
        return QSize(460, 340)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        text = self.tip_at(self.to_scene(QPointF(event.pos())))
        QToolTip.showText(event.globalPos(), text and tip(text), self)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = self.spot_at(self.to_scene(event.position()))
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._drag = spot.drag if spot and is_left else None
        if self._drag:
            self._drag(self.to_scene(event.position()))
        elif spot and spot.click and is_left:
            spot.click()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.buttons() & Qt.MouseButton.LeftButton:
            self._drag(self.to_scene(event.position()))
        elif self.is_clickable(self.to_scene(event.position())):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.unsetCursor()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.pop_up_menu(event.globalPos())

    def pop_up_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu)
        menu.popup(place)


class MomentView(View):
    """A panel that shows one moment."""

    moment: Moment | None = None
    why: Explanation | None = None  # of the selection in that moment

    def show_setup(self, setup: Setup) -> None:
        self.moment = self.why = None
        super().show_setup(setup)

    def show_moment(self, moment: Moment, why: Explanation | None = None) -> None:
        if moment is not self.moment or why is not self.why:
            if (now := moment.population) and not (self.moment and now is self.moment.population):
                self.species_colour.meet(np.unique(now.species))
            self.moment, self.why = moment, why
            self.redraw()

    def pick(self, genome: Genome | None, event: QMouseEvent | None = None) -> None:
        """Stay with a genome, or with None follow the champion. Shift picks one to compare."""
        second = bool(event and event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self.select(self.selection.of_genome(genome, second))
