"""Write a study's tables, charts, trained agents and HTML report."""

import csv
import io
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from pathlib import Path

import tomli_w
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from assets import ASSETS
from core.errors import NeatbenchError
from core.outputs import writing
from core.runs.presets import FORMAT_VERSION, as_tables
from core.studies import tables
from core.studies.charts import Chart, charts, colour
from core.studies.earlier import LABEL, NOTICE
from core.studies.latex import latex_table
from core.studies.plan import Plan, Play
from core.studies.result import Training
from core.studies.statistics import Estimate
from core.studies.store import Store
from core.studies.summary import Summary
from core.studies.variations import spelled
from core.studies.written import sealed, sealed_pdf, users_files
from core.words import csv_text

_FOLDERS = {"charts", "figures", "agents"}


def obstacles(summary: Summary, folder: Path, results: Path) -> list[Path]:
    """The user's own files that a report in `folder` would replace. `results` has the store.

    Raises NeatbenchError if it could not be written in any case, as over a recording.
    """
    plan, files = summary.plan, _places(summary, folder)
    targets = [file for key, file in files.items() if key not in _FOLDERS]
    targets += [file for chart in charts(summary) for file in _chart_files(chart, files)]
    if "agents" in files and files["agents"].exists():
        agents = [_agent_file(plan, play, folder) for play in plan.plays()]
        targets += [agents[0], *filter(Path.exists, agents[1:])]
    return users_files(targets, results)


def check_report(summary: Summary, folder: Path, results: Path, *, overwrite: bool = False) -> None:
    """Raise NeatbenchError unless the report can be written. Call it before the work starts."""
    if (theirs := obstacles(summary, folder, results)) and not overwrite:
        raise NeatbenchError(f"{in_the_way(theirs)} Choose another folder, or give --overwrite.")


def in_the_way(files: list[Path]) -> str:
    more = f" and {len(files) - 1} more" if files[1:] else ""
    return f"The report would replace {files[0]}{more}, which no study wrote, or which was edited."


def write_report(
    summary: Summary, store: Store, folder: Path | None = None, *, overwrite: bool = False
) -> dict[str, Path]:
    """Write them all from the results so far, by default beside the store, and say where."""
    files = _places(summary, folder := folder or store.folder)
    try:
        check_report(summary, folder, store.folder, overwrite=overwrite)  # a study can take days
        written = set()
        for file, content in _contents(summary, store, files):
            data = content.encode() if isinstance(content, str) else content
            if not (file.is_file() and file.read_bytes() == data):
                with writing(file) as draft:
                    draft.write_bytes(data)
            written.add(file)
        for key in files.keys() & _FOLDERS:
            files[key].mkdir(exist_ok=True)
        # What came of plays that no longer count must not stay among the new files.
        ours = [file for chart in charts(summary) for file in _chart_files(chart, files)]
        ours += [file for key, file in files.items() if key not in _FOLDERS]
        stale = [file for file in ours if file not in written]
        for file in set(stale) - set(users_files(stale, store.folder)):
            file.unlink(missing_ok=True)
    except (NeatbenchError, OSError) as error:
        raise NeatbenchError(f"{error} The results are stored; run the study again.") from None
    return {key: file for key, file in files.items() if key in _FOLDERS or file in written}


def saved_champion(plan: Plan, play: Play, training: Training, folder: Path) -> Path:
    """Its file, which is written now if the report has not yet come to it."""
    file = _agent_file(plan, play, folder)
    if theirs := users_files([file], folder):
        raise NeatbenchError(f"{in_the_way(theirs)} Move or rename it first.")
    with writing(file) as draft:
        draft.write_bytes(training.agent.encode())
    return file


def _agent_file(plan: Plan, play: Play, folder: Path) -> Path:
    cell = play.cell
    place = plan.study.variants.index(cell.variant) + 1  # names may differ only in signs
    level = file_name(f"{cell.level.title} {cell.level.name}")
    mark = "-earlier-release" * plan.is_earlier
    name = f"{place}-{file_name(cell.variant.name)}-{level}-{play.repeat}{mark}.json"
    return folder / f"{plan.study.name}.agents" / name


def _places(summary: Summary, folder: Path) -> dict[str, Path]:
    endings = {
        "report": "html",
        "csv": "csv",
        "summary_csv": "summary.csv",
        "charts": "charts",
        "figures": "figures",
        "latex": "tex",
    }
    if summary.study.training:
        endings |= {"agents": "agents", "curves_csv": "curves.csv"}
    if summary.trials:
        endings |= {"trials_csv": "trials.csv", "best_settings": "best.toml"}
    return {key: folder / f"{summary.study.name}.{end}" for key, end in endings.items()}


def _chart_files(chart: Chart, files: dict[str, Path]) -> tuple[Path, Path]:
    name = file_name(chart.name)
    return files["charts"] / f"{name}.svg", files["figures"] / f"{name}.pdf"


def _contents(
    summary: Summary, store: Store, files: dict[str, Path]
) -> Iterator[tuple[Path, str | bytes]]:
    from core.studies.figures import drawn  # matplotlib is slow to import

    plan, shown = summary.plan, []
    for chart in charts(summary):
        if not chart.is_empty:
            svg_file, pdf_file = _chart_files(chart, files)
            svg, pdf = drawn(chart, LABEL * plan.is_earlier)
            shown.append((chart, svg_file.stem, sealed(svg, ".svg"), sealed_pdf(pdf)))
            yield from zip((svg_file, pdf_file), shown[-1][2:], strict=True)
    yield files["report"], sealed(_html(summary, shown), ".html")
    yield files["latex"], sealed(latex_table(summary), ".tex")
    yield from _tables(summary, store, files)
    if summary.trials and summary.names[1:]:
        yield files["best_settings"], sealed(_winners_settings(plan), ".toml")
    for play in plan.plays() if plan.study.training else ():
        if (result := store.get(play)) and result.training:
            yield _agent_file(plan, play, files["report"].parent), result.training.agent


def _tables(summary: Summary, store: Store, files: dict[str, Path]) -> Iterator[tuple[Path, str]]:
    plan, trials, keys = summary.plan, summary.trials, summary.plan.varying()
    plans = [trials.summary.plan, plan] if trials and trials.summary else [plan]
    keys = list(dict.fromkeys([*trials.search.ranges, *keys])) if trials else keys
    plays = (row for each in plans for row in tables.play_rows(each, store, keys))
    yield files["csv"], _csv(tables.play_columns(plan, keys), plays)
    rows = tables.summary_rows(summary)
    yield files["summary_csv"], _csv(list(rows[0]), rows)
    if plan.study.training:
        points = (row for each in plans for row in tables.curve_rows(each, store))
        yield files["curves_csv"], _csv(tables.curve_columns(plan), points)
    if trials and (rows := tables.trial_rows(trials)):
        yield files["trials_csv"], _csv(list(rows[0]), rows)


def _winners_settings(plan: Plan) -> str:
    """All the values that it has in every game, so that the file needs no preset."""
    first, *others = (cells[-1].values for cells in plan.cells.values())
    shared = {key: it for key, it in first.items() if all(each.get(key) == it for each in others)}
    return tomli_w.dumps({"format_version": FORMAT_VERSION, **as_tables(shared)})


def file_name(text: str) -> str:
    return re.sub(r"[^\w=.]+", "-", text).strip("-.")[:100]


def number(value: float | None, digits: int = 1, sign: str = "-") -> str:
    if value is None:
        return "–"
    digits = 0 if abs(value) >= 1000 else digits
    return f"{value:{sign}z,.{digits}f}".replace("-", "−")


def chance(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def interval(estimate: Estimate | None, digits: int = 1, sign: str = "-") -> str:
    if estimate is None or estimate.low is None:
        return ""
    return f"{number(estimate.low, digits, sign)} to {number(estimate.high, digits, sign)}"


def _html(summary: Summary, drawn: list[tuple[Chart, str, str, bytes]]) -> str:
    environment = Environment(
        loader=FileSystemLoader(ASSETS / "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": number,
        "interval": interval,
        "base64": lambda data: b64encode(data).decode(),
        "chance": chance,
        "colour": lambda name: colour(summary, name),
    }
    cells = next(iter(summary.plan.cells.values()))
    values = [cell.values for cell in cells]
    keys = dict.fromkeys(key for each in values for key in each)
    settings = {key: [each.get(key) for each in values] for key in keys}
    differing = {key for key, row in settings.items() if len(set(row) - {None}) > 1}
    return environment.get_template("report.html").render(
        summary=summary,
        study=summary.study,
        charts=drawn,
        earlier_notice=NOTICE,
        cells=cells,
        settings=settings,
        differing=differing,
        trials=tables.trial_rows(summary.trials) if summary.trials else [],
    )


def _csv(columns: list[str], rows: Iterable[tables.Row]) -> str:
    writer = csv.writer(stream := io.StringIO())
    writer.writerow(columns)
    for row in rows:
        writer.writerow(map(_cell, row.values()))
    return stream.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return spelled(value)
    return csv_text(value) if isinstance(value, str) else value
