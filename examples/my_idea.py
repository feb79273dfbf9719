"""A plugin with one of each kind of part. docs/plugins.md explains it."""

import numpy as np

from core import heuristic, mutation, parameter, planner, sensor


def way_to(state, name):
    """How far across and down the nearest sprite of a type is."""
    x, y = state.avatar
    ways = [(across - x, down - y) for across, down in state.sprites(name)]
    return min(ways, key=lambda way: abs(way[0]) + abs(way[1]), default=(0, 0))


@heuristic
def hungry(
    state,
    food=parameter("fruit", "The sprite type to head for."),
    pull=parameter(0.02, "Score lost for each cell to the nearest food.", within=(0, 1)),
):
    """The score, less the distance to the nearest food."""
    across, down = way_to(state, food)
    return state.value - pull * (abs(across) + abs(down))


@sensor
def compass(state, goal=parameter("fruit", "The sprite type to point at.")):
    """Which way the nearest goal lies."""
    across, down = way_to(state, goal)
    return {"left": across < 0, "right": across > 0, "up": down < 0, "down": down > 0, "bias": 1}


@mutation
def flip(genome, rng, chance=parameter(0.1, "Chance that a weight changes sign.", within=(0, 1))):
    """Turns excitation into inhibition, and back."""
    genome.weights[rng.random(len(genome.weights)) < chance] *= -1


@planner
def cross_entropy(
    model,
    rng,
    plans=parameter(12, "Plans drawn in each generation.", within=(2, 100)),
    rate=parameter(0.5, "How far the odds move towards the best plan.", within=(0, 1)),
):
    """Draws plans from odds for each step, which move towards the best plan so far."""
    choices = len(model.actions)
    odds = np.full((model.length, choices), 1 / choices)
    best, highest = None, -np.inf
    while True:
        drawn = rng.multinomial(1, odds, size=(plans, model.length)).argmax(axis=2)
        fitness = model.roll_out(drawn)
        if fitness.max() > highest:
            best, highest = drawn[fitness.argmax()], fitness.max()
        odds += rate * (np.eye(choices)[best] - odds)
        yield best[0]
