"""A fingerprint of the code behind a result, so that results of different code are never mixed."""

import ast
import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

from core.errors import NeatbenchError
from core.plugins.identity import essence
from core.runs.settings import PLANNERS, TRAINERS

_ROOT = Path(__file__).parents[2]
_ENTRY = "core.studies.play"
# All that `_ENTRY` imports counts, but for modules that cannot change a result. Names are prefixes.
_NEVER = (
    *("core.errors", "core.folders", "core.games.catalogue", "core.runs.showing"),
    *("core.studies.code", "core.studies.result"),
)
_PICTURES = ("core.games.vgdl.look", "core.games.vgdl.art", "core.games.vgdl.draw")
_TRAINING = (
    *("core.training", "core.runs.training", "core.rollouts.episode", "core.rollouts.film"),
    *("core.games.names", "core.games.settings", "core.sensors.settings"),
)
_ATARI_PLANNING = ("core.runs.atari_planning", "core.runs.borrowed")
_PLANNING = ("core.planners", "core.runs.planning", "core.runs.grid_planning", *_ATARI_PLANNING)


@cache
def fingerprint(agent: str, plans_on_atari: bool = False) -> str:
    """A hash of the code and libraries that this agent's plays run on."""
    if agent not in TRAINERS:
        others = tuple(f"core.planners.{name}" for name in PLANNERS if name != agent)
        unused = () if plans_on_atari else _ATARI_PLANNING
        modules = _closure(_ENTRY, (*_NEVER, *_PICTURES, *_TRAINING, *unused, *others))
        # A planner may build on another.
        for own in [name for name in modules if name.startswith(f"core.planners.{agent}")]:
            modules |= _closure(own, _NEVER)
        libraries = ["numba", "numpy", *["ale-py"] * plans_on_atari]
    else:
        modules = _closure(_ENTRY, (*_NEVER, *_PLANNING))
        libraries = ["numba", "numpy", "ale-py", "cma", "gymnasium"]
    parts = [*map(version, libraries), *(_module(name)[0] for name in sorted(modules))]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def require(agent: str, code: str, plans_on_atari: bool = False) -> None:
    """In a worker: refuse a job from a process with other code."""
    if fingerprint(agent, plans_on_atari) != code:
        raise NeatbenchError(
            "A worker runs other code than this process. Install the same versions of neatbench "
            "and its libraries everywhere, and start the workers again."
        )


def _closure(entry: str, left_out: tuple[str, ...]) -> set[str]:
    modules = [entry]
    for module in modules:
        modules += [
            name for name in _module(module)[1] - set(modules) if not name.startswith(left_out)
        ]
    return set(modules)


def _file(module: str) -> Path:
    return _ROOT.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _module(name: str) -> tuple[str, set[str]]:
    """A module's code without comments, docstrings or layout, and what it imports from `core`."""
    code, imported = essence(_file(name).read_bytes(), _is_inert)
    ours = {each for each in imported if each.startswith("core.") and _file(each).is_file()}
    return code, ours


def _is_inert(statement: ast.stmt) -> bool:
    """A docstring, or a parameter's declaration: its value is part of a result's key anyway."""
    match statement:
        case ast.Expr(ast.Constant()) | ast.AnnAssign(value=ast.Call(ast.Name("parameter"))):
            return True
    return False
