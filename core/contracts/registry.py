"""The one registry of methods, families of games and parts of agents. Plugins use it too.

What is built in is found by its place: `core/methods/NAME/method.py` and
`core/games/NAME/family.py` each call `register`.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules, resolve_name

from core.contracts.agent import Stored
from core.contracts.family import GameFamily
from core.contracts.method import Method
from core.contracts.settings import RunSettings
from core.parameters import Parameter, Section

_BUILT_IN = {"core.games.": "family", "core.methods.": "method"}
_OTHERS = ("core.sensors.kinds", "core.plugins.kinds", "core.plugins.task_family")

_methods: dict[str, Method] = {}
_families: dict[str, GameFamily] = {}
_kinds: dict[str, str] = {}
_sections: dict[str, type[Section]] = {}  # by the key of each of their parameters
_parameters: dict[str, Parameter] = {}


def register(entry: Method | GameFamily) -> None:
    """Add a method or a family, with the parameters that it declares. It replaces a namesake."""
    if isinstance(entry, Method):
        _methods[entry.name] = entry
        declared = entry.shared, *entry.sections, *entry.picture_sections, *entry.number_sections
    else:
        _families[entry.name] = entry
        declared = RunSettings, *entry.sections
    for section in declared:
        for parameter in section.parameters():
            if _sections.setdefault(parameter.key, section) is not section:
                raise ValueError(f"Two sections declare {parameter.key}.")
            _parameters[parameter.key] = parameter


def register_kind(kind: str, place: str) -> None:
    """Name the "module:Class" of a policy or a sensor. It is imported when a file needs it."""
    _kinds[kind] = place


def unregister_method(name: str) -> None:
    _methods.pop(name, None)


def methods() -> dict[str, Method]:
    """By name, in their order."""
    _load()
    return {each.name: each for each in sorted(_methods.values(), key=lambda each: each.order)}


def method(name: str) -> Method | None:
    _load()
    return _methods.get(name)


def families() -> list[GameFamily]:
    """In the order in which they are asked for a name."""
    _load()
    return sorted(_families.values(), key=lambda family: family.order)


def family_of(name: str) -> GameFamily:
    """The family that a game's name is meant for, whether or not it has that game."""
    claiming = next((family for family in families() if family.claims(name)), None)
    return claiming or next(family for family in families() if family.is_fallback)


def is_game_id(name: str) -> bool:
    """Whether a name has the form of a game's id, rather than that of a file or a plain word."""
    return any(family.claims(name) for family in families() if not family.is_fallback)


def game_titles() -> dict[str, str]:
    """The best-known games of all families, by name."""
    return {name: title for family in families() for name, title in family.titles().items()}


def stored_kind(kind: str) -> type[Stored] | None:
    _load()
    return resolve_name(_kinds[kind]) if kind in _kinds else None


def parameters() -> dict[str, Parameter]:
    """All that are declared in a section, by key. It grows as more is registered."""
    _load()
    return _parameters


def section_of(key: str) -> type[Section]:
    return _sections[key]


@cache
def _load() -> None:
    for prefix, module in _BUILT_IN.items():
        for folder in iter_modules(import_module(prefix[:-1]).__path__, prefix):
            if folder.ispkg:
                import_module(f"{folder.name}.{module}")
    for module in _OTHERS:
        import_module(module)
