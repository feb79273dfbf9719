"""rhNEAT on CPPNs, each of which is rolled out through the substrate that it paints."""

import numpy as np

from core.contracts.extensions import Extensions
from core.contracts.forward_model import ForwardModel
from core.contracts.records import Rollouts
from core.contracts.settings import SettingsView
from core.contracts.substrate import CPPN_INPUTS, Substrate, action_places
from core.methods.rh_hyperneat.painting import Painter
from core.methods.rh_hyperneat.settings import CellSettings
from core.methods.rhneat.planner import Rhneat
from core.neat.genome import Genome
from core.neat.network import network_for


class RhHyperneat(Rhneat):
    substrate: Substrate

    def __init__(
        self,
        model: ForwardModel,
        settings: SettingsView,
        stream: np.ndarray,
        extensions: Extensions,
    ) -> None:
        own = settings.section(CellSettings)
        side = 2 * own.reach + 1
        self.substrate = Substrate(
            sheets=model.sheets, inputs=(side, side), hidden=(own.hidden_side, own.hidden_side),
            actions=action_places(model.game.actions), threshold=own.threshold, limit=1.0,
        )  # fmt: skip
        self._painter = Painter(self.substrate)
        super().__init__(model, settings, stream, extensions)

    @property
    def clock(self) -> tuple[int, int]:
        return 0, 1

    def take_new_inputs(self) -> bool:
        """Every category has its sheet from the start."""
        return False

    @property
    def _shape(self) -> tuple[int, int]:
        return len(CPPN_INPUTS), len(self.substrate.cppn_outputs)

    def _roll_out(self) -> tuple[np.ndarray, Rollouts, int]:
        return self.model.run_substrates(*self._painter.paint(self._pool, network_for(self._pool)))

    def _outputs(self) -> tuple[str, ...]:
        return ()

    def _activations(self, genome: Genome, action: int) -> None:
        return None
