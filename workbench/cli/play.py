"""`neatbench play`: one play of a game, with no window."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from core.contracts import registry
from core.contracts.game import LOST, RUNNING, WON
from core.contracts.method import PlannerMethod
from core.errors import NeatbenchError
from core.execution.workers import core_count
from core.outputs import check_output
from core.recording.action_log import ActionLog, Result, read_log
from core.runs.games import find_game, methods_for
from core.runs.records import Edit
from core.runs.settings import Settings
from core.runs.sources import gather_sources
from core.runs.start import start
from core.runs.tally import Tally
from core.runs.warm_up import load_kernels
from core.words import count
from workbench.cli.arguments import warn_of_unused
from workbench.cli.options import (
    Agent,
    Config,
    Json,
    Level,
    Overwrite,
    Plugin,
    Preset,
    Seed,
    Set,
    Workers,
    compile_kernels,
    named_game,
    print_json,
    progress_bar,
    settings_from,
)

_ENDINGS = {WON: "Won", LOST: "Ended", RUNNING: "Stopped"}


def play(
    game: Annotated[
        str,
        typer.Argument(callback=named_game, help="A game's name, a VGDL file or a Gymnasium id."),
    ],
    level: Level = None,
    agent: Agent = None,
    ticks: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Stop after this many ticks.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="SESSION", help="Record the play in this new file.")
    ] = None,
    overwrite: Overwrite = False,
    actions: Annotated[
        Path | None, typer.Option(metavar="LOG", help="Replay a GVGAI action log, with its seed.")
    ] = None,
    workers: Workers = None,
    seed: Seed = None,
    preset: Preset = None,
    config: Config = None,
    set_: Set = None,
    plugin: Plugin = None,
    as_json: Json = False,
) -> None:
    """Play a game with a planner or a trained agent."""
    from core.recording.recorder import Recorder

    if record is not None:
        check_output(record, overwrite=overwrite)
    settings = settings_from(game, seed, preset, config, set_, level=level, agent=agent)
    if log := actions and read_log(actions):
        settings = _replaying(log, settings, agent, seed)
    if settings.learns:
        planners = [each for each in methods_for(find_game(settings)) if each.kind == "planner"]
        planner = f"a planner, such as `--agent {planners[0].name}`, or " if planners else ""
        raise NeatbenchError(
            f"Playing {game} takes {planner}a trained agent: "
            f"`neatbench train {game} --out FILE`, then `--agent FILE`."
        )
    # The window's settings files loop for ever and may hold the game still; a command must end.
    episodes = settings.run.episodes or int(ticks is None)
    settings = settings.changed({"run.episodes": episodes, "planner.hold": False})

    tally = Tally()
    with progress_bar() as bar:
        task = bar.add_task("Starting", total=None)
        if settings.plans and not log:
            gather_sources(settings)  # so that a mistake is refused before the wait
            compile_kernels(settings, bar, task)  # before any workers start
        with (
            start(settings, workers=workers or core_count(), genomes=record is not None) as run,
            Recorder(run, record, overwrite=overwrite) if record else nullcontext() as recorder,
        ):
            warn_of_unused(run.settings, set_, level, preset)
            if log:
                script = enumerate(log.indices(run.setup.actions))
                run.replay(Edit(tick, 0, "action", action) for tick, action in script)
            elif settings.plans:  # start-up is no decision's time
                load_kernels(settings)
            stops = ticks, len(log.actions) if log else None
            # An episode's end is one more step, which a limit on ticks does not cut off.
            while not run.finished and (
                tally.ticks not in stops or tally.outcome != run.scene.outcome
            ):
                tally.add(moment := run.step())
                if recorder:
                    recorder.add(moment)
                for notice in moment.notices:
                    print(f"neatbench: {notice}", file=sys.stderr)
                if moment.decision is not None:
                    text = f"{run.setup.title}: tick {tally.ticks}, score {tally.score:g}"
                    bar.update(task, description=text, completed=tally.ticks, total=ticks)
            if not run.finished:
                tally.outcome, tally.score = run.scene.outcome, run.scene.score

    played = Result.of(tally.win, tally.score, tally.ticks)
    if log and log.result not in (None, played) and (ticks is None or ticks >= len(log.actions)):
        print(
            f"neatbench: {actions} ends with {log.result}, but its replay with {played}. "
            "Was it made on another game or level?",
            file=sys.stderr,
        )
    if as_json:
        names = "win", "score", "ticks", "model_calls", "decision_seconds"
        print_json({name: getattr(tally, name) for name in names})
    else:
        ending = "Lost" if tally.outcome == LOST and run.setup.look else _ENDINGS[tally.outcome]
        print(
            f"{ending} with a score of {tally.score:g} after {count(tally.ticks, 'tick')} "
            f"({count(tally.model_calls, 'model call')}, "
            f"{1000 * tally.decision_seconds / max(tally.ticks, 1):.2f} ms a decision)."
        )


def _replaying(log: ActionLog, settings: Settings, agent: str | None, seed: int | None) -> Settings:
    if agent is not None:
        raise NeatbenchError("Give --actions or --agent, not both.")
    if not (settings.plans and settings.family.has_action_logs):
        raise NeatbenchError(f"An action log is for a grid game, and {settings.run.game} is none.")
    if log.seed is not None and seed is not None and (seed - log.seed) % 2**32:
        raise NeatbenchError(f"The log's seed is {log.seed}; leave out --seed {seed}.")
    own = {} if log.seed is None else {"run.seed": log.seed}
    planners = (each for each in registry.methods().values() if isinstance(each, PlannerMethod))
    idle = next(each for each in planners if not each.rolls_out)
    return settings.changed({"run.agent": idle.name, "run.episodes": 1, **own})
