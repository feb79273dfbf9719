"""What playing a stored game would run, found without running any of it."""

import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from core.errors import NeatbenchError
from core.files import expanded
from core.games.gymnasium.names import own_file, own_module


def needs_trust(game: str) -> bool:
    """Whether nothing can be known of this game without running its module."""
    return bool(module := own_module(game)) and module not in sys.modules


def trust_warning(game: str) -> str:
    """What to tell the user before `import_game`; nothing if that would run no new code."""
    if not needs_trust(game):
        return ""
    module, file = own_module(game), own_file(game)
    files = expanded(file).absolute() if file else " and ".join(_module_files(module))
    return f"Playing {game} would run the Python module {module}, from {files}."


def _module_files(module: str) -> list[str]:
    """Those of its packages too. `find_spec` would import the packages of a dotted name."""
    top, *inner = module.split(".")
    spec = None if top in sys.modules else find_spec(top)
    if spec is None or spec.origin is None:
        spec = PathFinder.find_spec(top, [*sys.path, str(Path.cwd())])
    specs = [spec]
    for name in inner:
        spec = spec and PathFinder.find_spec(name, list(spec.submodule_search_locations or ()))
        specs.append(spec)
    if spec is None or spec.origin is None:
        raise NeatbenchError(
            f"There is no module {module} in {Path.cwd()}, on PYTHONPATH or installed. "
            "Start neatbench in the folder of that game."
        )
    return [each.origin for each in specs if each and each.origin]
