"""Drives the real window with keys, clicks and dropped files."""

import math
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QLineEdit, QMessageBox

from core.runs.presets import resolve
from core.runs.start import start

PATIENCE = 120_000  # milliseconds
HALL = str(Path(__file__).parents[1] / "data" / "hall.txt")
PLAY = {"run.game": "starfall", "run.seed": 3, "run.episodes": 0, "planner.calls": 450}
XOR = {"run.game": "xor", "run.seed": 3, "neat.population": 30}
XOR |= {"training.generations": 8, "training.tune": 0}


def headless(values, ticks=None, edits=()):
    """The moments of a run with no window, up to a tick or to its end."""
    with start(resolve(values), workers=0) as run:
        run.replay(edits)
        moments = []
        while not run.finished and run.tick != ticks:
            moments.append(run.step())
        return moments


def story(moments):
    """Each action and each generation's genes and fitness."""
    told = []
    for moment in moments:
        if moment.decision:
            told.append(moment.decision.action)
        if (scored := moment.scored) and scored.genomes:
            genomes = [scored.genomes[place] for place in range(len(scored.genomes))]
            weights = [genome.links["weight"].tolist() for genome in genomes]
            told.append((scored.fitness.tobytes(), scored.species.tolist(), weights))
    return told


class User:
    def __init__(self, window, qtbot):
        self.window, self.bench, self.qtbot = window, window.bench, qtbot

    @property
    def moment(self):
        """What the Game panel shows."""
        return self.window.stage.views["game"].moment

    @property
    def state(self):
        return self.window.transport.state.text()

    @property
    def notices(self):
        return [card.notice.text for card in self.window.notices.cards]

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def frames(self, count=6):
        goal = self.window.frames + count
        self.wait(lambda: self.window.frames >= goal)

    def opens(self, action, *arguments):
        """Do something, and wait for the other run or recording that it brings."""
        before = self.bench.playhead
        action(*arguments)
        self.wait(
            lambda: self.bench.playhead is not before and not self.bench.opening and self.moment
        )
        self.window.refresh()

    def start(self, values, speed=math.inf):
        self.bench.speed = speed
        self.opens(self.bench.runs.start, resolve(values))

    def play_to(self, tick, values=PLAY):
        """Start a play, and pause it at that tick or a little later."""
        self.start(values, 10.0)
        self.wait(lambda: self.moment.tick >= tick)
        self.pause()

    def pause(self):
        self.press("P")
        self.settle()

    def settle(self):
        """Wait until the run stands still, and the window shows it."""
        done = []
        self.bench.in_background(lambda: done.append(True))
        self.wait(lambda: done and self.bench.live.wait() is None)
        self.bench.flush()
        self.frames(2)
        self.window.refresh()

    def press(self, *keys, window=None):
        window = window or self.window
        if not window.isActiveWindow():
            window.activateWindow()
            self.wait(window.isActiveWindow)
        self.window.refresh()
        for key in keys:
            QTest.keySequence(window.focusWidget() or window, QKeySequence(key))

    def click(self, widget, at=None):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())

    def choose(self, box, text):
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def set(self, key, text):
        """Find a parameter in the panel, and type its value."""
        panel = self.window.parameters
        panel.search.setText(key)
        assert panel.editors[key].isVisible()
        self.type(panel.editors[key].control, text)

    def scrub(self, when):
        timeline = self.window.transport.timeline
        self.click(timeline, QPoint(round(float(timeline.x_of(when))), 22))
        self.frames(2)

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        how = (
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
        )
        QApplication.sendEvent(self.window, QDragEnterEvent(QPoint(400, 300), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(400, 300), *how))

    def answer(self, text):
        """Answer the next modal dialog with a name, a file, or the button of that text."""

        def reply():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, QInputDialog):
                dialog.setTextValue(text)
                dialog.accept()
            elif isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(text))
                dialog.accept()
            elif isinstance(dialog, QMessageBox):
                next(button for button in dialog.buttons() if button.text() == text).click()
            else:
                QTimer.singleShot(10, reply)

        QTimer.singleShot(0, reply)

    def command(self, name, answer=None):
        action = self.window.commands[name]
        self.window.refresh()
        assert action.isEnabled()
        if answer is not None:
            self.answer(answer)
        action.trigger()
