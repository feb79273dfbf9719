"""Settings from presets and TOML files, and back to TOML."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from assets import ASSETS
from core.errors import NeatbenchError, suggestion
from core.files import read_text
from core.games.names import is_atari, task_id
from core.parameters import Value
from core.runs.settings import TRAINERS, Settings, planners
from core.runs.start import default_agent, names_atari

FORMAT_VERSION = 1
MAX_FILE_BYTES = 1_000_000
_FOLDER = ASSETS / "presets"


def presets() -> dict[str, str]:
    """Each preset's name and what it is for, which is the first line of its file."""
    return {
        file.stem: file.read_text("utf-8").splitlines()[0].removeprefix("# ")
        for file in sorted(_FOLDER.glob("*.toml"), key=lambda file: (file.stem != "paper", file))
    }


def resolve(
    values: Mapping[str, object], preset: str = "paper", config: str | Path | None = None
) -> Settings:
    """Settings in layers: a task's own defaults, the preset, the `config` file, then `values`.

    A preset may have a part of its own for a task, in tasks/TASK.PRESET.toml.
    """
    name = preset.strip().lower()
    if name not in (known := presets()):
        hint = suggestion(name, known) or f" There are: {', '.join(known)}."
        raise NeatbenchError(f"There is no preset {preset!r}.{hint}")
    chosen = read_values(config) if config is not None else {}
    chosen |= dict(Settings.checked(key, value) for key, value in values.items())
    game = str(chosen.get("run.game", "")).strip()
    if "run.agent" not in chosen:
        chosen["run.agent"] = default_agent(game)
    task, spelled = game.lower(), {}
    if chosen["run.agent"] in (*planners(), *TRAINERS) and names_atari(game):
        task = "atari-training" if chosen["run.agent"] in TRAINERS else "atari-planning"
        spelled = {"run.game": task_id(game)}
    own = {file.stem: file for file in (_FOLDER / "tasks").glob("*.toml")}
    layers = [own.get(task), _FOLDER / f"{name}.toml", own.get(f"{task}.{name}")]
    below = {key: value for file in layers if file for key, value in read_values(file).items()}
    return Settings().changed(below | chosen).changed(spelled).given_only(chosen)


def read_toml(file: str | Path) -> dict[str, Any]:
    """A TOML file's tables. An error names the file."""
    try:
        return tomllib.loads(read_text(file, MAX_FILE_BYTES))
    except tomllib.TOMLDecodeError as error:
        raise NeatbenchError(f"{file}: {error}") from None


def read_values(file: str | Path) -> dict[str, Value]:
    """The settings that a TOML file gives, by key."""
    tables = read_toml(file)
    try:
        return _values(tables)
    except NeatbenchError as error:
        raise NeatbenchError(f"{file}: {error}") from None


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
    shown = {name: settings.table(name) for name in ["run", *settings.sections()]}
    if not settings.sections() and is_atari(settings.run.game):  # a saved agent has the others
        rules = settings.table("atari").items()
        shown["atari"] = {key: each for key, each in rules if f"atari.{key}" in settings.given.keys}
    return tomli_w.dumps({"format_version": FORMAT_VERSION, **shown})
