"""Importance as the bytes of a heat map. Nothing here needs the compiler."""

import numpy as np

_WIDEST = 1e12  # the ratio between the ends of the scale


def as_heat(importance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each value from 0 to 255, and what those two stand for.

    The scale is logarithmic, since one patch may take nearly every vote.
    """
    most = float(importance.max())
    extremes = np.array([max(float(importance.min()), most / _WIDEST), most])
    low, high = np.log(extremes)
    above = np.log(np.maximum(importance.astype(float), extremes[0])) - low
    return np.rint(above / ((high - low) or 1) * 255).astype(np.uint8), extremes


def from_heat(heat: float, extremes: np.ndarray) -> float:
    return float(extremes[0] * (extremes[1] / extremes[0]) ** (heat / 255))
