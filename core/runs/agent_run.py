"""A trained agent playing, one tick at each step."""

from dataclasses import replace
from time import perf_counter

import numpy as np

from core import stored
from core.contracts.agent import Agent
from core.contracts.joystick import AXES
from core.errors import NeatbenchError
from core.execution.agent_file import read_agent, write_agent
from core.execution.player import Player
from core.runs.evaluation import evaluation_seed
from core.runs.games import agent_for, require_game
from core.runs.playing import PlayingRun
from core.runs.records import Edit, Moment, Setup
from core.runs.run import Snapshot
from core.runs.settings import Settings


class AgentRun(PlayingRun):
    """Its episodes are those that `neatbench evaluate` plays with the same seed."""

    def __init__(self, settings: Settings, *, setup: Setup | None = None) -> None:
        name, asked = settings.run.agent, settings.run.game
        agent = read_agent(setup.files["agent"]) if setup else agent_for(name, settings)
        require_game(agent.game, asked, name)
        if not (asked and agent.game.level):  # a game's path says where its other levels are
            settings = settings.changed({"run.game": agent.game.name})
        # A recording's agent is already under its rules, and its game need not be on this machine.
        game = agent.game if setup else agent.game.under(settings)
        super().__init__(settings := settings.changed(game.values()))
        self._agent, self._game = replace(agent, game=game), game.open()
        self._notices = game.notices() + self._game.notices  # for the first moment
        self.setup = setup or Setup(
            settings.stored(), game.title, False, self._game.actions,
            files={"agent": write_agent(self.agent)}, outputs=AXES * agent.policy.joystick,
            substrate=agent.policy.substrate,
        )  # fmt: skip
        self._begin_episode(0)

    @property
    def agent(self) -> Agent:
        return self._agent

    def act(self, action: int) -> None:
        if self._game.is_continuous:
            raise NeatbenchError(f"{self.setup.title} has continuous actions: only agents play it.")
        super().act(action)

    def _advance(self, edits: tuple[Edit, ...]) -> Moment:
        assert self._decision is not None
        scene, decision = self.scene, replace(self._decision, seconds=self._seconds)
        if chosen := [int(edit.value) for edit in edits if edit.key == "action"]:
            decision = replace(decision, action=chosen[-1], by_player=True)
            self._game.step(decision.action)
        else:
            self._player.play()
        notices, self._notices = self._notices, ()
        moment = Moment(self.tick, self.generation, scene, decision, edits=edits, notices=notices)
        self._played.append(decision.action)
        self.tick += 1
        self._look(scene.episode)
        return moment

    @property
    def can_snapshot(self) -> bool:
        return True

    def _begin_episode(self, episode: int) -> None:
        self._seed = evaluation_seed(self.settings.run.seed, episode)
        self._game.reset(self._seed)
        self._played: list[int] = []  # this episode's actions
        self._player = Player(self.agent, self._game)
        self._look(episode)

    def _look(self, episode: int) -> None:
        self._memory, self._seen = (part.copy() for part in self._player.memory)
        started = perf_counter()
        self._player.think()
        self._seconds = perf_counter() - started
        self.scene, self._decision = self._player.report(episode, self._seed)

    def _episode_state(self) -> Snapshot:
        state: Snapshot = {"played": np.array(self._played, np.int16)}
        amounts = {"game": self._game.snapshot()} if self._game.takes_amounts else {}
        return state | amounts | {"memory": self._memory, "seen": self._seen}

    def _restore_episode(self, state: Snapshot) -> None:
        self._begin_episode(state["episode"])
        game = self._game
        self._played = stored.array(state["played"], "the play", np.int16, None).tolist()
        if self._game.takes_amounts:
            game.restore(state["game"])
            stored.require(game.ticks == len(self._played), "its game is at another tick")
        else:
            self._play_again(game, self._played, game.step)
        values, seen = self._player.memory
        values[:] = stored.like(state["memory"], "the network's memory", values)
        seen[:] = stored.finite(state.get("seen", seen), "attention's memory", seen.shape)
        self._look(state["episode"])
