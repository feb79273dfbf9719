"""From seeds and ranks to weights, by Adam. A process goes on from the steps that it last took.

Agents' files hold only those, so this arithmetic may never change.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from core.methods.deep_ga.network import SEEDS
from core.methods.deep_ga.noise import add_noise, first_weights
from core.methods.openai_es.ascent import Ascent, Step
from core.streams import below, new_stream

_MEAN_KEPT, _SQUARES_KEPT, _EPSILON = 0.9, 0.999, 1e-8


class _Adam(NamedTuple):
    weights: np.ndarray
    mean: np.ndarray  # of the gradients, and of their squares
    squares: np.ndarray


_latest: deque[tuple[Ascent, _Adam]] = deque(maxlen=2)


def noise_seeds(seed: int, step: int, pairs: int) -> np.ndarray:
    stream = new_stream(seed, "mirrored pairs", step)
    return np.array([below(stream, SEEDS) for _ in range(pairs)])


def centre(ascent: Ascent) -> np.ndarray:
    """The weights after its steps, without a candidate's noise. They must not be changed."""
    known = [(len(own.steps), adam) for own, adam in _latest.copy() if _leads_to(own, ascent)]
    if known:
        done, adam = max(known, key=lambda each: each[0])
    else:
        weights = first_weights(ascent.architecture, ascent.seed)
        done, adam = 0, _Adam(weights, np.zeros_like(weights), np.zeros_like(weights))
    for number in range(done, len(ascent.steps)):
        adam = _stepped(adam, ascent.seed, number, ascent.steps[number])
    if not known or done < len(ascent.steps):
        _latest.append((ascent, adam))
    return adam.weights


def _leads_to(earlier: Ascent, later: Ascent) -> bool:
    is_alike = (earlier.seed, earlier.architecture) == (later.seed, later.architecture)
    return is_alike and earlier.steps == later.steps[: len(earlier.steps)]


def _stepped(adam: _Adam, seed: int, number: int, step: Step) -> _Adam:
    gradient, pulls = -step.weight_decay * adam.weights, step.pulls
    add_noise(gradient, noise_seeds(seed, number, len(pulls)), pulls / (2 * len(pulls)))
    mean = _MEAN_KEPT * adam.mean + (1 - _MEAN_KEPT) * gradient
    squares = _SQUARES_KEPT * adam.squares + (1 - _SQUARES_KEPT) * gradient * gradient
    # Both averages start at 0, which this makes up for.
    correction = (1 - _SQUARES_KEPT ** (number + 1)) ** 0.5 / (1 - _MEAN_KEPT ** (number + 1))
    change = step.learning_rate * correction * mean / (np.sqrt(squares) + _EPSILON)
    return _Adam(adam.weights + change, mean, squares)
