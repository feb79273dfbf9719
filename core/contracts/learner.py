"""What every learner offers to the run that drives it: ask, then tell."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.contracts.agent import Agent
from core.contracts.extensions import Extensions
from core.contracts.family import GameSpec
from core.contracts.observed_game import ObservedGame
from core.contracts.records import Crowd, Generation
from core.contracts.settings import SettingsView
from core.contracts.substrate import Substrate
from core.contracts.work import Work


@dataclass(frozen=True, eq=False)
class Training:
    """What a learner is given at its start."""

    game: GameSpec
    opened: ObservedGame  # to read its actions and observation from, not to play
    settings: SettingsView
    start: Agent | None  # the agent to train further
    extensions: Extensions
    players: Executor | None  # the workers that play episodes, for jobs that need the game
    helper: Executor | None  # one more worker, for sums that would hold up a window


@dataclass(frozen=True, eq=False)
class Batch:
    """Candidates to score."""

    agents: Sequence[Agent]
    turn: int  # with the stage, it decides the seeds of their episodes
    step_size: float = math.nan  # of the search that drew them, if one did
    keeps: str = "best"  # what will be passed on: the "best" of them, or the search's "mean"
    episodes: int = 0  # that each plays, if not `training.episodes`
    # If they have played already, inside `ask`: their fitness, and the steps that it took.
    played: tuple[np.ndarray, int] | None = None


class Learner(ABC):
    """For each stage of a generation, the run calls `ask`, plays the episodes, and calls `tell`.

    The run owns episodes, seeds, workers, validation and recording. Every random number of the
    learner's comes from a stream that is derived from `run.seed`, and is a part of its `state`.
    """

    joystick = False  # whether its policies' outputs are a joystick's axes
    substrate: Substrate | None = None  # if its genomes are CPPNs
    aims_at_score = True  # otherwise a low score is no sign of playing blind
    preparation = ""  # the stage of `prepare`, if it has anything to do
    # Where the run goes by steps, the share of them that is spent. The run sets it between
    # generations, and ends when all are; until then there is a `next_stage`.
    share_spent: float | None = None

    def __init__(self, training: Training) -> None:
        self.notices: list[str] = []  # for the user; the run takes them away
        self.configure(training.settings)

    @abstractmethod
    def configure(self, settings: SettingsView) -> None:
        """Take up the settings. They change only between generations."""

    def preview(self) -> Generation | None:
        """Its first candidates, unscored, to show while the run gets ready. Called once."""
        return None

    def drafts(self) -> Sequence[Callable[[], Agent]]:
        """Jobs that give an agent as `prepare` leaves it part of the way, only to be watched."""
        return ()

    def prepare(self) -> Work[int]:
        """Whatever comes before the first generation. Returns the game steps that it spent."""
        yield from ()
        return 0

    @property
    @abstractmethod
    def next_stage(self) -> str | None:
        """The stage that `ask` would begin, or None if the settings ask for no more."""

    @abstractmethod
    def ask(self, generation: int) -> Work[Batch]:
        """The candidates of `next_stage`."""

    @abstractmethod
    def tell(self, generation: int, fitness: np.ndarray) -> Work[Generation]:
        """Take each candidate's fitness, which is NaN where its score was not a finite number."""

    @property
    @abstractmethod
    def champion(self) -> Agent | None:
        """The agent to keep. There is one once a generation has ended."""

    @property
    @abstractmethod
    def counts(self) -> dict[str, int]:
        """The generations that lie behind the champion, by stage; its method's first is first."""

    @property
    @abstractmethod
    def workload(self) -> tuple[int, int]:
        """The candidates scored so far, and those of the whole run, at today's sizes."""

    def crowd(self) -> Crowd | None:
        """Its population as it stands, if that plays inside `ask`."""
        return None

    def latest(self, generation: int) -> Generation | None:
        """After `restore`, the candidates of the last generation, if it has kept them."""
        return None

    def close(self) -> None:  # noqa: B027  (most hold nothing)
        """The run is over."""

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """All that it needs to go on exactly, as plain data. Called between generations."""

    @abstractmethod
    def restore(self, state: dict[str, Any]) -> None:
        """Go back to a `state`, which may come from a stranger's file.

        Raises:
            DamagedState: If no run could have been in that state.
        """
