"""A planner playing a game, one generation or one action at each step."""

from concurrent.futures import Executor
from dataclasses import replace
from time import perf_counter

from core import stored
from core.contracts.game import RUNNING
from core.contracts.method import PlannerMethod
from core.contracts.records import Decision, Generation, Scene
from core.execution.workers import Workers
from core.parameters import values_of
from core.runs.playing import PlayingRun
from core.runs.records import Edit, Moment, Setup
from core.runs.run import Snapshot
from core.runs.sources import Sources
from core.streams import derive, new_stream

_UNLIMITED = 2**62
_MOST_CLOCK_INPUTS = 1000


class PlanningRun(PlayingRun):
    """Each decision is played for the model's `repeat` ticks, during which nothing is sensed."""

    _thinking: bool
    _calls: int  # spent in this tick
    _seconds: float

    def __init__(
        self, sources: Sources, setup: Setup | None, workers: int | Executor, genomes: bool
    ) -> None:
        super().__init__(settings := sources.settings)
        game, method, seed = sources.game, settings.method, settings.run.seed
        assert isinstance(method, PlannerMethod)
        self._own_workers, executor = None, None
        if isinstance(workers, Executor):
            executor = workers
        elif count := workers if method.max_workers is None else min(workers, method.max_workers):
            self._own_workers = executor = Workers(count)  # which start only if they get a job
        extensions, stream = self._extensions(), new_stream(seed, "copies")
        self._model = model = game.open_model(
            settings, sources.files, stream, extensions, executor, method.reads_inputs
        )
        self._game, self._notices = model.game, game.notices()  # for the next moment
        self.setup = replace(
            setup
            or Setup(settings.stored(), game.title, False, (), game.look(model), sources.files),
            actions=model.game.actions,
        )
        try:
            self._planner = method.create(model, settings, new_stream(seed, "planner"), extensions)
            self._planner.shows_genomes = genomes
            self.setup = replace(
                self.setup, substrate=self._planner.substrate, outputs=self._planner.outputs
            )
            self._configure()
            self._begin_episode(0)
            if self._own_workers is not None:
                model.prepare(self._own_workers.count)
        except BaseException:
            self.close()
            raise

    @property
    def can_snapshot(self) -> bool:
        return not (self._thinking or self._repeats)

    def close(self) -> None:
        if self._own_workers is not None:
            self.finished |= bool(self._own_workers.pids)  # it cannot go on without them
            self._own_workers.close()

    def _advance(self, edits: tuple[Edit, ...]) -> Moment:
        orders = {edit.key: edit.value for edit in edits} if edits else {}
        if "action" in orders:
            return self._play(Decision(int(orders["action"]), by_player=True), edits)
        if self._repeats:
            return self._play(self._decision, edits)
        started = perf_counter()
        if not self._thinking:
            if found := self._look_ahead(started):
                return self._play(found, edits)
            self._thinking = True
            self._planner.begin(self.generation)
        if not self._has_thought or not ("calls" in orders or self._budget_is_spent()):
            if scored := self._think(started):
                self.generation += 1
                return self._moment(self.generation - 1, edits, scored=scored)
        elif self._budget.budget_unit == "milliseconds" and "calls" not in orders:
            edits += (Edit(self.tick, self.generation, "calls", self._calls),)
            self.edits.append(edits[-1])
        decision = self._planner.decide()
        self._seconds += perf_counter() - started
        return self._play(decision, edits)

    def _configure(self) -> None:
        self._budget = values_of(self.settings.planner)
        self._planner.configure(self.settings)
        self._model.configure(self.settings)

    def _episode_seed(self, episode: int) -> int:
        # The first episode's seed is the run's, so that it means what it means in GVGAI.
        seed = self.settings.run.seed
        return ((derive(seed, "episode", episode) if episode else seed) + 2**31) % 2**32 - 2**31

    def _reset_game(self, episode: int) -> int:
        self._model.reset(seed := self._episode_seed(episode))
        self._played = bytearray()  # this episode's actions
        self._decisions = 0  # those that have been played out in this episode
        self._repeats = 0  # ticks for which the last decision is still to be played
        return seed

    def _begin_episode(self, episode: int) -> None:
        seed = self._reset_game(episode)
        self._set_clock()
        self._begin_tick(episode, seed)
        self._planner.restart()
        self._events: tuple[str, ...] = ()

    def _set_clock(self) -> bool:
        """Returns whether the number of inputs changed."""
        before, self._model.clock = self._model.clock, self._planner.clock
        return self._model.clock[0] != before[0]

    def _begin_tick(self, episode: int, seed: int) -> None:
        game, model = self._game, self._model
        if not self._repeats:
            model.look(self._decisions)
        self.scene = Scene(
            episode, seed, game.ticks, game.score, game.outcome, game.frame(),
            model.input_names, model.inputs, model.sight,
        )  # fmt: skip
        self._thinking = self._has_thought = False
        self._generations = self._calls = 0
        self._seconds = 0.0

    def _budget_is_spent(self) -> bool:
        planner = self._budget
        if planner.hold:
            return False
        if planner.budget_unit == "calls":
            return self._calls + planner.rollout_length > planner.calls
        if planner.budget_unit == "generations":
            return self._generations >= planner.generations
        if self._script and self._script[0].tick == self.tick:
            return False  # a replay ends the tick where the clock ended it before
        return 1000 * self._seconds * (1 + 1 / max(self._generations, 1)) > planner.milliseconds

    def _look_ahead(self, started: float) -> Decision | None:
        planner, model = self._budget, self._model
        if planner.hold or not (planner.search or planner.safety):
            return None
        model.calls_left = allowed = max(planner.calls - planner.rollout_length, 0)
        found = model.look_ahead()
        self._calls = allowed - model.calls_left
        self._notices, model.notices = self._notices + model.notices, ()
        if found:
            self._population, self._seconds = None, perf_counter() - started
        return found

    def _think(self, started: float) -> Generation | None:
        planner = self._budget
        limited = planner.budget_unit == "calls" and not planner.hold
        allowed = self._model.calls_left = planner.calls - self._calls if limited else _UNLIMITED
        self._population, self._has_thought = self._planner.think(self.generation), True
        if not planner.hold:
            self._generations += 1
            self._calls += allowed - self._model.calls_left
            self._seconds += perf_counter() - started
        return self._population

    def _play(self, decision: Decision, edits: tuple[Edit, ...]) -> Moment:
        if decision.by_player:
            self._repeats = 1
            if not self._thinking:
                self._population = None  # its rollouts start from an earlier scene
        elif not self._repeats:
            self._decision, self._repeats = decision, self._model.repeat
        else:
            decision = replace(decision)  # the last tick's is in a moment already
        decision.model_calls, decision.seconds = self._calls, self._seconds
        moment = self._moment(self.generation, edits, decision=decision)
        inputs_changed = self._model.play(decision.action)
        self._played.append(decision.action)
        self.tick += 1
        is_running = self._game.outcome == RUNNING
        self._repeats = self._repeats - 1 if is_running else 0
        if not self._repeats:
            self._decisions += 1
            inputs_changed |= is_running and self._set_clock()
        self._begin_tick(self.scene.episode, self.scene.seed)
        if inputs_changed and self._planner.take_new_inputs():
            self._events = ("restart",)
        return moment

    def _moment(
        self,
        generation: int,
        edits: tuple[Edit, ...],
        scored: Generation | None = None,
        decision: Decision | None = None,
    ) -> Moment:
        events, notices = self._events, self._notices + self._planner.notices
        if events or notices:
            self._events = self._notices = self._planner.notices = ()
        return Moment(
            self.tick, generation, self.scene, decision, scored, self._population, None, None,
            edits, events, notices,
        )  # fmt: skip

    def _episode_state(self) -> Snapshot:
        return self._model.state() | {
            "seed": self.scene.seed,
            "played": bytes(self._played),
            "moves": self._decisions,
            "events": list(self._events),
            "clock": list(self._model.clock),
            "planner": self._planner.state(),
            "planner_stream": self._planner.stream.copy(),
            "copies_stream": self._model.stream.copy(),
        }

    def _restore_episode(self, state: Snapshot) -> None:
        planner, model, seed = self._planner, self._model, self._reset_game(state["episode"])
        stored.require(state["seed"] == seed, "its seed is not its episode's")
        self._play_again(self._game, state["played"], model.play)
        self._played = bytearray(list(state["played"]))
        self._decisions = stored.whole(
            state["moves"], "the number of moves", high=len(self._played)
        )
        model.restore(state)
        phases, ticks = state["clock"]
        model.clock = (
            stored.whole(phases, "the clock", high=_MOST_CLOCK_INPUTS),
            stored.whole(ticks, "the clock", low=1),
        )
        self._begin_tick(state["episode"], seed)
        planner.restore(state["planner"])
        planner.stream[:] = stored.like(state["planner_stream"], "a random stream", planner.stream)
        model.stream[:] = stored.like(state["copies_stream"], "a random stream", model.stream)
        stored.require(state["events"] in ([], ["restart"]), "it has an unknown event")
        self._events = tuple(state["events"])
