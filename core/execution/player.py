"""An agent playing a game, for one episode."""

import numpy as np

from core.contracts.agent import Agent, input_names
from core.contracts.game import RUNNING
from core.contracts.joystick import Stick, output_names
from core.contracts.observed_game import ObservedGame
from core.contracts.records import Decision, Scene
from core.errors import NeatbenchError
from core.neat.activations import SIGNED


def fitted_names(agent: Agent, game: ObservedGame) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those of an agent's inputs and outputs. Raises NeatbenchError if it does not fit the game."""
    if bool(game.observation_names) == (agent.sensor is not None):
        wanted = "no attention" if game.observation_names else "attention, or another sensor"
        raise NeatbenchError(f"An agent for {game.name} must have {wanted}.")
    inputs, outputs = input_names(agent.sensor, game), output_names(game, agent.policy.joystick)
    if agent.policy.shape != (len(inputs), len(outputs)):
        raise NeatbenchError(
            "The agent has {} inputs and {} outputs, but {} takes {} and {}.".format(
                *agent.policy.shape, game.name, len(inputs), len(outputs)
            )
        )
    return inputs, outputs


class Player:
    """A `frozen` player is a control: its inputs stay as they were at its first look."""

    def __init__(self, agent: Agent, game: ObservedGame, frozen: bool = False) -> None:
        self._game, self._policy = game, (policy := agent.policy)
        self.input_names, self.output_names = fitted_names(agent, game)
        self._sensor = agent.sensor
        self._reader = None if agent.sensor is None else agent.sensor.start(game)
        self._shown_names = () if agent.sensor and agent.sensor.is_whole else self.input_names
        self._controller = game.controller_for(policy)
        self._is_signed = policy.network.activation in SIGNED
        self._stick = Stick(game.actions, self._is_signed) if policy.joystick else None
        self._held = self._sense().copy() if frozen else None

    @property
    def memory(self) -> tuple[np.ndarray, np.ndarray]:
        """All that one step leaves to the next, in the policy and in the sensor. Not copies."""
        return self._controller.values, self._reader.memory if self._reader else np.zeros(0)

    def think(self) -> None:
        """Sense the game, and run the policy once."""
        self._outputs = self._controller.act(self._sense() if self._held is None else self._held)

    def play(self) -> None:
        """Take the action that `think` chose."""
        if self._game.is_continuous:
            self._game.respond(self._amounts())
        elif self._stick:
            self._game.step(self._action())
        else:
            self._game.respond(self._outputs)

    @property
    def is_plain(self) -> bool:
        """Whether the game's numbers go straight to the policy, so that it can `play_out`."""
        return self._reader is None and self._stick is None and self._held is None

    def play_out(self, max_steps: int) -> None:
        """`think` and `play` to the end, with less work between steps."""
        self._game.play_out(self._controller.act, self._is_signed, max_steps)

    def report(self, episode: int, seed: int) -> tuple[Scene, Decision | None]:
        """What `think` saw and chose."""
        game, values = self._game, self._controller.values.copy()
        if self._policy.graph is None:  # no view draws its other nodes
            values = values[: len(self._shown_names)].copy()
        running = game.outcome == RUNNING
        frame = game.frame_with(self._outputs) if running else game.frame()
        inputs = values[: len(self._shown_names)]
        scene = Scene(
            episode, seed, game.ticks, game.score, game.outcome, frame, self._shown_names,
            inputs, self._reader.sight() if self._reader else None,
            self._sensor.reconstruct(inputs) if self._sensor else None,
        )  # fmt: skip
        if not running:
            return scene, None
        genome, amounts = self._policy.shown, game.amounts(self._amounts())
        return scene, Decision(self._action(), genome=genome, activations=values, amounts=amounts)

    def _sense(self) -> np.ndarray:
        return self._reader.read(self._game) if self._reader else self._game.observe()

    def _amounts(self) -> np.ndarray:
        return (self._outputs + 1) / 2 if self._is_signed else self._outputs

    def _action(self) -> int:
        if self._stick is None:
            return int(self._outputs.argmax())
        return self._stick.action(self._outputs)
