"""Find a game in Gymnasium's registry."""

import sys
import warnings
from contextlib import suppress
from difflib import get_close_matches
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, cast

import gymnasium
from gymnasium.envs.registration import EnvSpec

from core.contracts.registry import game_titles
from core.errors import NeatbenchError, suggestion
from core.games.gymnasium.names import own_module
from core.games.gymnasium.own_module import OLD_API, import_game, importing


def registered(name: str) -> EnvSpec | None:
    """By its id in any letter case, or without a version for the latest. Never an Atari game."""
    if not (found := _matching(name)) and "/" in name:
        _register_namespace(name.partition("/")[0])
        found = _matching(name)
    return max(found, key=lambda spec: (spec.id == name, spec.version or 0), default=None)


def find_spec(name: str) -> EnvSpec:
    """For an id, or for `module:Id` or `module:Class` once that module is imported."""
    wanted, module = name.rpartition(":")[2], own_module(name)
    if spec := registered(wanted):
        return spec
    if not module:
        raise NeatbenchError(
            f"{name} is not registered in this process. Name the module that registers it, as "
            f"module:{name}."
        )
    kind = getattr(sys.modules[module], wanted, None)
    if isinstance(kind, type) and issubclass(kind, gymnasium.Env):
        ways = kind, f"{kind.__module__}:{kind.__name__}"
        specs = (each for each in gymnasium.registry.values() if each.entry_point in ways)
        return next(specs, None) or EnvSpec(wanted, cast(Any, kind))
    if "gym" in sys.modules and sys.modules["gym"] is not gymnasium:
        raise NeatbenchError(f"{name} is not registered with Gymnasium. {OLD_API}")
    own = [key for key, each in gymnasium.registry.items() if not _comes_with_us(each)]
    hint = suggestion(wanted, own) or f" Call gymnasium.register({wanted!r}, YourClass) in it."
    raise NeatbenchError(f"The module {module} registers no game {wanted!r}.{hint}")


def registered_name(name: str) -> str:
    """A game's name as the registry spells it. Its module, if it names one, is imported."""
    if module := own_module(name):
        return f"{module}:{find_spec(name).id}"
    if spec := registered(name):
        return spec.id
    namesake = registered(name.rpartition("-")[0]) if "/" not in name else None
    hint = f" Did you mean {namesake.id!r}?" if namesake else _hint(name)
    raise NeatbenchError(f"There is no Gymnasium game {name!r}.{hint}")


def games_of_file(file: Path) -> list[str]:
    """Import it. Its games are those that it registers or, failing that, its own environments."""
    before = set(gymnasium.registry)
    import_game(name := f"{file.absolute()}:Game")
    if not (module := own_module(name)):
        raise NeatbenchError(
            f"Python cannot import {file.name}; name it with letters, digits or _."
        )
    ids = [
        key
        for key, spec in gymnasium.registry.items()
        if key not in before or module in modules_of(key)
    ]
    kinds = [
        key
        for key, kind in vars(sys.modules[module]).items()
        if isinstance(kind, type) and issubclass(kind, gymnasium.Env) and kind.__module__ == module
    ]
    return [f"{file.absolute()}:{each}" for each in ids or kinds]


def register_installed() -> None:
    """Those of every installed package that declares games. A broken one is passed over."""
    for entry in entry_points(group="gymnasium.envs"):
        with suppress(NeatbenchError):
            _register_namespace(entry.name)


def modules_of(name: str) -> set[str]:
    """The modules that register a game, make it and wrap it, with their packages."""
    modules = {own_module(name)}
    if spec := gymnasium.registry.get(name.rpartition(":")[2]):
        for maker in (spec.entry_point, *(each.entry_point for each in spec.additional_wrappers)):
            modules.add(maker.partition(":")[0] if isinstance(maker, str) else maker.__module__)
    parents = {each.rsplit(".", up)[0] for each in modules for up in range(each.count(".") + 1)}
    return {each for each in parents if each in modules or not each.startswith("gymnasium")} - {""}


def _matching(name: str) -> list[EnvSpec]:
    return [
        spec
        for key, spec in gymnasium.registry.items()
        if name.lower() in (key.lower(), key.lower().removesuffix(f"-v{spec.version}"))
        and not str(spec.entry_point).startswith("ale_py.")
    ]


def _hint(name: str) -> str:
    known = {each.lower(): each for each in [*gymnasium.registry, *game_titles()]}
    namespace, slash, bare = name.lower().rpartition("/")
    if slash and not any(each.startswith(f"{namespace}/") for each in known):
        return (
            f" Nothing has registered its namespace. Install its package, or name the module that "
            f"registers it, as module:{name}."
        )
    for spelled in (name.lower(), f"ale/{bare.rpartition('-v')[0] or bare}-v5"):
        if close := get_close_matches(spelled, known, n=1, cutoff=0.86):
            return f" Did you mean {known[close[0]]!r}?"
    return f" For a game of your own, name the module that registers it, as module:{name}."


def _comes_with_us(spec: EnvSpec) -> bool:
    return str(spec.entry_point).startswith(("gymnasium.", "ale_py.", "core.", "<function"))


def _register_namespace(namespace: str) -> None:
    """Installed packages such as MinAtar declare theirs, but Gymnasium no longer loads them."""
    if any(key.lower().startswith(f"{namespace.lower()}/") for key in gymnasium.registry):
        return
    for entry in entry_points(group="gymnasium.envs"):
        if entry.name.lower() == namespace.lower():
            with (
                importing(entry.module),
                warnings.catch_warnings(action="ignore"),  # about a namespace that is given twice
                gymnasium.envs.registration.namespace(entry.name),
            ):
                if callable(register := entry.load()):
                    register()
