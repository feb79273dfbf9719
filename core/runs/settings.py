"""All of a run's parameters, and the one route by which they change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel, ConfigDict, InstanceOf, ValidationError

from core.errors import NeatbenchError, suggestion
from core.games.atari.rules import asked_rules
from core.games.atari.settings import AtariSettings
from core.games.names import is_atari
from core.methods.neat.settings import NeatSettings, TrainingSettings
from core.methods.rhneat.settings import (
    LookaheadSettings,
    MctsSettings,
    PlannerSettings,
    RheaSettings,
    RhneatSettings,
)
from core.parameters import Parameter, Section, Value, parameter
from core.plugins.declare import Kind
from core.plugins.parts import CHOOSERS, LOADED, Part, available, describe, described, unknown
from core.sensors.settings import AttentionSettings

PLANNERS = ("rhneat", "rhea", "mcts", "random")
TRAINERS = ("hybrid", "neat")  # on pixels through attention, and on a vector of numbers
PLUGINS = "plugins"  # among stored settings, the key that describes the chosen parts


class RunSettings(Section):
    """Run"""

    game: str = parameter(
        "", "Game", "A bundled or added game's name, a VGDL file, or a Gymnasium id.",
        paper=None, restart=True,
    )  # fmt: skip
    level: str = parameter(
        "0", "Level", "A grid game's level: its number, or a file.", paper=None, restart=True
    )
    agent: str = parameter(
        "rhneat", "Agent",
        f"A planner ({', '.join(PLANNERS)}), a method to train ({', '.join(TRAINERS)}), or a "
        "trained agent's file.",
        paper=None, restart=True,
    )  # fmt: skip
    seed: int = parameter(
        0, "Seed", "Fixes every random choice of the run.",
        within=(-(2**31), 2**32 - 1), paper=None, restart=True,
    )  # fmt: skip
    episodes: int = parameter(
        1, "Episodes", "How many episodes are played, one after another; 0 goes on for ever.",
        within=(0, 1_000_000), paper=None,
    )  # fmt: skip


@dataclass(frozen=True)
class Given:
    """What the user asked for, as against defaults. Settings with equal values are equal."""

    keys: frozenset[str] = field(default=frozenset(), compare=False)
    id_rules: Mapping[str, Value] = field(default_factory=dict, compare=False)  # of the game's id


class Settings(BaseModel):
    """Every parameter of a run, by section. Immutable: `changed` gives a new one."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    run: RunSettings = RunSettings()
    planner: PlannerSettings = PlannerSettings()
    lookahead: LookaheadSettings = LookaheadSettings()
    rhneat: RhneatSettings = RhneatSettings()
    rhea: RheaSettings = RheaSettings()
    mcts: MctsSettings = MctsSettings()
    neat: NeatSettings = NeatSettings()
    training: TrainingSettings = TrainingSettings()
    attention: AttentionSettings = AttentionSettings()
    atari: AtariSettings = AtariSettings()

    parts: tuple[InstanceOf[Part], ...] = ()  # the chosen ones of plugins, with their code
    extras: tuple[tuple[str, Value], ...] = ()  # values given to plugins' parameters
    given: InstanceOf[Given] = Given()

    def __getitem__(self, key: str) -> Any:
        declared = _declared(key, self.parts)
        section, name = declared.key.split(".")
        if section in SECTIONS:
            return getattr(getattr(self, section), name)
        return dict(self.extras).get(declared.key, declared.default)

    def flat(self) -> dict[str, Value]:
        """Every value, by its key, such as "rhneat.threshold"."""
        return {key: self[key] for key in _parameters(self.parts)}

    def stored(self) -> dict[str, Value]:
        """As a recording keeps them. `changed` reads these even where no plugin is loaded."""
        return self.flat() | ({PLUGINS: describe(self.parts)} if self.parts else {})

    def changed(self, values: Mapping[str, object]) -> "Settings":
        """These settings with other values for some keys. A value may be given as text.

        An Atari game's id brings the rules that it asks for, but for those that have been given.
        """
        values, parts = dict(values), self.parts
        if PLUGINS in values:
            parts = described(str(values.pop(PLUGINS)), parts)
        tables, extras = self.model_dump(include=set(SECTIONS)), dict(self.extras)
        checked = dict(self.checked(key, value, parts) for key, value in values.items())
        asked = asked_rules(str(checked.get("run.game", "")))
        given = Given(self.given.keys.union(checked), asked or self.given.id_rules)
        checked |= {key: value for key, value in asked.items() if key not in given.keys}
        for key, value in checked.items():
            section, name = key.split(".")
            if section in SECTIONS:
                tables[section][name] = value
            else:
                extras[key] = value
        try:
            plain = Settings.model_validate(tables)
        except ValidationError as error:  # each value is good, so a section refuses them together
            raise NeatbenchError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
        plain = plain.model_copy(update={"given": given})
        return plain._with_parts(parts, tuple(sorted(extras.items())))

    def given_only(self, keys: Iterable[str]) -> "Settings":
        """The same values, of which all but these count as defaults and yield to an agent's own."""
        given = replace(self.given, keys=self.given.keys.intersection(keys))
        return self.model_copy(update={"given": given})

    def _with_parts(self, known: tuple[Part, ...], extras: object) -> "Settings":
        """With the parts that the choosers name. The `known` come before those loaded since."""
        found = LOADED | {part.name: part for part in known}
        planner = found.get(self.run.agent)
        parts = [planner] if planner and planner.kind == "planner" else []
        sections = self.model_copy(update={"parts": tuple(parts)}).sections()
        for key, kind in CHOOSERS.items():
            if key.partition(".")[0] in sections and self[key] != PARAMETERS[key].default:
                if (part := found.get(self[key])) is None or part.kind != kind:
                    raise unknown(kind, self[key])
                parts.append(part)
        return self.model_copy(update={"parts": tuple(parts), "extras": extras})

    @staticmethod
    def checked(key: str, value: object, parts: tuple[Part, ...] = ()) -> tuple[str, Value]:
        """A key as we spell it and a value as its parameter's type, or an error saying why not."""
        declared = _declared(key, parts)
        read = declared.read(value)
        name = str(read).strip().lower()
        is_agent = declared.key == "run.agent" and name in (*planners(), *TRAINERS)
        return declared.key, name if is_agent or declared.key in CHOOSERS else read

    def declared(self, key: str) -> Parameter:
        """A chooser offers the parts that it can name now."""
        declared = _declared(key, self.parts)
        if declared.key not in CHOOSERS:
            return declared
        names = [str(declared.default), *available(CHOOSERS[declared.key]), self[key]]
        return replace(declared, choices=tuple(dict.fromkeys(names)))

    def part(self, kind: Kind) -> Part | None:
        return next((part for part in self.parts if part.kind == kind), None)

    @property
    def plans(self) -> bool:
        return self.run.agent in PLANNERS or self.part("planner") is not None

    @property
    def plans_on_atari(self) -> bool:
        return self.plans and is_atari(self.run.game)

    @property
    def plans_by_sight(self) -> bool:
        """Whether a planner takes inputs from attention. The baselines need none."""
        return self.plans_on_atari and self.run.agent == "rhneat"

    def sections(self) -> list[str]:
        """The sections, other than `run`, that bear on this game and agent. A part is one, too."""
        agent, names = self.run.agent, [part.name for part in self.parts]
        if self.plans:
            names += [name for name in (agent, "planner") if name in SECTIONS]
            if not self.plans_on_atari:
                return names
            own_sight = self.plans_by_sight and self.lookahead.is_untrained
            return [*names, "lookahead", *["attention"] * own_sight, "atari"]
        if agent not in TRAINERS:
            return []
        names += ["neat", "training", *["attention"] * (agent == "hybrid")]
        return names + ["atari"] * is_atari(self.run.game)

    def table(self, section: str) -> dict[str, Value]:
        """A section's values, by their names within it."""
        if section in SECTIONS:
            return dict(getattr(self, section))
        given, [part] = dict(self.extras), (each for each in self.parts if each.name == section)
        return {
            each.key.partition(".")[2]: given.get(each.key, each.default)
            for each in part.parameters
        }


SECTIONS: dict[str, type[Section]] = {
    name: type(declared.default)
    for name, declared in Settings.model_fields.items()
    if isinstance(declared.default, Section)
}
PARAMETERS: dict[str, Parameter] = {
    each.key: each for name, section in SECTIONS.items() for each in section.parameters(name)
}


def planners() -> tuple[str, ...]:
    """Ours, then those of the loaded plugins."""
    return (*PLANNERS, *available("planner"))


def known_keys(stored: Mapping[str, Value]) -> set[str]:
    """All that `changed` can read of a recording's settings, which may be a later release's."""
    parts = described(str(stored.get(PLUGINS, "[]")), ())
    return {PLUGINS, *_parameters(parts)}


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
