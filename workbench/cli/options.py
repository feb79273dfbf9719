"""The options and the output that commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from core.errors import NeatbenchError
from core.plugins.loading import load_plugin
from core.runs.games import trust_game
from core.runs.presets import read_values, resolve
from core.runs.settings import Settings
from core.runs.warm_up import is_warm, warm_up
from workbench.cli.json_output import Json as Json
from workbench.cli.json_output import print_json as print_json

# None means "not given", so that a settings file can give it.
Seed = Annotated[int | None, typer.Option(metavar="N", help="Fixes the run. [default: 0]")]
Level = Annotated[
    str | None, typer.Option(metavar="N|FILE", help="A grid game's level. [default: 0]")
]
Agent = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE", help="One of `neatbench methods`, or a trained agent's file."
    ),
]
Preset = Annotated[
    str | None, typer.Option(metavar="NAME", help="paper, strong, quick or demo. [default: paper]")
]
Config = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Settings, in TOML or as neat-python has them.")
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="SECTION.KEY=VALUE", help="One setting; may be repeated."),
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace any file that is there, but a recording.")
]
Workers = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=256, help="Worker processes. [default: one a core]"),
]


def _load_plugins(files: list[Path] | None) -> list[Path] | None:
    for file in files or ():
        load_plugin(file)
    return files


Plugin = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE.py", callback=_load_plugins, help="Run this plugin first; may be repeated."
    ),
]


def named_game(game: str | None) -> str | None:
    """The callback of a GAME argument: naming one's own game is what lets its module run."""
    if game:
        trust_game(game)
    return game


def assigned(assignments: list[str] | None) -> dict[str, object]:
    """The values that --set gives, by key, not yet checked."""
    values: dict[str, object] = {}
    for assignment in assignments or []:
        key, sign, value = assignment.partition("=")
        if not sign:
            raise NeatbenchError(f"--set takes section.key=value, not {assignment!r}.")
        value = value.strip()
        is_quoted = value[:1] in ('"', "'")  # as it would stand in TOML
        values[key.strip().lower()] = value.strip(value[0]) if is_quoted else value
    return values


def settings_from(
    game: str | None,
    seed: int | None,
    preset: str | None,
    config: Path | None,
    assignments: list[str] | None,
    *,
    level: str | None = None,
    agent: str | None = None,
    more: Mapping[str, object] | None = None,
) -> Settings:
    """Settings from a command's options. `more` holds the command's own, by key; None is unsaid."""
    values = assigned(assignments)
    if game is None:
        given = (read_values(config) if config else {}) | values
        named_game(str(given.get("run.game", "")))
    named = {"run.game": game, "run.seed": seed, "run.level": level, "run.agent": agent}
    values |= {key: value for key, value in (named | dict(more or {})).items() if value is not None}
    return resolve(values, preset or "paper", config)


def named_keys(config: Path | None, assignments: list[str] | None) -> set[str]:
    """The settings that --config and --set give, even if at their defaults."""
    return {*assigned(assignments), *(read_values(config) if config else ())}


def progress_bar() -> Progress:
    """A bar on standard error. A task's description is shown as plain text."""
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=console.is_terminal,
        refresh_per_second=4,
    )


def compile_kernels(settings: Settings, bar: Progress, task: TaskID) -> None:
    """Fill the cache for this kind of run, once here and not in every worker."""
    if not is_warm(settings):
        warm_up(settings, lambda _, text: bar.update(task, description=text))
