"""Those who play a game by reflex, as plain data that can be sent to any worker."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.games.atari.settings import AtariSettings
from core.games.names import is_pictured, task_title
from core.games.vgdl.portable import PortableGrid
from core.neat.genome import Genome
from core.sensors.settings import AttentionSettings


@dataclass(frozen=True)
class Task:
    """A game that can be trained on, and the rules that it is played by."""

    game: str  # as `task_id` spells it, or a grid game's name
    rules: AtariSettings = field(default_factory=AtariSettings)  # other games ignore them
    grid: PortableGrid | None = None
    legacy: bool = False  # seen and played as by agents of format version 1

    @property
    def title(self) -> str:
        return self.grid.title if self.grid else task_title(self.game)

    @property
    def is_pictured(self) -> bool:
        """Whether it is seen as a picture, through attention, rather than as a vector."""
        return self.grid is not None or is_pictured(self.game, self.legacy)


@dataclass(frozen=True, eq=False)
class Agent:
    """A network and, where the game is seen as a picture, the attention that feeds it."""

    task: Task
    genome: Genome
    activation: str
    recurrent: bool
    attention: AttentionSettings | None = None
    attention_parameters: np.ndarray | None = None
    origin: dict[str, Any] = field(default_factory=dict)  # how it was trained, for people to read
    joystick: bool = False  # its outputs are a joystick's axes, not the game's actions

    @property
    def parameter_count(self) -> int:
        """Enabled weights, biases and the parameters of attention."""
        genome, attention = self.genome, self.attention_parameters
        network = genome.links["enabled"].sum() + len(genome.nodes) - genome.head["inputs"]
        return int(network) + (0 if attention is None else len(attention))


@dataclass(frozen=True)
class Control:
    """A player that does not look: it holds one of `constants` or, with none, plays at random."""

    task: Task
    action: int | None = None
