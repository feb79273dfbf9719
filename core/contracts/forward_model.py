"""A game in play, with the forward model that planners see: batches of rollouts, in a budget."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from core.contracts.game import Game
from core.contracts.records import Decision, Rollouts, Sight
from core.contracts.settings import PlannerSettings, SettingsView
from core.neat.pool import Pool

Steering = Callable[[np.ndarray], int]  # chooses an action for some inputs
_STEPS_AT_ONCE = 4096


class ForwardModel(ABC):
    """The run plays the real `game` through it, and the planner rolls out copies of that.

    Copies draw from `stream`, never from the real game's, which would show them the future.
    """

    repeat = 1  # the ticks for which each decision is played
    sheets: tuple[str, ...] = ()  # what `run_substrates` tells apart in a cell

    def __init__(self, game: Game, stream: np.ndarray) -> None:
        self.game, self.stream = game, stream
        self.action_count = len(game.actions)
        self.input_names: tuple[str, ...] = ()
        self.inputs = np.zeros(0)  # what the sensor reads in the real game now
        self.sight: Sight | None = None  # and, if it is attention, where it looks
        self.clock = 0, 1  # inputs that follow the sensor's, and the decisions that each stays on
        self.length = 1  # of a rollout
        self.discount = -1.0  # of each tick's value; negative counts only the last state
        self.novelty = 0.0  # the most that a rollout earns for going somewhere new
        self.notices: tuple[str, ...] = ()  # for the user; the run takes them away
        self.calls_left = 0  # no rollout starts unless it can finish within these
        self._batch_shape = 0, 0
        self._batches: list[tuple[np.ndarray, Rollouts]] = []

    def configure(self, settings: SettingsView) -> None:
        """Take up the settings."""
        planner = settings.section(PlannerSettings)
        self.length, self.novelty = planner.rollout_length, planner.novelty
        discounts = {"last": -1.0, "accumulated": 1.0, "discounted": planner.discount}
        self.discount = discounts[planner.reward]

    def prepare(self, workers: int) -> None:  # noqa: B027  (most need no workers)
        """Have new workers get ready, which would otherwise hold up the first decision."""

    def look_ahead(self) -> Decision | None:
        """Before a planner thinks, spend some `calls_left` on what serves every planner.

        Returns a decision if that settles the tick.
        """
        return None

    @abstractmethod
    def reset(self, seed: int) -> None:
        """Start an episode of the real game."""

    @abstractmethod
    def play(self, action: int) -> bool:
        """Play a tick of the real game. Returns whether the sensor has found new inputs."""

    @abstractmethod
    def look(self, decisions: int) -> None:
        """Read the real game into `inputs` and `input_names`, after so many in this episode."""

    @property
    @abstractmethod
    def view(self) -> Any:
        """The real game, as a plugin may read it."""

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """What playing the episode's actions again would not bring back, as plain data."""

    @abstractmethod
    def restore(self, state: dict[str, Any]) -> None:
        """Take up a `state`, once the episode's actions have been played again."""

    @property
    def input_count(self) -> int:
        return len(self.inputs)

    def new_batch(self, size: int) -> tuple[np.ndarray, Rollouts]:
        """Room for the fitness and the course of some rollouts."""
        if not self._batches or self._batch_shape != (size, self.length):
            self._batch_shape, self._batches = (size, self.length), _batches(size, self.length)
        return self._batches.pop()

    @abstractmethod
    def run_plans(
        self, plans: np.ndarray, first: int, stop: int, fitness: np.ndarray, rollouts: Rollouts
    ) -> int:
        """Play some rows of `plans`, int8 actions, into a batch. Returns the row it stopped at."""

    @abstractmethod
    def run_networks(self, pool: Pool) -> tuple[np.ndarray, Rollouts, int]:
        """Let each genome play. Also returns how many, from the first, the budget allowed."""

    @abstractmethod
    def run_steered(self, steerings: Sequence[Steering]) -> tuple[np.ndarray, Rollouts, int]:
        """As `run_networks`, for Python functions of the inputs. They run in this process."""

    def run_substrates(
        self, into_hidden: np.ndarray, into_actions: np.ndarray
    ) -> tuple[np.ndarray, Rollouts, int]:
        """As `run_networks`, for networks that see a square of cells around the avatar.

        Only for a game that `has_sprites`. The hidden nodes have tanh.

        Args:
            into_hidden: As (network, input, hidden node). The inputs run by row, column and sheet,
                and one more at their end is always 1.
            into_actions: As (network, hidden node, action).
        """
        raise NotImplementedError

    def rate_moves(self) -> bool:
        """From now on a network has one output, with which it rates each action's own inputs.

        Returns False if this game, or a plugin's sensor, does not allow that.
        """
        return False

    def move_inputs(self, action: int) -> np.ndarray:
        """After `rate_moves`: an action's inputs in the real game."""
        raise NotImplementedError


def _batches(size: int, length: int) -> list[tuple[np.ndarray, Rollouts]]:
    """Small ones are made several at a time, which is quicker."""
    shape = _STEPS_AT_ONCE // max(size * length, 1) or 1, size
    fitness, lengths = np.full(shape, np.nan), np.zeros(shape, np.int16)
    actions, paths = (
        np.zeros((*shape, length), np.int8),
        np.zeros((*shape, length + 1, 2), np.int16),
    )
    return list(zip(fitness, map(Rollouts, lengths, actions, paths), strict=True))
