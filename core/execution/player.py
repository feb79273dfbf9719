"""An agent at the controls of a game, for one episode."""

import numpy as np

from core.contracts.agent import Agent, Task
from core.contracts.game import RUNNING
from core.contracts.joystick import AXES, SIGNED, Stick, require_stick
from core.contracts.observed_game import ObservedGame
from core.contracts.records import Decision, Scene, Sight
from core.errors import NeatbenchError
from core.games.classic.xor import XorGame
from core.games.names import XOR, is_atari
from core.kernels import kernel
from core.neat.network import ACTIVATIONS, Network, new_network, propagate, wire
from core.neat.pool import new_pool, put
from core.sensors.attention import Attention, input_names


def open_game(task: Task) -> ObservedGame:
    if task.grid is not None:
        from core.games.vgdl.pictured import PicturedGame

        return PicturedGame(task.game, task.grid)
    if is_atari(task.game):
        from core.games.atari.game import AtariGame

        return AtariGame(task.game, task.rules)
    if task.game == XOR:
        return XorGame()
    from core.games.gymnasium.game import open_gym

    return open_gym(task.game, task.legacy)


def output_names(game: ObservedGame, joystick: bool) -> tuple[str, ...]:
    if not joystick:
        return game.actions
    require_stick(game, "neat.joystick")
    return AXES


class Pilot:
    """A `frozen` pilot is a control: its inputs stay as they were at its first look."""

    def __init__(self, agent: Agent, game: ObservedGame, frozen: bool = False) -> None:
        genome = self._genome = agent.genome
        self._game, self._attention = game, None
        self.input_names = game.observation_names
        if bool(self.input_names) == (agent.attention is not None):
            wanted = "no attention" if self.input_names else "attention"
            raise NeatbenchError(f"An agent for {game.name} must have {wanted}.")
        if agent.attention is not None and agent.attention_parameters is not None:
            shape = game.observe().shape
            self._attention = Attention(agent.attention, shape, agent.attention_parameters)
            self.input_names = input_names(agent.attention) + game.extra_names
        inputs, outputs = int(genome.head["inputs"]), int(genome.head["outputs"])
        wanted_outputs = len(output_names(game, agent.joystick))
        if (inputs, outputs) != (len(self.input_names), wanted_outputs):
            raise NeatbenchError(
                f"The agent has {inputs} inputs and {outputs} outputs, but {game.name} takes "
                f"{len(self.input_names)} and {wanted_outputs}."
            )
        pool = new_pool(1, len(genome.nodes), len(genome.links))
        put(pool, 0, genome)
        self._network = new_network(pool)
        wire(pool, 0, self._network)
        self.values = np.zeros(len(genome.nodes))  # each node's, and so the network's memory
        self._before = np.zeros_like(self.values) if agent.recurrent else self.values
        self._inputs, self._outputs = self.values[:inputs], self.values[inputs : inputs + outputs]
        self._activation = ACTIVATIONS.index(agent.activation)
        self._is_signed = agent.activation in SIGNED
        self._stick = Stick(game.actions, agent.activation) if agent.joystick else None
        self._held = self._sense().copy() if frozen else None

    @property
    def memory(self) -> tuple[np.ndarray, np.ndarray]:
        """All that one step leaves to the next, in the network and in attention. Not copies."""
        return self.values, self._attention.memory if self._attention else np.zeros(0)

    def think(self) -> None:
        """Sense the game, and run the network once."""
        inputs = self._sense() if self._held is None else self._held
        _think(self._network, inputs, self._before, self.values, self._activation)

    def play(self) -> None:
        """Take the action that `think` chose."""
        if self._game.is_continuous:
            self._game.respond(self._amounts())
        elif self._stick:
            self._game.step(self._action())
        else:
            self._game.respond(self._outputs)

    def _sense(self) -> np.ndarray:
        game = self._game
        if self._attention is None:
            return game.observe()
        inputs = self._attention.watch(game)
        return np.append(inputs, game.observe_extras()) if game.extra_names else inputs

    def _amounts(self) -> np.ndarray:
        return (self._outputs + 1) / 2 if self._is_signed else self._outputs

    def _action(self) -> int:
        if self._stick is None:
            return int(self._outputs.argmax())
        return self._stick.action(self._outputs)

    def report(self, episode: int, seed: int) -> tuple[Scene, Decision | None]:
        """What `think` saw and chose."""
        game, sight = self._game, sight_of(self._attention) if self._attention else None
        running = game.outcome == RUNNING
        frame = game.frame_with(self._outputs) if running else game.frame()
        scene = Scene(
            episode, seed, game.ticks, game.score, game.outcome, frame,
            self.input_names, self._inputs.copy(), sight,
        )  # fmt: skip
        if not running:
            return scene, None
        amounts = game.amounts(self._amounts())
        return scene, Decision(
            self._action(), genome=self._genome, activations=self.values.copy(), amounts=amounts
        )


def sight_of(attention: Attention) -> Sight:
    """What attention made of the last picture, as a record."""
    above = attention.importance.reshape(attention.grid) - attention.importance.min()
    heat = np.rint(above / (above.max() or 1) * 255).astype(np.uint8)
    return Sight(attention.patches.copy(), heat, attention.size, attention.stride)


@kernel(_nrt=False)
def _think(
    network: Network, inputs: np.ndarray, before: np.ndarray, values: np.ndarray, activation: int
) -> None:
    for node in range(len(inputs)):
        values[node] = inputs[node]
    for node in range(len(values)):
        before[node] = values[node]
    propagate(network, before, values, activation)
