"""Small parts that the bars and dialogs share. Whatever they are given is shown as plain text."""

import html
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QFileDialog,
    QInputDialog,
    QLabel,
    QPushButton,
    QSizePolicy,
    QSlider,
    QTabBar,
    QToolButton,
    QWidget,
)

W = TypeVar("W", bound=QWidget)


def styled(widget: W, **properties: object) -> W:
    """The widget, with these Qt properties. Its constructor's types allow only its own."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def tip(text: str, heading: str = "") -> str:
    """A tooltip that wraps."""
    lines = [f"<b>{html.escape(heading)}</b>"] if heading else []
    return f"<qt>{'<br>'.join(lines + html.escape(text).splitlines())}</qt>"


def label(text: str = "", role: str = "", *, wrap: bool = False, small: bool = False) -> QLabel:
    """`role` is one of the style sheet's, such as "muted" or "heading"."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    made.setProperty("small", small)
    return made


def say(line: QLabel, text: str, role: str = "error") -> None:
    """Show a message in a role's colour. With no text, the label is hidden."""
    line.setText(text)
    line.setProperty("role", role)
    line.style().polish(line)
    line.setVisible(bool(text))


def push_button(text: str, meaning: str) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.setToolTip(tip(meaning))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys to the transport
    return button


def tool_button(action: QAction, *, text: bool = False) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setIconSize(QSize(18, 18))
    button.setAccessibleName(action.iconText())
    if text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def ask_name(parent: QWidget, title: str, usual: str) -> str:
    """What the user types, or nothing if they cancel."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText("Name")
    dialog.setTextValue(usual)
    dialog.resize(420, 0)
    name = dialog.textValue().strip() if dialog.exec() else ""
    dialog.deleteLater()
    return name


def ask_games_folder(parent: QWidget, start: str = "") -> str:
    """The folder that the user picks, or nothing if they cancel."""
    title = "A GVGAI checkout, or a folder of VGDL games"
    return QFileDialog.getExistingDirectory(parent, title, start)


def tab_stops(parent: QWidget | None) -> list[QWidget]:
    """The controls in a widget, or the widget itself, that Tab reaches, in its order."""
    if parent is None:
        return []
    stops, widget = [], parent.window()
    while (widget := widget.nextInFocusChain() or parent.window()) is not parent.window():
        takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.isEnabled()
        if takes_tab and widget.isVisible() and (widget is parent or parent.isAncestorOf(widget)):
            stops.append(widget)
    return stops


def owns_key(focused: QWidget | None, event: QKeyEvent) -> bool:
    """Whether a control that was reached with Tab needs a key that is also a shortcut."""
    if isinstance(focused, QComboBox) and event.key() == Qt.Key.Key_Space:
        return True
    if isinstance(focused, QSlider | QTabBar | QComboBox | QAbstractItemView):
        return Qt.Key.Key_Home <= event.key() <= Qt.Key.Key_PageDown
    return isinstance(focused, QAbstractButton) and event.key() == Qt.Key.Key_Space


class Choice(QComboBox):
    """A drop-down list that the wheel scrolls past."""

    def __init__(self, name: str, meaning: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tip(meaning, name))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMinimumContentsLength(1)  # or one that is first shown empty stays wide

    def offer(self, text: str, value: object, meaning: str = "") -> None:
        self.addItem(text, value)
        if meaning:
            self.setItemData(self.count() - 1, tip(meaning), Qt.ItemDataRole.ToolTipRole)

    def select(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Caption(QLabel):
    """One line that takes the room there is, so that changing it never moves its neighbours."""

    def __init__(self, role: str = "muted") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)
