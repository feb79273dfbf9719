"""Where the panels are, and what else the window remembers from one start to the next."""

from collections.abc import Collection, Mapping
from itertools import pairwise

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from core.folders import data_folder
from workbench.controls.widgets import styled
from workbench.panels import PANELS, Place

_VERSION = 4  # a layout stored under another is ignored
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


def preferences() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)


def _row(place: Place) -> list[str]:
    return [name for name, panel in PANELS.items() if panel.place is place and not panel.behind]


class Docks(dict[str, QDockWidget]):
    def __init__(self, window: QMainWindow, panels: Mapping[str, QWidget]) -> None:
        self._window, self._first = window, QByteArray()
        window.setDockNestingEnabled(True)
        window.setAnimated(False)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.is_first_start = True
        self._resting: list[str] = []
        for number, name in enumerate([*PANELS, "welcome"], 1):
            title = PANELS[name].title if name in PANELS else "Welcome"
            dock = self[name] = styled(QDockWidget(title, window), objectName=name)
            dock.setWidget(panels[name])
            switch = dock.toggleViewAction()
            if name in PANELS and number < 10:  # Welcome has a command of its own
                switch.setShortcut(f"Ctrl+{number}")
            switch.triggered.connect(dock.raise_)
            switch.setToolTip(f"Show or hide the {title} panel")
            if name == "inspector":
                switch.toggled.connect(self._fit_inspector)
            window.addAction(switch)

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
        self.offer(PANELS)
        stored = preferences()
        stored.setValue("geometry", self._window.saveGeometry())
        stored.setValue("layout", self._window.saveState(_VERSION))

    def bring(self, name: str) -> None:
        """Show a panel, in front of any that share its place."""
        self[name].show()
        self[name].raise_()

    def offer(self, names: Collection[str]) -> None:
        """Put away the panels that are not among these, until a run has their records."""
        for name in PANELS:
            dock, is_offered = self[name], name in names
            dock.toggleViewAction().setEnabled(is_offered)
            if not is_offered and not dock.isHidden():
                self._resting.append(name)
                dock.hide()
            elif is_offered and name in self._resting:
                self._resting.remove(name)
                dock.show()

    def reset(self) -> None:
        self._resting = []
        self._window.restoreState(self._first, _VERSION)
        self._share_room()

    def _arrange(self) -> None:
        """Parameters on the left; the game and the genome above the charts; the inspector."""
        window = self._window
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self["parameters"])
        views, charts = _row(Place.VIEWS), _row(Place.CHARTS)
        splits = [("parameters", "inspector", _ACROSS), ("parameters", views[0], _ACROSS)]
        splits.append((views[0], charts[0], _DOWN))
        splits += [(*pair, _ACROSS) for row in (views, charts) for pair in pairwise(row)]
        for first, second, way in splits:
            window.splitDockWidget(self[first], self[second], way)
        for panel in PANELS.values():
            if panel.behind:
                window.tabifyDockWidget(self[panel.behind], self[panel.name])
                self[panel.behind].raise_()
            if not panel.is_open:
                self[panel.name].hide()
        window.tabifyDockWidget(self["parameters"], self["welcome"])
        self["parameters"].raise_()

    def _share_room(self) -> None:
        window = self._window
        side = round(min(max(window.width() * 0.2, 270), 320))
        width, height = window.width() - side, window.height() - 130
        self._share({"game": width * 0.56, "genome": width * 0.44}, _ACROSS)
        self._share({"species": width / 2, "fitness": width / 2}, _ACROSS)
        self._share({"parameters": side}, _ACROSS)
        self._share({"game": height * 0.66, "species": height * 0.34}, _DOWN)

    def _fit_inspector(self, is_open: bool) -> None:
        """Its room comes from the middle, and goes back there. Qt has not yet moved anything."""
        inspector, left = self["inspector"], self["parameters"]
        if not self._window.isVisible() or inspector.isFloating():
            return
        side = left.width() * (left.isVisible() and not left.isFloating())
        own = round(min(max(self._window.width() * 0.22, 290), 360)) * is_open
        width = self._window.width() - side - own - 5 * (bool(side) + 1 + is_open)
        share = self["game"].width() / max(self["game"].width() + self["genome"].width(), 1)
        sizes = {"game": width * share, "genome": width * (1 - share)}
        sizes |= {"parameters": side, "inspector": own}
        sizes = {name: size for name, size in sizes.items() if size}
        QTimer.singleShot(0, self._window, lambda: self._share(sizes, _ACROSS))

    def _share(self, sizes: Mapping[str, float], way: Qt.Orientation) -> None:
        docks = [self[name] for name in sizes]
        self._window.resizeDocks(docks, [round(size) for size in sizes.values()], way)
