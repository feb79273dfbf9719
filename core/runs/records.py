"""What a run reports: a `Setup` once, and a `Moment` for each step."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from core.contracts.game import Look
from core.contracts.method import Method
from core.contracts.records import Crowd, Decision, Generation, Scene
from core.contracts.substrate import Substrate
from core.execution.episode import Episode
from core.parameters import Value
from core.runs.settings import Settings, recorded_settings

CONTROLS, DONE = "controls", "done"  # the stages of training that are no method's own


@dataclass(frozen=True)
class Edit:
    """Something done to a run, before the step that began at this tick and generation.

    `key` is a parameter's, or one of two without a dot: "action" is an action that the player
    chose, and "calls" is the number of model calls that a wall-clock budget allowed in a tick.
    """

    tick: int
    generation: int
    key: str
    value: Value

    @property
    def is_parameter(self) -> bool:
        return "." in self.key


@dataclass(frozen=True, eq=False)
class Setup:
    """What stays the same throughout a run. With the edits, it is enough to repeat the run."""

    settings: dict[str, Value]  # every parameter as it was at the start, by key
    title: str  # the game's name, to show
    training: bool  # time runs in generations, not in ticks
    actions: tuple[str, ...]
    look: Look | None = None  # for a grid game
    # All that was read from disk: a grid game's "rules" and "level", a saved "agent", and so on.
    files: dict[str, str] = field(default_factory=dict)
    outputs: tuple[str, ...] = ()  # a network's, where they are not the actions
    substrate: Substrate | None = None  # if its genomes are CPPNs, which paint the network

    @property
    def unit(self) -> str:
        """What its time runs in."""
        return "generation" if self.training else "tick"

    @cached_property
    def first_settings(self) -> Settings:
        """`settings`, to be asked about. Their plugins need not be loaded."""
        return recorded_settings(self.settings)

    @property
    def method(self) -> Method | None:
        """None if a trained agent plays, or for a method of a later release."""
        return None if self.plays_saved_agent else self.first_settings.method

    @property
    def output_names(self) -> tuple[str, ...]:
        return self.outputs or self.actions

    @property
    def plays_saved_agent(self) -> bool:
        return "agent" in self.files

    @property
    def rates_moves(self) -> bool:
        """Whether a network's one output rates an action, from inputs that are that action's."""
        return len(self.outputs) == 1

    @property
    def is_contest(self) -> bool:
        """Whether there are several actions, each with its own output."""
        return len(self.actions) > 1 and not self.outputs


@dataclass(frozen=True)
class Turn:
    """The latest batch of candidates on one side of a seesaw."""

    stage: str
    generation: int
    fitness: tuple[float, ...]  # NaN for those that have not yet been scored
    step_size: float  # as in its `Batch`
    keeps: str
    is_done: bool = False


@dataclass(frozen=True)
class Progress:
    """How far training has come."""

    stage: str  # one of its method's, CONTROLS or DONE
    fraction: float  # of the whole run, 0 to 1
    steps: int  # game steps spent so far
    random_score: float = math.nan  # the mean score of random play
    constant_score: float = math.nan  # and of the best constant action
    turns: tuple[Turn, ...] = field(default=(), compare=False)  # the latest is last


@dataclass(eq=False)  # not frozen, as a `Generation` is not
class Moment:
    """What one step did, with all that the views need to show the run at that point.

    A planner's tick is a moment for each generation, then one with the decision; all share a
    scene. An episode's end is one more moment, whose scene has an outcome. Parts that did not
    change are the same objects as in the moment before.
    """

    tick: int  # actions played in the whole run when the step began
    generation: int  # generations finished in the whole run when the step began
    scene: Scene | None = None  # None in training, where `episode` is what to watch
    decision: Decision | None = None  # set on the step that ends a tick
    scored: Generation | None = None  # set on a step that finishes a generation or a stage of one
    population: Generation | None = None  # the latest to show; only a stage that ends a generation
    episode: Episode | None = None  # in training, the latest champion's
    progress: Progress | None = None  # in training
    edits: tuple[Edit, ...] = ()  # those that took effect in this step
    events: tuple[str, ...] = ()  # any of "restart" (of the population) and "champion" (a new one)
    notices: tuple[str, ...] = ()  # sentences for the user, such as why the run ended
    crowd: Crowd | None = None  # in training, where the whole population plays at once

    @property
    def ends_generation(self) -> bool:
        return self.scored is not None and self.scored is self.population
