"""neatbench without a window. What is exported here is the public API; the modules are private.

The names are listed once, in `__init__.pyi`, where type checkers and editors see them. Each is
loaded on first use, so that `import core` stays quick.
"""

import ast as _ast
from importlib import import_module as _import_module
from pathlib import Path as _Path

from core.registration import register_environment as _register_environment

_register_environment()

_HOMES = {
    alias.name: str(line.module)
    for line in _ast.parse(_Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(line, _ast.ImportFrom)
    for alias in line.names
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'core' has no attribute {name!r}")
    return getattr(_import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
