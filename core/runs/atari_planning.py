"""A planner playing an Atari game, with snapshots of the emulator as its forward model."""

from concurrent.futures import Executor
from dataclasses import replace

from core import stored
from core.contracts.agent import Task
from core.contracts.game import RUNNING
from core.contracts.records import Decision
from core.errors import NeatbenchError
from core.execution.workers import Workers
from core.games.atari.forward_model import AtariModel, Eyes
from core.games.atari.game import INEXACT, AtariGame
from core.games.atari.pretrained_attention import attention_files, read_attention
from core.games.names import atari_roms, task_id, task_title
from core.games.vgdl.state_view import PictureState
from core.runs.planning import PlanningRun
from core.runs.records import Edit, Moment, Setup
from core.runs.run import Snapshot
from core.runs.settings import Settings
from core.sensors.attention import first_parameters
from core.streams import derive, new_stream

_MOST_WORKERS = {"random": 0, "mcts": 1}  # the tree needs each result before its next rollout


class AtariPlanningRun(PlanningRun):
    """Each decision is played for `lookahead.repeat` ticks, during which nothing is sensed.

    `workers` is a number of processes, 0 to roll out in this one, or an executor to borrow.
    """

    _game: AtariGame
    _model: AtariModel

    def __init__(
        self, settings: Settings, setup: Setup | None, workers: int | Executor, genomes: bool
    ) -> None:
        name = task_id(settings.run.game)
        if atari_roms()[name] in INEXACT:
            raise NeatbenchError(
                f"{name} has no forward model, since its emulator does not go on exactly from a "
                f"snapshot. Train an agent on it: neatbench train {name}"
            )
        if part := settings.part("sensor") or settings.part("heuristic"):
            raise NeatbenchError(f"The {part.kind} {part.name} reads grid games, not Atari games.")
        settings = settings.changed({"run.game": name})
        files = setup.files if setup else attention_files(settings)
        game, eyes = AtariGame(name, settings.atari), _eyes(settings, files)
        setup = replace(
            setup or Setup(settings.stored(), task_title(name), False, (), files=files),
            actions=game.actions,
        )
        self._own, executor = None, None
        if isinstance(workers, Executor):
            executor = workers
        elif count := min(workers, _MOST_WORKERS.get(settings.run.agent, workers)):
            self._own = executor = Workers(count)
        stream = new_stream(settings.run.seed, "copies")
        model = AtariModel(game, Task(name, settings.atari), eyes, executor, stream)
        try:
            super().__init__(settings, game, model, setup, genomes)
            if self._own is not None:
                model.prepare(self._own.count)
        except BaseException:
            self.close()
            raise

    @property
    def can_snapshot(self) -> bool:
        return super().can_snapshot and not self._repeats

    def close(self) -> None:
        if self._own is not None:
            self._own.close()
        self.finished = True

    def _plugin_state(self) -> PictureState:
        return PictureState(self._game)

    def _configure(self) -> None:
        super()._configure()
        self._model.repeat = self.settings.lookahead.repeat
        self._model.life_cost = self.settings.lookahead.life_cost

    def _advance(self, edits: tuple[Edit, ...]) -> Moment:
        if self._repeats and not any(edit.key == "action" for edit in edits):
            return self._play(self._decision, edits)
        return super()._advance(edits)

    def _play(self, decision: Decision, edits: tuple[Edit, ...]) -> Moment:
        if decision.by_player:
            self._repeats = 1
        elif not self._repeats:
            self._decision, self._repeats = decision, self._model.repeat
        return super()._play(decision, edits)

    def _move(self, action: int) -> bool:
        self._game.step(action)
        self._repeats = self._repeats - 1 if self._game.outcome == RUNNING else 0
        self._model.moves += not self._repeats
        return False

    def _look(self) -> tuple[str, ...]:
        return self.scene.input_names if self._repeats else super()._look()

    def _set_clock(self) -> bool:
        return not self._repeats and super()._set_clock()

    def _reset_game(self, seed: int) -> None:
        self._game.reset(seed)
        self._model.forget()
        self._repeats = 0  # ticks for which the last decision is still to be played

    def _game_state(self) -> Snapshot:
        model = self._model
        return {"moves": model.moves, "seen": model.memory_before}

    def _restore_game(self, state: Snapshot) -> None:
        game, model = self._game, self._model
        self._play_again(game, state["played"], game.step)
        model.moves = stored.whole(state["moves"], "the number of moves", high=game.ticks)
        model.memory[:] = stored.finite(state["seen"], "attention's memory", model.memory.shape)


def _eyes(settings: Settings, files: dict[str, str]) -> Eyes | None:
    if not settings.plans_by_sight:
        return None
    seed = derive(settings.run.seed, "untrained attention")
    return read_attention(files) or (settings.attention, first_parameters(settings.attention, seed))
