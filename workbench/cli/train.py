"""`neatbench train`: train an agent with no window, recording as it goes."""

import math
import shlex
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.contracts import registry
from core.contracts.method import Method, Stage
from core.errors import NeatbenchError, suggestion
from core.outputs import check_output
from core.parameters import Value
from core.runs.games import find_game, is_same_game, methods_for
from core.runs.presets import presets, resolve
from core.runs.records import CONTROLS, Moment, Progress
from core.runs.settings import PARAMETERS, Settings
from core.runs.start import start
from workbench.cli.arguments import warn_of_unused
from workbench.cli.cluster import ClusterAddress, connect
from workbench.cli.options import (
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
    named_keys,
    print_json,
    progress_bar,
    settings_from,
)
from workbench.cli.trust import Trust, import_if_trusted

if TYPE_CHECKING:
    from core.recording.reader import Recording
    from core.recording.recorder import Recorder
    from core.runs.training import TrainingRun
    from workbench.cli.champion_file import ChampionFile

_LINE_SECONDS = 10  # between lines of progress, where a log takes the place of the bar


def train(
    context: typer.Context,
    game: Annotated[
        str | None,
        typer.Argument(callback=named_game, help="A Gymnasium id, a grid game, or xor."),
    ] = None,
    level: Level = None,
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="A learner of `neatbench methods`. [default: the game's usual one]"
        ),
    ] = None,
    start_from: Annotated[
        str | None,
        typer.Option("--from", metavar="AGENT", help="Train this saved or bundled agent further."),
    ] = None,
    generations: Annotated[
        int | None,
        typer.Option(metavar="N", help="Generations in all, before any tuning. [paper: 50]"),
    ] = None,
    tune: Annotated[
        int | None, typer.Option(metavar="N", help="Generations of tuning after them. [paper: 10]")
    ] = None,
    steps: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Go on until N game steps are spent, whatever the generations."
        ),
    ] = None,
    hours: Annotated[
        float | None, typer.Option(metavar="H", help="Stop after this long; --resume goes on.")
    ] = None,
    workers: Workers = None,
    cluster: ClusterAddress = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="SESSION", help="Record here. [default: the sessions folder]"),
    ] = None,
    resume: Annotated[
        Path | None,
        typer.Option(metavar="SESSION", help="Go on with this run; with --record, in a new file."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="AGENT_FILE", help="Save the champion here.")
    ] = None,
    overwrite: Overwrite = False,
    trust: Trust = False,
    seed: Seed = None,
    preset: Preset = None,
    config: Config = None,
    set_: Set = None,
    plugin: Plugin = None,
    as_json: Json = False,
) -> None:
    """Train an agent on a game's picture, or on its numbers."""
    from core.execution.agent_file import load_agent
    from core.execution.workers import core_count
    from core.recording import branches
    from core.recording.reader import Recording
    from core.recording.recorder import Recorder
    from workbench.cli.champion_file import ChampionFile

    if hours is not None and not hours > 0:
        raise NeatbenchError(f"--hours must be above 0, not {hours:g}.")
    if steps is not None and steps < 1:
        raise NeatbenchError(f"--steps must be at least 1, not {steps}.")
    if out and any(each and each.resolve() == out.resolve() for each in (record, resume)):
        raise NeatbenchError(f"{out} is the recording; give --out another name.")
    if record and resume and record.resolve() == resume.resolve():
        record = None
    if record is not None:
        check_output(record, overwrite=overwrite)
    file = None if out is None else ChampionFile(out, overwrite)
    players = connect(context, cluster, workers) or workers or core_count()
    more = {"generations": generations, "tune": tune, "steps": steps}
    options = {f"--{name}": f"training.{name}" for name, n in more.items() if n is not None}
    given: dict[str, Value] = {f"training.{key}": n for key, n in more.items() if n is not None}
    if generations is not None and steps is None:  # or a run that went by steps would ignore them
        given["training.steps"] = 0
    given |= {"run.level": level} if level else {}
    if start_from is not None:
        given["training.start"] = start_from
        game = game or load_agent(start_from).game.name
        import_if_trusted(game, trust)

    run: Any
    if resume is None:
        settings = _trainable(
            lambda name: settings_from(game, seed, preset, config, set_, agent=name, more=given),
            agent,
        )
        with ExitStack() as unless_recorded:
            run = unless_recorded.enter_context(start(settings, workers=players))
            if file is not None:
                file.check_start(run.setup)
            recorder = Recorder(run, record, overwrite=overwrite)
            unless_recorded.pop_all()
        warn_of_unused(run.settings, set_, level, preset, options)
    else:
        with Recording(resume) as recording:
            _check_resumable(recording, game, trust)
            given |= {} if agent is None else {"run.agent": agent}
            changes = _changes(recording, seed, preset, config, set_, given)
            if file is not None:
                file.check_resume(recording)
            if record is None:
                run, recorder = branches.resume(resume, changes, workers=players)
            else:
                run, recorder = branches.fork(
                    recording, recording.generations, changes,
                    path=record, workers=players, overwrite=overwrite,
                )  # fmt: skip
        warn_of_unused(run.settings.changed(changes), set_, level, preset, options)
    began = time.monotonic()
    try:
        with _interruptions() as signals, run, recorder:
            _drive(run, recorder, file, began + 3600 * (hours or math.inf), signals)
            is_complete = run.finished
    except BaseException:
        if file is not None:
            file.rescue(run.agent)
        raise

    is_saved = file is not None and _save(run, file, recorder.path, is_complete)
    result = _result(run, recorder.path, out if is_saved else None) | {
        "seconds": time.monotonic() - began,
        "finished": is_complete,
    }
    if as_json:
        print_json(result)
    else:
        print(_summary(result, _counted_stages(run)))
    if not is_complete:
        cause = "Interrupted" if signals else "Time is up"
        words = ["--resume", str(recorder.path), *(["--out", str(out)] if out else [])]
        again = shlex.join(words + ["--overwrite"] * (overwrite and not is_saved and bool(out)))
        print(f"{cause}. To go on: neatbench train {again}", file=sys.stderr)
        raise typer.Exit(128 + signals[0] if signals else 0)


def _trainable(settings_for: Callable[[str | None], Settings], agent: str | None) -> Settings:
    settings = settings_for(agent)
    if not settings.run.game:
        raise NeatbenchError("Give a GAME to train on, such as ALE/Seaquest-v5, or --resume.")
    if agent is None and settings.plans and settings.family.is_for_planning:
        usual = next(each for each in methods_for(find_game(settings)) if each.kind == "learner")
        return settings_for(usual.name).given_only(settings.given.keys - {"run.agent"})
    if not settings.learns:
        name = settings.run.agent
        learners = [each.name for each in registry.methods().values() if each.kind == "learner"]
        hint = suggestion(name, learners) or " A plugin's learner needs --plugin."
        if settings.plans:
            hint = " That is a planner, for neatbench play."
        elif Path(name).is_file() or registry.is_game_id(name):
            hint = " To train a saved agent further, give it as --from."
        raise NeatbenchError(f"train takes the agent {' or '.join(learners)}, not {name!r}.{hint}")
    return settings


def _check_resumable(recording: "Recording", game: str | None, trust: bool) -> None:
    if not recording.setup.training:
        raise NeatbenchError(f"{recording.path} records a play, not training.")
    recorded = str(recording.setup.settings["run.game"])
    if game is not None and not is_same_game(game, recorded):
        raise NeatbenchError(f"{recording.path} trains on {recorded}, not on {game}.")
    import_if_trusted(recorded, trust)


def _changes(
    recording: "Recording",
    seed: int | None,
    preset: str | None,
    config: Path | None,
    assignments: list[str] | None,
    given: dict[str, Value],
) -> dict[str, Value]:
    """What the options name becomes an edit of the recorded run; all else stays."""
    now = recording.settings_at()
    game, method = str(now["run.game"]), str(now["run.agent"])
    named = {*given, *named_keys(config, assignments)}
    agent = None if "run.agent" in named else method
    asked = settings_from(game, seed, preset, config, assignments, agent=agent, more=given)
    who = {"run.game": game, "run.agent": method}
    usual = resolve(who)
    named |= {"run.seed"} if seed is not None else set()
    for other in presets() if preset else ():  # so that it takes the place of the run's preset
        theirs = resolve(who, other)
        named |= {key for key in PARAMETERS if usual[key] != theirs[key] == now.get(key)}
    return {
        key: asked[key] for key in (*PARAMETERS, *named) if key in named or asked[key] != usual[key]
    }


def _save(run: "TrainingRun", file: "ChampionFile", session: Path, is_complete: bool) -> bool:
    if run.agent is None:
        return False
    if not is_complete and file.is_ahead_of(run.agent):
        print(f"{file.path} has had more training than this run, and stays.", file=sys.stderr)
        return False
    try:
        file.save(run.agent)
    except NeatbenchError as error:
        options = shlex.join(["--resume", str(session)])
        raise NeatbenchError(
            f"{error} This run is recorded; to save its champion: "
            f"neatbench train {options} --out FILE"
        ) from None
    return True


@contextmanager
def _interruptions() -> Iterator[list[int]]:
    """Collects Ctrl-C and SIGTERM, so that training stops between two steps."""
    received: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _drive(
    run: "TrainingRun",
    recorder: "Recorder",
    file: "ChampionFile | None",
    deadline: float,
    signals: list[int],
) -> None:
    with progress_bar() as bar:

        def say(text: str) -> None:
            bar.console.print(text, markup=False, highlight=False, emoji=False, soft_wrap=True)

        task, line_due = bar.add_task("Starting", total=None), 0.0
        compile_kernels(run.settings, bar, task)
        while not (run.finished or signals or time.monotonic() > deadline):
            recorder.add(moment := run.step())
            if file is not None:
                file.notice(run.agent)
            assert moment.progress is not None
            text = _describe(run, moment, moment.progress)
            bar.update(task, description=text, completed=moment.progress.fraction, total=1)
            for edit in moment.edits:
                say(f"From generation {edit.generation}, {edit.key} = {edit.value}.")
            if run.can_snapshot and not bar.console.is_terminal and time.monotonic() > line_due:
                line_due = time.monotonic() + _LINE_SECONDS
                say(text)
            for notice in moment.notices:
                say(notice)


def _describe(run: "TrainingRun", moment: Moment, progress: Progress) -> str:
    is_controls = progress.stage == CONTROLS
    doing = "scoring the controls" if is_controls else _method(run).stage(progress.stage).activity
    text, last = f"{run.setup.title}: generation {moment.generation}, {doing}", moment.population
    if last is not None and not math.isnan(last.unseen):
        text += f"; best {last.fitness[last.best]:.5g}, unseen {last.unseen:.5g}"
    return text


def _method(run: "TrainingRun") -> Method:
    assert run.settings.method is not None
    return run.settings.method


def _counted_stages(run: "TrainingRun") -> dict[str, Stage]:
    """Those that have generations of their own, by the key of their count in the result."""
    first, *others = _method(run).stages
    more = {f"{each.name}_generations": each for each in others if each.ends_generation}
    return {"generations": first, **more}


def _result(run: "TrainingRun", session: Path, out: Path | None) -> dict[str, Any]:
    """The whole run's figures, those from before a resume included."""
    from core.recording.reader import Recording

    with Recording(session) as recording:
        series = recording.series()
    figures: dict[str, Any] = {}
    for key, stage in _counted_stages(run).items():
        best = series.rows["best"][series.rows["stage"] == stage.name].tolist()
        figures |= {key: len(best), f"{stage.name if figures else 'best'}_fitness": best}
    agent = run.agent
    return figures | {
        "unseen_score": agent.origin["unseen_score"] if agent else math.nan,
        "random_score": series.random_score,
        "constant_score": series.constant_score,
        "steps": agent.origin["steps"] if agent else 0,
        "session": str(session),
        "agent": str(out) if out and agent else None,
    }


def _summary(result: dict[str, Any], stages: dict[str, Stage]) -> str:
    if not any(result[key] for key in stages):
        return f"No generation was finished. Recorded in {result['session']}"
    counts = [f"{result[key]:,} of {stage.title}" for key, stage in stages.items()]
    done = " and ".join(counts) if len(counts) > 1 else f"{result['generations']:,}"
    text = (
        "Generations: {done} ({steps:,} steps; {seconds:,.1f} s).\n"
        "On unseen seeds the champion scores {unseen_score:.5g}; random play {random_score:.5g}, "
        "the best constant action {constant_score:.5g}.\n"
        "Recorded in {session}"
    )
    text += "\nSaved the champion in {agent}" * bool(result["agent"])
    return text.format(done=done, **result)
