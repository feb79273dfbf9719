"""The mouse on a panel's scene, at points in the scene's units."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def _at(view, point):
    view.grab()
    return view.graphics.viewport(), view.graphics.mapFromScene(point)


def click(view, point, keys=NO_KEYS):
    port, place = _at(view, point)
    QTest.mouseClick(port, LEFT, keys, place)
    view.grab()


def hover(view, point):
    QTest.mouseMove(*_at(view, point + QPointF(1, 0)))
    QTest.mouseMove(*_at(view, point))
    view.grab()


def drag(view, start, end):
    port, place = _at(view, start)
    QTest.mousePress(port, LEFT, pos=place)
    for point in ((start + end) / 2, end):
        QTest.mouseMove(*_at(view, point))
    QTest.mouseRelease(port, LEFT, pos=_at(view, end)[1])
    view.grab()


def wheel(view, point, notches):
    port, place = _at(view, point)
    turn = QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, NO_KEYS
    phase = Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(port, QWheelEvent(place, port.mapToGlobal(place), *turn, phase, False))
    view.grab()


def button(view, words):
    """The first whose label or tip has these words."""
    view.grab()
    return next((w for each, w in view.buttons.shown if words in f"{each.label}|{each.tip}"), None)
