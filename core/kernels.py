"""Compile functions with numba, cached in the user's folder and never stale."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
from numba.core import caching

from core.folders import cache_folder

F = TypeVar("F", bound=Callable[..., Any])
_ROOT = Path(__file__).parent.parent
_IMPORT = re.compile(r"^from (core[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Like `numba.njit`, but cached, free of the GIL and without checks for division by zero."""
    compile_ = numba.njit(**{"cache": True, "nogil": True, "error_model": "numpy", **options})
    return compile_ if function is None else compile_(function)


@cache
def _imports(source: Path) -> list[Path]:
    found = []
    for module, names in _IMPORT.findall(source.read_text("utf-8")):
        place = _ROOT.joinpath(*module.split("."))
        found += [place, *(place / name for name in re.findall(r"\w+", names))]
    return [file for place in found if (file := place.with_suffix(".py")).is_file()]


@cache
def _fingerprint(source: Path) -> str:
    """A hash of a file and all it imports from `core`: a kernel holds copies of its callees."""
    sources = [source]
    for file in sources:
        sources += sorted(set(_imports(file)) - set(sources))
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for file in sources:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


class _Locator(caching._CacheLocator):
    """Tells numba where our kernels are cached, and leaves other packages' kernels alone."""

    def __init__(self, function: Any, source: str) -> None:
        self._py_file = source
        self._line = function.__code__.co_firstlineno
        self._stamp = _fingerprint(Path(source))

    def get_cache_path(self) -> str:
        return str(cache_folder() / "kernels" / f"{Path(self._py_file).stem}-{self._stamp}")

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_disambiguator(self) -> str:
        return str(self._line)

    @classmethod
    def from_function(cls, function: Any, source: str) -> "_Locator | None":
        return cls(function, source) if Path(source).is_relative_to(_ROOT / "core") else None


caching.CacheImpl._locator_classes.insert(0, _Locator)
