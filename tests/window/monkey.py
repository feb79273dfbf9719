"""A user who does anything that the window offers, at random.

It finds commands, parameters and controls in the window itself, so new ones need no change here.
The seed fixes its choices, but what is on offer also depends on how far the run has got.
"""

import os
import random
import shutil
import threading
import traceback
from collections import Counter
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QDesktopServices, QHelpEvent, QWheelEvent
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
    QPlainTextEdit,
    QSpinBox,
    QTabBar,
    QToolTip,
    QWidget,
)

from core.execution.workers import Workers
from core.games.vgdl import catalogue
from core.recording import sessions
from core.runs.settings import PARAMETERS
from tests.window.gestures import kind_for
from tests.window.user import HALL
from workbench.dialogs.study import thread
from workbench.export.dialog import ExportDialog
from workbench.export.job import ExportJob
from workbench.model.examples import bundled_agents, of_methods, of_plugins
from workbench.plots.graphics import Graphics
from workbench.shell.theme import text_scale

SEED = int(os.environ.get("MONKEY_SEED", 0))
CLIMBER = Path(__file__).parents[2] / "examples" / "hill_climber.py"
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
KEYS += ("Plus", "Minus", "0", "PageUp", "PageDown", "L", "X", "BracketLeft", "BracketRight")
LEFT = Qt.MouseButton.LeftButton


def _threads():
    """Python lists a QThread for ever, under a dummy's name."""
    return {each for each in threading.enumerate() if not each.name.startswith("Dummy")}


@contextmanager
def watched(new_user, qtbot, monkeypatch, folder):
    """A monkey that fails at any error but a user's mistake, even if the window survives it."""
    faults, finish, before = [], ExportJob._finish, _threads()

    def finish_export(job):
        finish(job)
        if job._error.startswith("The export failed"):
            faults.append(job._error)

    def keep(*error, **_):
        faults.append("".join(traceback.format_exception(*error)))

    def check():
        assert not (faults or raised), "".join(faults)

    monkeypatch.setattr(traceback, "print_exception", keep)
    monkeypatch.setattr(ExportJob, "_finish", finish_export)
    monkeypatch.setattr(ExportDialog, "folder", None)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    monkeypatch.setattr(thread, "Workers", lambda _: Workers(1))
    monkeypatch.chdir(folder)
    for file in Path(HALL).parent.glob("hall*.txt"):  # the monkey edits what it opens
        shutil.copy(file, folder)
    with qtbot.captureExceptions() as raised:
        monkey = Monkey(new_user, SEED, check)
        try:
            yield monkey
        finally:
            print("The last actions:", *monkey.trail[-40:], sep="\n")
            print("The notices:", *monkey.user.notices, sep="\n")
            monkey.leave()
    check()
    assert _threads() <= before


class Monkey:
    def __init__(self, new_user, seed, check):
        self.random, self.done, self.trail = random.Random(seed), Counter(), []
        self._new_user, self._check, self._answering, self._only = new_user, check, True, None
        self._open_window()
        self._answer()

    def act(self, only=None):
        """Anything at all or, with `only`, anything within that window."""
        weights = {
            self.command: 26, self.edit: 18, self.control: 16, self.point: 18, self.scrub: 4,
            self.key: 8, self.gesture: 5, self.switch_game: 2.5, self.drop: 1, self.resize: 0.5,
            self.export: 0.2,
        }  # fmt: skip
        self._only = only
        if QApplication.activeModalWidget():
            weights = {self.control: 4, self.point: 1, self.key: 1, self.dismiss: 3}
        elif only is not None:
            weights = {self.control: 2, self.point: 3, self.key: 1}
        elif len(self._windows()) > 1:
            weights[self.dismiss] = 5
        self._in_loop(self.random.choices(list(weights), list(weights.values()))[0])
        if not self.window.isVisible():
            self._open_window()
        elif self.bench.opening and self.random.random() < 0.5:  # or else cut it short
            self.user.wait(lambda: self.bench.opening is None)
            self.user.frames(2)

    def disturb(self):
        """Change the moment, the selection or the layout, and keep the run."""
        weights = dict.fromkeys(("play", "first", "earlier", "why", "maximise", "resize"), 2)
        weights |= {"last": 5, "scrub": 3, "inspect_genome": 2, "present": 1}
        [name] = self.random.choices(list(weights), list(weights.values()))
        if name in self.window.commands:
            self.note("command", name)
            self.window.refresh()
            self._in_loop(self.window.commands[name].trigger)
        else:
            self._in_loop(getattr(self, name))

    def gestures(self, panels):
        views = self.window.stage.views
        kinds = {panel: kind_for(panel, views.get(panel)) for panel in sorted(panels)}
        return [(panel, name) for panel, kind in kinds.items() if kind for name in kind.names()]

    def make(self, panel, name, is_still=False):
        """Make a gesture in a panel or in the "window", and say whether it had its effect."""
        view = self.window.stage.views.get(panel)
        self.note(panel, name)
        if view is not None:
            self.window.docks.bring(panel)
        had_effect = kind_for(panel, view)(self.user, self.random, view, is_still).make(name)
        self._check()
        return had_effect

    def shuffled(self, things):
        return self.random.sample(things, len(things))

    def leave(self):
        """A question about an edited game may be answered with Cancel."""
        while not self.window.close():
            pass
        self._answering = False

    def gesture(self):
        switches = self.window.docks.switches
        panels = [name for name in self.window.stage.views if switches[name].isVisible()]
        if deck := self.gestures(panels):
            self.make(*min(self.shuffled(deck), key=self.done.__getitem__))

    def command(self):
        self.window.refresh()
        actions = {each.text(): each for each in self.window.actions() if each.isEnabled()}
        for dear in ("Quit", "Light theme", "Larger text", "Presentation mode"):
            if self.done["command", dear] >= 2:
                del actions[dear]
        actions[self._rare("command", actions, 12)].trigger()

    def edit(self):
        """Mostly a parameter of this run, at either end of its range."""
        listed = self.window.parameters.editors
        is_listed = listed and self.random.random() < 0.5
        key = self._rare("edit", listed, 9) if is_listed else self._rare("edit", PARAMETERS, 999)
        each = PARAMETERS.get(key) or self.bench.wanted.declared(key)
        ends = (each.low, each.high) if each.low is not None else each.choices or (True, False)
        value = self.random.choice([*ends, *ends, each.default, self.random.choice(TEXTS)])
        self.trail.append(repr(value))
        if key in listed:
            listed[key].asked.emit(key, value)
        else:
            self.window.attempt(self.bench.edits.edit, key, value)

    def control(self):
        kinds = QAbstractButton | QAbstractSlider | QComboBox | QLineEdit | QSpinBox | QTabBar
        kinds |= QPlainTextEdit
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
        elif isinstance(control, QPlainTextEdit):
            control.insertPlainText(choose(TEXTS))
        elif isinstance(control, QTabBar):
            control.setCurrentIndex(self.random.randrange(max(control.count(), 1)))
        elif isinstance(control, QAbstractSlider | QSpinBox):
            control.setValue(choose((control.minimum(), control.maximum(), 2)))

    def point(self):
        """Click, drag, scroll, ask for a tip or use the menu, in anything that draws or lists."""
        view = self._widget(
            lambda each: each.hasMouseTracking() or each.objectName() == "qt_scrollarea_viewport"
        )
        if view is None or isinstance(view, QAbstractButton | QLineEdit):
            return
        here, there = self._place(view), self._place(view)
        way = self.random.choice(("click", "click", "twice", "drag", "wheel", "tip", "menu"))
        self.trail.append(f"{way} {here.toTuple()}")
        if way == "tip":
            QApplication.sendEvent(view, QHelpEvent(QEvent.Type.ToolTip, here, here))
            QToolTip.hideText()
        elif way == "menu":
            QApplication.sendEvent(
                view, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, here, here)
            )
        elif way == "wheel":
            turn = QPoint(), QPoint(0, self.random.choice((-2400, -120, 120, 2400)))
            held = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
            places, phase = (
                map(QPointF, (here, view.mapToGlobal(here))),
                Qt.ScrollPhase.NoScrollPhase,
            )
            QApplication.sendEvent(view, QWheelEvent(*places, *turn, *held, phase, False))
        elif way == "drag":
            QTest.mousePress(view, LEFT, pos=here)
            QTest.mouseMove(view, there)
            QTest.mouseRelease(view, LEFT, pos=there)
        else:
            (QTest.mouseDClick if way == "twice" else QTest.mouseClick)(view, LEFT, pos=here)

    def scrub(self):
        self.note("scrub")
        self.user.click(timeline := self.window.transport.timeline, self._place(timeline))

    def key(self):
        window, key = self.random.choice(self._windows()), self.random.choice(KEYS)
        self.note("key", key)
        QTest.keyClick(window.focusWidget() or window, Qt.Key[f"Key_{key}"])

    def switch_game(self):
        bundled = [entry.name for entry in catalogue.entries() if entry.group == "bundled"]
        games = (*bundled, "xor", "CartPole-v1", "ALE/Seaquest-v5")
        ways = {game: partial(self.bench.runs.choose_game, game) for game in games}
        for offer in (*of_methods(), *of_plugins(), *bundled_agents()):
            title = f"{offer.example.title}: {Path(offer.agent).stem}"
            ways[title] = partial(self.bench.runs.start_example, offer)
        self.window.attempt(ways[self._rare("game", ways, 9)])

    def drop(self):
        self.note("drop", file := self.random.choice(self._files()))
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
            self.note("export", form.suffix)
            dialog.export_button.click()
            self.user.wait(lambda: not dialog.job.running)

    def resize(self):
        self.note("resize", size := self.random.choice(((1, 1), (1100, 640), (1366, 700))))
        self.window.resize(*size)

    def dismiss(self):
        self.note("dismiss")
        self._windows()[-1].close()

    def _in_loop(self, action):
        """As in the product. Outside any event loop, Qt deletes a closed dialog too soon."""
        loop = QEventLoop()
        QTimer.singleShot(0, action)
        QTimer.singleShot(0, self._use_menu)
        QTimer.singleShot(0, loop.quit)
        loop.exec()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self._check()

    def _open_window(self):
        self.user = self._new_user()
        self.window, self.bench = self.user.window, self.user.bench
        self.bench.workers = 1
        self.user.opens(self.bench.runs.start_demo)

    def note(self, kind, detail=""):
        self.done[kind, detail] += 1
        self.trail.append(f"{kind} {detail}")

    def _rare(self, kind, offered, among):
        """The least used of a few, so that everything gets its turn."""
        drawn = self.random.choices(list(offered), k=among)
        self.note(kind, chosen := min(drawn, key=lambda each: self.done[kind, each]))
        return chosen

    def _windows(self):
        if modal := QApplication.activeModalWidget():
            return [modal]
        if self._only is not None:
            return [self._only]
        others = [each for each in self.window.findChildren(QWidget) if each.isWindow()]
        return [self.window, *(each for each in others if each.isVisible())]

    def _widget(self, fits):
        widgets = self.random.choice(self._windows()).findChildren(QWidget)
        usable = [w for w in widgets if w.isVisible() and w.isEnabled() and fits(w)]
        if not usable:
            return None
        widget = self.random.choice(usable)
        self.note(type(widget).__name__, widget.accessibleName() or widget.property("text") or "")
        return widget

    def _place(self, widget):
        """Half the time, somewhere that a panel says can be clicked."""
        panel = widget.parent().parent() if isinstance(widget.parent(), Graphics) else widget
        spots = [spot for spot in getattr(panel, "spots", ()) if spot.click]
        if spots and self.random.random() < 0.5:
            return (self.random.choice(spots).box.center() * text_scale()).toPoint()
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
        return [*sessions.samples(), *sorted(Path.cwd().glob("[!.]*"))]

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
