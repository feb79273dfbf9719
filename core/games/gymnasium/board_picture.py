"""A board of layers, drawn for people to watch. The network gets its numbers instead."""

from colorsys import hsv_to_rgb

import numpy as np

_SIDE = 80  # pixels, at least


def draw_board(layers: np.ndarray) -> np.ndarray:
    """RGB from (height, width, layer) values of 0 to 1. Each layer has a hue, and they add up."""
    count = layers.shape[2]
    hues = np.array([hsv_to_rgb(layer / count, 0.7, 1) for layer in range(count)])
    light = np.nan_to_num(layers).clip(0, 1) @ hues
    light /= np.maximum(light.max(axis=2, keepdims=True), 1)
    zoom = -(-_SIDE // max(layers.shape[:2]))
    return (255 * light).astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1)
