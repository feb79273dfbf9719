"""Large networks of convolutions and dense layers, run by one kernel.

It is no matrix product, whose rounding would depend on the number of threads.
"""

import math

import numpy as np

from core.contracts.layer import Layer
from core.kernels import kernel


class DenseController:
    """The hidden nodes have tanh or, if they are `rectified`, max(0, z). The outputs have tanh.

    `weights` is float32. It has each layer's by row, column, channel and filter, then its biases.
    """

    def __init__(self, layers: tuple[Layer, ...], weights: np.ndarray, rectified: bool) -> None:
        assert len(weights) == sum(layer.weights for layer in layers)
        self._table, self._weights, self._rectified = np.array(layers), weights, rectified
        self._nodes = np.zeros(layers[0].inputs + sum(each.outputs for each in layers), np.float32)
        self.values = np.zeros(layers[0].inputs + layers[-1].outputs)
        self._inputs, self._outputs = np.split(self.values, [layers[0].inputs])

    def act(self, inputs: np.ndarray) -> np.ndarray:
        self._inputs[:] = inputs
        _forward(
            self._table, self._weights, self._rectified, self._inputs, self._nodes, self._outputs
        )
        return self._outputs


@kernel(_nrt=False)
def _forward(
    table: np.ndarray,
    weights: np.ndarray,
    rectified: bool,
    inputs: np.ndarray,
    nodes: np.ndarray,
    outputs: np.ndarray,
) -> None:
    for place in range(len(inputs)):
        nodes[place] = inputs[place]
    for number in range(len(table)):
        side, channels, size = table[number, 0], table[number, 1], table[number, 2]
        stride, filters = table[number, 3], table[number, 4]
        before, nodes = nodes[: side * side * channels], nodes[side * side * channels :]
        own = weights[: (size * size * channels + 1) * filters]
        weights, across = weights[len(own) :], (side - size) // stride + 1
        for place in range(across * across):
            corner = (place // across * side + place % across) * stride * channels
            sums = nodes[place * filters : (place + 1) * filters]
            _add_up(before[corner:], side * channels, size, size * channels, own, sums)
        if number < len(table) - 1:
            for place in range(across * across * filters):
                nodes[place] = max(nodes[place], 0) if rectified else math.tanh(nodes[place])
    for place in range(len(outputs)):
        outputs[place] = math.tanh(np.float64(nodes[place]))


@kernel(_nrt=False, forceinline=True)
def _add_up(
    before: np.ndarray, pitch: int, rows: int, width: int, weights: np.ndarray, sums: np.ndarray
) -> None:
    """All filters at one place. Most inputs are 0, so each is tested once for all of them."""
    filters = len(sums)
    biases = weights[len(weights) - filters :]
    for each in range(filters):
        sums[each] = biases[each]
    for row in range(rows):
        line = before[row * pitch : row * pitch + width]
        for column in range(len(line)):
            value = line[column]
            if value != 0:
                own = weights[(row * width + column) * filters :]
                for each in range(filters):
                    sums[each] += value * own[each]
