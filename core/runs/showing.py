"""A trained agent playing, one tick at each step."""

from dataclasses import replace
from time import perf_counter

from core.errors import NeatbenchError
from core.rollouts.pilot import Pilot, open_game
from core.runs.records import Moment, Setup
from core.runs.run import Run, Snapshot
from core.runs.settings import Settings
from core.runs.tasks import require_game, under_rules
from core.training.agent_file import load_agent, read_agent, write_agent
from core.training.evaluation import evaluation_seed


class ShowingRun(Run):
    """Its episodes are those that `neatbench evaluate` plays with the same seed."""

    def __init__(self, settings: Settings, *, setup: Setup | None = None) -> None:
        name, asked = settings.run.agent, settings.run.game
        agent = read_agent(setup.files["agent"]) if setup else load_agent(name)
        require_game(agent.task, asked, name)
        if not (asked and agent.task.grid):  # a grid game's path says where its other levels are
            settings = settings.changed({"run.game": agent.task.game})
        # A recording's agent is already under its rules, and its game need not be on this machine.
        self.agent = agent if setup else under_rules(agent, settings)
        if grid := self.agent.task.grid:
            settings = settings.changed({"run.level": grid.level_name})
        super().__init__(settings)
        self._game = open_game(self.agent.task)
        self.setup = setup or Setup(
            settings.flat(), agent.task.title, False, self._game.actions,
            files={"agent": write_agent(self.agent)},
        )  # fmt: skip
        self._end_reported = False
        self._begin_episode(0)

    def act(self, action: int) -> None:
        """Let the player's action, an index into `setup.actions`, end this tick."""
        if self._game.is_continuous:
            raise NeatbenchError(f"{self.setup.title} has continuous actions: only agents play it.")
        if not 0 <= action < len(self.setup.actions):
            raise NeatbenchError(f"{self.setup.title} has no action number {action}.")
        self._asked.append(("action", int(action)))

    def step(self) -> Moment:
        if self.finished:
            raise NeatbenchError("The run has finished.")
        if self._decision is None and not self._end_reported:
            self._end_reported, self.finished = True, self._is_last_episode()
            return Moment(self.tick, self.generation, self.scene)
        edits = self._take_edits()
        if self._end_reported:
            self._begin_episode(self.scene.episode + 1)
        assert self._decision is not None
        scene, decision = self.scene, replace(self._decision, seconds=self._seconds)
        if chosen := [int(edit.value) for edit in edits if edit.key == "action"]:
            decision = replace(decision, action=chosen[-1], by_player=True)
            self._game.step(decision.action)
        else:
            self._pilot.play()
        moment = Moment(self.tick, self.generation, scene, decision, edits=edits)
        self.tick += 1
        self._look(scene.episode)
        return moment

    @property
    def can_snapshot(self) -> bool:
        return True

    def _is_last_episode(self) -> bool:
        return 0 < self.settings.run.episodes <= self.scene.episode + 1

    def _begin_episode(self, episode: int) -> None:
        self._seed = evaluation_seed(self.settings.run.seed, episode)
        self._game.reset(self._seed)
        self._pilot, self._end_reported = Pilot(self.agent, self._game), False
        self._look(episode)

    def _look(self, episode: int) -> None:
        self._memory, started = self._pilot.values.copy(), perf_counter()
        self._pilot.think()
        self._seconds = perf_counter() - started
        self.scene, self._decision = self._pilot.report(episode, self._seed)

    def _state(self) -> Snapshot:
        return {
            "episode": self.scene.episode,
            "end_reported": self._end_reported,
            "game": self._game.snapshot(),
            "memory": self._memory,
        }

    def _restore(self, state: Snapshot) -> None:
        self._begin_episode(state["episode"])
        self._game.restore(state["game"])
        self._pilot.values[:] = state["memory"]
        self._look(state["episode"])
        self._end_reported = state["end_reported"]
        self.finished = self._end_reported and self._is_last_episode()
