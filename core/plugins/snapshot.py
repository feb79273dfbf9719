"""The state of a user's code: a hash of each of their files, and the version of each package."""

import hashlib
import re
import sys
import sysconfig
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from importlib import invalidate_caches, metadata
from pathlib import Path

from core.plugins.identity import essence, is_docstring, parse
from core.plugins.imports import imported_names, module_file, package_of

MODULE, PACKAGE, FILE = "module ", "package ", "file "  # what the name of a dependency starts with
_OURS = __name__.partition(".")[0]
_OUR_FOLDER = Path(__file__).resolve().parents[__name__.count(".") - 1]
_STANDARD = Path(sysconfig.get_path("stdlib")).resolve()
_INSTALLED = ("site-packages", "dist-packages")
_COMPUTED_IMPORT = re.compile(rb"\b(importlib|__import__|runpy|pkgutil|exec|sys\.path)\b")


class Snapshot:
    """Each dependency is looked at once, so that later edits cannot split a study in two."""

    def __init__(self) -> None:
        invalidate_caches()
        self._states: dict[str, str] = {}

    def state(self, dependency: str) -> str:
        """A hash or a version, or nothing for what is not there."""
        if dependency not in self._states:
            if dependency.startswith(PACKAGE):
                found = self._distributions(dependency.removeprefix(PACKAGE))
                self._states[dependency] = " ".join(sorted({each.version for each in found}))
            else:
                file = file_of(dependency)
                self._states[dependency] = file_hash(file) if file else ""
        return self._states[dependency]

    def reach(self, texts: Iterable[str], modules: Iterable[str] = ()) -> dict[str, str]:
        """The states of these modules, and of all that they and these texts import in turn.

        A package from a registry counts by its version. Any other is read, as the user's own.
        """
        modules = set(modules)
        # Gymnasium's own games are read, for the engines that they import, but not the rest of it.
        read = {name.partition(".")[0] for name in modules} - {"gymnasium"}
        waiting = modules.union(*(imported_names(parse(text), "") for text in texts))
        found, seen = set(), set()
        while waiting:
            seen.add(name := waiting.pop())
            top = name.partition(".")[0]
            if top == _OURS or not (file := module_file(name)) or is_standard(file):
                continue
            if distributions := self._distributions(top):
                found.add(PACKAGE + top)
            is_local = any(map(_is_local, distributions))
            is_released = is_installed(file) and distributions and not is_local
            if name in modules or top in read or not is_released:
                found.add(MODULE + name)
                with suppress(OSError, SyntaxError, ValueError):  # compiled, or not fit to run
                    tree = parse(file.read_bytes())
                    waiting |= imported_names(tree, package_of(name, file)) - seen
        return {each: self.state(each) for each in sorted(found)}

    def _distributions(self, top: str) -> list[metadata.Distribution]:
        names = self._providers.get(top, [top])
        return [found for name in names if (found := next(iter(_named(name)), None))]

    @cached_property
    def _providers(self) -> Mapping[str, list[str]]:
        return metadata.packages_distributions()


def _is_local(distribution: metadata.Distribution) -> bool:
    """Whether it was installed from a folder or a repository, where one version has many forms."""
    is_condas = (distribution.read_text("INSTALLER") or "").strip() == "conda"
    return bool(distribution.read_text("direct_url.json")) and not is_condas


def _named(name: str) -> Iterable[metadata.Distribution]:
    return metadata.distributions(name=name) if name else ()


def is_installed(file: Path) -> bool:
    return any(part in _INSTALLED for part in file.parts)


def is_standard(file: Path) -> bool:
    return file.is_relative_to(_STANDARD) and not is_installed(file)


def is_users(file: Path) -> bool:
    return not (is_installed(file) or is_standard(file) or file.is_relative_to(_OUR_FOLDER))


def computes_imports(source: bytes) -> bool:
    """Whether this code may load modules that reading it does not show."""
    return bool(_COMPUTED_IMPORT.search(source))


def file_of(dependency: str) -> Path | None:
    if dependency.startswith(MODULE):
        return module_file(dependency.removeprefix(MODULE))
    if dependency.startswith(PACKAGE):
        return None
    places = (folder / dependency.removeprefix(FILE) for folder in _folders())
    return next((place.resolve() for place in places if place.is_file()), None)


def dependency_on(file: Path) -> str:
    """By a relative path if one finds it, so that a copied project looks at its own files."""
    for folder in _folders():
        if file.is_relative_to(folder):
            name = FILE + file.relative_to(folder).as_posix()
            if file_of(name) in (file, None):
                return name
    return FILE + str(file)


def file_hash(file: Path) -> str:
    """In Python, comments, docstrings and layout do not count. A missing file gives nothing."""
    try:
        if file.suffix == ".py":
            return source_hash(file.read_bytes())
        facts = file.stat()
        return _data_hash(file, facts.st_mtime_ns, facts.st_size) if file.is_file() else ""
    except OSError:
        return ""


@lru_cache(maxsize=1024)
def source_hash(source: str | bytes) -> str:
    with suppress(SyntaxError, ValueError):
        source = essence(source, is_docstring)[0]
    return hashlib.sha256(source.encode() if isinstance(source, str) else source).hexdigest()[:16]


@lru_cache(maxsize=1024)
def _data_hash(file: Path, *_stamp: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]


def _folders() -> list[Path]:
    return [Path(place).resolve() for place in (".", *sys.path)]
