"""A planner playing a grid game."""

from core import stored
from core.contracts.game import RUNNING
from core.games.vgdl.game import GridGame
from core.games.vgdl.object_sensor import ObjectSensor
from core.games.vgdl.rollouts import GridModel
from core.games.vgdl.state_view import GridState
from core.plugins.model import PluginModel
from core.plugins.sensor import PluginSensor
from core.runs.planning import PlanningRun
from core.runs.records import Setup
from core.runs.run import Snapshot
from core.runs.settings import Settings
from core.streams import new_stream


class GridPlanningRun(PlanningRun):
    _game: GridGame
    _model: GridModel

    def __init__(self, settings: Settings, game: GridGame, setup: Setup, genomes: bool) -> None:
        calls = {part.kind: self._call(part) for part in settings.parts}
        sensor, heuristic = calls.get("sensor"), calls.get("heuristic")
        self._sensor = PluginSensor(game, sensor) if sensor else ObjectSensor(game)
        stream = new_stream(settings.run.seed, "copies")
        if sensor or heuristic:
            twin = GridGame(setup.files["rules"], setup.files["level"], name=game.name)
            model: GridModel = PluginModel(game, twin, self._sensor, heuristic, stream)
        else:
            model = GridModel(game, self._sensor, stream)
        super().__init__(settings, game, model, setup, genomes)

    def _plugin_state(self) -> GridState:
        return GridState(self._game, self._sensor)

    def _reset_game(self, seed: int) -> None:
        self._game.reset(seed)
        self._sensor.reset()
        self._sensor.refresh()
        self._model.trail.fill(0)

    def _move(self, action: int) -> bool:
        self._model.mark_place()
        self._game.step(action)
        return self._game.outcome == RUNNING and self._sensor.refresh()

    def _game_state(self) -> Snapshot:
        return {"trail": self._model.trail.copy()}

    def _restore_game(self, state: Snapshot) -> None:
        self._play_again(self._game, state["played"], self._move)
        trail = stored.finite(state["trail"], "the avatar's trail", self._model.trail.shape)
        stored.require((trail >= 0).all(), "the avatar's trail is negative")
        self._model.trail[:] = trail
