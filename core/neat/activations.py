"""The activation functions, by name. Nothing here needs the compiler."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from core.neat.genome import RELU_LIMIT

Activation = Literal["sigmoid", "tanh", "relu", "sin", "gauss", "clamped", "logistic"]
SIGNED = ("tanh", "sin", "clamped")  # those that run from −1 to 1, not from 0

# The kernels' functions, for arrays. Loading the kernels would keep a recording waiting.
FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "sigmoid": lambda z: 1 / (1 + np.exp(-np.clip(5 * z, -60, 60))),
    "tanh": lambda z: np.tanh(2.5 * z),
    "relu": lambda z: np.clip(z, 0, RELU_LIMIT),
    "sin": lambda z: np.sin(np.clip(5 * z, -60, 60)),
    "gauss": lambda z: np.exp(-5 * np.minimum(z * z, 3.4**2)),
    "clamped": lambda z: np.clip(z, -1, 1),
    "logistic": lambda z: 1 / (1 + np.exp(-np.maximum(z, -700))),
}
