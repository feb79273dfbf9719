"""Slow and obvious versions of what the kernels compute. They share no code with them."""

import math

import numpy as np


def feed_forward(genome, inputs):
    """Each node's value in rhNEAT's network."""
    values = np.zeros(len(genome.nodes))
    values[: len(inputs)] = inputs
    links = genome.links[genome.links["enabled"] == 1]
    for node in np.argsort(genome.nodes["depth"], kind="stable")[len(inputs) :]:
        into = links[links["target"] == node]
        values[node] = 0.5 + 0.5 * math.tanh(0.5 * into["weight"] @ values[into["source"]])
    return values
