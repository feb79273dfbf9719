"""What a piece of Python imports, found by reading it. Nothing here runs a module."""

import ast
import re
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

_ENTRY_POINT = re.compile(r"([\w.]+):[\w./-]+")
_IMPORTERS = ("import_module", "__import__")


def imported_names(tree: ast.AST, package: str) -> set[str]:
    """All that may be a module which this code imports, anywhere in it, with its parents.

    `package` is where relative imports start from.
    """
    names = set()
    for name in _spelled(tree):
        try:
            parts = resolve_name(name, package).split(".")
        except ImportError:  # it would fail in the code itself, too
            continue
        names |= {".".join(parts[: count + 1]) for count in range(len(parts))}
    return names


def locate(name: str) -> ModuleSpec | None:
    """Where importing would find a module. Unlike `find_spec`, this imports no parent."""
    top, *inner = name.split(".")
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):  # no name, or a module that was made and not imported
        return None
    for part in inner:
        if spec is None or spec.submodule_search_locations is None:
            return None
        spec = PathFinder.find_spec(part, list(spec.submodule_search_locations))
    return spec


def module_file(name: str) -> Path | None:
    spec = locate(name)
    return Path(spec.origin).resolve() if spec and spec.has_location and spec.origin else None


def package_of(name: str, file: Path) -> str:
    return name if file.stem == "__init__" else name.rpartition(".")[0]


def _spelled(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                yield from (each.name for each in names)
            case ast.ImportFrom(module, names, level):
                start = "." * level + (f"{module}." if module else "")
                yield from (start + each.name for each in names)
            case ast.Call(
                ast.Name(called) | ast.Attribute(attr=called), [ast.Constant(str(name)), *_]
            ):
                if called in _IMPORTERS:
                    yield name
            case ast.Constant(str(text)) if parts := _ENTRY_POINT.fullmatch(text):
                yield parts[1]
