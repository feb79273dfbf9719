"""What every planner offers to the run that drives it."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from core.contracts.forward_model import ForwardModel
from core.contracts.records import Decision, Generation
from core.contracts.settings import SettingsView
from core.contracts.substrate import Substrate


class Planner(ABC):
    """Each tick: `begin`, then `think` while the budget lasts, then `decide`."""

    shows_genomes = True  # whether records hold them; copying them out takes time
    substrate: Substrate | None = None  # if its genomes are CPPNs
    outputs: tuple[str, ...] = ()  # its networks', where they are not the actions

    def __init__(self, model: ForwardModel, settings: SettingsView, stream: np.ndarray) -> None:
        self.model, self.stream = model, stream
        self.notices: tuple[str, ...] = ()  # for the user; the run takes them away
        self.configure(settings)

    def configure(self, settings: SettingsView) -> None:  # noqa: B027  (not all have settings)
        """Take up the settings. They may change between any two generations."""

    @property
    def clock(self) -> tuple[int, int]:
        """The clock inputs that it wants after the sensor's, and the ticks that each stays on."""
        return 0, 1

    def restart(self) -> None:  # noqa: B027  (most planners remember nothing)
        """Forget everything: an episode begins."""

    def take_new_inputs(self) -> bool:
        """The number of inputs has changed. Returns whether that made it start anew."""
        return False

    @abstractmethod
    def begin(self, generation: int) -> None:
        """A tick begins, and its first generation will have this number."""

    @abstractmethod
    def think(self, generation: int) -> Generation | None:
        """Score one generation, as far as the model's budget goes. None: no thought is needed."""

    @abstractmethod
    def decide(self) -> Decision: ...

    def state(self) -> dict[str, Any]:
        """What is remembered between ticks, as plain data."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:  # noqa: B027
        """Go back to a `state`, which may come from a stranger's file.

        Raises:
            DamagedState: If no run could have been in that state.
        """
