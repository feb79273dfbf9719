"""A user who does anything that the window offers, at random.

It finds commands, parameters and controls in the window itself, so new ones need no change here.
The seed fixes its choices, but what is on offer also depends on how far the run has got.
"""

import random
from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSpinBox,
    QTabBar,
    QToolTip,
    QWidget,
)

from core.games import names
from core.games.vgdl import catalogue
from core.recording import sessions
from core.runs.settings import PARAMETERS
from tests.window.user import HALL
from workbench.model.examples import METHODS, bundled_agents

# None of these leads out of the working directory when it is taken for a file's name.
TEXTS = (
    "",
    " ",
    "0",
    "-1",
    "7",
    "1e999",
    "nan",
    "9" * 30,
    "0,5",
    "a",
    "<b>ü & 日本</b>",
    "200x200",
)
KEYS = ("Left", "Right", "Up", "Down", "Space", "Return", "Escape", "Tab", "W", "Home", "End")
LEFT = Qt.MouseButton.LeftButton


class Monkey:
    def __init__(self, new_user, seed):
        self.random, self.done, self.trail = random.Random(seed), Counter(), []
        self._new_user, self._answering = new_user, True
        self._open_window()
        self._answer()

    def act(self):
        weights = {
            self.command: 26, self.edit: 18, self.control: 18, self.point: 22, self.scrub: 6,
            self.key: 6, self.switch_game: 2, self.drop: 1, self.resize: 0.5, self.export: 0.2,
        }  # fmt: skip
        if QApplication.activeModalWidget():
            weights = {self.control: 5, self.point: 1, self.key: 1, self.dismiss: 2}
        elif len(self._windows()) > 1:
            weights[self.dismiss] = 3
        # Inside an event loop, as in the product. Outside any, Qt deletes a closed dialog too soon.
        loop = QEventLoop()
        QTimer.singleShot(0, self.random.choices(list(weights), list(weights.values()))[0])
        QTimer.singleShot(0, loop.quit)
        loop.exec()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if not self.window.isVisible():
            self._open_window()
        elif self.bench.opening and self.random.random() < 0.5:  # or else cut it short
            self.user.wait(lambda: self.bench.opening is None)
            self.user.frames(2)

    def stop(self):
        self._answering = False

    def command(self):
        self.window.refresh()
        actions = {each.text(): each for each in self.window.actions() if each.isEnabled()}
        for dear in ("Quit", "Light theme"):
            if self.done["command", dear] >= 2:
                del actions[dear]
        actions[self._rare("command", actions, 2)].trigger()

    def edit(self):
        """Mostly a parameter of this run, at either end of its range."""
        listed = self.window.parameters.editors
        is_listed = listed and self.random.random() < 0.7
        key = self._rare("edit", listed, 9) if is_listed else self._rare("edit", PARAMETERS, 200)
        each = PARAMETERS[key]
        ends = (each.low, each.high) if each.low is not None else each.choices or (True, False)
        value = self.random.choice([*ends, *ends, each.default, self.random.choice(TEXTS)])
        self.trail.append(repr(value))
        if key in listed:
            listed[key].asked.emit(key, value)
        else:
            self.window.attempt(self.bench.edits.edit, key, value)

    def control(self):
        kinds = QAbstractButton | QAbstractSlider | QComboBox | QLineEdit | QSpinBox | QTabBar
        if (control := self._widget(lambda each: isinstance(each, kinds))) is None:
            return
        choose = self.random.choice
        if isinstance(control, QAbstractButton):
            self._press(control)
        elif isinstance(control, QComboBox) and control.count():
            self.user.choose(control, control.itemText(self.random.randrange(control.count())))
        elif isinstance(control, QLineEdit) and not control.isReadOnly():
            control.selectAll()
            control.insert(choose(TEXTS))
            QTest.keyClick(control, choose((Qt.Key.Key_Return, Qt.Key.Key_Tab)))
        elif isinstance(control, QTabBar):
            control.setCurrentIndex(self.random.randrange(max(control.count(), 1)))
        elif isinstance(control, QAbstractSlider | QSpinBox):
            control.setValue(choose((control.minimum(), control.maximum(), 2)))

    def point(self):
        """Click, drag, ask for a tooltip or use the menu, in anything that draws or lists."""
        view = self._widget(
            lambda each: each.hasMouseTracking() or each.objectName() == "qt_scrollarea_viewport"
        )
        if view is None or isinstance(view, QAbstractButton | QLineEdit):
            return
        here, there = self._place(view), self._place(view)
        way = self.random.choice(("click", "click", "click", "twice", "drag", "tip", "menu"))
        self.trail.append(f"{way} {here.toTuple()}")
        if way == "tip":
            QApplication.sendEvent(view, QHelpEvent(QEvent.Type.ToolTip, here, here))
            QToolTip.hideText()
        elif way == "menu":
            QApplication.sendEvent(
                view, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, here, here)
            )
            self._use_menu()
        elif way == "drag":
            QTest.mousePress(view, LEFT, pos=here)
            QTest.mouseMove(view, there)
            QTest.mouseRelease(view, LEFT, pos=there)
        else:
            (QTest.mouseDClick if way == "twice" else QTest.mouseClick)(view, LEFT, pos=here)

    def scrub(self):
        self._note("scrub")
        self.user.click(timeline := self.window.transport.timeline, self._place(timeline))

    def key(self):
        window, key = self.random.choice(self._windows()), self.random.choice(KEYS)
        self._note("key", key)
        QTest.keyClick(window.focusWidget() or window, Qt.Key[f"Key_{key}"])

    def switch_game(self):
        bundled = [entry.name for entry in catalogue.entries() if entry.group == "bundled"]
        games = (*bundled, names.XOR, names.CARTPOLE, names.PAPER_GAMES[0])
        ways = {game: partial(self.bench.runs.choose_game, game) for game in games}
        for example in (*METHODS, *bundled_agents()):
            ways[example.title] = partial(self.bench.runs.start_example, example)
        self.window.attempt(ways[self._rare("game", ways, 9)])

    def drop(self):
        self._note("drop", file := self.random.choice(self._files()))
        self.user.drop(file)

    def export(self):
        """Other exports are mostly cut short. This one is of one moment, and runs to its end."""
        self.window.commands["export"].trigger()
        if dialog := QApplication.activeModalWidget():
            form = dialog.form
            form.format.setCurrentIndex(self.random.randrange(form.format.count()))
            form.first.setValue(form.last.value())
            form.each_generation.setChecked(True)
            dialog.path.setText(f"export {len(self.trail)}")
            self._note("export", form.suffix)
            dialog.export_button.click()
            self.user.wait(lambda: not dialog.job.running)

    def resize(self):
        self._note("resize", size := self.random.choice(((1, 1), (1100, 640), (1366, 700))))
        self.window.resize(*size)

    def dismiss(self):
        self._note("dismiss")
        self._windows()[-1].close()

    def _open_window(self):
        self.user = self._new_user()
        self.window, self.bench = self.user.window, self.user.bench
        self.bench.workers = 1
        self.user.opens(self.bench.runs.start_demo)

    def _note(self, kind, detail=""):
        self.done[kind, detail] += 1
        self.trail.append(f"{kind} {detail}")

    def _rare(self, kind, offered, among):
        """The least used of a few, so that everything gets its turn."""
        drawn = self.random.choices(list(offered), k=among)
        self._note(kind, chosen := min(drawn, key=lambda each: self.done[kind, each]))
        return chosen

    def _windows(self):
        if modal := QApplication.activeModalWidget():
            return [modal]
        others = [each for each in self.window.findChildren(QWidget) if each.isWindow()]
        return [self.window, *(each for each in others if each.isVisible())]

    def _widget(self, fits):
        widgets = self.random.choice(self._windows()).findChildren(QWidget)
        usable = [w for w in widgets if w.isVisible() and w.isEnabled() and fits(w)]
        if not usable:
            return None
        widget = self.random.choice(usable)
        self._note(type(widget).__name__, widget.accessibleName() or widget.property("text") or "")
        return widget

    def _place(self, widget):
        """Half the time, somewhere that a panel says can be clicked."""
        spots = [spot for spot in getattr(widget, "spots", ()) if spot.click]
        if spots and self.random.random() < 0.5:
            return self.random.choice(spots).box.center().toPoint()
        return QPoint(*(self.random.randint(1, max(side, 1)) for side in widget.size().toTuple()))

    def _press(self, button):
        """A button's menu would hold up the click, so one of its entries stands in for that."""
        menu = button.menu() if hasattr(button, "menu") else None
        if actions := (menu or button).actions():
            self.random.choice(actions).trigger()
        else:
            button.click()

    def _use_menu(self):
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            action = self.random.choice(menu.actions())
            menu.hide()
            action.trigger()
            menu.close()

    def _files(self):
        return [Path(HALL), *sessions.samples(), *sorted(Path.cwd().glob("[!.]*"))]

    def _answer(self):
        """These dialogs hold up the action that opened them, so a timer answers them."""
        if self._answering:
            QTimer.singleShot(10, self._answer)
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog.property("answered"):
            return
        if isinstance(dialog, QInputDialog):
            dialog.setTextValue(self.random.choice(TEXTS))
            dialog.accept()
        elif isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        elif isinstance(dialog, QFileDialog):
            dialog.setProperty("answered", True)
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            file = Path(f"mein Füllen {self.random.randrange(3)}").absolute()
            if dialog.fileMode() == QFileDialog.FileMode.Directory:
                file = Path.cwd()
            elif not saving:
                file = self.random.choice(self._files())
            self.trail.append(f"file {file}")
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(file))
            dialog.accept()
            if dialog.isVisible():
                dialog.reject()
