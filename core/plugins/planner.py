"""A plugin's planner, and the forward model as it sees one."""

import numbers
import reprlib
from collections.abc import Callable, Generator, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.contracts.forward_model import ForwardModel
from core.contracts.method import PLANS
from core.contracts.planner import Planner
from core.contracts.records import Decision, Generation, Rollouts
from core.contracts.settings import SettingsView
from core.errors import NeatbenchError
from core.execution.ranking import fittest
from core.plugins.call import Call
from core.plugins.memory import Metrics, plain
from core.streams import generator


class Model:
    """What a planner's function is given. docs/plugins.md describes its members."""

    __slots__ = ("_batches", "_metrics", "_model", "_reads_inputs", "actions", "memory", "state")

    def __init__(self, model: ForwardModel, reads_inputs: bool) -> None:
        self.actions, self.state = model.game.actions, model.view
        self.memory: dict[str, Any] = {}  # lasts for the episode
        self._model, self._reads_inputs, self._metrics = model, reads_inputs, Metrics()
        self._batches: list[tuple[np.ndarray, Rollouts, int]] = []  # since the last yield

    @property
    def length(self) -> int:
        return self._model.length

    @property
    def inputs(self) -> np.ndarray:
        self._require_inputs()
        return self._model.inputs.copy()

    @property
    def input_names(self) -> tuple[str, ...]:
        self._require_inputs()
        return self._model.input_names

    def roll_out(self, plans: ArrayLike) -> np.ndarray:
        """Play each row of actions from now, and return its fitness; -inf past the budget."""
        model, length, rows = self._model, self.length, np.asarray(plans)
        if rows.ndim != 2 or not 1 <= rows.shape[1] <= length:
            raise NeatbenchError(
                f"roll_out takes a list of plans of 1 to {length} actions each (model.length), "
                f"not the shape {rows.shape}."
            )
        if rows.dtype.kind not in "iu" or ((rows < 0) | (rows >= len(self.actions))).any():
            raise NeatbenchError(f"An action is a whole number from 0 to {len(self.actions) - 1}.")
        model.length = rows.shape[1]
        try:
            fitness, rollouts = model.new_batch(len(rows))
            count = model.run_plans(
                np.array(rows, np.int8, order="C"), 0, len(rows), fitness, rollouts
            )
        finally:
            model.length = length
        return self._keep(fitness, rollouts, count)

    def steer(self, networks: Iterable[Callable[[np.ndarray], int]]) -> np.ndarray:
        """Let each function of the inputs choose a rollout's actions. Returns as `roll_out`."""
        self._require_inputs()
        steerings = [partial(self._checked_action, network) for network in networks]
        return self._keep(*self._model.run_steered(steerings))

    def record(self, **metrics: float) -> None:
        """Numbers to chart and export with this generation, by name."""
        self._metrics.add(metrics)

    def _require_inputs(self) -> None:
        if not self._reads_inputs:
            raise NeatbenchError("A planner that reads inputs says so: @planner(inputs=True).")

    def _checked_action(self, network: Callable[[np.ndarray], int], inputs: np.ndarray) -> int:
        action = network(inputs.copy())
        if not _is_action(action, len(self.actions)):
            raise NeatbenchError(
                f"A network gave {reprlib.repr(action)}, and an action is a whole number from 0 "
                f"to {len(self.actions) - 1}."
            )
        return int(action)

    def _keep(self, fitness: np.ndarray, rollouts: Rollouts, count: int) -> np.ndarray:
        if count:
            self._batches.append((fitness, rollouts, count))
        return np.where(np.isnan(fitness), -np.inf, fitness)

    def _take(self) -> tuple[np.ndarray, Rollouts]:
        """All that was played since the last call, as one batch."""
        batches, self._batches = self._batches, []
        fitness, joined = self._model.new_batch(sum(count for *_, count in batches))
        row = 0
        for values, rollouts, count in batches:
            rows, length = slice(row, row := row + count), rollouts.actions.shape[1]
            fitness[rows], joined.lengths[rows] = values[:count], rollouts.lengths[:count]
            joined.actions[rows, :length] = rollouts.actions[:count]
            joined.paths[rows, : length + 1] = rollouts.paths[:count]
        return fitness, joined


class PluginPlanner(Planner):
    """Calls the function anew in each tick, and again if an edit reaches it within one."""

    def __init__(
        self,
        model: ForwardModel,
        settings: SettingsView,
        stream: np.ndarray,
        call: Call,
        reads_inputs: bool,
    ) -> None:
        super().__init__(model, settings, stream)
        self._call, self._view = call, Model(model, reads_inputs)

    def restart(self) -> None:
        self._view.memory = {}

    def begin(self, generation: int) -> None:
        self._called_with: object = None
        self._answers: Generator[Any, None, Any] | None = None
        self._action: int | None = None
        self._best_paths: dict[int, tuple[float, np.ndarray]] = {}  # by first action

    def think(self, generation: int) -> Generation | None:
        if (given := (self._call.values, self.model.length)) != self._called_with:
            self._called_with, self._answers = given, None
            answer = self._call(self._view, generator(self.stream))
            if isinstance(answer, Generator):
                self._answers = answer
            else:
                self._accept(answer)
        if self._answers is not None:
            self._resume(self._answers)
        fitness, rollouts = self._view._take()
        if not len(fitness):
            return None
        for row, (value, first) in enumerate(
            zip(fitness.tolist(), rollouts.actions[:, 0].tolist(), strict=True)
        ):
            if first not in self._best_paths or value > self._best_paths[first][0]:
                self._best_paths[first] = value, rollouts.path(row)
        species, best = np.zeros(len(fitness), np.int32), fittest(fitness, self.stream)
        return Generation(
            generation,
            PLANS.name,
            fitness,
            species,
            best,
            rollouts=rollouts,
            metrics=self._view._metrics.take(),
        )

    def decide(self) -> Decision:
        if self._action is None:
            raise self._call.mistake("ended without an action")
        self._view.memory = self._plain(self._view.memory)  # so a fork finds what this run finds
        return Decision(self._action, path=self._best_paths.get(self._action, (0, None))[1])

    def state(self) -> dict[str, Any]:
        return {"memory": self._plain(self._view.memory)}

    def restore(self, state: dict[str, Any]) -> None:
        self._view.memory = self._plain(state["memory"])

    def _resume(self, answers: Any) -> None:
        answer, has_ended = self._call.resume(answers)
        if not has_ended:
            self._accept(answer, answers.gi_frame.f_lineno)
        elif answer is not None:
            self._accept(answer)

    def _accept(self, action: Any, line: int | None = None) -> None:
        count = self.model.action_count
        if not _is_action(action, count):
            allowed = f"an action is a whole number from 0 to {count - 1}"
            raise self._call.mistake(f"gave {reprlib.repr(action)}, and {allowed}", line)
        self._action = int(action)

    def _plain(self, data: Any) -> Any:
        return plain(data, self._call, "model")


def _is_action(action: Any, count: int) -> bool:
    return isinstance(action, numbers.Integral) and 0 <= int(action) < count
