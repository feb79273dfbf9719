"""One parameter's controls, built from its declaration."""

import math

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from core.parameters import Parameter, Value
from workbench.controls.widgets import Caption, Choice, label, styled, tip
from workbench.model.sweeps import can_sweep
from workbench.shell.theme import text_scale

_NOTCHES = 1000
_USUAL_PLACE = 0.3  # a default near the low end of a wide range is drawn this far along
_SETTLE_MILLISECONDS = 300  # a slider that rests this long counts as set
_AFTER_RESTART = "A change waits for a restart."
_AT_ONCE = "A change applies in this run, the next time that the value is used."


def spelled(value: Value) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


class Field(QLineEdit):
    """Typed text goes to the parameter's own check, so a refusal comes with its reason."""

    entered = Signal(str)

    def __init__(self, name: str, width: int) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        self.setAccessibleName(name)
        self._width = width
        self.fit_text()
        self.editingFinished.connect(self._finish)
        self.returnPressed.connect(self._leave)
        self._was_clicked, self._shown = True, ""

    def setText(self, text: str | None) -> None:
        self._shown = text or ""
        super().setText(text)

    def fit_text(self) -> None:
        self.setFixedWidth(round(self._width * text_scale()))

    def focusInEvent(self, event: QFocusEvent) -> None:
        by_keys = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
        self._was_clicked = event.reason() not in by_keys
        super().focusInEvent(event)

    def _leave(self) -> None:
        """Enter hands the keys back to the transport. Whoever came by Tab goes on from here."""
        if self._was_clicked:
            self.clearFocus()

    def event(self, event: QEvent) -> bool:
        """With no typing to take back, undo and redo are the window's. Esc drops the typing."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return True  # and, not being accepted, it goes on as a shortcut
            if event.key() == Qt.Key.Key_Escape:
                self.setText(self._shown)
                self.clearFocus()
        return super().event(event)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text())


class Scale(QSlider):
    """A slider that gives the small values of a wide range more room."""

    def __init__(self, parameter: Parameter) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        assert parameter.low is not None and parameter.high is not None
        self._low, self._range = parameter.low, parameter.high - parameter.low
        self._whole = isinstance(parameter.default, int)
        share = (float(parameter.default) - self._low) / self._range or min(1, 10 / self._range)
        self._power = max(1.0, math.log(share) / math.log(_USUAL_PLACE))
        self.setRange(0, _NOTCHES)
        self.setSingleStep(_NOTCHES // 50)
        self.setPageStep(_NOTCHES // 10)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(parameter.label)

    def number(self) -> float:
        exact = self._low + self._range * (self.value() / _NOTCHES) ** self._power
        tidy = min(max(round(float(f"{exact:.2g}"), 4), self._low), self._low + self._range)
        return round(tidy) if self._whole else float(tidy)

    def place(self, number: float) -> None:
        if number != self.number():
            self.blockSignals(True)
            self.setValue(
                round(_NOTCHES * ((number - self._low) / self._range) ** (1 / self._power))
            )
            self.blockSignals(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel


class Editor(QWidget):
    """Asks for a change with `asked`, and shows only what `show_value` then gives it."""

    asked = Signal(str, object)
    sweep_asked = Signal(str)

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.parameter = parameter
        self.usual = parameter.default if parameter.paper is None else parameter.paper
        self.meaning = label(parameter.meaning, "muted", wrap=True, small=True)
        self.scale = Scale(parameter) if parameter.low is not None else None
        self.control = self._make_control()
        self.reset = self._make_reset()
        self.stops = [each for each in (self.control, self.scale, self.reset) if each is not None]
        self.value = parameter.default
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._settling.timeout.connect(self._ask_scale)
        self.setToolTip(_described(parameter))

        name = Caption("")
        name.setText(parameter.label + (f"  ({parameter.symbol})" if parameter.symbol else ""))
        first, second = QHBoxLayout(), QHBoxLayout()
        first.addWidget(name, 1)
        if parameter.restart:
            first.addWidget(label("restart", "warning", small=True))
        first.addWidget(self.control)
        if self.scale is not None:
            self.scale.valueChanged.connect(self._slide)
            self.scale.sliderReleased.connect(self._release)
            second.addWidget(self.scale, 1)
        else:
            second.addStretch()
        second.addWidget(self.reset)
        rows = QVBoxLayout(self)
        rows.setContentsMargins(0, 3, 0, 3)
        rows.setSpacing(1)
        for row in (first, second):
            row.setSpacing(6)
            rows.addLayout(row)
        rows.addWidget(self.meaning)

    def show_value(self, value: Value) -> None:
        self.value = value
        if self.scale is not None:
            if self.scale.isSliderDown() or self._settling.isActive():
                return
            self.scale.place(float(value))
        if isinstance(self.control, QCheckBox):
            self.control.setChecked(bool(value))
        elif isinstance(self.control, Choice):
            self.control.select(value)
        elif not self.control.isModified():
            self.control.setText(spelled(value))
        self.reset.setEnabled(value != self.usual)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sweep = menu.addAction(
            "Sweep this parameter…", lambda: self.sweep_asked.emit(self.parameter.key)
        )
        sweep.setEnabled(can_sweep(self.parameter))
        menu.addAction("Reset", self.reset.click).setEnabled(self.reset.isEnabled())
        menu.popup(event.globalPos())

    def _make_control(self) -> QCheckBox | Choice | Field:
        parameter = self.parameter
        if isinstance(parameter.default, bool):
            box = styled(
                QCheckBox(), accessibleName=parameter.label, focusPolicy=Qt.FocusPolicy.TabFocus
            )
            box.clicked.connect(self._ask)
            return box
        if parameter.choices:
            choice = Choice(parameter.label, parameter.meaning)
            for each in parameter.choices:
                choice.offer(each, each)
            choice.textActivated.connect(self._ask)
            return choice
        field = Field(parameter.label, 66 if self.scale else 120)
        field.entered.connect(self._ask)
        field.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # so the editor's opens
        return field

    def _make_reset(self) -> QToolButton:
        whose = "default" if self.parameter.paper is None else "paper"
        usual = f"{self.usual:.4g}" if isinstance(self.usual, float) else spelled(self.usual)
        button = styled(QToolButton(), text=f"{whose} {usual}", objectName="reset")
        whose = "the default" if self.parameter.paper is None else "the paper's value"
        button.setToolTip(tip(f"Reset to {whose}, {usual}."))
        button.clicked.connect(lambda: self._ask(self.usual))
        return button

    def _slide(self) -> None:
        assert self.scale is not None and isinstance(self.control, Field)
        self.control.setText(spelled(self.scale.number()))
        self._settling.start()

    def _release(self) -> None:
        if self._settling.isActive():  # or the handle was only touched
            self._ask_scale()

    def _ask_scale(self) -> None:
        assert self.scale is not None
        self._settling.stop()
        self._ask(self.scale.number())

    def _ask(self, value: object) -> None:
        self.asked.emit(self.parameter.key, value)


def _described(parameter: Parameter) -> str:
    facts = [parameter.meaning, f"Allowed: {parameter.allowed}."]
    if parameter.paper is not None:
        facts.append(f"In the paper: {spelled(parameter.paper)}.")
    facts.append(_AFTER_RESTART if parameter.restart else _AT_ONCE)
    facts += ["Right-click to sweep it over several values."] * can_sweep(parameter)
    return tip("\n".join(facts), f"{parameter.label} · {parameter.key}")
