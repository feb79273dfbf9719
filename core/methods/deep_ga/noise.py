"""The noise that a seed stands for: a stretch of one table, which is the same in every process.

Agents' files hold only seeds, so neither the table nor a seed's place in it may ever change.
"""

from functools import lru_cache

import numpy as np

from core.kernels import kernel
from core.methods.deep_ga.architecture import Architecture
from core.streams import normal

_STARTS = 2**20 - 3  # the places at which a stretch may begin; a prime


def first_weights(architecture: Architecture, seed: int) -> np.ndarray:
    """Normal, with a variance of 1 over each node's number of inputs. Biases are 0."""
    weights = np.zeros(architecture.weights, np.float32)
    add_noise(weights, np.array([seed]), np.ones(1))
    rest = weights
    for layer in architecture.layers:
        own, rest = np.split(rest, [layer.weights])
        own *= np.float32(1 / np.sqrt(layer.fan_in))
        own[-layer.filters :] = 0
    return weights


def add_noise(weights: np.ndarray, seeds: np.ndarray, strengths: np.ndarray) -> None:
    """Add each seed's noise times its strength, in order."""
    assert len(seeds) == len(strengths)
    starts = seeds.astype(np.int64) % _STARTS
    _add(weights, _table(len(weights)), starts, strengths.astype(np.float32))


@lru_cache(maxsize=2)
def _table(weights: int) -> np.ndarray:
    """A longer one begins as a shorter one does."""
    table = np.empty(_STARTS + weights, np.float32)
    _fill(table, np.zeros(1, np.uint64))
    return table


@kernel(_nrt=False)
def _fill(table: np.ndarray, stream: np.ndarray) -> None:
    for place in range(len(table)):
        table[place] = normal(stream)


@kernel(_nrt=False)
def _add(weights: np.ndarray, table: np.ndarray, starts: np.ndarray, strengths: np.ndarray) -> None:
    for turn in range(len(starts)):
        noise, strength = table[starts[turn] :], strengths[turn]
        if strength != 0:
            for place in range(len(weights)):
                weights[place] += strength * noise[place]
