"""A user's own Gymnasium games, named `module:Id-v0`.

Importing a module runs it, and an agent's file or a recording can name any module. So a module is
imported only where the user names its game, and in the workers of a process that has imported it.
"""

import sys
import traceback
from importlib import import_module
from pathlib import Path

from core.errors import NeatbenchError
from core.games.names import own_module


def import_game(name: str) -> None:
    """Import the module that a game's name begins with, if any. Never call it on a stored name."""
    if not (module := own_module(name)) or module in sys.modules:
        return
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)  # workers inherit the path
    try:
        import_module(module)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise NeatbenchError(
                f"There is no module {module} in {here}, on PYTHONPATH or installed."
            ) from None
        raise NeatbenchError(f"Cannot import {module}: {describe(error)}") from error


def require_imported(name: str) -> None:
    if (module := own_module(name)) and module not in sys.modules:
        raise NeatbenchError(
            f"Playing {name} would run the Python module {module}. If you trust it, name that "
            f"game yourself (as GAME or --game), or in Python import {module} first."
        )


def describe(error: Exception) -> str:
    """An error in a game's own code, and where it arose, in one line."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    where = "" if place.filename.startswith("<") else f" ({place.filename}, line {place.lineno})"
    return f"{type(error).__name__}: {next(iter(str(error).splitlines()), '')}{where}"
