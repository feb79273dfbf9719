"""Training the autoencoder, with JAX and Optax. Nothing else imports them."""

import os
from functools import cache
from typing import Any

import numpy as np

from core.contracts.layer import Layer
from core.methods.ae_neat.autoencoder import Shape
from core.methods.ae_neat.frames import GAIN

# One thread of the CPU, so that sums keep their order whatever the machine's cores.
os.environ.setdefault("JAX_PLATFORMS", "cpu")
os.environ.setdefault("XLA_FLAGS", "--xla_cpu_multi_thread_eigen=false")

import jax
import optax

_NOISE = 0.05  # on the code while it learns, so that its numbers spread over their range
_ADAM = optax.scale_by_adam()


def fit(
    shape: Shape,
    state: Any,
    batches: np.ndarray,
    background: np.ndarray,
    rates: np.ndarray,
    seed: int,
) -> tuple[np.ndarray, Any]:
    """One update for each batch of frames.

    `state` is the weights, and Adam's own as plain arrays, or at first None.
    """
    weights = state[0]
    adam = optax.ScaleByAdamState(*state[1]) if state[1] else _ADAM.init(weights)
    random, update = np.random.default_rng(seed), _update(shape)
    for frames, rate in zip(batches, rates, strict=True):
        changes = (frames.astype(np.float32) - background) / np.float32(255)
        noise = random.normal(0, _NOISE, (len(frames), shape.encoder[-1].filters))
        weights, adam = update(weights, adam, changes, noise.astype(np.float32), np.float32(rate))
    return jax.device_get((weights, tuple(adam)))


def reconstruct(shape: Shape, weights: Any, changes: Any, noise: Any = 0.0) -> Any:
    """For frames less the background, as (frame, row, column)."""
    code = _through(shape.encoder, weights, GAIN * changes) + noise
    own = weights[sum(layer.weights for layer in shape.encoder) :]
    return shape.assembled(_through(shape.decoder, own, code))


def _through(layers: tuple[Layer, ...], weights: Any, values: Any) -> Any:
    for layer in layers:
        own, weights = weights[: layer.weights], weights[layer.weights :]
        filters, biases = own[: -layer.filters], own[-layer.filters :]
        if layer.size in (1, layer.side):  # a plain product is several times as fast
            sums = values.reshape(-1, layer.fan_in) @ filters.reshape(layer.fan_in, -1)
        else:
            sums = jax.lax.conv_general_dilated(
                values.reshape(-1, layer.side, layer.side, layer.channels),
                filters.reshape(layer.size, layer.size, layer.channels, -1),
                (layer.stride, layer.stride), "VALID", dimension_numbers=("NHWC", "HWIO", "NHWC"),
            )  # fmt: skip
        values = jax.nn.relu(sums := sums + biases)
    return jax.numpy.tanh(sums)


@cache
def _update(shape: Shape) -> Any:
    def error(weights: Any, changes: Any, noise: Any) -> Any:
        return ((reconstruct(shape, weights, changes, noise) - changes) ** 2).sum() / len(changes)

    def update(weights: Any, adam: Any, changes: Any, noise: Any, rate: Any) -> tuple[Any, Any]:
        steps, adam = _ADAM.update(jax.grad(error)(weights, changes, noise), adam)
        return weights - rate * steps, adam

    return jax.jit(update)
