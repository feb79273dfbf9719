"""What Deep GA and OpenAI ES share: their network, its view of the game, and counting."""

from abc import abstractmethod
from typing import Any

from core.contracts.agent import Agent, Sensor
from core.contracts.learner import Learner, Training
from core.contracts.settings import SettingsView, TrainingSettings
from core.methods.deep_ga.architecture import Architecture
from core.methods.deep_ga.frames import GreyFrames
from core.methods.deep_ga.network import SeededNetwork
from core.methods.deep_ga.settings import NetworkSettings, PictureSettings
from core.sensors.whole_picture import left_out


class SeededLearner(Learner):
    stage: str  # the one that its generations are counted in

    def __init__(self, training: Training) -> None:
        super().__init__(training)
        self._game, self.done = training.game, 0
        start: Any = training.start
        self.start = start and start.policy
        if training.start:
            self.architecture, self._sensor = self.start.architecture, training.start.sensor
        else:
            self.architecture, self._sensor = _new_network(training)
        self.notices += left_out(training.opened)

    def configure(self, settings: SettingsView) -> None:
        self._planned = max(settings.section(TrainingSettings).generations, 1)

    def agent(self, network: SeededNetwork) -> Agent:
        return Agent(self._game, network, self._sensor)

    @property
    @abstractmethod
    def size(self) -> int:
        """Candidates in a generation."""

    @property
    def next_stage(self) -> str | None:
        return self.stage if self.share_spent is not None or self.done < self._planned else None

    @property
    def counts(self) -> dict[str, int]:
        return {self.stage: self.done}

    @property
    def workload(self) -> tuple[int, int]:
        return self.done * self.size, max(self._planned, self.done) * self.size


def _new_network(training: Training) -> tuple[Architecture, Sensor | None]:
    game, outputs = training.opened, len(training.opened.actions)
    if not training.game.is_pictured:
        dense = training.settings.section(NetworkSettings)
        hidden = (dense.hidden,) * dense.layers
        return Architecture.on_numbers(len(game.observation_names), hidden, outputs), None
    settings = training.settings.section(PictureSettings)
    made = Architecture.on_pictures(settings.convolutions, outputs)
    view = {"side": made.side, "frames": made.channels, "changes_only": settings.changes_only}
    return made, GreyFrames.from_data(view)
