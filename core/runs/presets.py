"""Settings from presets and TOML files, and back to TOML."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import tomli_w

from assets import ASSETS
from core.contracts import registry
from core.contracts.settings import ForeignConfig
from core.errors import NeatbenchError, suggestion
from core.files import read_text
from core.parameters import Value
from core.runs.games import default_method, find_game, trust_warning
from core.runs.settings import PARAMETERS, Settings

FORMAT_VERSION = 1
MAX_FILE_BYTES = 1_000_000
PAPER = "paper"  # the preset that leaves every default as it is
_DEFAULTS = "defaults"  # a game's own, below any preset
_KINDS = "numbers", "pictures"
_FOLDER = ASSETS / "presets"  # for the sections that methods share


def presets(settings: Settings | None = None) -> dict[str, str]:
    """Each preset's name and what it is for; with `settings`, those that change anything there."""
    purposes = {PAPER: "The papers' own settings."}
    folders = _FOLDER, *(each for method in registry.methods().values() for each in method.presets)
    names = {stem.partition(".")[0] for folder in folders for stem in _files(folder)} - {_DEFAULTS}
    keys = PARAMETERS.keys() if settings is None else settings.bearing().keys()
    for name in sorted(names):
        files = [file for file in _layers(name, settings) if keys & _preset_values(file).keys()]
        if files or settings is None:
            # The first line of its most specific file, or of its most general one.
            text = files[-1 if settings else 0].read_text("utf-8") if files else ""
            purposes[name] = text.partition("\n")[0].removeprefix("# ")
    return purposes


def resolve(
    values: Mapping[str, object], preset: str = PAPER, config: str | Path | None = None
) -> Settings:
    """Settings in layers: a game's own defaults, the preset, the `config` file, then `values`.

    Args:
        values: By key. Without "run.agent", the game gets its usual method.
        preset: The name of a preset.
        config: A settings file, or a neat-python config.

    Raises:
        NeatbenchError: If a key, a value, the preset or the file is wrong.

    Example:
        >>> resolve({"run.game": "starfall", "rhneat.population": 20}, preset="strong")
    """
    name = preset.strip().lower()
    if name not in (known := presets()):
        hint = suggestion(name, known) or f" There are: {', '.join(known)}."
        raise NeatbenchError(f"There is no preset {preset!r}.{hint}")
    chosen = read_values(config) if config is not None else {}
    chosen |= dict(Settings.checked(key, value) for key, value in values.items())
    game = str(chosen.get("run.game", "")).strip()
    who = {"run.game": game, "run.agent": chosen.get("run.agent") or default_method(game)}
    bare = Settings().changed(who)
    below: dict[str, Value] = {}
    for file in (*_layers(_DEFAULTS, bare), *_layers(name, bare)):
        below |= _preset_values(file)
    settings = Settings().changed(below | {"run.agent": who["run.agent"]} | chosen)
    if bare.method and bare.family.rules:  # the name has now brought those that it asks for
        settings = settings.changed({"run.game": bare.family.spelled(game)})
    if config is not None:
        remarks = config_remarks(config, settings)
        settings = replace(settings, given=replace(settings.given, remarks=remarks))
    return settings.given_only(chosen)


def _layers(name: str, settings: Settings | None) -> list[Path]:
    """A preset's files, the last of which wins: for any game, its kind, its family, then the game.

    The first kind is read for every method, so that a change of agent finds its own values.
    """
    own = settings.method.presets if settings and settings.method else ()
    others = [each for method in registry.methods().values() for each in method.presets]
    folders = [_FOLDER, *dict.fromkeys(each for each in others if each not in own), *own]
    wanted = [(folder, name) for folder in folders]
    if settings and settings.method:
        tags = [settings.family.name, settings.run.game.strip().lower()]
        # Asked only where it matters, since a game may have to be opened to tell.
        if any(f"{name}.{kind}" in _files(folder) for kind in _KINDS for folder in own):
            tags.insert(0, _KINDS[settings.is_pictured])
        wanted += [(folder, f"{name}.{tag}") for tag in tags for folder in (_FOLDER, *own)]
    return [files[stem] for folder, stem in wanted if stem in (files := _files(folder))]


@cache
def _files(folder: Path) -> dict[str, Path]:
    return {file.stem: file for file in folder.glob("*.toml")}


@cache
def _preset_values(file: Path) -> dict[str, Value]:
    return read_values(file)


def read_toml(file: str | Path) -> dict[str, Any]:
    """A TOML file's tables. An error names the file."""
    try:
        return tomllib.loads(read_text(file, MAX_FILE_BYTES))
    except tomllib.TOMLDecodeError as error:
        raise NeatbenchError(f"{file}: {error}") from None


def read_values(file: str | Path) -> dict[str, Value]:
    """The settings that a file gives, by key."""
    return _read_config(file).values


def config_remarks(file: str | Path, settings: Settings) -> tuple[str, ...]:
    """What another tool's config asks for in vain, in a run with these settings."""
    config = _read_config(file)
    remarks = list(config.remarks)
    if config.shape and settings.run.game and not trust_warning(settings.run.game):
        game = find_game(settings).open()
        own = len(game.observation_names), len(game.actions)
        for (key, asked), has in zip(config.shape.items(), own, strict=True):
            if asked and (asked != has or not game.observation_names):
                has_own = f"it is {has} in {game.name}" if own[0] else "attention sets the shape"
                remarks.append(f"{key} = {asked} has no effect: {has_own}.")
    return (f"{Path(file).name}: {' '.join(remarks)}",) * bool(remarks)


def _read_config(file: str | Path) -> ForeignConfig:
    """A TOML file, or else the config of a tool that a method knows, whatever its name."""
    text = read_text(file, MAX_FILE_BYTES)
    try:
        for method in registry.methods().values():
            if config := method.read_config(text):
                checked = (Settings.checked(*each) for each in config.values.items())
                return replace(config, values=dict(checked))
        return ForeignConfig(_values(tomllib.loads(text)))
    except (NeatbenchError, tomllib.TOMLDecodeError) as error:
        raise NeatbenchError(f"{file}: {error}") from None


def is_foreign_config(file: Path) -> bool:
    """Whether it is another tool's, even a faulty one."""
    try:
        text = read_text(file, MAX_FILE_BYTES)
    except NeatbenchError:
        return False
    try:
        return any(method.read_config(text) for method in registry.methods().values())
    except NeatbenchError:
        return True


def _values(tables: dict[str, Any]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for section, table in tables.items():
        if section.lower() == "format_version":
            if str(table) != str(FORMAT_VERSION):
                raise NeatbenchError(
                    f"its format_version is {table!r}, and this release reads {FORMAT_VERSION}."
                )
        elif not isinstance(table, dict):
            raise NeatbenchError(f"{section!r} stands outside any [section].")
        else:
            for name, given in table.items():
                key, value = Settings.checked(f"{section}.{name}", given)
                if values.setdefault(key, value) != value:
                    raise NeatbenchError(f"{key} is given twice.")
    return values


def to_toml(settings: Settings) -> str:
    """A settings file with every value that bears on this game and agent."""
    values = settings.run.values() | settings.bearing()
    if settings.method is None:  # a saved agent has all the rules that are not given
        for section in settings.family.rules:
            rules = settings.section(section).values()
            values |= {key: rules[key] for key in rules if key in settings.given.keys}
    return tomli_w.dumps({"format_version": FORMAT_VERSION, **as_tables(values)})


def as_tables(values: Mapping[str, Value]) -> dict[str, dict[str, Value]]:
    """Values by key, as the tables of a TOML file."""
    tables: dict[str, dict[str, Value]] = {}
    for key, value in values.items():
        table, name = key.split(".")
        tables.setdefault(table, {})[name] = value
    return tables
