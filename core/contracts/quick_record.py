"""Make a frozen dataclass in a quarter of the time, where one is made for every generation."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def quickly(kind: Callable[P, R], /, *_: P.args, **fields: P.kwargs) -> R:
    """As `kind(**fields)`, for a class with plain defaults and no `__post_init__`."""
    record: Any = object.__new__(kind)  # type: ignore[arg-type]
    record.__dict__.update(fields)
    return record
