"""Each species as a band along the generations, which branches off that of its founder's parent."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF

from core.explanation.family_tree import Life
from workbench.plots.canvas import RIGHT, SMALL, Canvas, faded, text_width
from workbench.plots.zoom import Zoom

_TALLEST = 30.0
_MOST_POINTS = 120  # along one band


class SpeciesTree:
    """`tree` is one of `family_tree.species_tree`. A band is as thick as its species is large."""

    def __init__(
        self, zoom: Zoom, tree: Any, lives: Mapping[int, Life], span: tuple[float, float]
    ) -> None:
        self.tree, self.lives, self._zoom, self._span = tree, lives, zoom, span
        pitch = min(zoom.box.height() / len(tree), _TALLEST)
        top = zoom.box.center().y() - pitch * len(tree) / 2
        rows = np.column_stack([np.zeros(len(tree)), top + pitch * (np.arange(len(tree)) + 0.5)])
        self._ys = dict(zip(tree, zoom.at(rows)[:, 1].tolist(), strict=True))
        self._pitch = pitch * zoom.factor

    def x(self, generations: Any) -> Any:
        box, seen, (low, high) = self._zoom.box, self._zoom.seen, self._span
        share = (generations - low) / (high - low)
        return box.left() + box.width() * (share - seen.left()) / seen.width()

    def generation_at(self, x: float) -> float:
        low, high = self._span
        return low + (high - low) * (x - self.x(low)) / (self.x(high) - self.x(low))

    def box(self, species: int) -> QRectF:
        life = self.lives[species]
        left, right = self.x(life.first - 0.5) - 3, self.x(life.last + 0.5) + 3
        return QRectF(left, self._ys[species] - self._pitch / 2, right - left, self._pitch)

    def draw(self, canvas: Canvas, colour: Callable[[int], str], picked: int | None) -> None:
        import networkx as nx

        theme, lives = canvas.theme, self.lives
        line = nx.ancestors(self.tree, picked) | {picked} if picked in self.tree else None
        largest = max(lives[species].sizes.max() for species in self.tree)
        for parent, child in self.tree.edges:
            x, end = self.x(lives[child].first - 0.5), self.x(lives[parent].last + 0.5)
            above, y = self._ys[parent], self._ys[child]
            ink = faded(theme.muted, 0.8 if line is None or child in line else 0.25)
            canvas.lines([(min(x, end), above, x, above), (x, above, x, y)], ink)
        for species, y in self._ys.items():
            life, is_lit = lives[species], line is None or species in line
            every = len(life.sizes) // _MOST_POINTS + 1
            times = np.r_[life.first - 0.5, life.generations[::every], life.last + 0.5]
            sizes = np.pad(life.sizes[::every], 1, "edge")
            reach = np.maximum(0.44 * self._pitch * np.sqrt(sizes / largest), 0.8)
            xs = self.x(times)
            xs[-1] = max(xs[-1], xs[0] + 2)
            canvas.area(xs, y - reach, y + reach, faded(colour(species), 1 if is_lit else 0.3))
            words, ink = str(species), theme.text if species == picked else theme.muted
            if self._pitch >= 8.5 and xs[-1] > self._zoom.box.left():
                size = min(int(self._pitch), SMALL)
                x = max(xs[0] - 3, self._zoom.box.left() + text_width(words, size))
                canvas.text(x, y, words, ink, RIGHT, size)
