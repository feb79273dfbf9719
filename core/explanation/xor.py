"""Any genome's own answers to XOR. A run records only its champion's."""

from collections.abc import Iterator

import numpy as np

from core.contracts.game import RUNNING
from core.contracts.records import Decision, Scene
from core.execution.episode import Episode, pack_episode
from core.explanation.attribution import Thought
from core.games.classic.xor import XorGame
from core.neat.genome import Genome


def xor_episode(genome: Genome, activation: str, recurrent: bool) -> Episode:
    return pack_episode(_ticks(genome, activation, recurrent), genome)


def _ticks(
    genome: Genome, activation: str, recurrent: bool
) -> Iterator[tuple[Scene, Decision | None]]:
    game, values = XorGame(), np.zeros(len(genome.nodes))
    while True:
        state = 0, 0, game.ticks, game.score, game.outcome
        names, inputs = game.observation_names, game.observe()
        if game.outcome != RUNNING:
            yield Scene(*state, game.frame(), names, inputs), None
            return
        thought = Thought(genome, activation, inputs, values if recurrent else None)
        values, answer = thought.values, thought.values[thought.outputs]
        scene = Scene(*state, game.frame_with(answer), names, inputs)
        yield scene, Decision(0, genome=genome, activations=values)
        game.respond(answer)
