"""Attention as the paper writes it, slowly."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def dense_importance(settings, picture, parameters):
    size, stride = settings.patch_size, settings.stride
    rgb = picture.view(np.uint8).reshape(*picture.shape, 4)[..., :3] / 255
    patches = sliding_window_view(rgb, (size, size, 3))[::stride, ::stride].reshape(-1, 3 * size**2)
    maps = parameters.reshape(2, settings.dimensions, -1)
    queries, keys = (patches @ each[:, :-1].T + each[:, -1] for each in maps)
    scores = queries @ keys.T / np.sqrt(3 * size**2)
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return (shares / shares.sum(axis=1, keepdims=True)).sum(axis=0)
