"""Attention and a whole training step, each against a bare emulator step of three frames."""

from time import thread_time
from timeit import timeit

import numpy as np
import pytest

from core.contracts.agent import Agent
from core.contracts.game import RUNNING
from core.execution.agent_file import load_agent
from core.execution.trials import Trial, game_of, play, play_and_keep
from core.games.atari.names import PAPER_GAMES
from core.methods.neat.policy import GenomePolicy
from core.methods.neat.population import Population
from core.methods.neat.settings import NeatSettings
from core.sensors.attention import Attention
from core.sensors.attention_sensor import AttentionSensor
from core.sensors.settings import AttentionSettings
from tests.games.specs import spec
from tests.sensors.dense import dense_importance
from tests.sensors.untrained import first_parameters

PAPER, STEPS = AttentionSettings(), 600


def beside_emulator(function, game, actions):
    """The least CPU seconds a step of `function`, and of the bare emulator.

    They take turns, so that a slow spell of the machine cannot fall on only one.
    """

    def emulate():
        game.reset(0)
        for action in actions:
            for _ in range(3):
                game._ale.act(game._codes[action])

    rounds = [
        [timeit(each, "gc.enable()", thread_time, 1) for each in (function, emulate)]
        for _ in range(7)
    ]
    return np.min(rounds, axis=0) / len(actions)


def parameters(spread):
    """First weights, or those that CMA-ES reaches by moving each by about `spread`."""
    moves = np.random.default_rng(1).normal(0, spread, PAPER.parameter_count)
    return first_parameters(PAPER, 0) + moves


@pytest.mark.parametrize("spread", [0, 0.3])
@pytest.mark.parametrize("name", PAPER_GAMES)
def test_attention_is_cheaper_than_an_emulator_step(name, spread):
    game, rng, actions, pictures = game_of(spec(name)), np.random.default_rng(0), [], []
    game.reset(0)
    while game.outcome == RUNNING and len(actions) < STEPS:
        actions.append(int(rng.integers(len(game.actions))))
        game.step(actions[-1])
        pictures.append(game.observe().copy())
    attention = Attention(PAPER, pictures[0].shape, weights := parameters(spread))
    ours, bare = beside_emulator(lambda: [*map(attention.sense, pictures)], game, actions)

    shortfall = 0.0
    for picture in pictures[::20]:
        attention.sense(picture)
        exact = dense_importance(PAPER, picture, weights)
        top = np.sort(exact)[::-1][: PAPER.patches]
        shortfall = max(shortfall, (np.abs(top - exact[attention.patches]) / top[0]).max())
    print(
        f"\n{name}, spread {spread}: attention {1e6 * ours:.0f} µs, emulator {1e6 * bare:.0f} µs, "
        f"ratio {ours / bare:.2f}; picked patches within {shortfall:.0e} of the dense formula's"
    )
    assert ours < bare and shortfall < 1e-4


def paper_agent(name):
    game = game_of(task := spec(name))
    population = Population(neat := NeatSettings(), 21, len(game.actions), seed=0)
    population.breed(neat, 0)
    return Agent(
        task,
        GenomePolicy(population.genomes[0], "sigmoid", True),
        AttentionSensor(PAPER, parameters(0.3)),
    )


@pytest.mark.parametrize("agent_for", [paper_agent, load_agent])
@pytest.mark.parametrize("name", PAPER_GAMES)
def test_a_training_step_costs_at_most_two_emulator_steps(name, agent_for):
    game = game_of((agent := agent_for(name)).game)
    episode = play_and_keep(trial := Trial(agent, 0, max_steps=STEPS))
    ours, bare = beside_emulator(lambda: play(trial), game, episode.actions)
    size = sum(map(len, episode.pictures + episode.importance)) / len(episode)
    print(
        f"\n{name}, {agent_for.__name__}: training step {1e6 * ours:.0f} µs, "
        f"emulator {1e6 * bare:.0f} µs, ratio {ours / bare:.2f}; {size:.0f} bytes a kept frame"
    )
    assert ours <= 2 * bare
