"""Legends. An entry that names a switch is also its toggle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QPushButton, QWidget

from workbench.controls.widgets import tip
from workbench.plots.canvas import SMALL, Canvas, faded, text_width
from workbench.plots.heat import HEAT
from workbench.shell.theme import DARK, SPECIES_COLOURS, Theme, text_scale

ROW = 15.0
_GAP = 9.0
_MARK_WIDTHS = {
    "": 0.0,
    "box": 11.0,
    "ring": 12.0,
    "cross": 11.0,
    "dot": 12.0,
    "frame": 12.0,
    "heat": 28.0,
}


@dataclass(frozen=True)
class Key:
    label: str
    colour: str
    # "line", "thin", "thick", "dashed", "halo", "species", "band", "arrow", "box", "frame",
    # "dot", "ring", "cross" or "heat"; with none, the label is a heading.
    mark: str = "line"
    switch: str = ""
    tip: str = ""


class LegendBar(QWidget):
    """A button for each key, in as many rows as the width needs. `draw` puts it in an export."""

    switched = Signal(str, bool)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.buttons: list[QPushButton] = []  # one for each of `entries`, then spare ones
        self.entries: list[tuple[Key, bool, QRectF]] = []
        self.rows_height = 0.0
        self._panel = parent
        self._style = ""
        self._corner = (0.0, 0.0)
        self._interactive = True

    def show_keys(
        self,
        keys: Sequence[Key],
        switches: Mapping[str, bool],
        theme: Theme,
        width: float,
        interactive: bool = True,
    ) -> None:
        """An export leaves out what is switched off."""
        old, self._interactive = self.entries, interactive
        self.entries = _flowed(keys, switches, width, interactive)
        self.rows_height = self.entries[-1][2].bottom() if self.entries else 0.0
        if not interactive:
            return
        if (style := button_style(theme, theme.muted)) != self._style:
            old, self._style = [], style
            self.setStyleSheet(style)
        for place, entry in enumerate(self.entries):
            if place >= len(old) or entry != old[place]:
                self._show_entry(place, theme, *entry)
        for button in self.buttons[len(self.entries) :]:
            button.hide()

    def place(self, left: float, top: float) -> None:
        self._corner = (left, top)
        if self._interactive:
            right = max((box.right() for _, _, box in self.entries), default=0)
            self.setGeometry(_enlarged(QRectF(left - 2, top, right + _GAP, self.rows_height)))
            self.show()

    def draw(self, canvas: Canvas) -> None:
        for key, on, box in self.entries:
            _draw_entry(canvas, key, on, box.translated(*self._corner))

    def _show_entry(self, place: int, theme: Theme, key: Key, on: bool, box: QRectF) -> None:
        if place == len(self.buttons):
            self.buttons.append(button := QPushButton(self, autoDefault=False))
            button.clicked.connect(partial(self._switch, place))
            stops = [b for b in self.buttons[:-1] if b.focusPolicy() != Qt.FocusPolicy.NoFocus]
            QWidget.setTabOrder(stops[-1] if stops else self._panel, button)
        button, scale = self.buttons[place], self.devicePixelRatioF() * text_scale()
        size = QSize(max(int(_mark_width(key)) - 3, 0), int(ROW) - 3)
        picture = QPixmap(size * scale)
        if key.mark:
            picture.setDevicePixelRatio(scale)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                canvas = Canvas(painter, theme, (size.width(), size.height()), scale)
                look = (key.mark, key.colour) if on else ("frame", theme.faint)
                _mark(canvas, *look, 0, size.height() / 2)
            picture.setDevicePixelRatio(self.devicePixelRatioF())
        button.setIcon(QIcon(picture))
        button.setIconSize(size * text_scale())
        button.setText(key.label.replace("&", "&&"))
        use = f"Click to {'hide' if on else 'show'}." if key.switch else ""
        button.setToolTip(tip(f"{key.tip} {use}".strip() or key.label))
        button.setCheckable(bool(key.switch))
        button.setChecked(on)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus if key.switch else Qt.FocusPolicy.NoFocus)
        ink = "" if key.mark and on else f"color: {key.colour if on else theme.faint};"
        if ink != button.styleSheet():
            button.setStyleSheet(ink)
        button.setCursor(Qt.CursorShape.PointingHandCursor if key.switch else self.cursor())
        button.setGeometry(_enlarged(box.adjusted(0, 0, _GAP - 1, 0)))
        button.show()

    def _switch(self, place: int, *_: object) -> None:
        if name := self.entries[place][0].switch:
            self.switched.emit(name, self.buttons[place].isChecked())


def button_style(theme: Theme, ink: str) -> str:
    """For the small, flat buttons that lie over a plot."""
    return (
        f"QPushButton {{ color: {ink}; background: transparent; text-align: left;"
        f" font-size: {int(SMALL * text_scale())}px; padding: 0;"
        " border: 1px solid transparent; border-radius: 3px; }"
        f"QPushButton:focus {{ border-color: {theme.accent}; }}"
    )


def _enlarged(box: QRectF) -> QRect:
    return QRectF(box.topLeft() * text_scale(), box.size() * text_scale()).toRect()


def _mark_width(key: Key) -> float:
    return _MARK_WIDTHS.get(key.mark, 16.0)


def _flowed(
    keys: Sequence[Key], switches: Mapping[str, bool], width: float, with_hidden: bool
) -> list[tuple[Key, bool, QRectF]]:
    entries, x, y = [], 0.0, 0.0
    for key in keys:
        if (on := switches.get(key.switch, True)) or with_hidden:
            span = _mark_width(key) + text_width(key.label, SMALL)
            if x and x + span > width:
                x, y = 0.0, y + ROW
            entries.append((key, on, QRectF(x, y, min(span, max(width, 0)), ROW)))
            x += span + _GAP
    return entries


def _draw_entry(canvas: Canvas, key: Key, on: bool, box: QRectF) -> None:
    theme, x, y = canvas.theme, box.left(), box.center().y()
    _mark(canvas, key.mark if on else "frame", key.colour if on else theme.faint, x, y)
    ink = theme.faint if not on else theme.muted if key.mark else key.colour
    room = box.width() - _mark_width(key) + 1
    canvas.text(x + _mark_width(key), y, key.label, ink, size=SMALL, room=room)


def _mark(canvas: Canvas, mark: str, colour: str, x: float, y: float) -> None:
    line = (x + 1, y, x + 12, y)
    match mark:
        case "line" | "thin" | "thick":
            canvas.lines(line, colour, {"thin": 1.0, "line": 1.7, "thick": 3.0}[mark])
        case "dashed":
            canvas.lines(line, colour, 1.2, dashed=True)
        case "halo":
            canvas.lines(line, DARK.window, 4.5)
            canvas.lines(line, colour, 2.2)
        case "species":
            for rise, each in zip((-3, 0, 3), SPECIES_COLOURS, strict=False):
                canvas.lines((x + 1, y + rise, x + 12, y + rise), each, 1.5)
        case "dot":
            canvas.dots((x + 4.5, y), 3.8, colour)
        case "band":
            canvas.boxes((x, y - 4, 13, 8), faded(colour, 0.25))
            canvas.lines(line, colour)
        case "arrow":
            canvas.curve([(x, y + 3), (x + 3, y - 1), (x + 7, y - 2), (x + 11, y)], colour, 1.2)
            canvas.polygon([(x + 13, y + 2), (x + 7.5, y + 1.5), (x + 11, y - 3.5)], colour)
        case "box":
            canvas.rounded(QRectF(x, y - 4, 8, 8), colour, radius=1.5)
        case "frame":
            canvas.rounded(QRectF(x + 0.5, y - 4, 8, 8), None, colour, radius=1.5)
        case "ring":
            canvas.dots((x + 4.5, y), 3.5, None, colour, 1.6)
        case "cross":
            canvas.crosses((x + 4, y), 3, colour)
        case "heat":
            canvas.image(QRectF(x, y - 4, 24, 8), HEAT[None, ::4, :3])
