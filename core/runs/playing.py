"""What planners and trained agents share: they play episodes, and a player may step in."""

from abc import abstractmethod
from collections.abc import Callable, Iterable

from core import stored
from core.contracts.game import RUNNING, Game
from core.contracts.records import Generation
from core.errors import NeatbenchError
from core.runs.records import Edit, Moment
from core.runs.run import Run, Snapshot
from core.runs.settings import Settings


class PlayingRun(Run):
    """An episode's end is a step of its own, and the next step begins the next episode."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._end_reported = False
        self._population: Generation | None = None  # the latest to show

    def act(self, action: int) -> None:
        if not 0 <= action < len(self.setup.actions):
            raise NeatbenchError(f"{self.setup.title} has no action number {action}.")
        self._asked.append(("action", int(action)))

    def step(self) -> Moment:
        if self.finished:
            raise NeatbenchError("The run has finished.")
        if self.scene.outcome != RUNNING and not self._end_reported:
            self._set_end(True)
            return Moment(self.tick, self.generation, self.scene, population=self._population)
        if schedule := self._schedule if self._schedule and self.can_snapshot else None:
            score = 0.0 if self._end_reported else self.scene.score
            schedule.note_score(score, self._end_reported or not self.scene.ticks)
        if edits := self._take_edits(schedule):
            self._configure()
        if self._end_reported:
            self._set_end(False)
            self._population = None
            self._begin_episode(self.scene.episode + 1)
        moment = self._advance(edits)
        if self._schedule:
            self._schedule.note(moment)
        return moment

    def _set_end(self, reported: bool) -> None:
        self._end_reported = reported
        self.finished = reported and 0 < self.settings.run.episodes <= self.scene.episode + 1

    def _state(self) -> Snapshot:
        ending = {"episode": self.scene.episode, "end_reported": self._end_reported}
        return ending | self._episode_state()

    def _restore(self, state: Snapshot) -> None:
        self._configure()
        self._population = None
        stored.whole(state["episode"], "the episode", high=self.tick)
        self._restore_episode(state)
        possible = (False,) if self.scene.outcome == RUNNING else (False, True)
        stored.require(state["end_reported"] in possible, "its episode ends before the game does")
        self._set_end(bool(state["end_reported"]))

    def _play_again(self, game: Game, played: Iterable[int], move: Callable[[int], object]) -> None:
        """Bring a game that has just been reset to where an episode's actions led.

        This is exact where an emulator's own snapshots are not, and trusts no stored memory.
        """
        for action in played:
            stored.require(game.outcome == RUNNING, "it has actions after the end of the game")
            move(stored.whole(action, "an action", high=len(game.actions) - 1))

    def _configure(self) -> None:
        """Take up `settings`, which may have changed."""

    @abstractmethod
    def _begin_episode(self, episode: int) -> None: ...

    @abstractmethod
    def _advance(self, edits: tuple[Edit, ...]) -> Moment:
        """A step within an episode, after these edits have taken effect."""

    @abstractmethod
    def _episode_state(self) -> Snapshot: ...

    @abstractmethod
    def _restore_episode(self, state: Snapshot) -> None: ...
