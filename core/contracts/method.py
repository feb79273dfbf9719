"""A method declares itself: its name, settings, presets, stages and metrics.

Commands, studies and the window follow from these declarations, and know no method by name.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np

from core.contracts.agent import Agent, NetworkKind, Policy
from core.contracts.extensions import Extensions
from core.contracts.family import GameSpec
from core.contracts.records import Generation
from core.contracts.settings import ForeignConfig, PlannerSettings, SettingsView, TrainingSettings
from core.parameters import Section, Value

if TYPE_CHECKING:
    from core.contracts.forward_model import ForwardModel
    from core.contracts.learner import Learner, Training
    from core.contracts.planner import Planner

MAX_STAGE_NAME = 16  # characters


@dataclass(frozen=True)
class Stage:
    """A kind of work that a method does. Records name it."""

    name: str
    title: str  # as a noun, for legends
    activity: str  # as the status line says it, such as "tuning weights"
    ends_generation: bool = True  # otherwise another stage of the same generation follows
    colour: str = "positive"  # a role of the theme
    varies: str = ""  # the side of a seesaw that it scores, while the others are held


@dataclass(frozen=True)
class Metric:
    """A quantity in `Generation.metrics`. One that is not declared goes by its name."""

    name: str
    title: str
    meaning: str = ""


THRESHOLD = Metric(
    "species_threshold",
    "species threshold",
    "Where it stood while it aimed at a number of species.",
)


@dataclass(frozen=True)
class SpeciesRule:
    """How a method tells species apart."""

    key: str  # the threshold's parameter
    threshold: float
    excess: float  # the three coefficients
    disjoint: float
    weights: float
    counts_nodes: bool  # as neat-python does; otherwise it is NEAT's Equation 1
    moves: bool = False  # the threshold aims at a number of species

    def as_in(self, generation: Generation | None) -> "SpeciesRule":
        """With a moving threshold where it stood in that generation."""
        metrics = (generation and generation.metrics) or {}
        threshold = metrics.get(THRESHOLD.name, self.threshold) if self.moves else self.threshold
        return replace(self, threshold=threshold)


@dataclass(frozen=True)
class Example:
    """A run that shows a method well. The window's welcome page offers it."""

    title: str
    caption: str
    meaning: str
    game: str
    preset: str = "paper"


PLANS = Stage("plans", "plans", "rolling out plans")


class Method(ABC):
    """Subclass `PlannerMethod` or `LearnerMethod`, and pass an instance to `registry.register`.

    Its module must be quick to import: kernels are imported in `create`.
    """

    kind: ClassVar[Literal["planner", "learner"]]
    shared: ClassVar[type[Section]]  # the section that all methods of its kind have

    name: str  # as `--agent` takes it
    title: str
    summary: str  # one line on what it does
    order = 100  # in lists; a game's default method is the first that supports it
    stages: tuple[Stage, ...]  # the first is the one that its generations are counted in
    metrics: tuple[Metric, ...] = ()
    sections: tuple[type[Section], ...] = ()
    picture_sections: tuple[type[Section], ...] = ()  # further ones, on a game seen as a picture
    number_sections: tuple[type[Section], ...] = ()  # and on a game of numbers
    ignores: tuple[str, ...] = ()  # the keys of its sections that have no effect on it
    shows: tuple[str, ...] = ()  # which it gives of "seed_lists", "pulls" and "crowd"
    # Folders of PRESET.toml, with values of its own sections, and of PRESET.TAG.toml and
    # defaults.TAG.toml, with any values for "pictures" or "numbers", a family or a game. A later
    # folder wins.
    presets: tuple[Path, ...] = ()
    watch_presets: tuple[str, ...] = ()  # the best to watch: the first that bears on the game
    examples: tuple[Example, ...] = ()  # the first method's first is the demo
    libraries: tuple[str, ...] = ()  # whose versions bear on a result, beside numba and numpy
    optional_libraries: tuple[str, ...] = ()  # more of those, which need not be installed
    # Settings for brief runs, which between them call all its kernels.
    exercises: tuple[Mapping[str, Value], ...] = ({},)
    compiled_on_use: tuple[str, ...] = ()  # keys that, if on, bring kernels that those leave out

    @abstractmethod
    def refusal(self, game: GameSpec) -> str:
        """Why it cannot take on a game, as a sentence; nothing if it can."""

    def network(self, settings: SettingsView) -> NetworkKind | None:
        """How its networks compute, if it has any."""
        return None

    def read_config(self, text: str) -> ForeignConfig | None:
        """A settings file of another tool for this method; None if the text is not one.

        Raises:
            NeatbenchError: If it is one, but cannot be read.
        """
        return None

    def read_network(self, data: dict[str, Any]) -> Policy | None:
        """Another tool's network, from its JSON; None if the data is not one.

        Raises:
            NeatbenchError, pydantic.ValidationError: If it is one, but cannot be read.
        """
        return None

    def species_rule(self, settings: SettingsView) -> SpeciesRule | None:
        return None

    def stage(self, name: str) -> Stage:
        """One of a later release, which it does not declare, goes by its name."""
        return next((each for each in self.stages if each.name == name), Stage(name, name, name))

    @property
    def sides(self) -> tuple[str, ...]:
        """Those of its seesaw, if it has one."""
        return ()

    def metric(self, name: str) -> Metric:
        plain = Metric(name, name.replace("_", " "))
        return next((each for each in self.metrics if each.name == name), plain)


class PlannerMethod(Method):
    """Decides each tick of a play, with a forward model."""

    kind = "planner"
    shared = PlannerSettings

    stages: tuple[Stage, ...] = (PLANS,)
    compiled_on_use: tuple[str, ...] = "planner.search", "planner.safety"
    how_it_chooses = ""  # a sentence for the inspector
    reads_inputs = False  # whether networks steer its rollouts
    rolls_out = True  # otherwise it costs nothing, and a replay of actions runs under it
    max_workers: int | None = None  # the most rollouts that it can play at once

    def refusal(self, game: GameSpec) -> str:
        if not game.copy_refusal:
            return ""
        return (
            f"{self.name} plans on copies of a game in play. {game.name} {game.copy_refusal}. "
            f"Train an agent on it: neatbench train {game.name}"
        )

    @abstractmethod
    def create(
        self,
        model: "ForwardModel",
        settings: SettingsView,
        stream: np.ndarray,
        extensions: Extensions,
    ) -> "Planner":
        """`stream` is the only source of its random numbers."""


class LearnerMethod(Method):
    """Trains an agent over generations."""

    kind = "learner"
    shared = TrainingSettings

    @abstractmethod
    def can_start_from(self, agent: Agent) -> bool:
        """Whether it can train this agent further."""

    @abstractmethod
    def create(self, training: "Training") -> "Learner": ...
