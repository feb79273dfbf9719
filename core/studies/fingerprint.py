"""A fingerprint of our code behind a result, so that results of different code are never mixed."""

import ast
import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from core.contracts import registry
from core.errors import NeatbenchError
from core.parameters import parameter
from core.plugins.identity import is_docstring, parse
from core.plugins.imports import imported_names, package_of
from core.runs.settings import Settings
from core.streams import derive, new_stream

_PACKAGE = __name__.partition(".")[0]
_ROOT = Path(__file__).parents[__name__.count(".")]
_ENTRY = f"{__package__}.play"
_MODULE = re.compile(rf"{_PACKAGE}(\.\w+)+\.?")
# One or two plain words may be the name of an input or an action, by which it is looked up.
_NAME = re.compile(r"(?!(an?|the|one) )[\d {}]*[a-z]+([\d {}]+[a-z]+)?[\d {}]*")
_READING_TEXT = {derive.__name__, new_stream.__name__, "startswith", "endswith", "split", "dtype"}


def fingerprint(libraries: Iterable[str]) -> str:
    """A hash of our code, and of the versions of the libraries that any play needs and of these."""
    return _fingerprint("numba", "numpy", *sorted(set(libraries)))


def libraries_of(settings: Settings) -> tuple[str, ...]:
    if (method := settings.method) is None:
        return settings.family.libraries
    installed = (each for each in method.optional_libraries if find_spec(each))
    return *method.libraries, *installed, *settings.family.libraries


def all_libraries() -> list[str]:
    of_methods = [each for method in registry.methods().values() for each in method.libraries]
    return of_methods + [each for family in registry.families() for each in family.libraries]


def require(libraries: Iterable[str], code: str) -> None:
    """In a worker: refuse a job from a process with other code."""
    if fingerprint(libraries) != code:
        raise NeatbenchError(
            "A worker runs other code than this process. Install the same versions of neatbench "
            "and its libraries everywhere, and start the workers again."
        )


@cache
def _fingerprint(*libraries: str) -> str:
    parts = [*map(version, libraries), computation(_ROOT)]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


@cache
def computation(root: Path) -> str:
    """A hash of all the code under `root` that a play can import, but for its wording."""
    modules = {}
    for file in (root / _PACKAGE).rglob("*.py"):
        modules[
            ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        ] = file
    del modules[_PACKAGE]  # it only lists the public API, which has more than plays use
    reached, digest = [_ENTRY], hashlib.sha256()
    for name in reached:
        code, names = _module(modules[name].read_bytes(), package_of(name, modules[name]))
        digest.update(code.encode())
        starts = tuple(each for each in names if each.endswith("."))
        found = {each for each in modules if each in names or each.startswith(starts)}
        reached += sorted(found - set(reached))
    return digest.hexdigest()


@cache
def _module(source: bytes, package: str) -> tuple[str, set[str]]:
    """A module's code, and the modules that it imports or names. "core.a." names all under it."""
    tree = _WithoutWording().visit(parse(source))
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    named = {text for text in texts if isinstance(text, str) and _MODULE.fullmatch(text)}
    return ast.unparse(tree), imported_names(tree, package) | named


class _WithoutWording(ast.NodeTransformer):
    """Drops what is only for people to read. Text stays wherever the code compares or parses it."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if is_docstring(node) else self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        """A parameter's value is part of a result's key anyway."""
        is_parameter = (
            isinstance(node.value, ast.Call) and _called(node.value) == parameter.__name__
        )
        return None if is_parameter else self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return ast.Raise(node.exc.func if isinstance(node.exc, ast.Call) else node.exc)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        return ast.Assert(node.test)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_pattern = getattr(getattr(node.func, "value", None), "id", "") == "re"
        return node if is_pattern or _called(node) in _READING_TEXT else self.generic_visit(node)

    def visit_Compare(self, node: ast.AST) -> ast.AST:
        return node

    visit_MatchValue = visit_Compare

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        node.value = self.visit(node.value)
        return node

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        node.values = [self.visit(each) for each in node.values]
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return _unless_wording(node, node.value) if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        pieces = (
            str(each.value) if isinstance(each, ast.Constant) else "{}" for each in node.values
        )
        return _unless_wording(node, "".join(pieces))


def _unless_wording(node: ast.AST, text: str) -> ast.AST:
    is_wording = " " in text and re.search("[A-Za-z]{2}", text) and not _NAME.fullmatch(text)
    return ast.Constant("") if is_wording else node


def _called(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")
