"""The controls that make a study of the settings in the main window, or adjust one from a file."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QSpinBox,
    QWidget,
)

from core.errors import NeatbenchError
from core.execution.workers import core_count
from core.games.names import PAPER_GAMES
from core.games.vgdl import catalogue
from core.runs.settings import PLANNERS, TRAINERS, Settings
from core.runs.start import names_atari
from core.studies.file import to_toml
from core.studies.plan import bearing
from core.studies.report import file_name
from core.studies.study import Study, Variant
from workbench.controls.setup_bar import AGENTS
from workbench.controls.widgets import label
from workbench.model.choices import released

_SHARED = ("planner.", "lookahead.", "atari.")  # the budget and the rules, which rivals take over


def agent_name(settings: Settings) -> str:
    return AGENTS[agent][0] if (agent := settings.run.agent) in AGENTS else agent


def study_of(sides: Mapping[str, Settings]) -> Study:
    """These settings over 20 seeds, on the game and level of the first."""
    variants = []
    for name, settings in sides.items():
        if not (settings.plans or settings.run.agent in TRAINERS):
            raise NeatbenchError(
                "A study runs planners or training. To score a trained agent over many seeds, "
                "use `neatbench evaluate`."
            )
        values = bearing(released(settings))
        variants.append(Variant(name, str(values.pop("run.agent")), values=values))
    run = next(iter(sides.values())).run
    return Study("", " against ".join(sides), (run.game,), tuple(variants), (run.level,))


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
        self.rivals = {agent: QCheckBox(AGENTS[agent][0]) for agent in PLANNERS}
        self._rivals = QWidget()
        row = QHBoxLayout(self._rivals)
        row.setContentsMargins(0, 0, 0, 0)
        for box in self.rivals.values():
            box.setToolTip("With the same budget and rollouts, and otherwise the paper's settings.")
            row.addWidget(box)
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
        grid.setColumnStretch(0, 1)
        self._offered: list[Study] = []

    def offer(self, study: Study) -> None:
        """A study with no name is one made here, whose games and rivals are open to choice."""
        is_open = not study.name and not study.training
        offers = {"The study's own" if study.name else "This game": study}
        if is_open and names_atari(study.games[0]):
            offers["The Hybrid paper's four games"] = replace(study, games=PAPER_GAMES)
        elif is_open:
            offers = {
                f"This level: {Path(study.games[0]).stem}, {Path(study.levels[0]).stem}": study,
                "Every level of this game": replace(study, levels=()),
            }
            entries = catalogue.entries()
            bundled = tuple(entry.name for entry in entries if entry.group == "bundled")
            offers["The bundled games"] = replace(study, games=bundled, levels=())
            if all(entry.group != "missing" for entry in entries):
                paper = tuple(catalogue.PAPER_GAMES)
                offers["The paper's 20 games"] = replace(study, games=paper, levels=())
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
        shared = {key: value for key, value in values.items() if key.startswith(_SHARED)}
        rivals = [
            Variant(f"{box.text()} (baseline)", agent, values=shared)
            for agent, box in self.rivals.items()
            if box.isChecked()
        ]
        study = replace(study, variants=(*study.variants, *rivals))
        # Named for what it plays, so that more repeats replace its report and nothing else does.
        name = f"{file_name(study.title)}-{zlib.crc32(to_toml(study).encode()):08x}"
        repeats, first_seed = self.repeats.value(), self.first_seed.value()
        return replace(study, name=study.name or name, repeats=repeats, first_seed=first_seed)
