"""Write a study's tables, charts, trained agents and HTML report."""

import csv
import io
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from assets import ASSETS
from core.errors import NeatbenchError
from core.outputs import writing
from core.studies import tables
from core.studies.charts import chart_names, charts, colour
from core.studies.earlier import NOTICE
from core.studies.latex import latex_table
from core.studies.plan import Plan, Play
from core.studies.statistics import Estimate
from core.studies.store import Store
from core.studies.summary import Summary
from core.studies.written import sealed, users_files
from core.words import csv_text


def obstacles(plan: Plan, folder: Path, results: Path) -> list[Path]:
    """The user's own files that a report in `folder` would replace. `results` has the store.

    Raises NeatbenchError if it could not be written in any case, as over a recording.
    """
    files = _places(plan, folder)
    charts_folder, agents_folder = files.pop("charts"), files.pop("agents", None)
    targets = [*files.values(), *_chart_files(plan, charts_folder)]
    if agents_folder and agents_folder.exists():
        agents = [agents_folder / _agent_name(plan, play) for play in plan.plays()]
        targets += [agents[0], *filter(Path.exists, agents[1:])]
    return users_files(targets, results)


def check_report(plan: Plan, folder: Path, results: Path, *, overwrite: bool = False) -> None:
    """Raise NeatbenchError unless the report can be written. Call it before the work starts."""
    if (theirs := obstacles(plan, folder, results)) and not overwrite:
        raise NeatbenchError(f"{in_the_way(theirs)} Choose another folder, or give --overwrite.")


def in_the_way(files: list[Path]) -> str:
    more = f" and {len(files) - 1} more" if files[1:] else ""
    return f"The report would replace {files[0]}{more}, which no study wrote, or which was edited."


def write_report(
    summary: Summary, store: Store, folder: Path | None = None, *, overwrite: bool = False
) -> dict[str, Path]:
    """Write them all from the results so far, by default beside the store, and say where."""
    plan, folder = summary.plan, folder or store.folder
    files = _places(plan, folder)
    drawn = {f"{file_name(name)}.svg": sealed(svg, ".svg") for name, svg in charts(summary).items()}
    try:
        check_report(plan, folder, store.folder, overwrite=overwrite)  # a study can take days
        for file, text in _texts(summary, store, files, drawn):
            if not (file.is_file() and file.read_bytes() == text.encode()):
                with writing(file) as draft:
                    draft.write_bytes(text.encode())
        for key in files.keys() & {"charts", "agents"}:
            files[key].mkdir(exist_ok=True)
        # A chart of plays that no longer count must not stay among the new ones.
        stale = [file for file in _chart_files(plan, files["charts"]) if file.name not in drawn]
        for file in set(stale) - set(users_files(stale, store.folder)):
            file.unlink(missing_ok=True)
    except (NeatbenchError, OSError) as error:
        raise NeatbenchError(f"{error} The results are stored; run the study again.") from None
    return files


def _places(plan: Plan, folder: Path) -> dict[str, Path]:
    endings = {
        "report": "html",
        "csv": "csv",
        "summary_csv": "summary.csv",
        "charts": "charts",
        "latex": "tex",
    }
    if plan.study.training:
        endings["agents"] = "agents"
    return {key: folder / f"{plan.study.name}.{end}" for key, end in endings.items()}


def _chart_files(plan: Plan, folder: Path) -> list[Path]:
    return [folder / f"{file_name(name)}.svg" for name in chart_names(plan)]


def _texts(
    summary: Summary, store: Store, files: dict[str, Path], drawn: dict[str, str]
) -> Iterator[tuple[Path, str]]:
    plan, rows = summary.plan, tables.summary_rows(summary)
    yield files["report"], sealed(_html(summary, drawn), ".html")
    yield files["csv"], _csv(tables.play_columns(plan), tables.play_rows(plan, store))
    yield files["summary_csv"], _csv(list(rows[0]), rows)
    yield files["latex"], sealed(latex_table(summary), ".tex")
    yield from ((files["charts"] / name, svg) for name, svg in drawn.items())
    for play in plan.plays() if plan.study.training else ():
        if (result := store.get(play)) and result.training:
            yield files["agents"] / _agent_name(plan, play), result.training.agent


def file_name(text: str) -> str:
    return re.sub(r"[^\w=.]+", "-", text).strip("-.")[:100]


def number(value: float | None, digits: int = 1, sign: str = "-") -> str:
    if value is None:
        return "–"
    digits = 0 if abs(value) >= 1000 else digits
    return f"{value:{sign}z,.{digits}f}".replace("-", "−")


def interval(estimate: Estimate | None, digits: int = 1, sign: str = "-") -> str:
    if estimate is None or estimate.low is None:
        return ""
    return f"{number(estimate.low, digits, sign)} to {number(estimate.high, digits, sign)}"


def _html(summary: Summary, drawn: dict[str, str]) -> str:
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
        "base64": lambda text: b64encode(text.encode()).decode(),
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
    )


def _csv(columns: list[str], rows: Iterable[tables.Row]) -> str:
    writer = csv.writer(stream := io.StringIO())
    writer.writerow(columns)
    for row in rows:
        writer.writerow(csv_text(cell) if isinstance(cell, str) else cell for cell in row.values())
    return stream.getvalue()


def _agent_name(plan: Plan, play: Play) -> str:
    cell = play.cell
    place = plan.study.variants.index(cell.variant) + 1  # names may differ only in signs
    level = file_name(f"{cell.level.title} {cell.level.name}")
    mark = "-earlier-release" * plan.is_earlier
    return f"{place}-{file_name(cell.variant.name)}-{level}-{play.repeat}{mark}.json"
