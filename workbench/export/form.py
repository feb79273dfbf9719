"""The choices of an export. Only those that apply to the format are on show."""

from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QSpinBox,
    QWidget,
)

from core.contracts.game import PixelFrame
from core.errors import NeatbenchError
from core.recording.exports import NETWORK_SUFFIXES
from core.recording.reader import Recording
from workbench.controls.widgets import tip
from workbench.export import choices
from workbench.model.selection import champion
from workbench.panels import offered
from workbench.panels.game import GamePanel
from workbench.panels.genome import GenomePanel
from workbench.panels.view import SWITCH_TITLES

FORMATS = {
    ".mp4": "Video (.mp4)",
    ".gif": "Animation (.gif)",
    ".png": "Picture (.png)",
    ".svg": "Vector picture (.svg)",
    ".pdf": "Vector picture for LaTeX (.pdf)",
    ".csv": "Table of figures (.csv)",
    ".json": "Genome as JSON (.json)",
    ".graphml": "Genome as GraphML (.graphml)",
    ".dot": "Genome for Graphviz (.dot)",
    ".py": "Genome as Python (.py)",
    ".txt": "GVGAI action log (.txt)",
}
_AUTOMATIC = "Automatic"
_MEANINGS = {
    "format": "What to write. For a table with intervals over many seeds, use the Study menu.",
    "panels": "The panels to draw together.",
    "overlays": "What to draw over the game and the genome, as in their legends.",
    "table": "What each row of the table stands for.",
    "range": "The first and the last, both included.",
    "at": "The moment to show.",
    "genome": "Whose network to export.",
    "episode": "An action log holds one episode.",
    "size": "Width and height in pixels. Automatic pictures are of print size.",
    "theme": "Automatic is dark for video, and white for pictures.",
    "fps": "Automatic is the window's pace at 1×. A frame for each generation shows a planner's "
    "thinking inside each tick, or a time-lapse of training.",
    "compare": "Draw all the runs' curves on the same axes.",
}


class ExportForm(QWidget):
    """`index` is the moment on show, and `genome` the id of one that was picked."""

    def __init__(
        self,
        recording: Recording,
        index: int,
        genome: int | None,
        overlays: Mapping[str, bool],
        comparing: bool,
    ) -> None:
        super().__init__()
        self._recording, self._index, self._comparing = recording, index, comparing
        moment, training = recording[index], recording.setup.training
        unit, end = choices.clock(recording)
        scene = moment.episode[0][0] if moment.episode else moment.scene
        bred = champion(moment) is not None
        self._now = min(
            moment.population.number if training and moment.population else moment.tick, end
        )

        self.format = QComboBox()
        is_grid_play = recording.setup.look is not None and not training
        possible = dict.fromkeys(NETWORK_SUFFIXES, bred) | {".txt": is_grid_play}
        for suffix, label in FORMATS.items():
            if possible.get(suffix, True):
                self.format.addItem(label, suffix)
        able = {panel.name for panel in offered(recording.setup, recording.metric_names())}
        self.panels = _boxes({name: False for name in choices.PANELS if name in able})
        of_game = [] if training else ["rollouts", "chosen"]
        if scene is not None and isinstance(scene.frame, PixelFrame):
            of_game = ["patches", "importance", "sees"]
        defaults = {name: GamePanel.defaults[name] for name in of_game} | GenomePanel.defaults
        self.overlays = _boxes({name: overlays.get(name, on) for name, on in defaults.items()})
        self._switches = {name: on for name, on in overlays.items() if name not in defaults}
        self.first, self.last, self.at = _spin(end, 0), _spin(end, end), _spin(end, self._now)
        last, shown = (each.episode + 1 if each else 1 for each in (recording[-1].scene, scene))
        self.episode = _spin(last, shown)
        self.episode.setMinimum(1)
        picked = {} if genome is None else {f"The picked one, #{genome}": genome}
        self.genome = _combo(picked | {"The champion": None})
        self.table = _combo(
            {f"Each {row}": f"{row}s" for row in dict.fromkeys((unit, "generation"))}
        )
        self.size_box = _combo(dict.fromkeys((_AUTOMATIC, "640x360", "1280x720", "1920x1080")))
        self.size_box.setEditable(True)
        self.theme = _combo(
            {_AUTOMATIC: None} | {name.capitalize(): name for name in choices.THEME_NAMES}
        )
        self.fps = QDoubleSpinBox(decimals=1, maximum=choices.FASTEST_FPS, singleStep=5)
        self.fps.setSpecialValueText(_AUTOMATIC)
        self.each_generation = QCheckBox("A frame for each generation")
        self.compare = QCheckBox("Overlay the compared runs on charts")
        self.compare.setChecked(comparing)

        self._rows: dict[str, tuple[str, QWidget]] = {
            "format": ("&Format", self.format),
            "panels": ("Panels", _grid(self.panels.values())),
            "overlays": ("Overlays", _grid(self.overlays.values())),
            "table": ("R&ows", self.table),
            "range": (f"{unit.capitalize()}s", _line(self.first, QLabel("to"), self.last)),
            "at": (f"&At {unit}", self.at),
            "genome": ("&Genome", self.genome),
            "episode": ("E&pisode", self.episode),
            "size": ("&Size", self.size_box),
            "theme": ("&Theme", self.theme),
            "fps": ("F&rames a second", _line(self.fps, self.each_generation)),
            "compare": ("", self.compare),
        }
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setVerticalSpacing(8)
        for name, (label, widget) in self._rows.items():
            widget.setToolTip(tip(_MEANINGS[name]))
            self.form.addRow(label, widget)
        self.format.currentIndexChanged.connect(self._change_format)
        self.each_generation.toggled.connect(self._suggest_range)
        for box in self.panels.values():
            box.toggled.connect(self._show_rows)
        self.choose_panels(["game"])
        self._change_format()

    @property
    def suffix(self) -> str:
        return self.format.currentData()

    def choose_format(self, suffix: str) -> None:
        if (place := self.format.findData(suffix)) >= 0:
            self.format.setCurrentIndex(place)

    def choose_panels(self, names: Iterable[str]) -> None:
        for name, box in self.panels.items():
            box.setChecked(name in names)

    def chosen_panels(self) -> list[str]:
        return [name for name, box in self.panels.items() if box.isChecked()]

    def options(self) -> dict[str, Any]:
        """The keywords for `export_media` or `export_data`. Raises on a bad choice."""
        rows, suffix = self._applying(), self.suffix
        options: dict[str, Any] = {}
        if "range" in rows:
            first, last = choices.checked_range(
                self._recording, self.first.value(), self.last.value()
            )
            options |= {"first": first} | (
                {"stop": last + 1} if suffix == ".csv" else {"last": last}
            )
        if "at" in rows:
            at = self.at.value()
            options["index"] = self._index if at == self._now else self._recording.at(at)
        if "genome" in rows:
            options["genome"] = self.genome.currentData()
        if "episode" in rows:
            options["episode"] = self.episode.value() - 1
        if "table" in rows:
            options["table"] = self.table.currentData()
        if "fps" in rows:
            options["fps"] = self.fps.value() or None
            options["each_generation"] = self.each_generation.isChecked()
        if "panels" in rows:
            if not self.chosen_panels():
                raise NeatbenchError("Choose at least one panel.")
            size = self.size_box.currentText().strip()
            if size.capitalize() not in ("", _AUTOMATIC):
                options["size"] = choices.checked_size(size, "fps" in rows)
            options |= {"panels": self.chosen_panels(), "theme": self.theme.currentData()}
            options["switches"] = self._switches  # the charts are as they are in the window
            for key, on in (("show", True), ("hide", False)):
                options[key] = [
                    name for name, box in self.overlays.items() if box.isChecked() == on
                ]
        return options

    def _applying(self) -> set[str]:
        suffix, panels = self.suffix, set(self.chosen_panels())
        video, charts = suffix in choices.VIDEO_SUFFIXES, bool(panels & set(choices.CHARTS))
        if suffix in choices.MEDIA_SUFFIXES:
            momentary = bool(panels - set(choices.CHARTS))
            rows = {"panels": True, "size": True, "theme": True, "overlays": momentary,
                    "range": video or charts, "at": momentary and not video, "fps": video,
                    "genome": "genome" in panels and self.genome.count() > 1,
                    "compare": charts and self._comparing}  # fmt: skip
        else:
            rows = {"table": suffix == ".csv", "range": suffix == ".csv",
                    "episode": suffix == ".txt", "at": suffix in NETWORK_SUFFIXES,
                    "genome": suffix in NETWORK_SUFFIXES}  # fmt: skip
        return {"format", *(row for row, applies in rows.items() if applies)}

    def _change_format(self) -> None:
        self._suggest_range()
        self._show_rows()

    def _suggest_range(self) -> None:
        """A video of training starts as the episode on show, since each is long."""
        if self._recording.setup.training:
            episodes = (
                self.suffix in choices.VIDEO_SUFFIXES and not self.each_generation.isChecked()
            )
            self.first.setValue(self._now if episodes else 0)
            self.last.setValue(self._now if episodes else self.last.maximum())

    def _show_rows(self) -> None:
        rows, panels = self._applying(), self.chosen_panels()
        for name, box in self.overlays.items():
            box.setEnabled(("genome" if name in GenomePanel.defaults else "game") in panels)
        for name, (_, widget) in self._rows.items():
            self.form.setRowVisible(widget, name in rows)


def _boxes(states: Mapping[str, bool]) -> dict[str, QCheckBox]:
    boxes = {name: QCheckBox(SWITCH_TITLES.get(name, name.capitalize())) for name in states}
    for name, on in states.items():
        boxes[name].setChecked(on)
    return boxes


def _spin(most: int, value: int) -> QSpinBox:
    box = QSpinBox(maximum=most)
    box.setValue(value)
    return box


def _combo(items: Mapping[str, object]) -> QComboBox:
    box = QComboBox()
    for label, value in items.items():
        box.addItem(label, value)
    return box


def _line(*widgets: QWidget) -> QWidget:
    line = QWidget()
    layout = QHBoxLayout(line)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget, not isinstance(widget, QLabel))
    return line


def _grid(boxes: Iterable[QCheckBox]) -> QWidget:
    grid = QWidget()
    layout = QGridLayout(grid)
    layout.setContentsMargins(0, 0, 0, 0)
    for place, box in enumerate(boxes):
        layout.addWidget(box, *divmod(place, 3))
        layout.setColumnStretch(place % 3, 1)
    return grid
