"""A genome's ancestors in columns, one for each step of descent, with the genome on the right."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF

from core.explanation.family_tree import parents_of
from core.neat.genome import ADD_LINK, ADD_NODE, DELETE_LINK, DELETE_NODE, Genome
from workbench.plots.canvas import CENTRE, SMALL, Canvas, faded, fitness_figure, text_width
from workbench.plots.zoom import Zoom, square

_STRUCTURE = sum(1 << bit for bit in (ADD_LINK, ADD_NODE, DELETE_LINK, DELETE_NODE))
_RADIUS, _WIDEST, _TALLEST = 6.0, 110.0, 64.0
_NARROWEST = 52.0  # column that has room for its labels
_CURVE = np.linspace(0, 1, 13)[:, None]


class Pedigree:
    """`tree` is one of `family_tree.ancestors`. Steps that have no room are left out."""

    def __init__(self, zoom: Zoom, tree: Any) -> None:
        import networkx as nx

        box, columns = zoom.box, list(nx.topological_generations(tree.reverse(copy=False)))
        del columns[max(int(box.width() / _NARROWEST), 3) :]
        self.tree = tree = tree.copy()
        tree.remove_nodes_from(set(tree).difference(*columns))
        width = min(box.width() / len(columns), _WIDEST)
        height = min(box.height() / max(map(len, columns)), _TALLEST)
        right = box.center().x() + width * (len(columns) - 1) / 2
        places: dict[int, tuple[float, float]] = {}

        def wish(node: int) -> float:
            """Level with its children, and a fitter parent above the other."""
            ys = [places[child][1] - edge["fitter"] for child, edge in tree.succ[node].items()]
            return float(np.mean(ys or [0]))

        for step, column in enumerate(columns):
            for row, node in enumerate(sorted(column, key=wish)):
                y = box.center().y() + height * (row - (len(column) - 1) / 2)
                places[node] = right - width * step, y
        self.points = {node: zoom.at(np.array(place)) for node, place in places.items()}
        self._room = width * zoom.factor, height * zoom.factor

    def genome(self, node: int) -> Genome:
        return self.tree.nodes[node]["genome"]

    def box(self, node: int) -> QRectF:
        return square(self.points[node], _RADIUS + 4)

    def draw(self, canvas: Canvas, colour: Callable[[int], str]) -> None:
        theme = canvas.theme
        for parent, child, is_fitter in self.tree.edges(data="fitter"):
            start, end = self.points[parent], self.points[child]
            ease = np.hstack([_CURVE, _CURVE**2 * (3 - 2 * _CURVE)])
            ink, width = (theme.accent, 2.0) if is_fitter else (faded(theme.good, 0.8), 1.2)
            canvas.curve(start + (end - start) * ease, ink, width)
        for node, point in self.points.items():
            genome, (x, y) = self.genome(node), point.tolist()
            head = genome.head
            if len(parents_of(genome)) > len(self.tree.pred[node]):
                canvas.lines((x - _RADIUS - 13, y, x, y), theme.muted, dashed=True)
            canvas.dots(point, _RADIUS, colour(head["species"]), theme.panel)
            if head["mutations"] & _STRUCTURE:
                canvas.dots(point, _RADIUS + 2, None, theme.new, 1.5)
            self._draw_labels(canvas, node, x, y)

    def _draw_labels(self, canvas: Canvas, node: int, x: float, y: float) -> None:
        """As many as have room: its id above, and its birth and fitness below."""
        head, theme = self.genome(node).head, canvas.theme
        labels = (
            (f"#{head['id']}", -14, 26, theme.text),
            (f"gen. {head['born']:,}", 15, 50, theme.muted),
            (f"fit. {fitness_figure(head['fitness'])}", 27, 62, theme.muted),
        )
        is_root = not self.tree.succ[node]
        for words, rise, least, ink in labels:
            width = text_width(words, SMALL, is_root)
            if self._room[1] >= least and width < self._room[0] - 2:
                plate = QRectF(x - width / 2 - 1, y + rise - 6, width + 2, 12)
                canvas.rounded(plate, faded(theme.panel, 0.85), radius=3)  # lines pass behind
                canvas.text(x, y + rise, words, ink, CENTRE, SMALL, bold=is_root and rise < 0)
