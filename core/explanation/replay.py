"""Any genome's own episode of an instant game. A run records only its champion's."""

from collections.abc import Iterator

import numpy as np

from core.contracts.agent import NetworkKind
from core.contracts.family import GameSpec
from core.contracts.game import RUNNING
from core.contracts.observed_game import ObservedGame
from core.contracts.records import Decision, Scene
from core.execution.episode import Episode, pack_episode
from core.explanation.attribution import ForwardPass
from core.neat.genome import Genome


def episode_of(genome: Genome, game: GameSpec, kind: NetworkKind) -> Episode:
    """Only for a game that its family says `is_instant`."""
    return pack_episode(_ticks(genome, game.open(), kind), genome)


def _ticks(
    genome: Genome, game: ObservedGame, kind: NetworkKind
) -> Iterator[tuple[Scene, Decision | None]]:
    values = np.zeros(len(genome.nodes))
    game.reset(0)
    while True:
        state = 0, 0, game.ticks, game.score, game.outcome
        names, inputs = game.observation_names, game.observe()
        if game.outcome != RUNNING:
            yield Scene(*state, game.frame(), names, inputs), None
            return
        forward = ForwardPass(genome, kind.activation, inputs, values if kind.recurrent else None)
        values, answer = forward.values, forward.values[forward.outputs]
        scene = Scene(*state, game.frame_with(answer), names, inputs)
        yield scene, Decision(int(answer.argmax()), genome=genome, activations=values)
        game.respond(answer)
