"""A plugin's fitness function as a game. Its last calls of the network are the ticks to watch."""

import inspect
import math
import reprlib
import struct
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any

import numpy as np

from core import stored
from core.contracts.agent import Agent, Controller, Policy
from core.contracts.game import CALLS, PixelFrame, VectorFrame
from core.contracts.rendered import as_picture
from core.errors import NeatbenchError
from core.execution.player import fitted_names
from core.execution.trials import ScoresWhole, Trial
from core.global_random import GlobalRandom
from core.parameters import Value
from core.plugins.call import Call
from core.plugins.parts import Part, require_source
from core.plugins.task_family import SHOWN_CALLS
from core.words import count

Act = Callable[[np.ndarray], np.ndarray]
_STATE = struct.Struct("<q")
_LEVELS = 0.0, 0.5, 1.0  # at which a control holds all outputs
_MOST_ALONE = 16  # outputs that a control also holds on alone
_FPS = 4.0


class Network:
    """What a task's function is given. It starts with a clear memory."""

    def __init__(self, act: Act, memory: np.ndarray, inputs: int) -> None:
        self._act, self._memory, self._inputs = act, memory, np.zeros(inputs)
        self.calls = 0

    def activate(self, inputs: Any) -> list[float]:
        """One number for each output. A recurrent network goes on from the call before.

        Raises:
            NeatbenchError: If there is not one number for each input.
        """
        try:
            if len(inputs) != len(self._inputs):
                raise ValueError
            self._inputs[:] = inputs
        except (TypeError, ValueError):
            wanted = count(len(self._inputs), "number")
            raise NeatbenchError(
                f"network.activate takes a list of {wanted}, not {reprlib.repr(inputs)}."
            ) from None
        self.calls += 1
        return self._act(self._inputs).tolist()

    def reset(self) -> None:
        """Clear a recurrent network's memory."""
        self._memory.fill(0)


class TaskGame(ScoresWhole):
    """In the episode to watch, the score is the function's from the first tick on."""

    is_continuous = takes_amounts = True

    def __init__(self, part: Part, values: dict[str, Value]) -> None:
        self.name, self._part, self._values, options = part.name, part, values, dict(part.options)
        self.observation_names = tuple(str(options.get("inputs")).split("\n"))
        self.actions = tuple(str(options.get("outputs")).split("\n"))
        self._random, size = GlobalRandom(), len(self.actions)
        self._constants = {f"all at {level:g}": np.full(size, level) for level in _LEVELS}
        if size > 1:
            alone = zip(self.actions[:_MOST_ALONE], np.eye(size), strict=False)
            self._constants |= {f"{name} alone": outputs for name, outputs in alone}
        self.reset(0)

    @property
    def constants(self) -> tuple[str, ...]:
        return tuple(self._constants)

    def uninterrupted(self) -> AbstractContextManager[None]:
        return self._random

    def reset(self, seed: int) -> None:
        self._seed, self._score, self._ticks, self._over = seed % 2**63, 0.0, 0, False
        self._calls = np.zeros((1, len(self.observation_names) + len(self.actions)))
        self._picture: PixelFrame | None = None

    def score_whole(self, trial: Trial) -> tuple[float, int]:
        use = "" if trial.training else "unseen"
        if isinstance(agent := trial.player, Agent):
            fitted_names(agent, self)
            controller = agent.policy.start()
            act = _frozen(controller.act) if trial.frozen else controller.act
            return self._run(use, act, controller.values)
        draws, size = np.random.default_rng([self._seed, 1]), len(self.actions)
        held = None if agent.action is None else self._constants[self.constants[agent.action]]
        self._call  # noqa: B018  (a missing plugin is no fault of a control's)
        try:
            return self._run(use, lambda _: draws.random(size) if held is None else held)
        except NeatbenchError:  # such as the logarithm of an output that is held at 0
            return math.nan, 0

    def controller_for(self, policy: Policy) -> Controller:
        """The function runs now, and the controller then gives its last calls again."""
        controller, calls = policy.start(), deque[np.ndarray](maxlen=SHOWN_CALLS)

        def act(inputs: np.ndarray) -> np.ndarray:
            outputs = controller.act(inputs)
            calls.append(controller.values.copy())
            return outputs

        self._score, _ = self._run("unseen", act, controller.values)
        if not calls:
            act(np.zeros(len(self.observation_names)))
        self._calls = np.array(calls)
        if "picture" in self._companions:
            controller = policy.start()
            drawn = self._answer("picture", self._network(controller.act, controller.values))
            try:
                self._picture = as_picture(drawn)
            except ValueError as error:
                raise self._call.mistake(f"has a wrong picture: {error}") from None
        return _Replay(self, controller.values)

    @property
    def node_values(self) -> np.ndarray:
        """Those after the call that is on show."""
        return self._calls[min(self._ticks, len(self._calls) - 1)]

    def observe(self) -> np.ndarray:
        return self.node_values[: len(self.observation_names)]

    def amounts(self, outputs: np.ndarray) -> np.ndarray:
        return self.node_values[len(self.observation_names) :][: len(self.actions)].copy()

    def step(self, action: int) -> None:
        self._go_to(self._ticks + 1)

    def respond(self, outputs: np.ndarray) -> None:
        self._go_to(self._ticks + 1)

    def _go_to(self, tick: int) -> None:
        self._ticks, self._over = tick, tick >= len(self._calls)

    def frame(self) -> VectorFrame:
        size = len(self.observation_names) + len(self.actions)
        return VectorFrame(CALLS, self.node_values[:size], self._picture, _FPS)

    def snapshot(self) -> bytes:
        """The tick alone: whoever restores it has begun the same episode."""
        return _STATE.pack(self._ticks)

    def restore(self, snapshot: bytes) -> None:
        stored.require(len(snapshot) == _STATE.size, "this is not a state of a task")
        self._go_to(stored.whole(_STATE.unpack(snapshot)[0], "the tick", high=len(self._calls)))

    @cached_property
    def _call(self) -> Call:
        require_source(self._part)
        return Call(self._part, lambda: self._values)

    @cached_property
    def _companions(self) -> dict[str, tuple[Callable[..., Any], dict[str, Value]]]:
        """Each with those of the task's parameters that it names."""
        found = {}
        for use, function in self._call.companions.items():
            names = inspect.signature(function).parameters
            found[use] = function, {key: it for key, it in self._values.items() if key in names}
        return found

    def _network(self, act: Act, memory: np.ndarray) -> Network:
        return Network(act, memory, len(self.observation_names))

    def _answer(self, use: str, network: Network) -> Any:
        rng = np.random.default_rng(self._seed)
        self._random.seed(self._seed)
        self._random.seed_entropy(self._seed)
        with self._random:
            if use not in self._companions:
                return self._call(network, rng)
            function, values = self._companions[use]
            return self._call.guarded(function, network, rng, **values)

    def _run(self, use: str, act: Act, memory: np.ndarray | None = None) -> tuple[float, int]:
        network = self._network(act, np.zeros(0) if memory is None else memory)
        fitness = self._answer(use, network)
        try:
            math.isnan(fitness)
        except (TypeError, OverflowError):
            raise self._call.mistake(
                f"returned {reprlib.repr(fitness)}, not its fitness as one number"
            ) from None
        return float(fitness), max(network.calls, 1)


class _Replay:
    def __init__(self, game: TaskGame, values: np.ndarray) -> None:
        self._game, self.values = game, np.zeros_like(values)

    def act(self, inputs: np.ndarray) -> np.ndarray:
        self.values[:] = self._game.node_values
        return self.values[len(inputs) :][: len(self._game.actions)]


def _frozen(act: Act) -> Act:
    first: list[np.ndarray] = []

    def on_first(inputs: np.ndarray) -> np.ndarray:
        if not first:
            first.append(inputs.copy())
        return act(first[0])

    return on_first
