"""A plugin's planner, and the forward model as it sees one."""

import numbers
import reprlib
from collections.abc import Generator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.contracts.forward_model import ForwardModel
from core.contracts.planner import Planner, fittest
from core.contracts.records import Decision, Generation, Rollouts
from core.errors import NeatbenchError
from core.games.vgdl.state_view import State
from core.plugins.call import Call
from core.streams import generator


class Model:
    __slots__ = ("_batches", "_model", "actions", "memory", "state")

    def __init__(self, model: ForwardModel, actions: tuple[str, ...], state: State) -> None:
        self.actions, self.state = actions, state
        self.memory: dict[str, Any] = {}  # lasts for the episode
        self._model = model
        self._batches: list[tuple[np.ndarray, Rollouts, int]] = []  # since the last yield

    @property
    def length(self) -> int:
        return self._model.length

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
        call: Call,
        actions: tuple[str, ...],
        state: State,
        stream: np.ndarray,
    ) -> None:
        super().__init__(model, None, stream)
        self._call, self._view = call, Model(model, actions, state)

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
        return Generation(generation, "plans", fitness, species, best, rollouts=rollouts)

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
        def next_answer() -> tuple[Any, bool]:
            try:
                return next(answers), False
            except StopIteration as end:
                return end.value, True

        answer, has_ended = self._call.guarded(next_answer)
        if not has_ended:
            self._accept(answer, answers.gi_frame.f_lineno)
        elif answer is not None:
            self._accept(answer)

    def _accept(self, action: Any, line: int | None = None) -> None:
        count = self.model.action_count
        if not isinstance(action, numbers.Integral) or not 0 <= int(action) < count:
            allowed = f"an action is a whole number from 0 to {count - 1}"
            raise self._call.mistake(f"gave {reprlib.repr(action)}, and {allowed}", line)
        self._action = int(action)

    def _plain(self, data: Any) -> Any:
        """A copy, if a snapshot would give this data back unchanged."""
        if isinstance(data, np.number | np.bool_):
            data = data.item()
        if isinstance(data, np.ndarray) and data.dtype.kind in "biuf":
            return data.copy()
        if type(data) is list:
            return [self._plain(each) for each in data]
        if type(data) is dict and all(isinstance(key, str) and key != "$" for key in data):
            return {key: self._plain(each) for key, each in data.items()}
        if data is None or isinstance(data, bool | int | float | str):
            return data
        raise self._call.mistake(
            f"left {reprlib.repr(data)} in model.memory, which holds only numbers, text, arrays "
            "of numbers, lists, and dicts with text keys"
        )
