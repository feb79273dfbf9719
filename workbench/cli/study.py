"""`neatbench study`: many runs, and a report on them."""

import math
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import NeatbenchError
from core.runs.games import trust_game
from workbench.cli.cluster import ClusterAddress, connect
from workbench.cli.options import (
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
    from core.studies.plan import Plan
    from core.studies.store import Store
    from core.studies.summary import Summary

_LOG_SECONDS = 30
_EARLIER = "Results of an earlier release are kept apart. --earlier reports on them."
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
    from core.studies.plan import Plan
    from core.studies.report import check_report, write_report
    from core.studies.store import Store, default_folder
    from core.studies.summary import Summary
    from core.studies.tables import as_data

    for each in game or ():
        trust_game(each)
    asked = load_study(name, preset=preset, config=config, values=assigned(set_))
    asked = replace(
        asked.narrowed(game or (), level or (), variant or ()),
        repeats=asked.repeats if repeats is None else repeats,
        first_seed=asked.first_seed if seed is None else seed,
    )
    plan, folder = Plan(asked), out or default_folder()
    plays = not (report or earlier)
    if plays:
        check_report(plan, folder, folder, overwrite=overwrite)
    with _Interruption() as interruption, closing(Store(folder)) as store:
        if plays:
            try:
                _run(context, plan, store, interruption, cluster, workers, hours)
            except NeatbenchError:
                if not interruption.signal:  # a batch system ends the cluster along with us
                    raise
        else:
            plan = _reported_plan(plan, store, earlier)
        summary = Summary(plan, store)
        files = write_report(summary, store, overwrite=overwrite)
        if as_json:
            places = {key: str(file.absolute()) for key, file in files.items()}
            print_json(as_data(summary) | places)
        else:
            _print_table(summary)
            print(f"Report: {files['report']}\nPlays:  {files['csv']}")
    if plan.is_earlier:
        print(NOTICE, file=sys.stderr if as_json else sys.stdout)
    elif summary.done < plan.total:
        done = f"{summary.done:,} of {plan.total:,} plays are done"
        print(f"{done}. Run the study again to go on.", file=sys.stderr)
    if interruption.signal:
        raise typer.Exit(128 + interruption.signal)


class _Interruption:
    """Notes Ctrl+C and SIGTERM, so that no number of them cuts a result or the report short."""

    def __enter__(self) -> "_Interruption":
        self.signal, self._raises = 0, False
        numbers = signal.SIGINT, signal.SIGTERM
        self._before = {number: signal.signal(number, self._note) for number in numbers}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """Around a long call that may be abandoned."""
        with suppress(KeyboardInterrupt):
            try:
                self._raises = True
                yield
            finally:
                self._raises = False

    def _note(self, number: int, _: object) -> None:
        self.signal = self.signal or number
        if self._raises:
            self._raises = False
            raise KeyboardInterrupt


def _reported_plan(plan: "Plan", store: "Store", wants_earlier: bool) -> "Plan":
    """The plan itself, unless an earlier release's results are asked for or are all there is."""
    from core.studies.earlier import earlier_plan

    earlier = earlier_plan(plan, store)
    if earlier is None and wants_earlier:
        raise NeatbenchError(f"{store.file} has no results of an earlier release for this study.")
    if earlier and (wants_earlier or not any(map(store.get, plan.plays()))):
        return earlier
    if earlier:
        print(_EARLIER, file=sys.stderr)
    return plan


def _list(as_json: bool) -> None:
    from core.studies.file import bundled

    if as_json:
        print_json({"studies": bundled()})
    else:
        print("\n".join(f"{name:8} {title}" for name, title in bundled().items()))


def _run(
    context: typer.Context,
    plan: "Plan",
    store: "Store",
    interruption: _Interruption,
    cluster: str | None,
    workers: int | None,
    hours: float | None,
) -> None:
    from core.execution.workers import Workers as Pool
    from core.execution.workers import core_count
    from core.studies.earlier import earlier_plan
    from core.studies.runner import Runner

    with interruption.at_once():
        executor = connect(context, cluster, workers) or Pool(workers or core_count())
    if interruption.signal:
        return
    runner = Runner(plan, store, executor)
    for notice in runner.notices:
        print(notice, file=sys.stderr)
    if runner.finished:
        return
    if earlier_plan(plan, store):
        print(_EARLIER, file=sys.stderr)
    with closing(executor), progress_bar() as bar:
        bar.columns = bar.columns[:3]  # the runner knows the time left better
        task = bar.add_task("Starting", total=plan.total, completed=runner.done)
        with interruption.at_once():
            compile_kernels(next(plan.plays()).settings, bar, task)
        started = logged = monotonic()
        deadline = started + 3600 * (math.inf if hours is None else hours)
        while not (runner.finished or interruption.signal) and monotonic() < deadline:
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
