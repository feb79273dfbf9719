"""A user's own Gymnasium games, named `module:Id-v0`.

Importing a module runs it, and an agent's file or a recording can name any module. So a module is
imported only where the user names its game, and in the workers of a process that has imported it.
"""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path

from core.errors import NeatbenchError
from core.games.gymnasium.names import own_file, own_module
from core.global_random import GlobalRandom

OLD_API = (
    "It uses the old API, of gym before 0.26. Import gymnasium in place of gym; let "
    "reset(self, seed=None, options=None) return (observation, info); and let step return "
    "(observation, reward, terminated, truncated, info)."
)


def import_game(name: str) -> None:
    """Import the module that a game's name begins with, if any. Never call it on a stored name."""
    if not (module := own_module(name)):
        return
    if file := own_file(name):
        _put_on_path(Path(file).expanduser(), module)
    if module in sys.modules:
        return
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)  # workers inherit the path
    with importing(module):
        import_module(module)


@contextmanager
def importing(module: str) -> Iterator[None]:
    """What a module draws at random as it loads is the same in every process."""
    try:
        with GlobalRandom():
            yield
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise NeatbenchError(
                f"There is no module {module} in {Path.cwd()}, on PYTHONPATH or installed."
            ) from None
        advice = f". {OLD_API}" * (isinstance(error, ModuleNotFoundError) and error.name == "gym")
        raise NeatbenchError(f"Cannot import {module}: {describe(error)}{advice}") from error


def _put_on_path(file: Path, module: str) -> None:
    if not file.is_file():
        raise NeatbenchError(f"There is no file {file}.")
    folder = str(file.absolute().parent)
    spec = PathFinder.find_spec(module, [*sys.path, folder])
    if module in sys.modules:
        spec = sys.modules[module].__spec__
    if not (spec and spec.origin and Path(spec.origin).resolve() == file.resolve()):
        raise NeatbenchError(f"Another Python module is called {module} already. Rename {file}.")
    if folder not in sys.path:
        sys.path.append(folder)


def require_imported(name: str) -> None:
    if (module := own_module(name)) and module not in sys.modules:
        raise NeatbenchError(
            f"Playing {name} would run the Python module {module}. If you trust it, name that "
            f"game yourself (as GAME or --game), or in Python import {module} first."
        )


def describe(error: Exception) -> str:
    """An error in a game's own code, and where it arose, in one line."""
    if isinstance(error, NeatbenchError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    where = "" if place.filename.startswith("<") else f" ({place.filename}, line {place.lineno})"
    return f"{type(error).__name__}: {next(iter(str(error).splitlines()), '')}{where}"
