"""Where the panels are, and what else the window remembers from one start to the next."""

from collections.abc import Mapping

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from core.folders import data_folder
from workbench.controls.widgets import styled

_VERSION = 3  # a layout stored under another is ignored
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_CHARTS = ("species", "fitness", "evolution")


def preferences() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)


class Docks(dict[str, QDockWidget]):
    def __init__(self, window: QMainWindow, panels: Mapping[str, QWidget]) -> None:
        self._window, self._first = window, QByteArray()
        window.setDockNestingEnabled(True)
        window.setAnimated(False)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.is_first_start = True
        self._resting: list[str] = []
        for number, (name, panel) in enumerate(panels.items(), 1):
            dock = self[name] = styled(QDockWidget(name.title(), window), objectName=name)
            dock.setWidget(panel)
            switch = dock.toggleViewAction()
            if name != "welcome":  # which has a command of its own
                switch.setShortcut(f"Ctrl+{number}")
            switch.triggered.connect(dock.raise_)
            switch.setToolTip(f"Show or hide the {name.title()} panel")
            if name in _CHARTS:
                switch.triggered.connect(self._share_charts)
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
        self.rest_charts(False)
        stored = preferences()
        stored.setValue("geometry", self._window.saveGeometry())
        stored.setValue("layout", self._window.saveState(_VERSION))

    def bring(self, name: str) -> None:
        """Show a panel, in front of any that share its place."""
        self[name].show()
        self[name].raise_()

    def rest_charts(self, resting: bool) -> None:
        """Give the charts' room to the other panels while they have nothing to draw."""
        if resting:
            self._resting += [name for name in _CHARTS if not self[name].isHidden()]
        for name in self._resting:
            self[name].setVisible(not resting)
        if not resting:
            self._resting = []

    def reset(self) -> None:
        self._resting = []
        self._window.restoreState(self._first, _VERSION)
        self._share_room()

    def _arrange(self) -> None:
        """Parameters on the left; the game and the genome above the charts; the inspector."""
        window = self._window
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self["parameters"])
        for first, second, way in (
            ("parameters", "inspector", _ACROSS),
            ("parameters", "game", _ACROSS),
            ("game", "species", _DOWN),
            ("game", "genome", _ACROSS),
            ("species", "fitness", _ACROSS),
            ("fitness", "evolution", _ACROSS),
        ):
            window.splitDockWidget(self[first], self[second], way)
        self["evolution"].hide()
        self["inspector"].hide()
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

    def _share_charts(self) -> None:
        """Charts that are in one row share it evenly when one of them comes or goes."""
        shown = [name for name in _CHARTS if self[name].isVisible() and not self[name].isFloating()]
        if shown:
            width = self._window.width() - self["parameters"].width()
            self._share(dict.fromkeys(shown, width / len(shown)), _ACROSS)

    def _share(self, sizes: Mapping[str, float], way: Qt.Orientation) -> None:
        docks = [self[name] for name in sizes]
        self._window.resizeDocks(docks, [round(size) for size in sizes.values()], way)
