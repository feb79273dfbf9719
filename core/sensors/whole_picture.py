"""Sensors that pass on all of a picture, in coarse cells. They are quick to import."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from core.contracts.agent import Reader, Sensor
from core.stored import FileModel

if TYPE_CHECKING:
    from core.contracts.observed_game import ObservedGame

# Each of red, green and blue is on or off, as bits 0, 1 and 2 of a colour's place here.
COLOURS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")


class View(FileModel):
    """All that such a sensor's part of an agent's file holds."""

    changes_only: bool  # it subtracts the episode's first frame, and scales what is left


V = TypeVar("V", bound=View)


@dataclass(frozen=True, eq=False)
class WholePicture(Sensor, Generic[V]):
    """Numbers that come beside the picture are left out."""

    attends, is_whole = False, True
    View: ClassVar[type[Any]]

    view: V

    @property
    @abstractmethod
    def cells(self) -> tuple[int, int, int]:
        """Rows, columns and channels: one for a cell's brightness, or one for each of COLOURS."""

    @property
    def frames(self) -> int:
        return 1

    @property
    def parameter_count(self) -> int:
        return 0

    @property
    def identity(self) -> str:
        return ""

    def names(self, game: "ObservedGame") -> tuple[str, ...]:
        return _names(math.prod(self.cells) * self.frames)

    def start(self, game: "ObservedGame") -> Reader:
        from core.sensors.cells import CellReader

        return CellReader(self.cells, self.frames, self.view.changes_only)

    def to_data(self) -> dict[str, Any]:
        return self.view.model_dump()

    @classmethod
    def from_data(cls, data: Any) -> Self:
        return cls(cls.View.model_validate(data))


def left_out(game: "ObservedGame") -> list[str]:
    """A notice, if the game has numbers beside its picture."""
    words = f"This network sees only the picture of {game.name}, and not the numbers beside it."
    return [words] * bool(game.extra_names)


@lru_cache(maxsize=2)
def _names(count: int) -> tuple[str, ...]:
    return tuple(f"cell {place + 1}" for place in range(count))
