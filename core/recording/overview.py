"""The charts' figures, stored at several strides, so that any range reads in the same time."""

import numpy as np

from core.recording.database import Database
from core.recording.migrations import figure_rows
from core.recording.plain import conformed, pack, unpack
from core.runs.history import SPECIES_FIGURES, Series, joined, traced

STRIDES = tuple(4**power for power in range(12))  # each keeps the generations that it divides
PAGE = 256  # generations
_ADDED = (  # figures that older files lack
    "undecided_worst", "steps", "species_born", "species_ended", "gene_diversity",
    "weight_diversity",
)  # fmt: skip
_MOST_STAGES = 16  # in a generation
_MAX_PAGE_BYTES = 64 * 2**20


def append(database: Database, series: Series) -> None:
    if len(series.species):
        series = traced(series, _last_with_species(database, int(series.rows["generation"][0])))
    for stride in STRIDES:
        series = series.where(series.rows["generation"] % stride == 0)
        if not len(series.rows):
            return
        pages = series.rows["generation"] // (stride * PAGE)
        rows = []
        for page in range(pages[0], pages[-1] + 1):
            old = _pages(database, stride, page, page) if page == pages[0] else []
            rows.append((stride, page, _packed(joined([*old, series.where(pages == page)]))))
        database.insert("figures", rows)


def cut(database: Database, generation: int) -> None:
    """Drop this generation and all later ones."""
    for stride in STRIDES:
        page = generation // (stride * PAGE)
        last = _pages(database, stride, page, page)
        database.execute("DELETE FROM figures WHERE stride = ? AND page >= ?", stride, page)
        for series in last:
            kept = series.where(series.rows["generation"] < generation)
            database.insert("figures", [(stride, page, _packed(kept))])


def read(database: Database, first: int, last: int, limit: int | None, every: int = 0) -> Series:
    """Generations `first` to `last`: multiples of `every`, or else at most `limit` even ones."""
    step = every or (1 if limit is None else max(1, -(-(last - first + 1) // max(limit, 1))))
    stride = max(stride for stride in STRIDES if stride <= step and every % stride == 0)
    step = -(-step // stride) * stride
    series = joined(_pages(database, stride, first // (stride * PAGE), last // (stride * PAGE)))
    numbers = series.rows["generation"]
    return series.where((numbers >= first) & (numbers <= last) & (numbers % step == 0))


def _last_with_species(database: Database, generation: int) -> Series | None:
    for page in range(generation // PAGE, -1, -1):
        for series in _pages(database, 1, page, page):
            if len(series.species):
                return series
    return None


def _packed(series: Series) -> bytes:
    page = {"rows": series.rows, "species": series.species, "metrics": series.metrics}
    return pack(page | {"species_figures": series.of_species()})


def _pages(database: Database, stride: int, first: int, last: int) -> list[Series]:
    sql = "SELECT data FROM figures WHERE stride = ? AND page BETWEEN ? AND ? ORDER BY page"
    return [_unpacked(data) for (data,) in database.execute(sql, stride, first, last).fetchall()]


def _unpacked(data: bytes) -> Series:
    page = unpack(data, limit=_MAX_PAGE_BYTES)
    rows, measured = figure_rows(page["rows"]), page.get("metrics", {})
    metrics = {name: values.astype(float).reshape(len(rows)) for name, values in measured.items()}
    if len(rows) > PAGE * _MOST_STAGES:
        raise ValueError("its figures are not those of a run")
    for name in set(_ADDED) - set(page["rows"].dtype.names):
        rows[name] = np.nan
    species, of_species = page["species"].astype(np.int32).reshape(-1, 3), None
    if "species_figures" in page:
        of_species = conformed(page["species_figures"], SPECIES_FIGURES).reshape(len(species))
    return Series(rows, species, metrics=metrics, species_figures=of_species)
