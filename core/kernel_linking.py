"""Optimise a kernel and all that it calls once, as a whole.

numba optimises each function with its callees and makes machine code for it, so a routine deep in
the engine goes through that again at every level above it. These pipelines use numba's internals,
which is one reason for its narrow bounds in `pyproject.toml`.
"""

from typing import Any, ClassVar

from llvmlite import binding
from numba.core import codegen, compiler

_OURS, _ENVIRONMENT = "_ZN4core", "_ZN08NumbaEnv"  # how the names of symbols begin


class _KernelLibrary(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # LLVM may then change how callees are called, and drop those that it has inlined.
        # Private, unlike internal, also keeps other code from finding such a copy by its name.
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr and function.name.startswith(_OURS):
                function.linkage = binding.Linkage.private
        super()._optimize_final_module()


class _RoutineLibrary(codegen.JITCodeLibrary):
    """Its code is only linked into callers. numba still asks it for its environments' addresses."""

    _final_module: Any

    def _optimize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # which it keeps
        variables = self._final_module.global_variables
        lines = [str(each) for each in variables if each.name.startswith(_ENVIRONMENT)]
        empty = self._codegen._create_empty_module(self.name)
        self._final_module = binding.parse_assembly("\n".join([str(empty), *lines]))


class KernelPipeline(compiler.Compiler):
    library: ClassVar[type] = _KernelLibrary

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class RoutinePipeline(KernelPipeline):
    library = _RoutineLibrary
