"""`neatbench study`: many runs, and a report on them."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.execution.workers import core_count
from core.runs.games import trust_game
from core.runs.presets import config_remarks
from workbench.cli.cluster import ClusterAddress, connect
from workbench.cli.options import (
    Config,
    Json,
    Plugin,
    Preset,
    Set,
    Workers,
    assigned,
    print_json,
)
from workbench.cli.trust import Trust, import_if_trusted

if TYPE_CHECKING:
    from core.studies.summary import Summary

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
    earlier: Annotated[
        bool, typer.Option("--earlier", help="Like --report, on an earlier release's results.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also replace files that no study wrote.")
    ] = False,
    trust: Trust = False,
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
    from core.studies.earlier import NOTICE
    from core.studies.file import load_study
    from core.studies.running import report_study, run_study
    from workbench.cli.study_monitor import Terminal

    for each in game or ():
        trust_game(each)
    asked = load_study(
        name, preset=preset, config=config, values=assigned(set_), games=game or (),
        levels=level or (), variants=variant or (), repeats=repeats, seed=seed,
    )  # fmt: skip
    for each in asked.games:
        import_if_trusted(each, trust)
    if config is not None:
        for remark in config_remarks(config, asked.variants[0].settings(asked.games[0])):
            print(f"neatbench: {remark}", file=sys.stderr)
    with Terminal() as terminal:
        if report or earlier:
            result = report_study(
                asked, out=out, earlier=earlier, overwrite=overwrite, monitor=terminal
            )
        else:
            remote = None
            with terminal.at_once():
                remote = connect(context, cluster, workers)
            result = run_study(
                asked, out=out, workers=remote or workers or core_count(), hours=hours,
                overwrite=overwrite, monitor=terminal,
            )  # fmt: skip
        terminal.end_bar()
        if as_json:
            print_json(result.to_data())
        else:
            _print_table(result.summary)
            print(f"Report: {result.files['report']}\nPlays:  {result.files['csv']}")
            if best := result.files.get("best_settings"):
                print(f"Best:   {best}")
    if result.earlier_release:
        print(NOTICE, file=sys.stderr if as_json else sys.stdout)
    elif not result.complete:
        done = f"{result.plays:,} of {result.planned:,} plays are done"
        print(f"{done}. Run the study again to go on.", file=sys.stderr)
    if terminal.signal:
        raise typer.Exit(128 + terminal.signal)


def _list(as_json: bool) -> None:
    from core.studies.file import bundled

    if as_json:
        print_json({"studies": bundled()})
    else:
        print("\n".join(f"{name:8} {title}" for name, title in bundled().items()))


def _print_table(summary: "Summary") -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from core.studies.report import interval, number

    wins, is_one_game = summary.plan.counts_wins, len(summary.titles) == 1
    heads = [
        "Plays",
        *["Win %", "95% interval"] * wins,
        *["Score", "95% interval"] * (is_one_game or not wins),
    ]
    table = Table("Variant", *["Game"] * (not wins), box=None, pad_edge=False)
    for head in heads + ["Published"] * bool(summary.study.published):
        table.add_column(head, justify="right")
    for game in [None] if wins else summary.titles:
        for name in summary.names:
            figures, published = summary.figures[name, game], summary.published[name, game]
            cells = [name, *([summary.titles[game]] if game else []), f"{figures.plays:,}"]
            for ours in [figures.win_percent] * wins + [figures.score] * (is_one_game or not wins):
                cells += [number(ours.value if ours else None), interval(ours)]
            if summary.study.published:
                cells.append(number(published.win_percent if wins else published.score))
            table.add_row(*map(Text, cells))
    Console().print(table)
