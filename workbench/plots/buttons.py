"""Qt's own buttons and check boxes, laid over a picture that says where they go."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QTransform
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QPushButton, QWidget

from workbench.controls.widgets import tip
from workbench.plots.canvas import CENTRE, NORMAL, SMALL, Canvas, text_width
from workbench.shell.theme import Theme

_WHITE = "#ffffff"


@dataclass(frozen=True)
class Button:
    label: str
    tip: str
    click: Callable[[], object] | None = field(default=None, compare=False)
    # "plain", "primary", "link", "check", or the small "key" and its outlined "marked key"
    kind: str = "plain"
    on: bool = False  # ticked, or lit
    box: QRectF = field(default_factory=QRectF)  # in the scene's units


def key_width(label: str) -> float:
    return text_width(label, SMALL) + 10


def draw_key(canvas: Canvas, key: Button) -> None:
    """As its button looks, for an export."""
    theme, is_marked = canvas.theme, key.kind != "key"
    canvas.rounded(
        key.box, theme.accent if key.on else theme.raised, theme.accent if is_marked else None
    )
    ink = _WHITE if key.on else theme.text if is_marked else theme.muted
    canvas.text(*key.box.center().toTuple(), key.label, ink, CENTRE, SMALL)


class Buttons:
    """Widgets are kept from one picture to the next, and only what differs is set again."""

    def __init__(self, parent: QWidget) -> None:
        self.shown: list[tuple[Button, QAbstractButton]] = []
        self._parent = parent
        self._made: dict[bool, list[QAbstractButton]] = {True: [], False: []}  # check boxes, others
        self._given: dict[QAbstractButton, Button] = {}
        self._look: tuple[Theme, QTransform] | None = None

    def show(self, buttons: Sequence[Button], theme: Theme, to_pixels: QTransform) -> None:
        before = dict(self._given) if self._look == (theme, to_pixels) else {}
        self._look, self._given, self.shown = (theme, to_pixels), {}, []
        spare = {is_check: iter(list(made)) for is_check, made in self._made.items()}
        for button in buttons:
            is_check = button.kind == "check"
            widget = next(spare[is_check], None) or self._make(is_check)
            self._given[widget] = button
            self.shown.append((button, widget))
            if button != (old := before.get(widget)):
                if old is None or old.kind != button.kind:
                    widget.setStyleSheet(_style(button.kind, theme, to_pixels.m11()))
                    old = None
                _dress(widget, button, old, to_pixels)
        for widget in (*spare[True], *spare[False]):
            if widget.hasFocus():  # or Qt would pass the focus to whatever comes next
                self._parent.setFocus()
            widget.hide()

    def _make(self, is_check: bool) -> QAbstractButton:
        parent, made = self._parent, self._made[is_check]
        widget = QCheckBox(parent) if is_check else QPushButton(parent, autoDefault=False)
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys to the transport
        widget.clicked.connect(partial(self._click, widget))
        QWidget.setTabOrder(made[-1] if made else parent, widget)
        made.append(widget)
        return widget

    def _click(self, widget: QAbstractButton, *_: object) -> None:
        if button := self._given.get(widget):
            widget.setChecked(button.on)  # until the next picture says otherwise
            if button.click:
                button.click()


def _dress(
    widget: QAbstractButton, button: Button, old: Button | None, to_pixels: QTransform
) -> None:
    if old is None or old.label != button.label:
        widget.setText("" if button.kind == "check" else button.label.replace("&", "&&"))
        widget.setAccessibleName(button.label)
    if old is None or old.tip != button.tip:
        widget.setToolTip(tip(button.tip))
    widget.setCheckable(button.kind.endswith(("key", "check")))
    widget.setChecked(button.on)
    widget.setGeometry(to_pixels.mapRect(button.box).toRect())
    widget.show()


def _style(kind: str, theme: Theme, scale: float) -> str:
    if kind == "check":
        side = round(10 * scale)
        return f"QCheckBox {{ spacing: 0; }} ::indicator {{ width: {side}px; height: {side}px; }}"
    ink, fill, edge = {
        "plain": (theme.text, theme.raised, theme.border),
        "primary": (_WHITE, theme.accent, theme.accent),
        "link": (theme.positive, "transparent", "transparent"),
        "key": (theme.muted, theme.raised, theme.raised),
        "marked key": (theme.text, theme.raised, theme.accent),
    }[kind]
    size = round((SMALL if kind.endswith("key") else NORMAL) * scale)
    return (
        f"QPushButton {{ color: {ink}; background: {fill}; border: 1px solid {edge};"
        f" border-radius: 4px; padding: 0; font-size: {size}px; }}"
        f"QPushButton:hover {{ border-color: {theme.faint}; }}"
        f"QPushButton:checked {{ color: {_WHITE}; background: {theme.accent}; }}"
        f"QPushButton:focus {{ border-color: {theme.text}; }}"
    )
