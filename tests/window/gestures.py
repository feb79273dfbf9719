"""What a user can do in a chart, a picture or the window.

Each gesture can be made at any time, and says whether it had its effect. On a run that stands
still, each must have it.
"""

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QHelpEvent, QKeySequence
from PySide6.QtTest import QSignalSpy, QTest
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from tests.views import mouse
from workbench.panels.chart import Chart
from workbench.panels.picture_view import PictureView
from workbench.plots.network import Diagram
from workbench.shell.theme import text_scale


class Gestures:
    """A subclass's public methods are its gestures."""

    def __init__(self, user, random, view=None, is_still=False):
        """Only while a run `is_still` does a tree ever catch up with it, and is waited for."""
        self.is_still = is_still
        self.user, self.random, self.view = user, random, view
        self.window, self.bench = user.window, user.bench

    @classmethod
    def names(cls):
        return [name for name in dir(cls) if name[0] != "_" and name not in dir(Gestures)]

    def make(self, name):
        return bool(self._is_ready() and getattr(self, name)())

    def _is_ready(self):
        return True

    def _press(self, *keys):
        for key in keys:
            self._press_in(self.view, key)
            self.view.settle()
        self.view.grab()

    def _press_in(self, widget, key):
        """It does not wait for the focus, which a floating panel may never get."""
        QApplication.processEvents()  # another window's activation may be on its way
        if not widget.isActiveWindow():
            widget.activateWindow()
            QApplication.processEvents()
        widget.setFocus()
        self.window.refresh()
        QTest.keySequence(widget, QKeySequence(key))

    def _within(self, box):
        across, down = self.random.uniform(0.3, 0.7), self.random.uniform(0.3, 0.7)
        return box.topLeft() + QPointF(across * box.width(), down * box.height())

    def _click(self, button):
        if button is not None:
            self.user.click(button)
            self.view.grab()
        return button is not None

    def _switch_in_legend(self):
        """Off and on again, or the reverse."""
        keys = [each for bar in self.view.legends for each in bar.buttons if each.isVisible()]
        if not (keys := [each for each in keys if each.isCheckable()]):
            return False
        before, key = dict(self.view.switches), self.random.choice(keys)
        self._click(key)
        changed = {name for name, on in self.view.switches.items() if on != before.get(name, True)}
        self._click(key)
        return len(changed) == 1


class InChart(Gestures):
    def wheel(self):
        self._press("0")
        mouse.wheel(self.view, self._place(), self.random.randint(2, 20))
        is_zoomed = self.view.time.zoom
        mouse.wheel(self.view, self._place(), -self.random.randint(1, 40))
        return is_zoomed

    def drag(self):
        self._press("0", "+", "+", "PgUp")
        before, start = self.view.time.zoom, self._place()
        for by in (25, -50):
            mouse.drag(self.view, start, start + QPointF(by, 3))
            if self.view.time.zoom != before:
                return True
        return False

    def zoom_and_pan_keys(self):
        spans = []
        for keys in (["0"], ["+", "+"], ["PgUp"], ["PgDown"], ["-"], ["0"]):
            self._press(*keys)
            spans.append(self.view.time.zoom)
        return spans[0] is spans[-1] is None and len(set(spans)) >= 4

    def crosshair_keys(self):
        self._press("Shift+Left", "Right", "Up", "Down", "Left")
        sought, at = QSignalSpy(self.view.time_clicked), self.view.time.crosshair
        self._press("Return")
        return at is not None and sought.count() == 1

    def click(self):
        sought = QSignalSpy(self.view.time_clicked)
        mouse.click(self.view, self._place())
        return sought.count()

    def legend(self):
        return any(self._switch_in_legend() for _ in self._each_part())

    def log_scale(self):
        was = self.view.switches[name := self.view.own("log")]
        self._press("L")
        for _ in self._each_part():
            pass
        return self.view.switches[name] != was

    def time_axis(self):
        was = self.view.time.unit
        self._press("X")
        return self.view.time.unit != was

    def copy_picture(self):
        QApplication.clipboard().clear()
        self._press("Ctrl+C")
        return QApplication.clipboard().image().width() > self.view.width()

    def copy_data(self):
        QApplication.clipboard().clear()
        self._press("Ctrl+Shift+C")
        return len(QApplication.clipboard().text().splitlines()) > 1

    def _each_part(self):
        """Shows each alone, through the menu, and ends on any one that has something to show."""
        parts, filled = list(self.view.parts().values()), []
        for title in self.random.sample(parts, len(parts)) if len(parts) > 1 else ():
            self._use_menu(title)
            if self.view.plotted:
                filled.append(title)
                yield
        if len(parts) > 1:
            self._use_menu(self.random.choice([*filled, "All that fit"]))
        yield

    def _use_menu(self, text):
        """Another run may have come on show, and taken the entry with it."""
        self.view.fill_menu(menu := QMenu())
        for action in menu.actions():
            if action.text() == text.replace("&", "&&"):
                action.trigger()
        self.view.grab()

    def _place(self):
        plots = [plot.rect for plot in self.view.plotted if not plot.lane.strip]
        return self._within(self.random.choice(plots)) if plots else QPointF(50, 50)

    def _is_ready(self):
        self.view.grab()
        return self.view.plotted


class InPicture(Gestures):
    def wheel(self):
        self._press("0")
        mouse.wheel(self.view, self._within(self.view.box.geometry()), self.random.randint(1, 30))
        return self.view.is_zoomed

    def drag(self):
        self._press("0", "+", "+", "+")
        before, box = self.view.box.targetRect(), self.view.box.geometry()
        places = (self._within(box) for _ in range(50))
        start = next((each for each in places if not self.view.drag_at(each)), box.center())
        for by in (20, -40):
            mouse.drag(self.view, start, start + QPointF(by, by))
            if self.view.box.targetRect() != before:
                return True
        return False

    def zoom_and_pan_keys(self):
        seen = []
        for keys in (["0"], ["+", "+"], ["Shift+Left"], ["Shift+Right"], ["-"], ["0"]):
            self._press(*keys)
            seen.append(self.view.box.targetRect().getRect())
        return len(set(seen)) >= 4 and not self.view.is_zoomed

    def arrows_and_enter(self):
        chosen = QSignalSpy(self.view.selected)
        self._press(*self.random.choices(("Left", "Right", "Up", "Down"), k=3), "Return")
        return chosen.count()

    def _open_and_return(self, spots):
        """By the Back button, and by its key."""
        for go_back in (
            lambda: self._click(mouse.button(self.view, "Back")),
            lambda: self._press("Alt+Left"),
        ):
            self._press("Esc", "0")
            if not (self._is_ready() and (found := spots())):
                return False
            mouse.click(self.view, self.random.choice(found).box.center())
            self.user.frames(2)
            was_away = self.view.selection.back is not None
            go_back()
            if not was_away or self.view.selection.back is not None:
                return False
        return True

    def _is_ready(self):
        self.user.frames(2)
        self.view.grab()
        return not self.view.message


class InGenome(InPicture):
    def drag_node(self):
        self._show("Graph")
        if not (isinstance(self.view.diagram, Diagram) and (nodes := self.view.targets())):
            return False
        node = self.random.choice(nodes).box.center()
        mouse.drag(self.view, node, node + QPointF(self.random.choice((-900, -30, 30, 900)), 20))
        return self._click(mouse.button(self.view, "Tidy"))

    def slider(self):
        self._show("Graph")
        ends = []
        for key in ("Home", "End", "Left"):
            self._press_in(self.view.slider, key)
            self.view.grab()
            ends.append(self.view.switches["weak"])
        return self.view.slider.isVisible() and ends == [False, True, False]

    def matrix(self):
        self._show("Matrix")
        _ask_for_tip(self.view, self._within(self.view.box.geometry()))
        mouse.wheel(self.view, self._within(self.view.box.geometry()), 12)
        return self.view.diagram and not isinstance(self.view.diagram, Diagram)

    def legend(self):
        self._press("Esc")
        return self._is_ready() and self._switch_in_legend()

    def _show(self, label):
        self._press("Esc", "0")
        self._is_ready()
        self._click(mouse.button(self.view, f"{label}|"))


class InFamily(InPicture):
    def ancestor_and_back(self):
        """The rightmost is the genome on show."""
        return self._open_and_return(
            lambda: sorted(self.view.targets(), key=lambda spot: spot.box.center().x())[:-1]
        )

    def crossover(self):
        """It needs a tall panel."""
        before = self.window.docks.maximised
        self.window.docks.maximise("family")
        self._press("Esc", "0")
        below = self._is_ready() and self.view.crossover and self.view.box.geometry().bottom()
        genes = [spot for spot in self.view.spots if below and spot.box.top() > below]
        meaning = genes and _ask_for_tip(self.view, self.random.choice(genes).box.center())
        self.window.docks.maximise(before)
        return meaning

    def _is_ready(self):
        """The tree is read a little at a time."""
        if super()._is_ready() and self.is_still:
            self.user.wait(lambda: self.view.message or self.view._is_whole)
        return super()._is_ready()


class InSpeciesTree(InPicture):
    def species_and_back(self):
        return self._open_and_return(self.view.targets)

    def _is_ready(self):
        """The tree is read in turns."""
        if super()._is_ready() and self.is_still:
            self.user.wait(lambda: not self.view._turn.isActive())
        return super()._is_ready()


class InWindow(Gestures):
    def undo_and_redo(self):
        if (key := self._edit()) is None:
            return False
        values = [self.bench.wanted[key]]
        for keys in ("Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+Z"):
            self._press(keys)
            values.append(self.bench.wanted[key])
        return values[0] != values[1] and values == values[:2] * 3

    def list_of_edits(self):
        key, edits = self._edit(), self.window.parameters.edit_list
        self._press("Ctrl+H")
        self.window.refresh()
        is_listed = edits.isVisible() and key in [change.key for change in edits.changes]
        if edits.changes:
            row = edits.topLevelItem(self.random.randrange(len(edits.changes)))
            edits.scrollToItem(row)
            self.user.click(edits.viewport(), edits.visualItemRect(row).center())
        self._press("Ctrl+Z")
        return is_listed

    def search(self):
        self._press("Ctrl+F")
        panel = self.window.parameters
        panel.differing.setChecked(False)
        self.user.type(panel.search, self.random.choice(("episodes", "EPISODES ")))
        found = self._listed()
        panel.search.clear()
        return 0 < len(found) < len(panel.editors)

    def differing(self):
        self._press("Ctrl+Shift+F")
        found, panel = self._listed(), self.window.parameters
        self.user.click(panel.differing, QPoint(8, panel.differing.height() // 2))
        return found < self._listed()

    def present(self):
        """Whichever it was before, it is afterwards."""
        states = []
        for _ in range(2):
            self._press("F5")
            self.user.frames(2)
            self.window.grab()
            states.append((self.window.isFullScreen(), text_scale() > 1))
        return sorted(states) == [(False, False), (True, True)]

    def maximise_each_panel(self):
        docks, were_alone = self.window.docks, []
        docks.maximise("")
        offered = [name for name in self.window.stage.views if docks.switches[name].isVisible()]
        for name in offered:
            docks.bring(name)
            self._press_in(self.window.stage.views[name], "Ctrl+M")
            self.user.frames(1)
            self.window.grab()
            were_alone.append([each for each in offered if docks.is_in_front(each)] == [name])
            self._press("Ctrl+M")
        return all(were_alone) and not docks.maximised

    def help(self):
        self._press("F2", "F3")
        if (pages := self.window.tools.help) is None:
            return False
        self.user.type(pages.search, "species")
        found = pages.text.textCursor().selectedText()
        self._press_in(pages.search, "Esc")
        return found.lower() == "species" and pages.isHidden()

    def _edit(self):
        """Gives a live parameter of this run another value, and returns its key."""
        wanted = self.bench.wanted
        for key in ("rhneat.add_node", "neat.add_node", "hill_climber.target"):
            if editor := self.window.parameters.editors.get(key):
                editor.asked.emit(key, 0.25 if wanted[key] != 0.25 else 0.5)
                return key
        return None

    def _listed(self):
        self.window.refresh()
        return {key for key, each in self.window.parameters.editors.items() if each.isVisible()}

    def _press(self, *keys):
        for key in keys:
            self._press_in(self.window, key)


def kind_for(name, view):
    """The gestures of a panel, if it has any."""
    kinds = {"genome": InGenome, "family": InFamily, "species_tree": InSpeciesTree}
    kinds["window"] = InWindow
    usual = InPicture if isinstance(view, PictureView) and view.zooms else None
    return InChart if isinstance(view, Chart) else kinds.get(name, usual)


def _ask_for_tip(view, point):
    place = view.graphics.mapFromScene(point)
    QApplication.sendEvent(view, QHelpEvent(QHelpEvent.Type.ToolTip, place, QPoint()))
    QToolTip.hideText()
    return view.tip_at(point)
