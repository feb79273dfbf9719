"""Frames of random play, each with the pixels that move and those that answer the joystick.

They are the data for `priming`, which is no part of the paper.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.contracts.game import RUNNING
from core.contracts.joystick import positions
from core.contracts.observed_game import ObservedGame
from core.sensors.attention import picture_of
from core.sensors.settings import AttentionSettings

_HOLD = 4  # steps for which an action is held
_ACTIONS_BETWEEN = 6  # two samples
_TRIES = 3  # at playing those without losing a life
_SETTLE = 4  # actions without the button, so that earlier shots are gone


@dataclass(frozen=True, eq=False)
class Sample:
    picture: np.ndarray
    moved: np.ndarray  # the pixels that differ from a moment before
    steered: np.ndarray  # those that another direction would have changed
    fired: np.ndarray  # the picture if the button had been pressed too


class RandomPlay:
    def __init__(self, game: ObservedGame, settings: AttentionSettings, seed: int) -> None:
        self._game, self._settings, self._random = game, settings, np.random.default_rng(seed)
        stick = positions(game.actions)
        plain = (stick[:, 2] == 0) & (np.abs(stick).sum(axis=1) <= 1)
        self._directions = np.flatnonzero(plain)
        self._rest, self._fire = (
            int(np.abs(stick - [0, 0, on]).sum(axis=1).argmin()) for on in (0, 1)
        )
        self.steps = 0

    def samples(self, count: int) -> Iterator[Sample]:
        self._game.reset(int(self._random.integers(2**63)))
        for _ in range(count):
            self._play_randomly()
            yield self._sample()

    def _play_randomly(self) -> None:
        """Play on at random. Trying again after a loss reaches later parts of the game."""
        game = self._game
        if game.outcome != RUNNING:
            game.reset(int(self._random.integers(2**63)))
        start, lives = game.snapshot(), game.lives
        for _ in range(_TRIES):
            game.restore(start)
            for action in self._random.integers(len(game.actions), size=_ACTIONS_BETWEEN):
                self._hold(action)
            for action in self._random.choice(self._directions, _SETTLE):
                self._hold(action)
            if game.outcome == RUNNING and game.lives >= lives:
                return

    def _sample(self) -> Sample:
        game, start = self._game, self._game.snapshot()
        before, after = picture_of(game, self._settings).copy(), {}
        for action in dict.fromkeys([self._fire, self._rest, *self._directions]):
            game.restore(start)
            self._hold(action)
            after[action] = picture_of(game, self._settings).copy()
        picture = after[self._rest]
        steered = np.any([after[action] != picture for action in self._directions], axis=0)
        game.restore(start)
        return Sample(picture, picture != before, steered, after[self._fire])

    def _hold(self, action: int) -> None:
        for _ in range(_HOLD):
            if self._game.outcome == RUNNING:
                self._game.step(int(action))
                self.steps += 1
