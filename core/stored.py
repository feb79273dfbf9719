"""Checks of a run's stored state. Kernels check no bounds, so all of it passes through these."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from pydantic import BaseModel, ConfigDict

from core.errors import NeatbenchError


class DamagedState(NeatbenchError, ValueError):
    """Stored state that no run could have been in."""


class FileModel(BaseModel):
    """A part of an agent's file: it has no unknown keys, and only finite numbers."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


def require(condition: object, fault: str) -> None:
    if not condition:
        raise DamagedState(fault)


def whole(value: Any, what: str, low: int = 0, high: int = 2**63 - 1) -> int:
    """A whole number from `low` to `high`."""
    is_whole = isinstance(value, int | np.integer) and not isinstance(value, bool)
    require(is_whole and low <= value <= high, f"{what} is out of range")
    return int(value)


def number(value: Any, what: str) -> float:
    """Any number, NaN included."""
    require(isinstance(value, int | float), f"{what} is not a number")
    return float(value)


def text(value: Any, what: str) -> str:
    require(isinstance(value, str), f"{what} is not text")
    return str(value)


def array(value: Any, what: str, dtype: DTypeLike, shape: tuple[int, ...] | None) -> np.ndarray:
    """An array of exactly this type and shape. With no shape, a row of any length."""
    is_typed = isinstance(value, np.ndarray) and value.dtype == dtype
    fits = is_typed and (value.ndim == 1 if shape is None else value.shape == shape)
    require(fits, f"{what} has the wrong size or type")
    return value


def finite(value: Any, what: str, shape: tuple[int, ...]) -> np.ndarray:
    """An array of floats, none of them infinite or NaN."""
    require(np.isfinite(array(value, what, float, shape)).all(), f"{what} is not finite")
    return value


def like(value: Any, what: str, own: np.ndarray) -> np.ndarray:
    """An array that can take the place of one of the run's own."""
    return array(value, what, own.dtype, own.shape)
