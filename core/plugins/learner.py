"""A plugin's learner, and the training as it sees it."""

import reprlib
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core import stored
from core.contracts.agent import Agent, input_names
from core.contracts.learner import Batch, Learner, Training
from core.contracts.records import Generation
from core.contracts.settings import SettingsView, TrainingSettings
from core.contracts.work import Work
from core.errors import NeatbenchError
from core.execution.layers import Layers, fault_of
from core.execution.ranking import ranking
from core.plugins.call import Call
from core.plugins.memory import Metrics, plain
from core.plugins.method import SEARCH
from core.sensors.attention_sensor import MAX_PARAMETER, AttentionSensor, first_attention
from core.streams import generator, new_stream

MAX_CANDIDATES = 10_000


class TrainingView:
    """What a learner's function is given. docs/plugins.md describes its members."""

    def __init__(self, training: Training, activation: str) -> None:
        self._game, self._activation = training.game, activation
        self._sensor = first_attention(training) if training.game.is_pictured else None
        self._metrics, self._made = Metrics(), 0
        self.input_names = input_names(self._sensor, training.opened)
        self.output_names = training.opened.actions
        self.inputs, self.outputs = len(self.input_names), len(self.output_names)
        self.attention = None if self._sensor is None else self._sensor.weights.copy()
        start = training.start.policy if training.start else None
        self.start = [each.copy() for each in start.weights] if isinstance(start, Layers) else None
        self.memory: dict[str, Any] = {}  # lasts for the run

    def network(self, *layers: ArrayLike, attention: ArrayLike | None = None) -> Agent:
        """A candidate, with copies of these layers. On a picture it may bring its attention."""
        weights = tuple(np.array(layer, float) for layer in layers)
        if fault := fault_of(weights):
            raise NeatbenchError(f"{fault[0].upper()}{fault[1:]}.")
        policy = Layers(weights, self._activation, self._made)
        if policy.shape != (self.inputs, self.outputs):
            raise NeatbenchError(
                f"Here the first layer needs {self.inputs + 1} columns (training.inputs + 1) and "
                f"the last {self.outputs} rows (training.outputs), not {policy.shape[0] + 1} and "
                f"{policy.shape[1]}."
            )
        self._made += 1
        return Agent(self._game, policy, self._sensor_with(attention))

    def record(self, **metrics: float) -> None:
        """Numbers to chart and export with this generation, by name."""
        self._metrics.add(metrics)

    def _sensor_with(self, attention: ArrayLike | None) -> AttentionSensor | None:
        if attention is None:
            return self._sensor
        if self._sensor is None:
            raise NeatbenchError(f"{self._game.name} is seen as numbers, so it takes no attention.")
        weights, shape = np.array(attention, float), self._sensor.weights.shape
        if weights.shape != shape or not (abs(weights) <= MAX_PARAMETER).all():
            raise NeatbenchError(
                f"attention takes {shape[0]:,} numbers within ±{MAX_PARAMETER:g}, as "
                "training.attention has."
            )
        return self._sensor.with_weights(weights)


class PluginLearner(Learner):
    """Calls the function anew in each generation: `ask` runs it to its yield, `tell` to its end."""

    def __init__(self, training: Training, activation: str) -> None:
        super().__init__(training)
        self._call: Call = training.extensions.own
        self._view = TrainingView(training, activation)
        self._stream = new_stream(training.settings.run.seed, "learner")
        self._champion: Agent | None = None
        self._done = self._size = 0  # generations, and the candidates of the latest

    def configure(self, settings: SettingsView) -> None:
        self._planned = max(settings.section(TrainingSettings).generations, 1)

    @property
    def next_stage(self) -> str | None:
        return SEARCH.name if self.share_spent is not None or self._done < self._planned else None

    def ask(self, generation: int) -> Work[Batch]:
        yield from ()
        self._steps = self._call(self._view, generator(self._stream))
        if not isinstance(self._steps, Generator):
            raise self._call.mistake("does not yield its networks: write fitness = yield networks")
        candidates, has_ended = self._call.resume(self._steps)
        if has_ended:
            raise self._call.mistake("ended before it yielded any networks")
        if not (
            isinstance(candidates, Sequence)
            and 0 < len(candidates) <= MAX_CANDIDATES
            and all(isinstance(each, Agent) for each in candidates)
        ):
            raise self._call.mistake(
                f"yielded {reprlib.repr(candidates)}, not a list of 1 to {MAX_CANDIDATES:,} "
                "networks from training.network"
            )
        self._candidates, self._size = list(candidates), len(candidates)
        return Batch(self._candidates, self._done)

    def tell(self, generation: int, fitness: np.ndarray) -> Work[Generation]:
        yield from ()
        told = np.where(np.isnan(fitness), -np.inf, fitness)
        champion, has_ended = self._call.resume(self._steps, told)
        if not has_ended:
            raise self._call.mistake("yielded twice in one generation")
        if not isinstance(champion, Agent | None):
            raise self._call.mistake(
                f"returned {reprlib.repr(champion)}, not a network from training.network"
            )
        best = int(ranking(fitness)[0])
        self._keep_champion(champion or self._candidates[best])
        self._view.memory = self._plain(self._view.memory)  # so a fork finds what this run finds
        self._done += 1
        species, metrics = np.zeros(len(fitness), np.int32), self._view._metrics.take()
        return Generation(generation, SEARCH.name, fitness, species, best, metrics=metrics)

    @property
    def champion(self) -> Agent | None:
        return self._champion

    @property
    def counts(self) -> dict[str, int]:
        return {SEARCH.name: self._done}

    @property
    def workload(self) -> tuple[int, int]:
        return self._done * self._size, max(self._planned, self._done) * self._size

    def state(self) -> dict[str, Any]:
        champion: Any = self._champion
        return {
            "counts": [self._done, self._size, self._view._made],
            "stream": self._stream.copy(),
            "memory": self._plain(self._view.memory),
            "champion": champion and {
                "layers": list(champion.policy.weights),
                "number": champion.policy.number,
                "attention": champion.sensor and champion.sensor.weights,
            },
        }  # fmt: skip

    def restore(self, state: dict[str, Any]) -> None:
        view, self._champion = self._view, None
        self._done, self._size, made = (stored.whole(each, "a count") for each in state["counts"])
        self._stream[:] = stored.like(state["stream"], "a random stream", self._stream)
        stored.require(isinstance(state["memory"], dict), "its memory is not a dict")
        view.memory = self._plain(state["memory"])
        if self._done:
            champion = state["champion"]
            view._made = stored.whole(champion["number"], "the champion's number", high=made)
            self._champion = view.network(*champion["layers"], attention=champion["attention"])
        view._made = made

    def _keep_champion(self, agent: Agent) -> None:
        """A champion that is made anew from the same weights is still the same one."""
        if self._champion and self._champion.policy.identity == agent.policy.identity:
            agent = replace(agent, policy=self._champion.policy)
        self._champion = agent

    def _plain(self, data: Any) -> Any:
        return plain(data, self._call, "training")
