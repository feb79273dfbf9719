"""All of a run's parameters, and the one route by which they change."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from core.contracts import registry
from core.contracts.family import GameFamily
from core.contracts.method import LearnerMethod, Method, PlannerMethod
from core.contracts.settings import Given, PlannerSettings, RunSettings, TrainingSettings
from core.errors import NeatbenchError, suggestion
from core.parameters import Parameter, Section, Value
from core.plugins.method import method_of
from core.plugins.parts import LOADED, PLUGINS, Part, available, describe, described, unknown
from core.plugins.task_family import TASKS

S = TypeVar("S", bound=Section)
PARAMETERS = registry.parameters()


@dataclass(frozen=True, repr=False)
class Settings:
    """Every parameter of a run, by its key, such as "rhneat.threshold". Get them from `resolve`.

    They are immutable: `changed` gives new ones.
    """

    _values: Mapping[str, Value] = field(default_factory=dict, hash=False)  # other than defaults
    parts: tuple[Part, ...] = ()  # the chosen ones of plugins, with their code
    given: Given = field(default=Given(), compare=False)

    def __getitem__(self, key: str) -> Any:
        declared = _declared(key, self.parts)
        return self._values.get(declared.key, declared.default)

    def __repr__(self) -> str:
        return f"Settings({dict(self._values)})"

    def flat(self) -> dict[str, Value]:
        """Every value, by its key."""
        declared = _parameters(self.parts).items()
        return {key: self._values.get(key, each.default) for key, each in declared}

    def stored(self) -> dict[str, Value]:
        """As a recording keeps them. `changed` reads these even where no plugin is loaded."""
        return self.flat() | ({PLUGINS: describe(self.parts)} if self.parts else {})

    def changed(self, values: Mapping[str, object]) -> "Settings":
        """These settings with other values for some keys. A value may be given as text.

        A game's name brings the settings that it asks for, but for those that have been given.

        Raises:
            NeatbenchError: If a key is unknown, or a value or a combination is not allowed.
        """
        values, known = dict(values), self.parts
        if PLUGINS in values:
            known += described(str(values.pop(PLUGINS)), known)
        checked = dict(self.checked(key, value, known) for key, value in values.items())
        implied: dict[str, Value] = {}
        for family in registry.families() if "run.game" in checked else ():
            implied |= family.implied_values(str(checked["run.game"]))
        given = replace(
            self.given, keys=self.given.keys.union(checked), implied=implied or self.given.implied
        )
        checked |= {key: value for key, value in implied.items() if key not in given.keys}
        merged = {
            key: value
            for key, value in {**self._values, **checked}.items()
            if key not in PARAMETERS or value != PARAMETERS[key].default
        }
        for section in {registry.section_of(key) for key in checked.keys() & PARAMETERS.keys()}:
            section.of(merged)  # which refuses a bad combination
        return Settings(merged, _chosen_parts(merged, known), given)

    def given_only(self, keys: Iterable[str]) -> "Settings":
        """The same values, of which all but these count as defaults and yield to an agent's own."""
        return replace(self, given=replace(self.given, keys=self.given.keys.intersection(keys)))

    @staticmethod
    def checked(key: str, value: object, parts: tuple[Part, ...] = ()) -> tuple[str, Value]:
        """A key as we spell it and a value as its parameter's type, or an error saying why not."""
        declared = _declared(key, parts)
        read = declared.read(value)
        name = str(read).strip().lower()
        is_method = declared.key == "run.agent" and registry.method(name) is not None
        return declared.key, name if is_method or declared.chooses else read

    def declared(self, key: str) -> Parameter:
        """One that chooses a part or a sprite type offers those that it can name now."""
        declared = _declared(key, self.parts)
        if not (declared.chooses or declared.names_sprite):
            return declared
        others = available(declared.chooses) if declared.chooses else self._sprite_types
        names = [str(declared.default), *others, self[key]]
        return replace(declared, choices=tuple(dict.fromkeys(names)))

    def section(self, kind: type[S]) -> S:
        if kind not in self._sections:
            self._sections[kind] = kind.of(self._values)
        return self._sections[kind]

    @cached_property
    def run(self) -> RunSettings:
        return self.section(RunSettings)

    @cached_property
    def planner(self) -> PlannerSettings:
        return self.section(PlannerSettings)

    @cached_property
    def training(self) -> TrainingSettings:
        return self.section(TrainingSettings)

    @cached_property
    def method(self) -> Method | None:
        """None if the agent is a trained one's file."""
        return _method(self.run.agent, self.parts)

    @property
    def plans(self) -> bool:
        return isinstance(self.method, PlannerMethod)

    @property
    def learns(self) -> bool:
        return isinstance(self.method, LearnerMethod)

    @cached_property
    def family(self) -> GameFamily:
        has_task = any(part.kind == "task" for part in self.parts)  # loaded or not
        return TASKS if has_task else registry.family_of(self.run.game)

    @cached_property
    def is_pictured(self) -> bool:
        """Whether the game is seen as a picture, as far as that can be told on this machine."""
        with suppress(NeatbenchError):
            return self.family.resolve(self).is_pictured
        return False

    def bearing(self) -> dict[str, Value]:
        """The values, outside `run`, that can change what this method does in this game.

        A trained agent has none: it brings its own.
        """
        if (method := self.method) is None:
            return {}
        sections = [*method.sections, method.shared]
        if method.picture_sections or method.number_sections:
            sections += method.picture_sections if self.is_pictured else method.number_sections
        if isinstance(method, PlannerMethod):
            sections += self.family.planning_sections(self, method.reads_inputs)
        values = {each.key: self[each.key] for part in self.parts for each in part.parameters}
        for section in (*sections, *self.family.rules):
            values |= self.section(section).values()
        return {key: value for key, value in values.items() if key not in method.ignores}

    def part_values(self, part: Part) -> dict[str, Value]:
        """A part's parameters, by their names within it."""
        return {
            each.key.partition(".")[2]: self._values.get(each.key, each.default)
            for each in part.parameters
        }

    @cached_property
    def _sprite_types(self) -> tuple[str, ...]:
        with suppress(NeatbenchError):
            return self.family.resolve(self).sprite_types
        return ()

    @cached_property
    def _sections(self) -> dict[type[Section], Any]:
        return {}


def known_keys(stored: Mapping[str, Value]) -> set[str]:
    """All that `changed` can read of a recording's settings, which may be a later release's."""
    parts = described(str(stored.get(PLUGINS, "[]")), ())
    return {PLUGINS, *_parameters(parts)}


def recorded_settings(stored: Mapping[str, Value]) -> Settings:
    """A recording's settings, to be shown. Another release may have had more parameters."""
    return Settings().changed({key: stored[key] for key in stored.keys() & known_keys(stored)})


def _method(name: str, parts: Iterable[Part]) -> Method | None:
    own = next((part for part in parts if part.name == name and part.is_method), None)
    return method_of(own) if own else registry.method(name)


def _chosen_parts(values: Mapping[str, Value], known: tuple[Part, ...]) -> tuple[Part, ...]:
    """Those that the values name. The `known` come before any that were loaded since."""
    found = LOADED | {part.name: part for part in known}
    agent = str(values.get("run.agent", PARAMETERS["run.agent"].default))
    parts = [found[agent]] if agent in found and found[agent].is_method else []
    game = TASKS.spelled(str(values.get("run.game", "")))
    parts += [found[game]] if game in found and found[game].kind == "task" else []
    if (method := _method(agent, parts)) is None:
        return tuple(parts)
    sections = method.shared, *method.sections, *method.picture_sections
    for key, declared in PARAMETERS.items():
        if declared.chooses and key in values and registry.section_of(key) in sections:
            if (part := found.get(str(values[key]))) is None or part.kind != declared.chooses:
                raise unknown(declared.chooses, str(values[key]))
            parts.append(part)
    return tuple(parts)


def _parameters(parts: Iterable[Part]) -> dict[str, Parameter]:
    return PARAMETERS | {each.key: each for part in parts for each in part.parameters}


def _declared(key: str, parts: tuple[Part, ...]) -> Parameter:
    if (spelled := key.strip().lower()) in PARAMETERS:
        return PARAMETERS[spelled]
    if spelled not in (known := _parameters([*LOADED.values(), *parts])):
        named = [each for each in known if each.endswith(f".{spelled}")]
        hint = f" Did you mean {' or '.join(named)}?" if named else suggestion(key, known)
        raise NeatbenchError(f"There is no setting {key!r}.{hint}")
    return known[spelled]
