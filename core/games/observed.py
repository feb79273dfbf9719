"""Games that a network plays by reflex, with no forward model."""

from abc import abstractmethod

import numpy as np

from core.games.contract import Frame, Game


class ObservedGame(Game):
    observation_names: tuple[str, ...] = ()  # empty where the observation is a picture

    @abstractmethod
    def observe(self) -> np.ndarray:
        """A vector, or a picture as uint32 (height, width) of red + 256 green + 65536 blue.

        It is good until the next call.
        """

    def respond(self, outputs: np.ndarray) -> None:
        """Play one tick by a network's outputs: the highest wins, the first on a tie."""
        self.step(int(outputs.argmax()))

    def frame_with(self, outputs: np.ndarray) -> Frame:
        """The frame to show beside outputs that are about to be played."""
        return self.frame()
