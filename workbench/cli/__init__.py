"""The `neatbench` command. Qt is imported only to open the window."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from core.errors import NeatbenchError
from workbench.cli.arguments import Command, Group
from workbench.cli.console import tolerate_any_character
from workbench.cli.evaluate import evaluate
from workbench.cli.export import export
from workbench.cli.games import games
from workbench.cli.info import info
from workbench.cli.methods import methods
from workbench.cli.options import (
    Agent,
    Config,
    Level,
    Plugin,
    Preset,
    Seed,
    Set,
    named_game,
    settings_from,
)
from workbench.cli.play import play
from workbench.cli.study import study
from workbench.cli.train import train

app = typer.Typer(
    cls=Group, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    game: Annotated[
        str | None, typer.Option(callback=named_game, help="Open the window on this game.")
    ] = None,
    level: Level = None,
    agent: Agent = None,
    seed: Seed = None,
    preset: Preset = None,
    config: Config = None,
    set_: Set = None,
    plugin: Plugin = None,
) -> None:
    """Watch neuroevolution play games. With no command, the window opens on a demo."""
    is_set_up = any(each is not None for each in context.params.values() if each not in ((), []))
    if context.invoked_subcommand is not None:
        if is_set_up:
            raise NeatbenchError(
                f"Give the options after the command {context.invoked_subcommand}."
            )
        return
    settings = None
    if is_set_up:
        looping = [] if config else ["run.episodes=0"]
        assignments = [*looping, *(set_ or [])]
        settings = settings_from(game, seed, preset, config, assignments, level=level, agent=agent)
    from workbench.shell.app import launch

    raise typer.Exit(launch(settings, (preset or "paper").strip().lower()))


@app.command("open")
def open_(
    session: Annotated[Path, typer.Argument(help="A recording.")], plugin: Plugin = None
) -> None:
    """Open the window on a recording, and follow it if it is still being written."""
    from core.recording.reader import Recording

    Recording(session).close()  # a bad file is refused here, before any window
    from workbench.shell.app import launch

    raise typer.Exit(launch(session=session))


for _command in (play, train, evaluate, export, info, study, methods):
    app.command(cls=Command)(_command)
app.add_typer(games, name="games")


def main() -> None:
    tolerate_any_character()
    try:
        app(prog_name="neatbench")
    except NeatbenchError as error:
        print(f"neatbench: {error}", file=sys.stderr)
        sys.exit(2)
