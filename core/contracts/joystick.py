"""A game's actions as the positions of a joystick, read from their names."""

from collections.abc import Sequence

import numpy as np

from core.contracts.observed_game import ObservedGame
from core.errors import NeatbenchError

AXES = ("vertical", "horizontal", "fire")  # down, right and pressed are positive
SIGNED = ("tanh", "sin", "clamped")  # activations that run from −1 to 1, not from 0
_ENDINGS = (" y", " x", "?")  # of the names of the inputs that bear on each axis
_DEAD_ZONE = 1 / 3


def positions(actions: Sequence[str]) -> np.ndarray:
    """A row for each action: −1, 0 or 1 on each direction's axis, and 0 or 1 for the button."""
    return np.array(
        [
            (
                ("DOWN" in name) - ("UP" in name),
                ("RIGHT" in name) - ("LEFT" in name),
                "FIRE" in name or name.endswith("USE"),
            )
            for name in map(str.upper, actions)
        ],
        float,
    )


def axes_of(inputs: Sequence[str]) -> np.ndarray:
    """For each input, the place in `AXES` on which it bears, or −1, by how its name ends.

    Only zones ask questions. Where there are any, they stand in for all patches but the player's.
    """
    has_zones = any(name.endswith(_ENDINGS[-1]) for name in inputs)

    def axis(name: str) -> int:
        if has_zones and name.startswith("patch ") and not name.startswith("patch 1 "):
            return -1
        return next((place for place, end in enumerate(_ENDINGS) if name.endswith(end)), -1)

    return np.array([axis(name) for name in inputs], int)


def require_stick(game: ObservedGame, setting: str) -> None:
    """The names must tell each action from the others."""
    distinct = len(np.unique(positions(game.actions), axis=0))
    if game.is_continuous or not distinct == len(game.actions) > 1:
        raise NeatbenchError(f"{setting} needs a game with a joystick, and {game.name} has none.")


class Stick:
    """Turns three outputs into the game's action that agrees with them best."""

    def __init__(self, actions: Sequence[str], activation: str) -> None:
        self._positions = positions(actions)
        self._costs = _DEAD_ZONE * np.abs(self._positions[:, :2]).sum(axis=1)
        if activation not in SIGNED:  # an output of 1/2 is the middle
            self._costs += self._positions.sum(axis=1)
            self._positions *= 2

    def action(self, outputs: np.ndarray) -> int:
        return int((self._positions @ outputs - self._costs).argmax())
