"""A grid game's sprites as a network's inputs: the nearest of each type."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from core.contracts.agent import Reader, Sensor
from core.errors import NeatbenchError
from core.stored import FileModel

if TYPE_CHECKING:
    from core.contracts.observed_game import ObservedGame


@dataclass(frozen=True, eq=False)
class SpriteSensor(Sensor):
    kind, attends = "sprites", False

    @property
    def parameter_count(self) -> int:
        return 0

    @property
    def identity(self) -> str:
        return ""

    def names(self, game: "ObservedGame") -> tuple[str, ...]:
        if not game.sprite_names:
            raise NeatbenchError(
                f"The agent senses a grid game's sprites, and {game.name} has none."
            )
        return game.sprite_names

    def start(self, game: "ObservedGame") -> Reader:
        return _Reader()

    def to_data(self) -> dict[str, Any]:
        return {}

    @classmethod
    def from_data(cls, data: Any) -> Self:
        FileModel.model_validate(data)
        return cls()


class _Reader:
    memory = np.zeros(0)

    def read(self, game: "ObservedGame") -> np.ndarray:
        return game.observe_sprites()

    def sight(self) -> None:
        return None
