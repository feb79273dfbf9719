"""A bar for each genome of a population, by species. Height is rank, which a win cannot flatten."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.contracts.records import Generation
from core.neat.genome import Genome
from workbench.model.selection import Selection, by_species
from workbench.plots.canvas import Canvas, faded

HEIGHT = 20.0


def member_at(strip: QRectF, population: Generation, point: QPointF) -> Genome | None:
    if population.genomes is None or not strip.contains(point):
        return None
    order = by_species(population)
    place = int((point.x() - strip.left()) / strip.width() * len(order))
    return population.genomes[order[min(place, len(order) - 1)]]


def draw_strip(
    canvas: Canvas,
    strip: QRectF,
    population: Generation,
    selection: Selection,
    shown: Genome,
    colour: Callable[[int], str],
) -> None:
    assert population.genomes is not None
    order = by_species(population)
    _, ranks = np.unique(np.nan_to_num(population.fitness, nan=-1e300), return_inverse=True)
    heights = (HEIGHT - 3) * (0.3 + 0.7 * (ranks[order] + 1) / (ranks.max() + 1))
    edges = np.linspace(strip.left(), strip.right(), len(order) + 1)
    edges = np.round(edges * canvas.scale) / canvas.scale
    widths = np.diff(edges) - np.clip(np.diff(edges).min() // 3, 0, 2)
    bars = np.column_stack([edges[:-1], strip.bottom() - heights, widths, heights])
    species = population.species[order]
    for each in np.unique(species).tolist():
        dim = selection.species != each and selection.species in species
        canvas.boxes(bars[species == each], faded(colour(each), 0.25 if dim else 0.7))
    ids = population.genomes.heads["id"][order]
    for genome, ink in ((selection.other, canvas.theme.muted), (shown, canvas.theme.text)):
        if genome is None:
            continue
        for x, y, width, height in bars[ids == genome.head["id"]]:
            canvas.boxes((x, y, width, height), colour(genome.head["species"]))
            x += width / 2
            canvas.polygon([(x - 4, y - 6), (x + 4, y - 6), (x, y - 1)], ink)
