"""A planner playing a game, one generation or one action at each step."""

from abc import abstractmethod
from dataclasses import replace
from time import perf_counter
from typing import Any

from core import stored
from core.contracts.forward_model import ForwardModel
from core.contracts.game import RUNNING, Game
from core.contracts.planner import Planner
from core.contracts.records import Decision, Generation, Scene
from core.games.vgdl.state_view import State
from core.methods.mcts.planner import Mcts
from core.methods.random.planner import RandomPlay
from core.methods.rhea.planner import Rhea
from core.methods.rhneat.planner import Rhneat
from core.neat.threshold import are_mostly_alone, threshold_notice
from core.plugins.mutation import Mutation
from core.plugins.planner import PluginPlanner
from core.runs.playing import PlayingRun
from core.runs.records import Edit, Moment, Setup
from core.runs.run import Snapshot
from core.runs.settings import SECTIONS, Settings
from core.streams import derive, new_stream

_PLANNERS: dict[str, type[Planner]] = {
    "rhneat": Rhneat,
    "rhea": Rhea,
    "mcts": Mcts,
    "random": RandomPlay,
}
_UNLIMITED = 2**62
_LONELY_GENERATIONS = 100  # in a row, with most genomes alone in a species, before a notice


class PlanningRun(PlayingRun):
    """A subclass brings a kind of game, and its forward model."""

    notices: tuple[str, ...] = ()  # for the next moment
    _lonely = 0  # such generations so far; it stays at the limit once the notice is given
    _thinking: bool
    _calls: int  # spent in this tick
    _seconds: float

    def __init__(
        self, settings: Settings, game: Game, model: ForwardModel, setup: Setup, genomes: bool
    ) -> None:
        super().__init__(settings)
        self.setup, self._game, self._model = setup, game, model
        self._planner = self._new_planner()
        self._planner.shows_genomes = genomes
        self._configure()
        self._begin_episode(0)

    def _new_planner(self) -> Planner:
        settings, stream = self.settings, new_stream(self.settings.run.seed, "planner")
        if part := settings.part("planner"):
            view = self.setup.actions, self._plugin_state()
            return PluginPlanner(self._model, self._call(part), *view, stream)
        planner = _PLANNERS[settings.run.agent](self._model, self._own_settings, stream)
        if isinstance(planner, Rhneat) and (part := settings.part("mutation")):
            planner.mutation = Mutation(self._call(part), recurrent=False, biases=False)
        return planner

    @property
    def _own_settings(self) -> Any:
        agent = self.settings.run.agent
        return getattr(self.settings, agent) if agent in SECTIONS else None

    @abstractmethod
    def _plugin_state(self) -> State:
        """The real game, as a plugin's planner may see it."""

    def _advance(self, edits: tuple[Edit, ...]) -> Moment:
        orders = {edit.key: edit.value for edit in edits}
        if "action" in orders:
            return self._play(Decision(int(orders["action"]), by_player=True), edits)
        started = perf_counter()
        if not self._thinking:
            self._thinking = True
            self._planner.begin(self.generation)
        if not self._has_thought or not ("calls" in orders or self._budget_is_spent()):
            if scored := self._think(started):
                self.generation += 1
                self._watch_species(scored)
                return self._moment(self.generation - 1, edits, scored=scored)
        elif self.settings.planner.budget_unit == "milliseconds" and "calls" not in orders:
            edits += (Edit(self.tick, self.generation, "calls", self._calls),)
            self.edits.append(edits[-1])
        decision = self._planner.decide()
        self._seconds += perf_counter() - started
        return self._play(decision, edits)

    def _watch_species(self, scored: Generation) -> None:
        if scored.representatives is None or self._lonely == _LONELY_GENERATIONS:
            return
        self._lonely = self._lonely + 1 if are_mostly_alone(scored.species) else 0
        if self._lonely == _LONELY_GENERATIONS:
            self.notices += (threshold_notice("rhneat.threshold"),)

    @property
    def can_snapshot(self) -> bool:
        return not self._thinking

    def _configure(self) -> None:
        planner = self.settings.planner
        self._planner.settings = self._own_settings
        self._model.length = planner.rollout_length
        self._model.novelty = planner.novelty
        discounts = {"last": -1.0, "accumulated": 1.0, "discounted": planner.discount}
        self._model.discount = discounts[planner.reward]

    def _episode_seed(self, episode: int) -> int:
        # The first episode's seed is the run's, so that it means what it means in GVGAI.
        seed = self.settings.run.seed
        return ((derive(seed, "episode", episode) if episode else seed) + 2**31) % 2**32 - 2**31

    def _begin_episode(self, episode: int) -> None:
        self._reset_game(seed := self._episode_seed(episode))
        self._played = bytearray()  # this episode's actions
        self._set_clock()
        self._begin_tick(episode, seed)
        self._planner.restart()
        self._events: tuple[str, ...] = ()

    def _set_clock(self) -> bool:
        """Returns whether the number of inputs changed."""
        rhneat, before = self.settings.rhneat, self._model.clock
        if isinstance(self._planner, Rhneat):
            self._model.clock = rhneat.clock_phases, rhneat.clock_ticks
        return self._model.clock[0] != before[0]

    def _look(self) -> tuple[str, ...]:
        return self._model.look()

    def _begin_tick(self, episode: int, seed: int) -> None:
        game, model, names = self._game, self._model, self._look()
        self.scene = Scene(
            episode, seed, game.ticks, game.score, game.outcome, game.frame(),
            names, model.inputs, model.sight,
        )  # fmt: skip
        self._thinking = self._has_thought = False
        self._generations = self._calls = 0
        self._seconds = 0.0

    def _budget_is_spent(self) -> bool:
        planner = self.settings.planner
        if planner.hold:
            return False
        if planner.budget_unit == "calls":
            return self._calls + planner.rollout_length > planner.calls
        if planner.budget_unit == "generations":
            return self._generations >= planner.generations
        if self._script and self._script[0].tick == self.tick:
            return False  # a replay ends the tick where the clock ended it before
        return 1000 * self._seconds * (1 + 1 / max(self._generations, 1)) > planner.milliseconds

    def _think(self, started: float) -> Generation | None:
        planner = self.settings.planner
        limited = planner.budget_unit == "calls" and not planner.hold
        allowed = self._model.calls_left = planner.calls - self._calls if limited else _UNLIMITED
        self._population, self._has_thought = self._planner.think(self.generation), True
        if not planner.hold:
            self._generations += 1
            self._calls += allowed - self._model.calls_left
            self._seconds += perf_counter() - started
        return self._population

    def _play(self, decision: Decision, edits: tuple[Edit, ...]) -> Moment:
        if decision.by_player and not self._thinking:
            self._population = None  # its rollouts start from an earlier scene
        decision = replace(decision, model_calls=self._calls, seconds=self._seconds)
        moment = self._moment(self.generation, edits, decision=decision)
        inputs_changed = self._move(decision.action)
        self._played.append(decision.action)
        self.tick += 1
        inputs_changed |= self._game.outcome == RUNNING and self._set_clock()
        self._begin_tick(self.scene.episode, self.scene.seed)
        if inputs_changed and isinstance(self._planner, Rhneat):
            self._planner.restart()
            self._events = ("restart",)
        return moment

    def _moment(
        self,
        generation: int,
        edits: tuple[Edit, ...],
        scored: Generation | None = None,
        decision: Decision | None = None,
    ) -> Moment:
        events, self._events = self._events, ()
        notices, self.notices = self.notices, ()
        return Moment(
            self.tick,
            generation,
            self.scene,
            decision,
            scored,
            self._population,
            edits=edits,
            events=events,
            notices=notices,
        )

    def _episode_state(self) -> Snapshot:
        return self._game_state() | {
            "seed": self.scene.seed,
            "played": bytes(self._played),
            "lonely": self._lonely,
            "events": list(self._events),
            "clock": list(self._model.clock),
            "planner": self._planner.state(),
            "planner_stream": self._planner.stream.copy(),
            "copies_stream": self._model.stream.copy(),
        }

    def _restore_episode(self, state: Snapshot) -> None:
        planner, model, seed = self._planner, self._model, self._episode_seed(state["episode"])
        stored.require(state["seed"] == seed, "its seed is not its episode's")
        self._reset_game(seed)
        self._restore_game(state)
        self._played = bytearray(list(state["played"]))
        phases, ticks = state["clock"]
        clock = {"rhneat.clock_phases": phases, "rhneat.clock_ticks": ticks}
        checked = Settings().changed(clock).rhneat
        model.clock = checked.clock_phases, checked.clock_ticks
        self._begin_tick(state["episode"], seed)
        planner.restore(state["planner"])
        planner.stream[:] = stored.like(state["planner_stream"], "a random stream", planner.stream)
        model.stream[:] = stored.like(state["copies_stream"], "a random stream", model.stream)
        stored.require(state["events"] in ([], ["restart"]), "it has an unknown event")
        self._events = tuple(state["events"])
        self._lonely = stored.whole(state.get("lonely", 0), "a count", high=_LONELY_GENERATIONS)

    @abstractmethod
    def _reset_game(self, seed: int) -> None: ...

    @abstractmethod
    def _move(self, action: int) -> bool:
        """Play a tick of the real game. Returns whether the sensor has found new inputs."""

    @abstractmethod
    def _game_state(self) -> Snapshot: ...

    @abstractmethod
    def _restore_game(self, state: Snapshot) -> None:
        """Take a game that has just been reset, and its model, to where they stood."""
