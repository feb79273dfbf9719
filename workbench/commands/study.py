"""`neatbench study`: many runs, and a report on them."""

import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from core.games.own import import_game
from workbench.commands.cluster import ClusterAddress, connect
from workbench.commands.options import (
    Config,
    Json,
    Plugin,
    Preset,
    Set,
    Workers,
    assigned,
    compile_kernels,
    print_json,
    progress_bar,
)

if TYPE_CHECKING:
    from core.rollouts.workers import Workers as Pool
    from core.studies.cluster import Cluster
    from core.studies.plan import Plan
    from core.studies.store import Store
    from core.studies.summary import Summary

_LOG_SECONDS = 30
Names = list[str] | None


def study(
    context: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME|FILE", help="A study. With none, list the bundled ones."),
    ] = None,
    repeats: Annotated[
        int | None, typer.Option(metavar="N", help="Plays of each level by each variant.")
    ] = None,
    workers: Workers = None,
    cluster: ClusterAddress = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where results and reports are kept.")
    ] = None,
    game: Annotated[
        Names, typer.Option(help="Play this game in place of the study's; may be repeated.")
    ] = None,
    level: Annotated[Names, typer.Option(metavar="N|FILE", help="Likewise for levels.")] = None,
    variant: Annotated[
        Names, typer.Option(metavar="NAME", help="Only this variant; may be repeated.")
    ] = None,
    hours: Annotated[
        float | None, typer.Option(metavar="H", min=0, help="Stop and report after this long.")
    ] = None,
    report: Annotated[
        bool, typer.Option("--report", help="Play nothing; report on the results so far.")
    ] = False,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The first seed.")] = None,
    preset: Preset = None,
    config: Config = None,
    set_: Set = None,
    plugin: Plugin = None,
    as_json: Json = False,
) -> None:
    """Run a study, or go on with it, and write its report."""
    if name is None:
        _list(as_json)
        return
    from core.rollouts.workers import Workers as Pool
    from core.rollouts.workers import core_count
    from core.studies.file import load_study
    from core.studies.plan import Plan
    from core.studies.report import write_report
    from core.studies.store import Store, default_folder
    from core.studies.summary import Summary
    from core.studies.tables import as_data

    for each in game or ():
        import_game(each)
    asked = load_study(name, preset=preset, config=config, values=assigned(set_))
    asked = replace(
        asked.narrowed(game or (), level or (), variant or ()),
        repeats=asked.repeats if repeats is None else repeats,
        first_seed=asked.first_seed if seed is None else seed,
    )
    plan, interrupted = Plan(asked), False
    with closing(Store(out or default_folder())) as store:
        try:
            if not report:
                executor = connect(context, cluster, workers) or Pool(workers or core_count())
                _run(plan, store, executor, hours)
        except KeyboardInterrupt:
            interrupted = True
        summary = Summary(plan, store)
        files = write_report(summary, store)
    if as_json:
        print_json(as_data(summary) | {key: str(file.absolute()) for key, file in files.items()})
    else:
        _print_table(summary)
        print(f"Report: {files['report']}\nPlays:  {files['csv']}")
    if summary.done < plan.total:
        done = f"{summary.done:,} of {plan.total:,} plays are done"
        print(f"{done}. Run the study again to go on.", file=sys.stderr)
    if interrupted:
        raise typer.Exit(130)


def _list(as_json: bool) -> None:
    from core.studies.file import bundled

    if as_json:
        print_json({"studies": bundled()})
    else:
        print("\n".join(f"{name:8} {title}" for name, title in bundled().items()))


def _run(plan: "Plan", store: "Store", executor: "Cluster | Pool", hours: float | None) -> None:
    from core.studies.runner import Runner

    runner = Runner(plan, store, executor)
    for notice in runner.notices:
        print(notice, file=sys.stderr)
    if runner.finished:
        return
    with closing(executor), progress_bar() as bar:
        bar.columns = bar.columns[:3]  # the runner knows the time left better
        task = bar.add_task("Starting", total=plan.total, completed=runner.done)
        compile_kernels(next(plan.plays()).settings, bar, task)
        started = logged = monotonic()
        while not runner.finished and (hours is None or monotonic() - started < 3600 * hours):
            runner.step(executor.count)
            status = runner.status + ("" if executor.count else "; waiting for workers")
            bar.update(task, description=status, completed=runner.done)
            if not bar.console.is_terminal and monotonic() - logged > _LOG_SECONDS:
                print(status, file=sys.stderr, flush=True)
                logged = monotonic()


def _print_table(summary: "Summary") -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from core.studies.report import interval, number

    scored = not summary.plan.counts_wins
    heads = ["Plays", "Score" if scored else "Win %", "95% interval", "Published"]
    table = Table("Variant", *(["Game"] if scored else []), box=None, pad_edge=False)
    for head in heads:
        table.add_column(head, justify="right")
    for game in summary.titles if scored else [None]:
        for name in summary.names:
            figures, published = summary.figures[name, game], summary.published[name, game]
            ours = figures.score if scored else figures.win_percent
            theirs = published.score if scored else published.win_percent
            cells = [name, *([summary.titles[game]] if game else []), f"{figures.plays:,}"]
            cells += [number(ours.value if ours else None), interval(ours), number(theirs)]
            table.add_row(*map(Text, cells))
    Console().print(table)
