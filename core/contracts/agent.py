"""A trained agent: a sensor, a policy and their game, as plain data that any worker can play."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

import numpy as np

from core.contracts.family import GameSpec
from core.contracts.game import PixelFrame
from core.contracts.joystick import NO_AXIS
from core.contracts.records import Sight
from core.contracts.substrate import Substrate
from core.neat.genome import Genome, Genomes
from core.parameters import Value

if TYPE_CHECKING:
    from core.contracts.observed_game import ObservedGame


@dataclass(frozen=True)
class NetworkKind:
    """How a network computes, which the views need in order to explain it."""

    activation: str
    recurrent: bool = False
    compares_sums: bool = False  # the action is the output with the highest sum, not value


class Controller(Protocol):
    """A policy during one episode."""

    # Every node's value, in the order of the policy's genome: inputs, outputs, then the others.
    # One with no graph may leave the others out. It is all that one step leaves to the next, and
    # writing to it restores the controller.
    values: np.ndarray

    def act(self, inputs: np.ndarray) -> np.ndarray:
        """The outputs for these inputs. They are good until the next call."""


class Stored(ABC):
    """A part of an agent. An agent's file holds its `to_data` under the key `kind`.

    A subclass makes itself known with `registry.register_kind`.
    """

    kind: ClassVar[str]

    @property
    @abstractmethod
    def parameter_count(self) -> int: ...

    @property
    @abstractmethod
    def identity(self) -> str:
        """Within one run, it differs wherever two of them may play differently."""

    @abstractmethod
    def to_data(self) -> dict[str, Any]:
        """As JSON holds it. `from_data` gives the same numbers back exactly."""

    @classmethod
    @abstractmethod
    def from_data(cls, data: Any) -> Self:
        """From a file that anyone may have written.

        Raises:
            pydantic.ValidationError: If the data is damaged.
        """

    def values(self) -> dict[str, Value]:
        """The settings that are a part of it, by key."""
        return {}


class Policy(Stored):
    """Turns inputs into outputs. It is immutable, and need not be a NEAT genome."""

    joystick: bool  # its outputs are a joystick's axes, not the game's actions

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]:
        """Its numbers of inputs and outputs."""

    @property
    @abstractmethod
    def network(self) -> NetworkKind: ...

    @property
    def graph(self) -> Genome | None:
        """Its nodes and links, for the views and exports. None if it is too large for them."""
        return None

    @property
    def substrate(self) -> Substrate | None:
        """Where its nodes lie, if a CPPN paints its weights."""
        return None

    @property
    def shown(self) -> Genome | None:
        """The genome that stands for it in the views: its graph, or its substrate's CPPN."""
        return self.graph

    @abstractmethod
    def start(self) -> Controller: ...


class Reader(Protocol):
    """A sensor during one episode."""

    memory: np.ndarray  # all that one reading leaves to the next; writing to it restores it

    def read(self, game: "ObservedGame") -> np.ndarray:
        """The inputs for the game as it stands. They are good until the next call."""

    def sight(self) -> Sight | None:
        """Where it looked in the last reading."""


class Sensor(Stored):
    """Turns a game's picture into a policy's inputs. It is immutable."""

    attends: ClassVar[bool] = True  # its reader has a `sight`
    is_whole: ClassVar[bool] = False  # it passes on the whole picture, in too many inputs to show

    @abstractmethod
    def names(self, game: "ObservedGame") -> tuple[str, ...]:
        """One for each input."""

    def axes(self, game: "ObservedGame") -> np.ndarray:
        """For each input, the joystick's axis on which it bears."""
        return np.full(len(self.names(game)), NO_AXIS)

    def reconstruct(self, inputs: np.ndarray) -> PixelFrame | None:
        """The picture, as far as these inputs tell it, if it can say."""
        return None

    @abstractmethod
    def start(self, game: "ObservedGame") -> Reader:
        """Raises NeatbenchError if it does not fit the game's picture."""


@dataclass(frozen=True, eq=False)
class Agent:
    """With no sensor, the policy reads the game's own numbers."""

    game: GameSpec
    policy: Policy
    sensor: Sensor | None = None
    origin: dict[str, Any] = field(default_factory=dict)  # how it was trained, for people to read

    @property
    def parts(self) -> tuple[Stored, ...]:
        return (self.policy,) if self.sensor is None else (self.policy, self.sensor)

    @property
    def parameter_count(self) -> int:
        return sum(part.parameter_count for part in self.parts)

    def values(self) -> dict[str, Value]:
        """The settings that are a part of it: its kind of network, and what it sees."""
        return {key: value for part in self.parts for key, value in part.values().items()}

    def plays_as(self, other: "Agent") -> bool:
        """Whether both have the same policy and sensor, whatever their game and history."""
        return [part.to_data() for part in self.parts] == [part.to_data() for part in other.parts]


@dataclass(frozen=True, eq=False)
class GenomeAgents(Sequence[Agent]):
    """An agent for each genome, made when it is asked for. A compiled game needs none made."""

    genomes: Genomes
    kind: NetworkKind
    agent: Callable[[Genome], Agent]

    def __len__(self) -> int:
        return len(self.genomes)

    def __getitem__(self, place: Any) -> Any:
        return self.agent(self.genomes[place])

    def __iter__(self) -> Iterator[Agent]:
        return map(self.agent, self.genomes)


@dataclass(frozen=True)
class Control:
    """A player that does not look: it holds one of `constants` or, with none, plays at random."""

    game: GameSpec
    action: int | None = None


def input_names(sensor: Sensor | None, game: "ObservedGame") -> tuple[str, ...]:
    return game.observation_names if sensor is None else sensor.names(game)
