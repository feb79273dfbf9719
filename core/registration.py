"""Register the grid games with Gymnasium, without importing it: that would delay every start."""

import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any


def register_environment() -> None:
    """Now if Gymnasium is loaded, and else when it is."""
    if "gymnasium" in sys.modules:
        _register()
    else:
        sys.meta_path.insert(0, _Finder())


def _register() -> None:
    from gymnasium.envs.registration import register

    register("neatbench/VGDL-v0", "core.games.vgdl.environment:GridEnvironment")


class _Finder:
    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name == "gymnasium" else None
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _register()
