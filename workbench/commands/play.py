"""`neatbench play`: one play of a game, with no window."""

from typing import Annotated

import typer

from core.errors import NeatbenchError
from core.games.contract import LOST, RUNNING, WON
from core.runs.settings import PLANNERS, TRAINERS
from core.runs.start import start
from core.runs.tally import Tally
from core.runs.warm_up import is_warm, warm_up
from workbench.commands.options import (
    Agent,
    Config,
    Json,
    Level,
    Preset,
    Seed,
    Set,
    print_json,
    progress_bar,
    settings_from,
)

_ENDINGS = {WON: "Won", LOST: "Ended", RUNNING: "Stopped"}


def play(
    game: Annotated[str, typer.Argument(help="A game's name, a VGDL file or a Gymnasium id.")],
    level: Level = None,
    agent: Agent = None,
    ticks: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Stop after this many ticks.")
    ] = None,
    seed: Seed = None,
    preset: Preset = None,
    config: Config = None,
    set_: Set = None,
    as_json: Json = False,
) -> None:
    """Play a game with a planner or a trained agent."""
    settings = settings_from(game, seed, preset, config, set_, level=level, agent=agent)
    if settings.run.agent in TRAINERS:
        raise NeatbenchError(
            f"Playing {game} takes a planner on a grid game, or a trained agent: "
            f"`neatbench train {game} --out FILE`, then `--agent FILE`."
        )
    # The window's settings files loop for ever and may hold the game still; a command must end.
    episodes = settings.run.episodes or int(ticks is None)
    settings = settings.changed({"run.episodes": episodes, "planner.hold": False})

    tally = Tally()
    with progress_bar() as bar:
        task = bar.add_task("Starting", total=None)
        with start(settings) as run:
            if settings.run.agent in PLANNERS and not is_warm(settings):  # not a decision's time
                warm_up(settings, lambda _, text: bar.update(task, description=text))
            while not run.finished and tally.ticks != ticks:
                tally.add(moment := run.step())
                if moment.decision is not None:
                    text = f"{run.setup.title}: tick {tally.ticks}, score {tally.score:g}"
                    bar.update(task, description=text, completed=tally.ticks, total=ticks)
            if not run.finished:
                tally.outcome, tally.score = run.scene.outcome, run.scene.score

    if as_json:
        names = "win", "score", "ticks", "model_calls", "decision_seconds"
        print_json({name: getattr(tally, name) for name in names})
    else:
        ending = "Lost" if tally.outcome == LOST and run.setup.look else _ENDINGS[tally.outcome]
        print(
            f"{ending} with a score of {tally.score:g} after {tally.ticks:,} ticks "
            f"({tally.model_calls:,} model calls, "
            f"{1000 * tally.decision_seconds / max(tally.ticks, 1):.2f} ms a decision)."
        )
