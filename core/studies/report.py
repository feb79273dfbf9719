"""Write a study's tables, charts, trained agents and HTML report."""

import csv
import re
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from assets import ASSETS
from core.errors import NeatbenchError
from core.studies import tables
from core.studies.charts import charts, colour
from core.studies.latex import latex_table
from core.studies.plan import Plan
from core.studies.statistics import Estimate
from core.studies.store import Store
from core.studies.summary import Summary
from core.words import csv_text


def write_report(summary: Summary, store: Store) -> dict[str, Path]:
    """Write them all beside the store, from the results so far, and say where each is."""
    plan = summary.plan
    endings = {
        "report": "html",
        "csv": "csv",
        "summary_csv": "summary.csv",
        "charts": "charts",
        "latex": "tex",
    }
    if plan.study.training:
        endings["agents"] = "agents"
    files = {key: store.folder / f"{plan.study.name}.{end}" for key, end in endings.items()}
    drawn = {file_name(name) + ".svg": svg for name, svg in charts(summary).items()}
    try:
        files["report"].write_text(_html(summary, drawn), "utf-8")
        _write_csv(files["csv"], tables.play_columns(plan), tables.play_rows(plan, store))
        rows = tables.summary_rows(summary)
        _write_csv(files["summary_csv"], list(rows[0]), rows)
        files["latex"].write_text(latex_table(summary), "utf-8")
        files["charts"].mkdir(exist_ok=True)
        for name, svg in drawn.items():
            (files["charts"] / name).write_text(svg, "utf-8")
        if plan.study.training:
            _write_agents(files["agents"], plan, store)
    except OSError as error:
        place = error.filename or store.folder
        raise NeatbenchError(
            f"Cannot write {place}: {error.strerror}. The results are stored; run the study again."
        ) from None
    return files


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
        cells=cells,
        settings=settings,
        differing=differing,
    )


def _write_csv(file: Path, columns: list[str], rows: Iterable[tables.Row]) -> None:
    with file.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(columns)
        for row in rows:
            writer.writerow(
                csv_text(cell) if isinstance(cell, str) else cell for cell in row.values()
            )


def _write_agents(folder: Path, plan: Plan, store: Store) -> None:
    folder.mkdir(exist_ok=True)
    for play in plan.plays():
        if (result := store.get(play)) and result.training:
            cell = play.cell
            place = plan.study.variants.index(cell.variant) + 1  # names may differ only in signs
            level = file_name(f"{cell.level.title} {cell.level.name}")
            name = f"{place}-{file_name(cell.variant.name)}-{level}"
            (folder / f"{name}-{play.repeat}.json").write_text(result.training.agent, "utf-8")
