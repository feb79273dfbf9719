"""NEAT on CPPNs, each of which is scored by the substrate that it paints."""

from collections.abc import Sequence

from core.contracts.agent import Agent, Sensor
from core.contracts.learner import Training
from core.contracts.settings import SettingsView
from core.contracts.substrate import CPPN_INPUTS, Substrate, action_places
from core.methods.hyperneat.method import FIXED
from core.methods.hyperneat.policy import CPPN, PaintedNetwork
from core.methods.hyperneat.settings import SheetSettings, SubstrateSettings
from core.methods.hyperneat.sheets import ColourSheets
from core.methods.neat.learner import NeatLearner
from core.methods.neat.policy import GenomePolicy
from core.neat.genome import Genome, Genomes
from core.sensors.whole_picture import COLOURS, left_out


class HyperNeat(NeatLearner):
    substrate: Substrate

    def __init__(self, training: Training) -> None:
        start = training.start
        if start and start.policy.substrate:
            self.substrate, sensor = start.policy.substrate, start.sensor
        else:
            self.substrate, sensor = _new_substrate(training)
        super().__init__(training, sensor, (len(CPPN_INPUTS), len(self.substrate.cppn_outputs)))
        self.notices += left_out(training.opened)

    def configure(self, settings: SettingsView) -> None:
        super().configure(settings)
        self.neat = self.neat.model_copy(update=FIXED)

    def agent(self, genome: Genome) -> Agent:
        cppn = GenomePolicy(genome, CPPN.activation, CPPN.recurrent)
        return Agent(self.game, PaintedNetwork(self.substrate, cppn), self.sensor)

    def _agents(self, genomes: Genomes) -> Sequence[Agent]:
        return [*map(self.agent, genomes)]


def _new_substrate(training: Training) -> tuple[Substrate, Sensor | None]:
    """Numbers lie in one row."""
    game, own = training.opened, training.settings.section(SubstrateSettings)
    sheets: tuple[str, ...] = ("inputs",)
    inputs, sensor = (1, len(game.observation_names)), None
    if training.game.is_pictured:
        sensor = ColourSheets.from_data(dict(training.settings.section(SheetSettings)))
        sheets, inputs = COLOURS, sensor.cells[:2]
    substrate = Substrate(
        sheets=sheets, inputs=inputs, hidden=(own.hidden_rows, own.hidden_columns),
        actions=action_places(game.actions), threshold=own.threshold, limit=own.weight_limit,
    )  # fmt: skip
    return substrate, sensor
