"""What tells one plugin's code from another's."""

import ast
import hashlib
import sys
import threading
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path

_PARSING = threading.Lock()  # Python 3.11's parser fails when two threads are in it


@cache
def code_of(text: str) -> str:
    """A hash of a plugin, but for its comments, docstrings and layout, and of what it imports."""
    code, imported = essence(text, is_docstring)
    digest = hashlib.sha256(code.encode())
    for name in sorted(imported):
        digest.update(_library(name))
    return digest.hexdigest()[:12]


def parse(source: str | bytes) -> ast.Module:
    with _PARSING:
        return ast.parse(source)


def essence(source: str | bytes, is_inert: Callable[[ast.stmt], bool]) -> tuple[str, set[str]]:
    """A module's code without comments, layout or inert statements, and what it imports."""
    tree, imported = parse(source), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            imported |= {str(node.module), *(f"{node.module}.{each.name}" for each in node.names)}
        elif isinstance(node, ast.Import):
            imported |= {each.name for each in node.names}
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [each for each in node.body if not is_inert(each)]
    return ast.unparse(tree), imported


def is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _library(name: str) -> bytes:
    """A module's version and its own file. A study's fingerprint covers Python and us."""
    package = name.partition(".")[0]
    if package in sys.stdlib_module_names or package == "core":
        return b""
    try:
        release = getattr(import_module(package), "__version__", "")
        return str(release).encode() + Path(import_module(name).__file__ or "").read_bytes()
    except Exception:  # a name within a module, or an import that the plugin does without
        return b""
