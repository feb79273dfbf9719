"""Compile functions with numba, cached in the user's folder and never stale."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

import numba

from core.kernel_cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Like `numba.njit`, but cached, free of the GIL and without checks for division by zero."""

    def compile_(function: Any) -> Any:
        dispatcher = numba.njit(function, **{"nogil": True, "error_model": "numpy", **options})
        dispatcher._cache = KernelCache(function)
        return dispatcher

    return compile_ if function is None else compile_(function)
