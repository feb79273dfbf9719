"""A column of headings, sentences, bars and buttons, written from the top down."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtCore import QRectF

from workbench.plots.buttons import Button
from workbench.plots.canvas import (
    LARGE,
    NORMAL,
    RIGHT,
    SMALL,
    Canvas,
    Spot,
    faded,
    text_width,
)
from workbench.plots.histogram import Distribution
from workbench.plots.legend import Key, LegendBar

ROW, _LINE, _MARGIN = 17.0, 15.0, 10.0
COLUMN = 58.0
Click = Callable[[], None]


@dataclass(frozen=True)
class Line:
    """A row with a name on the left and a figure on the right, over a bar."""

    label: str
    figure: str = ""
    share: float = 0.0  # the bar's length, from −1 to 1; its sign gives the colour
    tip: str = ""
    click: Click | None = None
    ticked: bool | None = None  # gives it a check box, which `toggle` answers
    toggle: Click | None = None
    colour: str = ""  # of a swatch before the name
    bold: bool = False
    note: str = ""  # after the name, muted
    columns: Sequence[tuple[str, float]] = ()  # several figures and their bars, in place of one


class Sheet:
    """`top` is where it begins, above the canvas if it is scrolled. Hidden rows cost little.

    It paints the words and bars, and leaves its `controls` and `distribution` to its panel.
    """

    def __init__(
        self, canvas: Canvas, top: float, legend: Callable[[Sequence[Key], float], LegendBar]
    ) -> None:
        self.canvas, self.theme, self._legend = canvas, canvas.theme, legend
        self.controls: list[Button] = []
        self.distribution: Distribution | None = None
        self.y, self.left, self.width = top, _MARGIN, max(canvas.width - 2 * _MARGIN, 20)

    def room(self, height: float) -> QRectF:
        self.y += height
        return QRectF(self.left, self.y - height, self.width, height)

    def shows(self, box: QRectF) -> bool:
        return box.bottom() > 0 and box.top() < self.canvas.height

    def title(self, text: str, colour: str = "") -> None:
        box = self.room(26)
        x, y = box.left(), box.center().y()
        if colour:
            self.canvas.rounded(QRectF(x, y - 6, 12, 12), colour, radius=2)
            x += 18
        self.canvas.text(x, y, text, self.theme.text, size=LARGE, bold=True, room=box.right() - x)

    def heading(self, text: str, note: str = "", tip: str = "") -> None:
        self.y += 7
        canvas, box = self.canvas, self.room(ROW + 2)
        y = box.center().y()
        room = box.width() - canvas.text(box.left(), y, text, self.theme.text, bold=True) - 8
        canvas.text(box.right(), y, note, self.theme.muted, RIGHT, SMALL, room=room)
        canvas.spots.append(Spot(box, tip))

    def column_heads(self, names: Sequence[str]) -> None:
        box = self.room(ROW - 3)
        for place, name in enumerate(reversed(names)):
            x, y = box.right() - 2 - place * COLUMN, box.center().y()
            self.canvas.text(x, y, name, self.theme.muted, RIGHT, SMALL, room=COLUMN - 2)

    def say(self, text: str, colour: str = "", lines: int = 0) -> None:
        """Room for `lines` is kept, so that what follows stays put as the words change."""
        wrapped = _wrapped(text, self.width)
        top = self.room(_LINE * max(len(wrapped), lines) + 3).top()
        for place, line in enumerate(wrapped):
            y = top + (place + 0.5) * _LINE
            self.canvas.text(self.left, y, line, colour or self.theme.muted, room=self.width)

    def legend(self, keys: Sequence[Key]) -> None:
        bar = self._legend(keys, self.width)
        bar.place(self.left, self.room(bar.rows_height + 2).top() + 2)

    def skips_line(self) -> bool:
        """Pass over the next row if it is out of view, so that it need not be worked out."""
        is_hidden = not self.shows(QRectF(0, self.y, 1, ROW))
        self.y += ROW * is_hidden
        return is_hidden

    def line(self, line: Line) -> None:
        if not self.shows(box := self.room(ROW)):
            return
        canvas, theme, y = self.canvas, self.theme, box.center().y()
        if line.ticked is not None:
            self._tick_box(box, line)
            box.setLeft(box.left() + 17)
        is_off = line.ticked is False
        x, ink = box.left() + 3, theme.faint if is_off else theme.text
        self._bar(box, line.share, is_off)
        for place, (words, share) in enumerate(reversed(line.columns)):
            cell = QRectF(box.right() - (place + 1) * COLUMN + 3, box.top(), COLUMN - 3, ROW)
            self._bar(cell, share, is_off)
            canvas.text(cell.right() - 2, y, words, ink, RIGHT, room=COLUMN)
        if line.colour:
            canvas.rounded(QRectF(x - 2, y - 4.5, 9, 9), line.colour, radius=2)
            x += 12
        end = box.right() - 8 - canvas.text(box.right() - 2, y, line.figure, ink, RIGHT)
        end -= COLUMN * len(line.columns)
        x += canvas.text(x, y, line.label, ink, bold=line.bold, room=end - x) + 6
        if end - x > 16:
            canvas.text(x, y, line.note, theme.muted, size=SMALL, room=end - x)
        canvas.spots.append(Spot(box, line.tip, line.click))

    def buttons(self, buttons: Sequence[Button]) -> None:
        box = self.room(28)
        x = box.left()
        for button in buttons:
            width = min(text_width(button.label) + 18, self.width)
            if x + width > box.right() + 0.5:
                box, x = self.room(26), box.left()
            face = QRectF(round(x), round(box.bottom()) - 25, round(width), 23)
            self.controls.append(replace(button, box=face))
            x += width + 5

    def _bar(self, box: QRectF, share: float, is_off: bool) -> None:
        theme, length = self.theme, box.width() * min(abs(share), 1)
        colour = theme.faint if is_off else theme.positive if share > 0 else theme.negative
        if length >= 1:
            self.canvas.boxes((box.left(), box.top() + 1, length, ROW - 2), faded(colour, 0.3))

    def _tick_box(self, row: QRectF, line: Line) -> None:
        tip = (
            "Untick to see what the network would do without it." if line.ticked else "Restore it."
        )
        box = QRectF(row.left(), row.top(), 15, ROW)
        self.controls.append(Button(line.label, tip, line.toggle, "check", bool(line.ticked), box))


@lru_cache(256)
def _wrapped(text: str, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split(" "):
        if lines and text_width(f"{lines[-1]} {word}", NORMAL) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
