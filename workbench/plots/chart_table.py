"""A chart's figures as text that a spreadsheet takes."""

import csv
import io
import math
from collections.abc import Iterator, Sequence

from core.words import csv_text
from workbench.plots.plot import Lane
from workbench.plots.time_axis import Stretch


def table(runs: Sequence[tuple[Stretch, list[Lane]]], step_name: str = "") -> str:
    """With tabs: a row for each run, generation and species, and a column for each curve."""
    rows: list[dict[str, object]] = []
    for stretch, lanes in runs:
        steps = dict(zip(stretch.rows["generation"].tolist(), stretch.x.tolist(), strict=True))
        cells: dict[tuple[int, int], dict[str, object]] = {}
        for generation, species, name, value in (cell for lane in lanes for cell in _cells(lane)):
            if not math.isnan(value):
                cells.setdefault((generation, species), {})[csv_text(name)] = f"{value:.7g}"
        for (generation, species), values in sorted(cells.items()):
            row: dict[str, object] = {"run": csv_text(stretch.run.name)} if len(runs) > 1 else {}
            row |= {"generation": generation}
            row |= {step_name: int(steps[generation])} if step_name else {}
            rows.append(row | ({"species id": species} if species >= 0 else {}) | values)
    text, names = io.StringIO(), list(dict.fromkeys(name for row in rows for name in row))
    writer = csv.DictWriter(text, names, dialect="excel-tab", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _cells(lane: Lane) -> Iterator[tuple[int, int, str, float]]:
    for curve in [*lane.curves, *([lane.strip] if lane.strip else [])]:
        generations, name = curve.generations.tolist(), curve.key.label
        species = [-1] * len(generations) if curve.species is None else curve.species.tolist()
        columns = {name: curve.y}
        if curve.band and not lane.percent:
            columns |= {f"{name}, band from": curve.band[0], f"{name}, band to": curve.band[1]}
        for title, values in columns.items():
            for generation, each, value in zip(generations, species, values.tolist(), strict=True):
                yield generation, each, title, value
    if stack := lane.stack:
        parts = (stack.generations[stack.columns], stack.layers, stack.sizes)
        for generation, layer, size in zip(*(part.tolist() for part in parts), strict=True):
            if stack.of_species:
                yield generation, layer, lane.name, size
            else:
                yield generation, -1, stack.key(layer).label, size
