"""Where the panels are, and which of them are on show."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget, QWidget

from workbench.controls.widgets import styled, tab_stops, tip
from workbench.model.preferences import preferences
from workbench.panels import PANELS, Place
from workbench.shell.theme import text_scale

_VERSION = 6  # a layout stored under another is ignored
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_OWN_CHILDREN = Qt.FindChildOption.FindDirectChildrenOnly
_GAP = 5  # pixels between panels
_CHARTS_SHARE = 0.38  # of the height, in the first layout


def _row(place: Place) -> list[str]:
    return [name for name, panel in PANELS.items() if panel.place is place and not panel.behind]


def _leads(name: str) -> bool:
    return name in PANELS and PANELS[name].leads


class Docks(dict[str, QDockWidget]):
    """A dock for each of `PANELS`, and the welcome page's.

    A panel that is open is set aside while the run lacks its records, or while another is
    maximised. It comes back to its place and its size.
    """

    def __init__(self, window: QMainWindow, panels: Mapping[str, QWidget]) -> None:
        self._window, self._first = window, QByteArray()
        window.setDockNestingEnabled(True)
        window.setAnimated(False)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.is_first_start = True
        self.switches: dict[str, QAction] = {}  # each is checked while its panel can be seen
        self.maximised = ""
        self._visiting = ""  # a closed panel that is open only while it is maximised
        self._borrowed: dict[str, float] = {}  # the height by which a panel's row grew for it
        self._lacking: set[str] = set()
        self._aside: dict[str, bool] = {}  # and whether each was in front
        # The sizes that each set of panels in front last had, with the latest set last.
        self._sizes: dict[frozenset[str], dict[str, QSize]] = {}
        for number, name in enumerate([*PANELS, "welcome"], 1):
            title = PANELS[name].title if name in PANELS else "Welcome"
            dock = self[name] = styled(QDockWidget(title, window), objectName=name)
            if name in panels:  # one that needs the window's commands is given later
                dock.setWidget(panels[name])
            switch = self.switches[name] = QAction(title, window, checkable=True)
            if name in PANELS and number < 10:  # Welcome has a command of its own
                switch.setShortcut(f"Ctrl+{number}")
            switch.setToolTip(tip(f"Bring the {title} panel to the front or, if it is, hide it."))
            switch.triggered.connect(partial(self._switch, name))
            window.addAction(switch)
        self["inspector"].toggleViewAction().toggled.connect(self._fit_inspector)

    def restore(self) -> None:
        window, stored = self._window, preferences()
        geometry, state = stored.value("geometry"), stored.value("layout")
        if not (isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)):
            room = window.screen().availableSize()
            window.resize(min(room.width(), 1680), min(room.height(), 1000))
            if room.height() < 900:
                window.setWindowState(Qt.WindowState.WindowMaximized)
        self._arrange()
        self._first = window.saveState(_VERSION)
        self._share_room()
        if isinstance(state, QByteArray):
            # For a maximised window Qt would hold on to this state, and crash on a later change.
            shape = window.windowState()
            window.setWindowState(Qt.WindowState.WindowNoState)
            self.is_first_start = not window.restoreState(state, _VERSION)
            window.setWindowState(shape)

    def store(self) -> None:
        self._lacking = set()
        self.maximise("")
        preferences().setValue("layout", self._window.saveState(_VERSION))

    def reset(self) -> None:
        self.maximised, self._visiting, self._aside, self._sizes = "", "", {}, {}
        self._borrowed = {}
        self._window.restoreState(self._first, _VERSION)
        for name, panel in PANELS.items():
            if panel.is_open and panel.behind:  # Qt puts the last open tab in front
                self[name if panel.leads else panel.behind].raise_()
        self._share_room()
        self._note_sizes()
        self._set_aside()

    def is_in_front(self, name: str) -> bool:
        """Whether a panel can be seen. Qt counts one behind another's tab as visible."""
        return not self[name].visibleRegion().isEmpty()

    def bring(self, name: str) -> None:
        """Show a panel, in front of any that share its place."""
        if self.maximised and name != "inspector":
            self.maximise(name)
        self[name].show()
        self[name].raise_()
        self._lay_out_now()
        wanted = PANELS[name].height * text_scale() if name in PANELS else 0
        wanted = min(wanted, 0.45 * self._window.height())
        if self._docked([name]) and (lack := wanted - self._room_of(name).height()) > 0:
            self._borrowed[name] = lack
            self._grow(name, lack)

    def offer(self, names: Collection[str]) -> None:
        """Only these of `PANELS` have anything to show of the run."""
        if (lacking := PANELS.keys() - names) == self._lacking:
            return
        self._note_sizes()
        self._lacking = lacking
        for name, switch in self.switches.items():
            switch.setEnabled(name not in lacking)
            switch.setVisible(name not in lacking)
        if self.maximised in lacking:
            self.maximise("")
        self._set_aside()

    def maximise(self, name: str) -> None:
        """Give a panel all the room. With no name, the others come back."""
        self._note_sizes()
        if self._visiting and self._visiting != name:
            self[self._visiting].hide()
        if name != self.maximised:
            is_closed = bool(name) and self[name].isHidden() and name not in self._aside
            self._visiting = name if is_closed else ""
        self.maximised = name
        self._set_aside()
        if name:
            self[name].show()
            self[name].raise_()

    def current(self) -> str:
        """The panel that has the keyboard, or else the pointer; by default the first in a row."""
        shown = [name for name in self if self.is_in_front(name)]
        pointed = [name for name in shown if self[name].underMouse()]
        views = [name for name in shown if name in PANELS and PANELS[name].is_view]
        return self._focused() or next(iter([*pointed, *views, *shown]), "")

    def focus(self, name: str) -> None:
        self._lay_out_now()
        for widget in tab_stops(self[name].widget())[:1]:
            widget.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def focus_next(self) -> None:
        shown = [name for name in self if self.is_in_front(name) and tab_stops(self[name].widget())]
        if shown:
            now = shown.index(name) if (name := self._focused()) in shown else -1
            self.focus(shown[(now + 1) % len(shown)])

    def refresh(self) -> None:
        self._return_room()
        focused = self._focused()
        for name, dock in self.items():
            self.switches[name].setChecked(self.is_in_front(name))
            if bool(dock.property("focused")) != (name == focused):
                dock.setProperty("focused", name == focused)
                dock.style().polish(dock)
                dock.update()

    def fit_text(self, growth: float) -> None:
        """The side panels hold words, so they widen with the text."""
        sides = [name for name in self if name not in PANELS or not PANELS[name].is_view]
        self._lay_out_now()
        self._share({name: self[name].width() * growth for name in self._docked(sides)}, _ACROSS)

    def _focused(self) -> str:
        widget = self._window.focusWidget()
        return next((name for name in self if widget and self[name].isAncestorOf(widget)), "")

    def _switch(self, name: str, *_: object) -> None:
        if not self.is_in_front(name):
            self.bring(name)
            if name != "inspector":  # which comments on the game, so the keys stay with that
                self.focus(name)
        elif name == self.maximised:
            self.maximise("")
        else:
            if lack := self._borrowed.pop(name, 0):
                self._grow(name, -lack)
            self[name].hide()

    def _return_room(self) -> None:
        """A row that grew for a panel shrinks again once that is covered or closed."""
        for name in list(self._borrowed):
            front = PANELS[name].behind or name
            if not (self.maximised or self.is_in_front(name)) and self._docked([front]):
                self._grow(front, -self._borrowed.pop(name))

    def _docked(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self.is_in_front(name) and not self[name].isFloating()]

    def _set_aside(self) -> None:
        """The inspector stays beside a maximised panel, since closing it clears the selection."""
        away = set(self._lacking)
        if self.maximised:
            docked = {name for name in self if not self[name].isFloating()}
            away |= docked - {self.maximised, "inspector"}
        going = [name for name in self if name in away and not self[name].isHidden()]
        coming = [name for name in self._aside if name not in away]
        self._aside |= {name: self.is_in_front(name) and not self._yields(name) for name in going}
        fronts = [name for name in self._docked(self) if name not in going] if coming else []
        for name in coming:
            self[name].show()
        for name in going:
            self[name].hide()
        fronts += [name for name in coming if self._aside.pop(name) or _leads(name)]
        for name in sorted(fronts, key=_leads):  # showing a panel has put it before its neighbours
            self[name].raise_()
        if coming and not self.maximised:
            self._restore_sizes()
        self._hide_unused_tabs()

    def _hide_unused_tabs(self) -> None:
        """Qt leaves some on show, in the gaps between panels. It shows again those that it uses."""
        for tabs in self._window.findChildren(QTabBar, options=_OWN_CHILDREN):
            tabs.hide()
        if (layout := self._window.layout()) is not None:
            layout.invalidate()
        self._lay_out_now()

    def _yields(self, name: str) -> bool:
        """Whether it comes back behind its neighbour, so that a new run opens on its game."""
        return name in self._lacking and PANELS[name].is_open and bool(PANELS[name].behind)

    def _note_sizes(self) -> None:
        self._lay_out_now()
        if not self.maximised and (shown := self._docked(self)):
            self._sizes.pop(frozenset(shown), None)
            self._sizes[frozenset(shown)] = {name: self._room_of(name) for name in shown}

    def _last_sizes(self, names: Collection[str]) -> dict[str, QSize]:
        """From the latest time at which most of these were in front together."""
        times = reversed(self._sizes.values())
        sizes = max(times, key=lambda sizes: len(sizes.keys() & names), default={})
        return {name: sizes[name] for name in names if name in sizes}

    def _grow(self, name: str, by: float) -> None:
        """In height, at the cost of the panels above it."""
        above = [each for each in self._docked(self) if self._is_above(each, name)]
        heights = {each: self._room_of(each).height() - by for each in above}
        self._share(heights | {name: self._room_of(name).height() + by}, _DOWN)
        self._lay_out_now()

    def _is_above(self, one: str, other: str) -> bool:
        return self[one].geometry().bottom() < self[other].y()

    def _room_of(self, name: str) -> QSize:
        """With the tabs above it, as `resizeDocks` counts it."""
        box = self[name].geometry()
        for tabs in self._window.findChildren(QTabBar, options=_OWN_CHILDREN):
            if tabs.isVisible() and tabs.geometry().contains(box.left() + 1, box.top() - 2):
                box.setTop(tabs.y())
        return box.size()

    def _restore_sizes(self) -> None:
        """The sides and the rows get their old sizes, and each row its old proportions."""
        self._lay_out_now()
        shown = self._docked(self)
        middle = [name for name in shown if name in PANELS and PANELS[name].is_view]
        rows: dict[int, list[str]] = {}
        for name in middle:
            rows.setdefault(self[name].geometry().bottom(), []).append(name)
        heights = self._last_sizes([row[0] for row in rows.values()])
        self._share({name: size.height() for name, size in heights.items()}, _DOWN)
        sides = self._last_sizes([name for name in shown if name not in middle])
        widths: dict[str, float] = {name: size.width() for name, size in sides.items()}
        room = self._window.width() - sum(widths.values()) - _GAP * len(widths)
        for row in rows.values():
            known = self._last_sizes(row)
            old = {name: known[name].width() if name in known else room / len(row) for name in row}
            scale = (room - _GAP * (len(row) - 1)) / sum(old.values())
            widths |= {name: width * scale for name, width in old.items()}
        self._share(widths, _ACROSS)
        self._lay_out_now()

    def _lay_out_now(self) -> None:
        if (layout := self._window.layout()) is not None and self._window.isVisible():
            layout.activate()

    def _arrange(self) -> None:
        """Parameters on the left; a row of views above a row of charts; the inspector."""
        window = self._window
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self["parameters"])
        views, charts = _row(Place.VIEWS), _row(Place.CHARTS)
        splits = [("parameters", name, _ACROSS) for name in (*_row(Place.RIGHT), views[0])]
        splits.append((views[0], charts[0], _DOWN))
        splits += [(*pair, _ACROSS) for row in (views, charts) for pair in pairwise(row)]
        for first, second, way in splits:
            window.splitDockWidget(self[first], self[second], way)
        behind = {name: panel.behind for name, panel in PANELS.items() if panel.behind}
        behind |= dict.fromkeys([*_row(Place.LEFT)[1:], "welcome"], "parameters")
        for name, front in behind.items():
            window.tabifyDockWidget(self[front], self[name])
            self[front].raise_()
        for name, panel in PANELS.items():
            if not panel.is_open:
                self[name].hide()

    def _share_room(self) -> None:
        window = self._window
        side = round(min(max(window.width() * 0.2, 270), 320) * text_scale())
        width, height = window.width() - side, window.height() - 130
        (first, *views), charts = (
            [name for name in _row(place) if PANELS[name].is_open]
            for place in (Place.VIEWS, Place.CHARTS)
        )
        unit = width / (0.56 + 0.44 * len(views))  # the ratio holds whichever are set aside
        self._share({first: unit * 0.56} | dict.fromkeys(views, unit * 0.44), _ACROSS)
        self._share(dict.fromkeys(charts, width / len(charts)), _ACROSS)
        self._share({"parameters": side}, _ACROSS)
        self._share({first: height * (1 - _CHARTS_SHARE), charts[0]: height * _CHARTS_SHARE}, _DOWN)

    def _fit_inspector(self, is_open: bool) -> None:
        """Its room comes from the middle, and goes back there. Qt has not yet moved anything."""
        window = self._window
        if not window.isVisible() or self["inspector"].isFloating():
            return
        sizes: dict[str, float] = {
            name: self[name].width() for name in self._docked(["parameters", "welcome"])
        }
        if is_open:
            sizes["inspector"] = min(max(window.width() * 0.22, 290), 360) * text_scale()
        width = window.width() - sum(sizes.values()) - _GAP * (len(sizes) + 1)
        views = self._docked(name for name in PANELS if PANELS[name].place is Place.VIEWS)
        before = sum(self[name].width() for name in views)
        sizes |= {name: width * self[name].width() / before for name in views}
        if self.maximised and self.maximised != "inspector":
            sizes[self.maximised] = window.width() - sizes.get("inspector", 0)
        QTimer.singleShot(0, window, lambda: self._share(sizes, _ACROSS))

    def _share(self, sizes: Mapping[str, float], way: Qt.Orientation) -> None:
        docks = [self[name] for name in sizes]
        self._window.resizeDocks(docks, [max(round(size), 1) for size in sizes.values()], way)
