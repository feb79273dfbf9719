"""What tells one plugin's code from another's."""

import ast
import hashlib
import sys
import threading
from functools import cache
from importlib import import_module
from pathlib import Path

PARSING = threading.Lock()  # Python 3.11's parser fails when two threads are in it


@cache
def code_of(text: str) -> str:
    """A hash of a plugin, but for its comments, docstrings and layout, and of what it imports."""
    with PARSING:
        tree, imported = ast.parse(text), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            imported |= {str(node.module), *(f"{node.module}.{each.name}" for each in node.names)}
        elif isinstance(node, ast.Import):
            imported |= {each.name for each in node.names}
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    digest = hashlib.sha256(ast.unparse(tree).encode())
    for name in sorted(imported):
        digest.update(_library(name))
    return digest.hexdigest()[:12]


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
