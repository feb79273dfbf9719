"""The activation functions. This is plain Python, which the kernels also compile."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, get_args

import numpy as np

# All but the last are scaled as in neat-python; the plain logistic is rhNEAT's.
Activation = Literal["sigmoid", "tanh", "relu", "sin", "gauss", "clamped", "logistic"]
ACTIVATIONS: tuple[str, ...] = get_args(Activation)
SIGMOID, TANH, RELU, SIN, GAUSS, CLAMPED, LOGISTIC = range(7)
SIGNED = ("tanh", "sin", "clamped")  # those that run from −1 to 1, not from 0
# relu in a loop can grow without end. This leaves room for sums, also in a recording's float32.
RELU_LIMIT = 1e30


def activate(z: Any, activation: int) -> Any:
    """The value for a sum, or for an array of sums. `activation` is a place in ACTIVATIONS."""
    if activation == LOGISTIC:
        return 1.0 / (1.0 + np.exp(-z))
    if activation == SIGMOID:
        return 1.0 / (1.0 + np.exp(-np.fmax(-60.0, np.fmin(60.0, 5.0 * z))))
    if activation == TANH:
        return np.tanh(2.5 * z)
    if activation == RELU:
        return np.fmin(np.fmax(0.0, z), RELU_LIMIT)
    if activation == SIN:
        return np.sin(np.fmax(-60.0, np.fmin(60.0, 5.0 * z)))
    if activation == GAUSS:
        return np.exp(-5.0 * np.fmin(z * z, 3.4**2))
    return np.fmax(-1.0, np.fmin(1.0, z))


@np.errstate(over="ignore")  # an overflow gives the right limit
def _activate_quietly(sums: np.ndarray, activation: int) -> np.ndarray:
    return activate(sums, activation)


FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    name: partial(_activate_quietly, activation=place) for place, name in enumerate(ACTIVATIONS)
}
