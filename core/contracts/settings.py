"""The parameters that belong to no one method, and how a method or a family reads its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, Self, TypeVar

from pydantic import model_validator

from core.parameters import Section, Value, parameter

S = TypeVar("S", bound=Section)


@dataclass(frozen=True)
class Given:
    """What the user asked for, as against defaults."""

    keys: frozenset[str] = frozenset()
    implied: Mapping[str, Value] = field(default_factory=dict)  # by the game's name
    remarks: tuple[str, ...] = ()  # on what another tool's config asked for in vain


@dataclass(frozen=True)
class ForeignConfig:
    """Another tool's settings file, in our keys."""

    values: dict[str, Value]
    remarks: tuple[str, ...] = ()  # on each key that has no effect, or another than it asks for
    shape: Mapping[str, int] = field(default_factory=dict)  # inputs, then outputs; 0 if unsaid


class SettingsView(Protocol):
    """A run's settings, as methods and families see them."""

    @property
    def run(self) -> "RunSettings": ...

    @property
    def given(self) -> Given: ...

    def section(self, kind: type[S]) -> S: ...

    def __getitem__(self, key: str) -> Any: ...


def _schedule(unit: str) -> Any:
    return parameter(
        "none", "Schedule", f"A plugin's rule, which may edit parameters before each {unit}.",
        paper=None, restart=True, chooses="schedule",
    )  # fmt: skip


class RunSettings(Section):
    """Run"""

    table = "run"

    game: str = parameter(
        "", "Game", "A bundled or added game's name, a VGDL file, or a Gymnasium id.",
        paper=None, restart=True,
    )  # fmt: skip
    level: str = parameter(
        "0", "Level", "A grid game's level: its number, or a file.", paper=None, restart=True
    )
    agent: str = parameter(
        "rhneat", "Agent",
        "A method, as `neatbench methods` lists them, or a trained agent's file.",
        paper=None, restart=True,
    )  # fmt: skip
    seed: int = parameter(
        0, "Seed", "Fixes every random choice of the run.",
        within=(-(2**31), 2**32 - 1), paper=None, restart=True,
    )  # fmt: skip
    episodes: int = parameter(
        1, "Episodes", "How many episodes are played, one after another; 0 goes on for ever.",
        within=(0, 1_000_000), paper=None,
    )  # fmt: skip


class PlannerSettings(Section):
    """Planning"""

    table = "planner"

    rollout_length: int = parameter(
        15, "Rollout length", "How many ticks ahead each rollout looks.",
        within=(1, 200), symbol="L", basic=True,
    )  # fmt: skip
    budget_unit: Literal["calls", "generations", "milliseconds"] = parameter(
        "calls", "Budget in", "Which of the three budgets limits the thinking in each tick."
    )
    calls: int = parameter(
        1000, "Model calls", "Steps of the forward model allowed in each tick; a hard limit.",
        within=(1, 1_000_000),
    )  # fmt: skip
    generations: int = parameter(
        6, "Generations", "Generations in each tick, when the budget is in generations.",
        within=(1, 10_000), paper=None,
    )  # fmt: skip
    milliseconds: float = parameter(
        40.0, "Milliseconds",
        "Thinking time in each tick, when the budget is in milliseconds. The result then depends "
        "on the machine, so the calls that it allowed are recorded.",
        within=(0.1, 10_000), paper=None,
    )  # fmt: skip
    heuristic: str = parameter(
        "score", "Heuristic",
        "What a grid game's state is worth: its score, with a million for a win and minus that for "
        "a loss, or a plugin's heuristic.",
        restart=True, chooses="heuristic",
    )  # fmt: skip
    reward: Literal["last", "accumulated", "discounted"] = parameter(
        "last", "Reward",
        "A rollout's fitness: the heuristic's value of its last state, or the sum over all its "
        "states, plain or discounted.",
    )  # fmt: skip
    discount: float = parameter(
        0.9, "Discount", "Weight lost with each tick of a rollout, for the discounted reward.",
        within=(0, 1), symbol="γ",
    )  # fmt: skip
    novelty: float = parameter(
        0.0, "Novelty bonus",
        "The most that a rollout earns for keeping away from where the avatar has been. Below 1 "
        "it only settles ties between equal scores. For grid games only.",
        within=(0, 100),
    )  # fmt: skip
    safety: int = parameter(
        0, "Safety tries",
        "Before a tick's rollouts, try each action this often. One that sometimes loses at once "
        "then costs its rollouts that share of a loss. For grid games only.",
        within=(0, 100),
    )  # fmt: skip
    search: bool = parameter(
        False, "Search for a win",
        "Where chance has no part, wait and spend each tick's model calls on one search for a "
        "win. The planner plays only if that finds none. For grid games only.",
    )  # fmt: skip
    schedule: str = _schedule("tick")
    hold: bool = parameter(
        False, "Hold the game still",
        "Keep evolving on this tick, outside the budget, and play no action until released.",
        paper=None,
    )  # fmt: skip

    @model_validator(mode="after")
    def _has_room_for_a_rollout(self) -> Self:
        if self.budget_unit == "calls" and self.calls < self.rollout_length:
            raise ValueError(
                f"planner.calls ({self.calls}) must be at least planner.rollout_length "
                f"({self.rollout_length}), or no rollout can finish."
            )
        return self


class TrainingSettings(Section):
    """Training"""

    table = "training"

    start: str = parameter(
        "", "Start from",
        "An agent's file, or the game of a bundled agent, to train further. Its attention and "
        "its kind of network replace those of these settings.",
        paper=None, restart=True,
    )  # fmt: skip
    generations: int = parameter(
        50, "Generations",
        "Generations to train, before any tuning. Without an agent to start from there is at "
        "least one.",
        within=(0, 1_000_000),
    )  # fmt: skip
    steps: int = parameter(
        0, "Steps in all",
        "Train until this many game steps are spent, whatever the generations, and end with that "
        "generation. 0 goes by generations.",
        within=(0, 10**12), paper=None,
    )  # fmt: skip
    target: Literal["none", "best", "mean", "worst", "unseen"] = parameter(
        "none", "Target for",
        "What ends the run by reaching the target fitness: a generation's best, mean or worst "
        "fitness, or its champion's score on unseen seeds.",
        paper=None,
    )  # fmt: skip
    target_fitness: float = parameter(
        0.0, "Target fitness",
        "The run ends with the generation that reaches this, and no tuning follows.",
        within=(-1e12, 1e12), paper=None,
    )  # fmt: skip
    episodes: int = parameter(
        3, "Episodes a candidate", "A candidate's fitness is its mean score over this many.",
        within=(1, 100), basic=True,
    )  # fmt: skip
    shared_seeds: bool = parameter(
        False, "Shared seeds",
        "All candidates of a generation play the same episodes, which takes some luck out of "
        "their ranking.",
    )  # fmt: skip
    episode_steps: int = parameter(
        0, "Steps a training episode",
        "Cut the episodes that give fitness short after this many steps; 0 plays them out. "
        "It does not cut the episodes on unseen seeds.",
        within=(0, 100_000),
    )  # fmt: skip
    lives: int = parameter(
        0, "Lives a training episode",
        "End the episodes that give fitness once this many lives are lost; 0 plays them out. It "
        "does not cut the episodes on unseen seeds.",
        within=(0, 100),
    )  # fmt: skip
    random_starts: int = parameter(
        0, "Random starts",
        "Begin every episode of a training run with 1 to this many random actions, so that a "
        "fixed habit cannot pass for skill.",
        within=(0, 1000),
    )  # fmt: skip
    patience: int = parameter(
        0, "Patience",
        "End any episode of a training run once its score has stood still for this many steps; "
        "0 never does. `neatbench evaluate` always plays episodes out.",
        within=(0, 100_000),
    )  # fmt: skip
    schedule: str = _schedule("generation")
    unseen_episodes: int = parameter(
        10, "Unseen episodes",
        "Episodes on seeds never trained on, played by each new champion and once by the "
        "controls. They never bear on fitness.",
        within=(1, 1000), paper=None,
    )  # fmt: skip
