"""Flat int32 memory as the engine's routines see it: a bare pointer.

An array costs numba seven arguments a call and a test for a negative index at each access. A
pointer costs one and none. With NUMBA_BOUNDSCHECK=1 it carries its length, and checks every access.
"""

import operator
import struct
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model, type_callable

Words = Any  # indexed like an array. Items are read as int64 and stored as int32.
_CHECKED = bool(numba.config.BOUNDSCHECK)
_WORD, _WIDE, _REAL = ir.IntType(32), ir.IntType(64), ir.DoubleType()


# The bodies below serve Python callers; kernels get the instructions that follow them.


def words(array: np.ndarray) -> Words:
    return memoryview(array.data)


def constants(array: np.ndarray) -> Words:
    """Words that nothing changes, so that the compiler may keep them in registers."""
    return memoryview(array.data).toreadonly()


def wide(memory: Words, at: int) -> int:
    """The int64 in two words."""
    return struct.unpack_from("q", memory, 4 * at)[0]


def real(memory: Words, at: int) -> float:
    """The float64 in two words."""
    return struct.unpack_from("d", memory, 4 * at)[0]


def set_wide(memory: Words, at: int, value: int) -> None:
    struct.pack_into("q", memory, 4 * at, value)


def set_real(memory: Words, at: int, value: float) -> None:
    struct.pack_into("d", memory, 4 * at, value)


class _Pointer(types.Type):
    def __init__(self, constant: bool) -> None:
        self.constant = constant
        super().__init__("constants" if constant else "words")


@register_model(_Pointer)
class _Model(models.StructModel):
    def __init__(self, manager: Any, kind: _Pointer) -> None:
        members = [("data", types.CPointer(types.int32)), ("size", types.intp)]
        super().__init__(manager, kind, members[: 1 + _CHECKED])


def _define_view(function: Callable[..., Any], constant: bool) -> None:
    @type_callable(function)
    def _type(_context: Any) -> Any:
        return lambda array: _Pointer(constant) if array == types.int32[::1] else None

    @lower_builtin(function, types.Array)
    def _lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        pointer = cgutils.create_struct_proxy(signature.return_type)(context, builder)
        pointer.data = array.data
        if _CHECKED:
            pointer.size = array.nitems
        return pointer._getvalue()


def _address(context: Any, builder: Any, arguments: Any, stored: Any) -> Any:
    pointer, at = arguments[:2]
    if _CHECKED:
        last = builder.add(at, at.type(int(stored != _WORD)))
        for index in (at, last):
            outside = builder.icmp_unsigned(">=", index, builder.extract_value(pointer, 1))
            with builder.if_then(outside, likely=False):
                context.call_conv.return_user_exc(builder, IndexError, ("outside the words",))
    address = builder.gep(builder.extract_value(pointer, 0), [at], inbounds=True)
    return builder.bitcast(address, stored.as_pointer())


def _define_access(get: Callable[..., Any], put: Callable[..., Any], stored: Any) -> None:
    value = types.float64 if stored == _REAL else types.int64

    class Get(templates.AbstractTemplate):
        def generic(self, given: Any, _keywords: Any) -> Any:
            return value(given[0], types.int64) if isinstance(given[0], _Pointer) else None

    class Put(templates.AbstractTemplate):
        def generic(self, given: Any, _keywords: Any) -> Any:
            writable = isinstance(given[0], _Pointer) and not given[0].constant
            return types.none(given[0], types.int64, value) if writable else None

    templates.infer_global(get)(Get)
    templates.infer_global(put)(Put)

    @lower_builtin(get, _Pointer, types.int64)
    def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        loaded = builder.load(_address(context, builder, arguments, stored), align=4)
        if signature.args[0].constant:
            loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
        return builder.sext(loaded, _WIDE) if stored == _WORD else loaded

    @lower_builtin(put, _Pointer, types.int64, value)
    def _store(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        item = builder.trunc(arguments[2], _WORD) if stored == _WORD else arguments[2]
        builder.store(item, _address(context, builder, arguments, stored), align=4)
        return context.get_dummy_value()


_define_view(words, constant=False)
_define_view(constants, constant=True)
_define_access(operator.getitem, operator.setitem, _WORD)
_define_access(wide, set_wide, _WIDE)
_define_access(real, set_real, _REAL)
