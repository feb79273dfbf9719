"""The bar along the top: what is played, and by whom. A change here starts a new run."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from core.contracts.registry import is_game_id
from core.plugins.parts import LOADED
from core.runs.games import game_title
from core.runs.presets import presets
from core.runs.settings import PARAMETERS, Settings
from workbench.controls.described_choice import DescribedChoice
from workbench.controls.editor import Field
from workbench.controls.icons import icon
from workbench.controls.widgets import Choice, label, push_button, styled, tip, tool_button
from workbench.model import choices, examples
from workbench.model.bench import Bench
from workbench.shell.actions import Actions

_FILE = ""  # stands for "From a file…" among the agents


class SetupBar(QWidget):
    file_asked = Signal()  # for an agent

    def __init__(self, bench: Bench, actions: Actions, attempt: Callable[..., None]) -> None:
        super().__init__()
        self._bench, self._attempt, self._gallery = bench, attempt, actions["gallery"]
        self._shown: object = None
        self.game = push_button("", "")
        self.game.setToolTip(self._gallery.toolTip())
        self.game.setStyleSheet("QPushButton { font-weight: 600; min-width: 90px; }")
        self.game.clicked.connect(self._gallery.trigger)
        self.level = Choice("Level", "Start this level of the game.")
        self.level.activated.connect(lambda: self._restart("run.level", self.level.currentData()))
        self.agent = DescribedChoice("Agent", "Who plays or learns. A change starts a new run.")
        self.agent.activated.connect(self._choose_agent)
        self.preset = Choice("Preset", "Start again with one of these sets of parameters.")
        self.preset.textActivated.connect(lambda name: attempt(bench.runs.choose_preset, name))
        self.seed = Field("Seed", 70)
        self.seed.setToolTip(tip(PARAMETERS["run.seed"].meaning, "Seed"))
        self.seed.entered.connect(lambda text: self._restart("run.seed", text))

        row = QHBoxLayout(self)
        row.setContentsMargins(4, 2, 4, 3)
        row.setSpacing(3)
        row.addWidget(self.game)
        self._names = {}
        for control in (self.level, self.agent, self.preset, self.seed):
            caption = self._names[control] = label(control.accessibleName(), "muted")
            caption.setContentsMargins(12, 0, 3, 0)
            row.addWidget(caption)
            row.addWidget(control)
        row.addWidget(tool_button(actions["new_seed"]))
        row.addWidget(tool_button(actions["restart"], text=True))
        row.addStretch()
        self.panels = styled(QToolButton(), text="Panels", toolTip=tip("Show or hide each panel."))
        self.panels.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.panels.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.panels.setIconSize(QSize(18, 18))
        self.panels.setStyleSheet("QToolButton::menu-indicator { image: none; }")
        for name in ("recordings", "compare", "export"):
            row.addWidget(tool_button(actions[name], text=True))
        row.addWidget(self.panels)
        row.addWidget(tool_button(actions["light"]))

    def add_panels(self, switches: Sequence[QAction]) -> None:
        self.panels.addActions(switches)

    def refresh(self) -> None:
        bench, settings = self._bench, self._bench.settings
        icon_key = self._gallery.icon().cacheKey()  # changes with the theme and text
        shown = (settings.run, bench.preset, bench.playhead, list(LOADED), icon_key)
        if shown == self._shown:
            return
        self._shown = shown
        game = choices.game_of(settings)
        title = game.title if game else self._title(settings)
        has_levels = game is not None and settings.family.has_levels
        self.panels.setIcon(icon("panels"))
        self.game.setIcon(self._gallery.icon())
        self.game.setText(" " + title[:28].replace("&", "&&"))
        self.level.clear()
        levels = map(str, settings.family.levels(settings.run.game) if has_levels else ())
        for level in dict.fromkeys([*levels, settings.run.level]):
            self.level.offer(Path(level).name[:24], level)
        self.level.select(settings.run.level)
        self._offer_agents(settings)
        self.preset.clear()
        for name, purpose in ({bench.preset: ""} | presets(settings)).items():
            self.preset.offer(name, name, purpose)
        self.preset.model().sort(0)
        self.preset.select(bench.preset)
        for box, is_shown in (self.level, has_levels), (self.preset, self.preset.count() > 1):
            box.setVisible(bool(is_shown))
            self._names[box].setVisible(bool(is_shown))
        self.seed.fit_text()
        self.seed.setText(str(settings.run.seed))

    def _title(self, settings: Settings) -> str:
        if is_game_id(game := settings.run.game):
            return game_title(game)
        playhead = self._bench.playhead
        return playhead.setup.title if playhead else Path(game).stem or "Choose a game"

    def _offer_agents(self, settings: Settings) -> None:
        self.agent.clear()
        for method in choices.methods_on_offer(settings):
            self.agent.offer(method.title, method.name, method.summary)
        if examples.has_bundled_agent(settings.run.game):
            self.agent.offer("Trained", settings.run.game, "A bundled agent, already trained.")
        if self.agent.findData(agent := settings.run.agent) < 0:
            self.agent.offer(Path(agent).stem[:24], agent, agent)
        self.agent.offer("From a file…", _FILE, "Watch a trained agent play its game.")
        self.agent.select(agent)

    def _choose_agent(self) -> None:
        self._shown = None
        if (agent := self.agent.currentData()) == _FILE:
            self.file_asked.emit()
        else:
            self._attempt(self._bench.runs.choose_agent, agent)

    def _restart(self, key: str, value: str) -> None:
        self._shown = None  # so that a refused value does not stay on show
        self._attempt(self._bench.runs.restart, {key: value})
