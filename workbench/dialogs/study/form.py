"""The controls that make a study of the settings in the main window, or adjust one from a file."""

import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from core.contracts import registry
from core.errors import NeatbenchError
from core.execution.workers import core_count
from core.runs.settings import PARAMETERS, Settings
from core.studies.file import to_toml
from core.studies.file_values import read_lists
from core.studies.plan import bearing
from core.studies.report import file_name
from core.studies.study import Change, Study, Variant
from core.studies.variations import spelled, varied
from workbench.controls.widgets import label
from workbench.model.choices import released
from workbench.model.sweeps import first_values

Schedules = Mapping[str, tuple[Change, ...]]


def agent_name(settings: Settings) -> str:
    return settings.method.title if settings.method else settings.run.agent


def study_of(sides: Mapping[str, Settings], schedules: Schedules | None = None) -> Study:
    """These settings, and any edits, over 20 seeds, on the game and level of the first."""
    variants = []
    for name, settings in sides.items():
        if settings.method is None:
            raise NeatbenchError(
                "A study runs planners or training. To score a trained agent over many seeds, "
                "use `neatbench evaluate`."
            )
        values = bearing(released(settings))
        variants.append(
            Variant(
                name,
                str(values.pop("run.agent")),
                values=values,
                schedule=(schedules or {}).get(name, ()),
            )
        )
    run = next(iter(sides.values())).run
    return Study("", " against ".join(sides), (run.game,), tuple(variants), (run.level,))


def sweep_of(settings: Settings, key: str) -> Study:
    """Its variants are made when the user has settled the values."""
    parameter, study = settings.declared(key), study_of({agent_name(settings): settings})
    title = f"{agent_name(settings)}: a sweep of {parameter.label.lower()}"
    values = [each for each in first_values(parameter, settings[key]) if _fits(settings, key, each)]
    return replace(study, title=title, sweep={key: values})


def _fits(settings: Settings, key: str, value: object) -> bool:
    with suppress(NeatbenchError):
        return bool(settings.changed({key: value}))
    return False


class StudyForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.games = QComboBox()
        self.games.setToolTip("What every variant plays.")
        self.repeats = QSpinBox(minimum=1, maximum=10_000)
        self.repeats.setToolTip("Seeds for each level. Raise it later to extend the study.")
        self.first_seed = QSpinBox(maximum=2**31 - 1)
        self.first_seed.setToolTip("Each play's seed is derived from this, its game and its level.")
        self.workers = QSpinBox(minimum=1, maximum=256, value=core_count())
        self.workers.setToolTip("Processes that play. Their number never changes a result.")
        self.rivals: dict[str, QCheckBox] = {}
        self._rivals = QWidget()
        self._rivals_row = QHBoxLayout(self._rivals)
        self._rivals_row.setContentsMargins(0, 0, 0, 0)
        self._list_rivals()
        controls = {
            "Games": self.games, "Repeats": self.repeats, "First seed": self.first_seed,
            "Workers": self.workers, "Also play": self._rivals,
        }  # fmt: skip
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(2)
        for column, (name, control) in enumerate(controls.items()):
            grid.addWidget(label(name, "muted"), 0, column)
            grid.addWidget(control, 1, column)
        self.values = QLineEdit()
        self.values.setToolTip("With commas between them. The value that it has now plays too.")
        self._swept = label("", "muted")
        self._swept.setContentsMargins(0, 6, 0, 0)
        self._swept.setBuddy(self.values)
        for row, part in enumerate((self._swept, self.values), 2):
            grid.addWidget(part, row, 0, 1, len(controls))
            part.hide()
        grid.setColumnStretch(0, 1)
        self._offered: list[Study] = []

    def offer(self, study: Study) -> None:
        """A study with no name is one made here, whose games and rivals are open to choice."""
        is_open = not study.name and not study.training
        offers = {"The study's own" if study.name else "This game": study}
        if is_open:
            offers = _wider(study)
        for part in (self._swept, self.values):
            part.setVisible(bool(study.sweep) and not study.name)
        for key, values in study.sweep.items():
            self._swept.setText(f"Values of {key}")
            self.values.setText(", ".join(map(spelled, values)))
        self._list_rivals()
        self._offered = list(offers.values())
        self.games.clear()
        self.games.addItems(list(offers))
        self.games.setEnabled(is_open)
        self._rivals.setEnabled(is_open)
        for box in self.rivals.values():
            box.setChecked(False)
        for spin, value in ((self.repeats, study.repeats), (self.first_seed, study.first_seed)):
            spin.setValue(min(value, spin.maximum()))

    def study(self) -> Study:
        study = self._offered[self.games.currentIndex()]
        values = study.variants[0].values
        # Rivals take over the budget and the rules, but not the method's own parameters.
        method = registry.method(study.variants[0].agent)
        shared = {
            key: value
            for key, value in values.items()
            if key in PARAMETERS and not (method and registry.section_of(key) in method.sections)
        }
        rivals = [
            Variant(f"{box.text()} (baseline)", agent, values=shared)
            for agent, box in self.rivals.items()
            if box.isChecked()
        ]
        study = replace(study, variants=(*study.variants, *rivals))
        if study.sweep and not study.name:
            typed = [each for each in map(str.strip, self.values.text().split(",")) if each]
            study = varied(study, {}, read_lists(dict.fromkeys(study.sweep, typed), "sweep"))
        # Named for what it plays, so that more repeats replace its report and nothing else does.
        name = f"{file_name(study.title)}-{zlib.crc32(to_toml(study).encode()):08x}"
        repeats, first_seed = self.repeats.value(), self.first_seed.value()
        return replace(study, name=study.name or name, repeats=repeats, first_seed=first_seed)

    def _list_rivals(self) -> None:
        """Every planner, with those of plugins that have been loaded since the last time."""
        for name, method in registry.methods().items():
            if method.kind == "planner" and name not in self.rivals:
                box = self.rivals[name] = QCheckBox(method.title)
                box.setToolTip("With the same budget and rollouts, and otherwise its own defaults.")
                self._rivals_row.addWidget(box)


def _wider(study: Study) -> dict[str, Study]:
    """A study of one level, and the same on more of its family's games, by what each plays."""
    family = registry.family_of(game := study.games[0])
    offers = {"This game": study}
    if family.has_levels:
        offers = {
            f"This level: {Path(game).stem}, {Path(study.levels[0]).stem}": study,
            "Every level of this game": replace(study, levels=()),
        }
    for title, games in family.suites().items():
        offers[title] = replace(
            study, games=games, levels=() if family.has_levels else study.levels
        )
    return offers
