"""The places where a plugin's part takes over from what is built in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from core.neat.pool import Mutator


class StateSensor(Protocol):
    """Reads inputs from a view of a game's state. Their names can grow during an episode."""

    names: tuple[str, ...]

    def reset(self) -> None: ...

    def refresh(self, state: Any) -> bool:
        """Take in the names that the real game gives now, and tell whether any is new."""

    def read(self, state: Any) -> list[float]: ...


class MutatorMaker(Protocol):
    def __call__(self, *, recurrent: bool, biases: bool) -> "Mutator": ...


@dataclass(frozen=True)
class Extensions:
    """Those that a run's settings have chosen. None leaves a place to what is built in."""

    mutation: MutatorMaker | None = None
    sensor: StateSensor | None = None
    heuristic: Callable[[Any], float] | None = None  # of a view of a game's state
    patch_features: Callable[[Any], Any] | None = None  # extends an attention sensor
    own: Any = None  # for a method that is itself a plugin's: its function
