"""A game's actions as the positions of a joystick, read from their names."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from core.errors import NeatbenchError

if TYPE_CHECKING:
    from core.contracts.observed_game import ObservedGame

AXES = ("vertical", "horizontal", "fire")  # down, right and pressed are positive
VERTICAL, HORIZONTAL, FIRE, NO_AXIS = 0, 1, 2, -1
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


def has_stick(game: "ObservedGame") -> bool:
    """The names must tell each action from the others."""
    distinct = len(np.unique(positions(game.actions), axis=0))
    return not game.is_continuous and distinct == len(game.actions) > 1


def require_stick(game: "ObservedGame", setting: str) -> None:
    if not has_stick(game):
        raise NeatbenchError(f"{setting} needs a game with a joystick, and {game.name} has none.")


def output_names(game: "ObservedGame", joystick: bool) -> tuple[str, ...]:
    if not joystick:
        return game.actions
    require_stick(game, "neat.joystick")
    return AXES


class Stick:
    """Turns three outputs into the game's action that agrees with them best."""

    def __init__(self, actions: Sequence[str], signed: bool) -> None:
        self._positions = positions(actions)
        self._costs = _DEAD_ZONE * np.abs(self._positions[:, :2]).sum(axis=1)
        if not signed:  # an output of 1/2 is the middle
            self._costs += self._positions.sum(axis=1)
            self._positions *= 2

    def action(self, outputs: np.ndarray) -> int:
        return int((self._positions @ outputs - self._costs).argmax())
