"""How a chart is worked: its crosshair, keys, buttons and menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from workbench.controls.widgets import push_button
from workbench.plots import chart_marks
from workbench.plots.canvas import SMALL, Canvas, text_width
from workbench.plots.chart_table import table
from workbench.plots.legend import ROW
from workbench.plots.time_axis import MOST_ROWS, Stretch

if TYPE_CHECKING:
    from workbench.panels.chart import Chart

_KEYS = (
    "The wheel zooms, a drag pans and a click goes to that generation. With the chart in focus: "
    "+ and − zoom, Page Up and Page Down pan, Left and Right move the crosshair, Enter goes there."
)


class ChartControls(QObject):
    def __init__(self, chart: "Chart") -> None:
        super().__init__(chart)
        self._chart = chart
        self._pointer: QPointF | None = None  # the mouse, while it is over a lane
        self.buttons: list[QPushButton] = []  # from the right
        self.options = self.add_button("Options", f"What to chart, and how.\n{_KEYS}", self._pop_up)
        self.fit = self.add_button("Fit", "Show all, and follow the run again.  (0)", self._fit)
        chart.graphics.scene().sigMouseMoved.connect(self._hover)
        self._keys: dict[str, Callable[[], object]] = {
            "+": partial(self._zoom, 0.5), "=": partial(self._zoom, 0.5),
            "-": partial(self._zoom, 2), "0": self._fit,
            "PgUp": partial(self._pan, -0.5), "PgDown": partial(self._pan, 0.5),
            "Left": partial(self._step, -1), "Right": partial(self._step, 1),
            "Shift+Left": partial(self._step, -10), "Shift+Right": partial(self._step, 10),
            "Return": self._enter, "Enter": self._enter,
            "L": partial(self._toggle, chart.own("log")), "X": partial(self._toggle, "steps"),
            "Ctrl+C": self.copy_picture, "Ctrl+Shift+C": self.copy_data,
            **chart.own_keys(),
        }  # fmt: skip

    def add_button(self, text: str, meaning: str, work: Callable[[], object]) -> QPushButton:
        button = push_button(text, meaning)
        button.setParent(self._chart)
        button.setAccessibleName(f"{self._chart.title}: {text}")
        button.clicked.connect(work)
        button.hide()
        self.buttons.append(button)
        return button

    def place(self, width: float) -> float:
        """Along the top, from the right. Returns the room that they take."""
        chart, right = self._chart, width - 4
        parts, chosen = chart.parts(), chart.chosen_parts()
        text = parts[chosen[0]] if len(chosen) == 1 < len(parts) else "Options"
        text = f"{len(chosen) - chart.left_out} of {len(chosen)}" if chart.left_out else text
        self.options.setText(f"{text if len(text) <= 15 else 'Options'} ▾".replace("&", "&&"))
        has_data = any(run.generations() for run in chart.runs)
        for button in self.buttons:
            is_wanted = has_data and chart.wants(button)
            button.setVisible(is_wanted)
            if is_wanted:
                right -= (size := text_width(button.text(), SMALL) + 8)
                chart.put(button, QRectF(right, 4, size, ROW))
        return width - 4 - right

    def fill(self, menu: QMenu) -> None:
        chart, time = self._chart, self._chart.time

        def add(text: str, work: Callable[..., object], on: bool | None = None) -> None:
            action = menu.addAction(text, work)
            action.setCheckable(on is not None)
            action.setChecked(bool(on))

        def add_switch(text: str, name: str) -> None:
            add(text, partial(self._toggle, name), chart.switches[name])

        if len(parts := chart.parts()) > 1:
            chosen = chart.chosen_parts()
            for part, title in parts.items():
                add(title.replace("&", "&&"), partial(self.show_parts, [part]), part in chosen)
            add("All that fit", partial(self.show_parts, list(parts)))
            menu.addSeparator()
        add_switch("Log scale\tL", chart.own("log"))
        add_switch(f"{time.step_name.capitalize()}s on the time axis\tX", "steps")
        menu.actions()[-1].setEnabled(time.has_steps)
        if len(time.groups(averaging=True)) < len(time.runs):
            add_switch("Each seed by itself", "seeds")
        menu.addSeparator()
        add("Zoom in\t+", self._keys["+"])
        add("Zoom out\t-", self._keys["-"])
        add("Fit all and follow\t0", self._fit)
        menu.addSeparator()
        add("Copy as picture\tCtrl+C", self.copy_picture)
        add("Copy as data\tCtrl+Shift+C", self.copy_data)
        add("Export…", partial(chart.export_asked.emit, chart.title.lower()))

    def show_parts(self, parts: list[str]) -> None:
        for part in self._chart.parts():
            self._chart.set_switch(part, part in parts)

    def takes(self, event: QEvent) -> bool:
        """While the chart has the focus, its keys are not the window's shortcuts."""
        chart = self._chart
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._pointer = None
            chart.time.point_at(None)
        if not isinstance(event, QKeyEvent) or not chart.plotted:
            return False
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if event.key() < Qt.Key.Key_A:  # some keyboards need Shift for these
            modifiers &= ~Qt.KeyboardModifier.ShiftModifier
        work = self._keys.get(QKeySequence(modifiers.value | event.key()).toString())
        if work is None or event.type() == QEvent.Type.KeyRelease:
            return False
        if event.type() == QEvent.Type.KeyPress:
            work()
        event.accept()
        return True

    def seek(self, x: float) -> None:
        if found := self._nearest(x):
            row = found[0].rows[found[1]]
            self._chart.time_clicked.emit(int(row["tick"]), int(row["generation"]))

    def readings(self) -> list[chart_marks.Reading]:
        """The values at the crosshair."""
        time = self._chart.time
        if time.crosshair is None:
            return []
        lines = chart_marks.readings(self._chart.plotted, time.crosshair, self._pointer)
        if lines and time.by_steps:
            lines[0] = (f"{lines[0][0]}, {time.unit} {int(time.crosshair):,}", lines[0][1])
        return lines

    def draw(self, canvas: Canvas) -> None:
        chart, at = self._chart, self._chart.time.crosshair
        if at is None or not (first := chart.plotted[0]).span[0] <= at <= first.span[1]:
            return
        y = None if self._pointer is None else self._pointer.y()
        chart_marks.draw_crosshair(canvas, chart.plotted, at, y)
        if (self._pointer or chart.hasFocus()) and (lines := self.readings()):
            chart_marks.draw_readings(canvas, lines, first.point(at).x(), first.rect.top() + 2)

    def copy_picture(self) -> None:
        """As an export has it, without the buttons, and at twice the size."""
        chart, size = self._chart, self._chart.graphics.range.size()
        twin = type(chart)()
        twin.setup, twin.time, twin.selection = chart.setup, chart.time, chart.selection
        twin.switches = dict(chart.switches)
        image = QImage((size * 2).toSize(), QImage.Format.Format_RGB32)
        image.fill(QColor(chart.theme.panel))
        with QPainter(image) as painter:
            painter.scale(2, 2)
            twin.draw(Canvas(painter, chart.theme, (size.width(), size.height()), 2))
        twin.deleteLater()
        QApplication.clipboard().setImage(image)

    def copy_data(self) -> None:
        """Every generation in view, and not only those that are drawn."""
        chart, time = self._chart, self._chart.time
        (low, high), runs = time.view()[1], []
        for run in time.read(MOST_ROWS):
            seen = (run.x >= low) & (run.x <= high)
            run = Stretch(run.run, run.series.where(seen), run.x[seen], run.every, is_drawn=False)
            lanes = [lane for part in chart.chosen_parts() for lane in chart.lanes(part, run, True)]
            runs.append((run, lanes))
        QApplication.clipboard().setText(table(runs, time.step_name * time.by_steps))

    def _nearest(self, x: float) -> tuple[Stretch, int] | None:
        """The row of any run that is nearest to a place on the axis."""
        stretches = [each for each in self._chart.time.view()[0] if len(each.x)]
        rows = [(each, int(np.abs(each.x - x).argmin())) for each in stretches]
        return min(rows, key=lambda row: abs(row[0].x[row[1]] - x), default=None)

    def _point_near(self, x: float) -> None:
        found = self._nearest(x)
        self._chart.time.point_at(float(found[0].x[found[1]]) if found else None)

    def _hover(self, point: QPointF) -> None:
        chart = self._chart
        plot = next((each for each in chart.plotted if each.rect.contains(point)), None)
        if plot is not None:
            self._pointer = QPointF(point)
            self._point_near(plot.box.mapSceneToView(point).x())
        elif self._pointer is not None:
            self._pointer = None
            chart.time.point_at(None)
        chart.repaint_soon()

    def focus(self) -> float:
        """Where the keys act: at the crosshair, at the cursor, or else at the newest in view."""
        time = self._chart.time
        low, high = time.view()[1]
        cursor = None if time.cursor is None else time.place_of(time.cursor)
        return next(x for x in (time.crosshair, cursor, high) if x is not None and low <= x <= high)

    def _zoom(self, factor: float) -> None:
        (low, high), x = self._chart.time.view()[1], self.focus()
        self._chart.time.zoom_to(x + (low - x) * factor, x + (high - x) * factor)

    def _pan(self, share: float) -> None:
        low, high = self._chart.time.view()[1]
        self._chart.time.zoom_to(low + share * (high - low), high + share * (high - low))

    def _step(self, by: int) -> None:
        chart, time, x = self._chart, self._chart.time, self.focus()
        self._pointer = None
        stretches, (low, high) = time.view()
        places = np.unique(np.concatenate([[], *(each.x for each in stretches)]))
        if not len(places := places[(places >= low) & (places <= high)]):
            return
        if 0 <= (goal := int(np.abs(places - x).argmin()) + by) < len(places):
            x = places[goal]
        else:
            x += by * (np.ptp(places) / (len(places) - 1) if len(places) > 1 else high - low)
            if time.zoom or by < 0:
                time.zoom_to(x - (high - low) / 2, x + (high - low) / 2)
        self._point_near(x)
        chart.settle()
        chart.setAccessibleDescription(", ".join(text for text, _ in self.readings()))

    def _enter(self) -> None:
        self.seek(self.focus())

    def _fit(self) -> None:
        self._chart.time.show_whole()

    def _toggle(self, name: str) -> None:
        self._chart.set_switch(name, not self._chart.switches[name])

    def _pop_up(self) -> None:
        self._chart.pop_up_menu(self.options.mapToGlobal(self.options.rect().bottomLeft()))
