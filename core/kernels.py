"""Compile functions with numba, cached in the user's folder and never stale."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast, overload

import numba
import numpy as np
from numba.extending import register_jitable

from core.kernel_cache import KernelCache
from core.kernel_linking import KernelPipeline, RoutinePipeline

F = TypeVar("F", bound=Callable[..., Any])
_SHARED = {"error_model": "numpy", "no_cfunc_wrapper": True}
int64: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # one width, one compilation
unsigned: Callable[[Any], int] = np.uint32  # type: ignore[assignment]  # indexes with no test of sign


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Like `numba.njit`, but cached, free of the GIL and without checks for division by zero."""

    def compile_(function: Any) -> Any:
        chosen = _SHARED | {"nogil": True, "pipeline_class": KernelPipeline} | options
        dispatcher = numba.njit(function, **chosen)
        dispatcher._cache = KernelCache(function)
        return dispatcher

    return compile_ if function is None else compile_(function)


def routine(function: F, **options: Any) -> F:
    """A part of kernels, compiled into them and cached with them. Python calls it uncompiled."""
    chosen = _SHARED | {"_nrt": False, "pipeline_class": RoutinePipeline} | options
    return register_jitable(**chosen)(function)


def inlined(function: F) -> F:
    """A routine that is too hot to pay for a call."""
    return routine(function, forceinline=True)


class SameTypes(Generic[F]):
    """A kernel to `call` with arguments that always have the types of the first call's.

    Working out their types takes longer than a small kernel does.
    """

    call: F

    def __init__(self, function: F) -> None:
        def first(*arguments: Any) -> Any:
            self.call = cast(Any, function).compile(tuple(map(numba.typeof, arguments)))
            return self.call(*arguments)

        self.call = cast(F, first)
