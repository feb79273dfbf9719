"""The cache of compiled kernels: one file for each kernel, signature and processor.

numba's own cache numbers its files through an index that it rewrites without a lock, so two
processes can give one number to different code. Here a file's name follows from what it holds.
"""

import hashlib
import inspect
import pickle
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler, serialize

from core import cache_files

_ROOT = Path(__file__).parent.parent
_IMPORT = re.compile(r"^from (core[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_NEVER_COMPILED = ("core.errors", "core.files", "core.folders", "core.kernel_cache")
# What an error is given: to the end of the line, or to the bracket that closes a block of lines.
_MESSAGE = re.compile(r"^(( *)raise \w+)\((\n(\2 .*\n)+\2\))?.*", re.MULTILINE)


class KernelCache(caching.NullCache):
    """What a numba dispatcher asks before it compiles, and tells after."""

    def __init__(self, function: Any) -> None:
        source = Path(inspect.getfile(function))
        self._stem = f"{source.stem}-{fingerprint(source)}/{function.__name__}"
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        self._identity = function.__module__, function.__qualname__, cells

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if data := cache_files.read(self._name(signature, context.codegen())):
            return compiler.CompileResult._rebuild(context, *pickle.loads(data))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # addresses hold in this process alone
            name = self._name(signature, compiled.codegen)
            cache_files.write(name, serialize.dumps(compiled._reduce()))

    def _name(self, signature: Any, codegen: Any) -> str:
        processor = codegen.magic_tuple()  # the platform, the model and its instruction sets
        key = repr((self._identity, [str(each) for each in signature], processor))
        return f"{self._stem}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"


@cache
def fingerprint(source: Path) -> str:
    """A hash of a file and all it imports from `core`: a kernel holds copies of its callees."""
    sources = [source]
    for file in sources:
        sources += sorted(set(_imports(file)) - set(sources))
    tools = sys.implementation.cache_tag, numba.__version__, bool(numba.config.BOUNDSCHECK)
    digest = hashlib.sha256(repr(tools).encode())
    for file in sources:
        digest.update(_code(file).encode())
    return digest.hexdigest()[:16]


@cache
def _code(source: Path) -> str:
    return _MESSAGE.sub(r"\1", source.read_text("utf-8"))


@cache
def _imports(source: Path) -> list[Path]:
    found = []
    for module, names in _IMPORT.findall(_code(source)):
        if module not in _NEVER_COMPILED:
            place = _ROOT.joinpath(*module.split("."))
            found += [place, *(place / name for name in re.findall(r"\w+", names))]
    return [file for place in found if (file := place.with_suffix(".py")).is_file()]
