"""Two fitness functions as games. Try: neatbench --game ring --plugin examples/bits.py"""

import numpy as np

from core import parameter, task


@task(inputs=2, outputs=1)
def parity(network, rng):
    """Whether an odd number of bits is set."""
    return -sum((network.activate((a, b))[0] - (a ^ b)) ** 2 for a in (0, 1) for b in (0, 1))


def accuracy(network, rng, radius):
    points = rng.uniform(-1, 1, (200, 2))
    return np.mean([(network.activate(p)[0] > 0.5) == (p @ p < radius**2) for p in points])


def answers(network, rng):
    sides = np.linspace(-1, 1, 48)
    return np.array([[network.activate((x, y))[0] for x in sides] for y in sides])


@task(inputs=["x", "y"], outputs=["inside"], unseen=accuracy, picture=answers)
def ring(network, rng, radius=parameter(0.8, "The circle's.", within=(0.1, 1.0))):
    """Whether a point lies inside a circle."""
    points = rng.uniform(-1, 1, (60, 2))
    return -np.mean([(network.activate(p)[0] - (p @ p < radius**2)) ** 2 for p in points])
