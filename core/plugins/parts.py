"""The parts that plugins declare, which settings choose by name."""

import json
from dataclasses import asdict, dataclass, replace

from pydantic import TypeAdapter

from core.errors import NeatbenchError, suggestion
from core.parameters import Parameter, Value
from core.plugins.declare import Kind
from core.plugins.source import Source


@dataclass(frozen=True)
class Part:
    """Plain data. One from a recording has no `source`, so it can be shown but never run."""

    kind: Kind
    name: str  # also the section of its parameters
    meaning: str
    parameters: tuple[Parameter, ...]
    file: str  # the plugin's name
    code: str  # a hash of the plugin's code
    source: Source | None = None
    imports: str = ""  # a hash of the user's modules that it imports; older recordings have none
    options: tuple[tuple[str, Value], ...] = ()  # its decorator's

    @property
    def noun(self) -> str:
        return self.kind.replace("_", " ")

    @property
    def is_method(self) -> bool:
        return self.kind in ("planner", "learner")


PLUGINS = "plugins"  # among stored settings, the key that describes the chosen parts
LOADED: dict[str, Part] = {}  # from this process's plugins, by name


def available(kind: str) -> list[str]:
    return [part.name for part in LOADED.values() if part.kind == kind]


def unknown(kind: str, name: str) -> NeatbenchError:
    hint = suggestion(name, available(kind)) or " Load its plugin with --plugin FILE."
    if name in LOADED:
        hint = f" That is a {LOADED[name].noun}."
    return NeatbenchError(f"There is no {kind.replace('_', ' ')} {name!r}.{hint}")


def require_source(part: Part) -> None:
    if part.source is None:
        what = f"This run needs the {part.noun} {part.name} of the plugin {part.file}"
        if part.name in LOADED:
            raise NeatbenchError(
                f"{what} as it was then, and the loaded one, or a module that it "
                "imports, has other code."
            )
        raise NeatbenchError(f"{what}. Load that first, with --plugin or from the File menu.")


def describe(parts: tuple[Part, ...]) -> str:
    """Parts as JSON, without their sources."""
    return json.dumps([asdict(replace(part, source=None)) for part in parts])


def described(text: str, known: tuple[Part, ...]) -> tuple[Part, ...]:
    """What `describe` was given. Only a known or loaded part with the same code can run."""
    try:
        parts = TypeAdapter(tuple[Part, ...]).validate_json(text)
    except ValueError:
        raise NeatbenchError("The recording's list of plugins is damaged.") from None
    ours = (*reversed(LOADED.values()), *reversed(known))
    return tuple(
        next((each for each in ours if _is_same(part, each)), replace(part, source=None))
        for part in parts
    )


def _is_same(stored: Part, part: Part) -> bool:
    is_alike = (stored.name, stored.code) == (part.name, part.code)
    return is_alike and stored.imports in ("", part.imports)
