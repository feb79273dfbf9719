"""Games that a network plays by reflex, with no forward model."""

from abc import abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

import numpy as np

from core.contracts.agent import Controller, Policy
from core.contracts.game import LOST, RUNNING, WON, Acting, Frame, Game
from core.streams import below


class ObservedGame(Game):
    """`actions` names a network's outputs. They compete, unless the game `is_continuous`."""

    observation_names: tuple[str, ...] = ()  # empty where the observation is a picture
    extra_names: tuple[str, ...] = ()  # of the numbers that come with a picture
    sprite_names: tuple[str, ...] = ()  # of the numbers of `observe_sprites`
    notices: tuple[str, ...] = ()  # what the user should know of how the game is seen
    is_continuous = False  # each output, from 0 to 1, sets the amount of its own action
    takes_amounts = False  # so that the numbers of its actions do not tell a play; a snapshot does
    acting: Acting | None = None  # for an exported network to play the game outside neatbench
    _score, _ticks, _over, _won = 0.0, 0, False, False

    @property
    def score(self) -> float:
        return self._score

    @property
    def ticks(self) -> int:
        return self._ticks

    @property
    def outcome(self) -> int:
        if not self._over:
            return RUNNING
        return WON if self._won else LOST

    def play_out(
        self, act: Callable[[np.ndarray], np.ndarray], is_signed: bool, max_steps: int
    ) -> None:
        """`respond` to what `act` makes of each observation, to the end or the tick `max_steps`.

        Signed outputs run from −1 to 1.
        """
        observe, respond, is_shifted = self.observe, self.respond, is_signed and self.is_continuous
        while not self._over:
            outputs = act(observe())
            respond((outputs + 1) / 2 if is_shifted else outputs)
            if 0 < max_steps <= self._ticks:
                return

    @property
    def lives(self) -> int:
        """Those that are left; 0 in a game that counts none."""
        return 0

    @property
    def constants(self) -> tuple[str, ...]:
        """The names of the actions that `step` takes, which a control can hold."""
        return self.actions

    @abstractmethod
    def observe(self) -> np.ndarray:
        """A vector, or a picture as uint32 (height, width) of red + 256 green + 65536 blue.

        It is good until the next call.
        """

    def controller_for(self, policy: Policy) -> Controller:
        """What plays the episode that has just been reset."""
        return policy.start()

    def observe_extras(self) -> np.ndarray:
        """One number for each of `extra_names`."""
        return np.zeros(0)

    def observe_sprites(self) -> np.ndarray:
        """The avatar's middle as shares of the picture's sides, and its facing. Then for each of
        its spec's `sprite_types` the direction of the nearest one, and last each one's closeness.

        It is good until the next call.
        """
        raise NotImplementedError

    def uninterrupted(self) -> AbstractContextManager[None]:
        """A block in which only this game is played, which may make its steps cheaper."""
        return nullcontext()

    def observe_merged(self) -> np.ndarray:
        """As `observe`, with whatever the game draws only on alternate frames."""
        return self.observe()

    def observe_through(self, tint: Callable[[np.ndarray], np.ndarray], merged: bool) -> np.ndarray:
        """The picture, with `tint` applied to each colour. A palette needs tinting only once."""
        return tint(self.observe_merged() if merged else self.observe())

    def respond(self, outputs: np.ndarray) -> None:
        """Play one tick by a network's outputs: the highest wins, the first on a tie."""
        self.step(int(outputs.argmax()))

    def step_at_random(self, stream: np.ndarray) -> None:
        self.step(below(stream, len(self.actions)))

    def amounts(self, outputs: np.ndarray) -> np.ndarray | None:
        """What `respond` would make of these outputs, in the game's units, if it is continuous."""
        return None

    def frame_with(self, outputs: np.ndarray) -> Frame:
        """The frame to show beside outputs that are about to be played."""
        return self.frame()


def unpacked(picture: np.ndarray) -> np.ndarray:
    """An observed picture as a new RGB array."""
    return picture.view(np.uint8).reshape(*picture.shape, 4)[..., :3].copy()
