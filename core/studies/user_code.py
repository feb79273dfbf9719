"""The user's code behind a result: what reading it shows, and what a play is seen to load.

Reading finds the imports that are spelled out. A worker also watches for modules with computed
names and for data files, and those are stored with the result.
"""

import hashlib
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from core.errors import NeatbenchError
from core.plugins.snapshot import (
    MODULE,
    PACKAGE,
    Snapshot,
    computes_imports,
    dependency_on,
    file_hash,
    file_of,
    is_installed,
    is_users,
    source_hash,
)
from core.plugins.source import MODULE_PREFIX

_OUR_MODULES = __name__.partition(".")[0] + "."
_CHANGED = "changed"  # the state of a file that one process has read in two forms


@dataclass(frozen=True)
class UserCode:
    plugins: tuple[str, ...] = ()  # a hash of each one's text, which travels with the settings
    dependencies: tuple[tuple[str, str], ...] = ()  # each with its state, as a `Snapshot` has them
    computes_imports: bool = False

    @property
    def digest(self) -> str:
        """Nothing, if the user has no code in the play."""
        facts = self.plugins, self.dependencies
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16] if any(facts) else ""


def user_code(modules: frozenset[str], plugins: tuple[str, ...], snapshot: Snapshot) -> UserCode:
    """What a game's modules and the texts of plugins bring in."""
    dependencies = snapshot.reach(plugins, modules)
    files = (file for name in dependencies if (file := file_of(name)))
    sources = [*map(str.encode, plugins), *(file.read_bytes() for file in files)]
    is_computed = any(map(computes_imports, sources))
    return UserCode(tuple(map(source_hash, plugins)), tuple(dependencies.items()), is_computed)


def changed(dependency: str) -> NeatbenchError:
    return NeatbenchError(
        f"The {dependency} is not as it was when the study started, so this play is not kept. "
        "Run the study again. On a cluster, give every worker the same code and restart it first."
    )


@contextmanager
def watching(code: UserCode) -> Iterator[dict[str, str]]:
    """In a worker, around a play: refuse it if it ran other code than `code`.

    Once the play has ended, the dict holds the states of what it loaded besides.
    """
    besides: dict[str, str] = {}
    if not code.digest:
        yield besides
        return
    _install_hook()
    loads = _THREAD.loads = _LOADS.setdefault(code, _Loads())
    try:
        yield besides
    finally:
        _THREAD.loads = None
    loaded: dict[Path, str] = {}
    packages = set(loads.packages)
    for other, theirs in list(_LOADS.items()):
        # A module is loaded once in a process, perhaps by a play of another game or plugin.
        if other == code or code.computes_imports or _shared(code) & _shared(other):
            apart = set() if code.computes_imports else _files(other).keys() - _files(code).keys()
            loaded |= {file: at for file, at in theirs.read().items() if file not in apart}
            packages |= theirs.packages if code.computes_imports else set()
    named = {name: loaded.pop(file) for file, name in _files(code).items() if file in loaded}
    for name, state in code.dependencies:
        if (named[name] if name in named else loads.snapshot.state(name)) != state:
            raise changed(name)
    besides |= {dependency_on(file): state for file, state in loaded.items()}
    unnamed = packages - dict(code.dependencies).keys()
    besides |= {name: loads.snapshot.state(name) for name in unnamed}


@dataclass
class _Loads:
    """What the plays of one `UserCode` have loaded in this process."""

    snapshot: Snapshot = field(default_factory=Snapshot)
    files: dict[Path, str] = field(default_factory=dict)  # with their hashes as they were then
    written: set[Path] = field(default_factory=set)  # a game's own log or cache is no input
    packages: set[str] = field(default_factory=set)

    def add(self, file: Path) -> None:
        if self.files.setdefault(file, state := file_hash(file)) != state:
            self.files[file] = _CHANGED

    def read(self) -> dict[Path, str]:
        return {
            file: state for file, state in self.files.copy().items() if file not in self.written
        }


_LOADS: dict[UserCode, _Loads] = {}
_THREAD = threading.local()


@cache
def _files(code: UserCode) -> dict[Path, str]:
    return {file: name for name, _ in code.dependencies if (file := file_of(name))}


def _shared(code: UserCode) -> set[str]:
    return {*code.plugins, *(name for name, _ in code.dependencies if name.startswith(MODULE))}


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("exec", "open", "os.rename") and (loads := getattr(_THREAD, "loads", None)):
        _THREAD.loads = None  # hashing opens files, too
        try:
            if event == "exec":
                _note_code(loads, arguments[0].co_filename)
            elif event == "os.rename":
                loads.written.add(Path(os.fsdecode(arguments[1])).resolve())
            elif not isinstance(arguments[0], int):
                _note_file(loads, Path(os.fsdecode(arguments[0])), arguments[2])
        except (OSError, ValueError):  # a name that the game's own call is about to fail on
            pass
        finally:
            _THREAD.loads = loads


def _note_code(loads: _Loads, name: str) -> None:
    if (file := _source_file(name)) is None:
        return
    if is_installed(file):
        importer = next(_callers(), None)
        if importer and is_users(importer):
            folder = next(each for each in file.parents if not is_installed(each.parent))
            loads.packages.add(PACKAGE + file.relative_to(folder).parts[0].partition(".")[0])
    # A plugin runs from the text that was sent, whatever its file holds by now.
    elif is_users(file) and _is_loaded_from_disk():
        loads.add(file)


def _note_file(loads: _Loads, path: Path, flags: int) -> None:
    """Files count if the user's code opens them, in the working folder or in its own package."""
    if path.suffix == ".pyc" or not (callers := [each for each in _callers() if is_users(each)]):
        return
    file = path.resolve()
    if flags & (os.O_WRONLY | os.O_RDWR):
        loads.written.add(file)
        return
    folders = [Path.cwd().resolve(), *map(_project_folder, callers)]
    folders = [each for each in folders if each.name]  # a root folder also holds the system's files
    inside = (file.relative_to(each) for each in folders if file.is_relative_to(each))
    # Hidden folders hold caches, and the working folder may be the home folder.
    is_shown = any(not any(part.startswith(".") for part in each.parts) for each in inside)
    if is_shown and is_users(file) and file.is_file():
        loads.add(file)


def _project_folder(file: Path) -> Path:
    return next(each for each in file.parents if not (each / "__init__.py").exists())


def _is_loaded_from_disk() -> bool:
    """Whether anything but our own code asked for the code that is about to run."""
    return not str(sys._getframe(3).f_globals.get("__name__")).startswith(_OUR_MODULES)


def _callers() -> Iterator[Path]:
    """The files on the stack since our code was left, innermost first, but for importlib's."""
    frame: Any = sys._getframe()
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(MODULE_PREFIX):
            yield Path(frame.f_code.co_filename).resolve()
        elif module.startswith(_OUR_MODULES):
            if module != __name__:
                return
        elif not module.startswith("importlib") and (
            file := _source_file(frame.f_code.co_filename)
        ):
            yield file
        frame = frame.f_back


@lru_cache(maxsize=4096)
def _source_file(name: str) -> Path | None:
    return Path(name).resolve() if os.path.isfile(name) else None  # noqa: PTH113 (Path's may raise)
