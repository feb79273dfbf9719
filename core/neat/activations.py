"""The activation functions, and the names of the aggregations.

This is plain Python, which the kernels also compile.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, get_args

import numpy as np

# All are scaled as in neat-python, but for the plain logistic, which is rhNEAT's. Genes hold
# places in this list, so a new one goes at its end.
Activation = Literal[
    "sigmoid", "tanh", "relu", "sin", "gauss", "clamped", "logistic",
    "identity", "abs", "hat", "square", "cube", "inv", "log", "exp",
    "softplus", "elu", "lelu", "selu",
]  # fmt: skip
ACTIVATIONS: tuple[str, ...] = get_args(Activation)
SIGMOID, TANH, RELU, SIN, GAUSS, CLAMPED, LOGISTIC = range(7)
IDENTITY, ABS, HAT, SQUARE, CUBE, INV, LOG, EXP, SOFTPLUS, ELU, LELU, SELU = range(7, 19)
# Those whose values lie around 0, so that an output's range is taken to be −1 to 1, not 0 to 1.
SIGNED = ("tanh", "sin", "clamped", "identity", "cube", "inv", "log", "elu", "selu")
# In a loop, a value can grow without end. This leaves room for sums, also in a recording's float32.
VALUE_LIMIT = 1e30
LELU_SLOPE = 0.005
SELU_SCALE, SELU_ALPHA = 1.0507009873554805, 1.6732632423543772

# How a node combines what its links bring. Genes hold places in this list too.
Aggregation = Literal["sum", "product", "max", "min", "maxabs", "median", "mean"]
AGGREGATIONS: tuple[str, ...] = get_args(Aggregation)
SUM, PRODUCT, MAX, MIN, MAXABS, MEDIAN, MEAN = range(7)


def activate(z: Any, activation: int) -> Any:
    """The value for a sum, or for an array of sums. `activation` is a place in ACTIVATIONS."""
    if activation == LOGISTIC:
        return 1.0 / (1.0 + np.exp(-z))
    if activation == SIGMOID:
        return 1.0 / (1.0 + np.exp(-np.fmax(-60.0, np.fmin(60.0, 5.0 * z))))
    if activation == TANH:
        return np.tanh(2.5 * z)
    if activation == RELU:
        return np.fmin(np.fmax(0.0, z), VALUE_LIMIT)
    if activation == SIN:
        return np.sin(np.fmax(-60.0, np.fmin(60.0, 5.0 * z)))
    if activation == GAUSS:
        return np.exp(-5.0 * np.fmin(z * z, 3.4**2))
    if activation == CLAMPED:
        return np.fmax(-1.0, np.fmin(1.0, z))
    return np.fmax(-VALUE_LIMIT, np.fmin(VALUE_LIMIT, rarer_activation(z, activation)))


def rarer_activation(z: Any, activation: int) -> Any:
    """Those from `identity` on, with no limit."""
    if activation == ABS:
        return np.abs(z)
    if activation == HAT:
        return np.fmax(0.0, 1.0 - np.abs(z))
    if activation == SQUARE:
        return z * z
    if activation == CUBE:
        return z * z * z
    if activation == INV:
        return (z != 0) / (z + (z == 0))  # 0 for 0
    if activation == LOG:
        return np.log(np.fmax(1e-7, z))
    if activation == EXP:
        return np.exp(np.fmax(-60.0, np.fmin(60.0, z)))
    if activation == SOFTPLUS:
        return 0.2 * np.log(1.0 + np.exp(np.fmax(-60.0, np.fmin(60.0, 5.0 * z))))
    if activation == ELU:
        return np.fmax(z, 0.0) + (np.exp(np.fmin(z, 0.0)) - 1.0)
    if activation == LELU:
        return np.fmax(z, LELU_SLOPE * z)
    if activation == SELU:
        return SELU_SCALE * (np.fmax(z, 0.0) + SELU_ALPHA * (np.exp(np.fmin(z, 0.0)) - 1.0))
    return z


@np.errstate(over="ignore")  # an overflow gives the right limit
def _activate_quietly(sums: np.ndarray, activation: int) -> np.ndarray:
    return activate(sums, activation)


FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    name: partial(_activate_quietly, activation=place) for place, name in enumerate(ACTIVATIONS)
}
