"""The rollouts of a planner without genomes, as a table: a row for each, a column for each tick."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from core.contracts.records import DECIDED, Generation
from workbench.plots.canvas import CENTRE, RIGHT, SMALL, Canvas, faded, figure
from workbench.shell.theme import species_colour

_SIGNS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "use": "●", "nil": "·"}
_VALUE_WIDTH, _LOWEST_ROW, _TALLEST_ROW = 46.0, 12.0, 26.0


def draw_plans(canvas: Canvas, box: QRectF, population: Generation, names: Sequence[str]) -> None:
    """The fittest first, and as many as fit."""
    assert population.rollouts is not None
    theme, rollouts, fitness = canvas.theme, population.rollouts, population.fitness
    order = np.lexsort((np.arange(len(fitness)) != population.best, -fitness))
    order = order[rollouts.lengths[order] > 0][: max(int(box.height() / _LOWEST_ROW), 1)]
    height = min(box.height() / max(len(order), 1), _TALLEST_ROW)
    width = (box.width() - _VALUE_WIDTH) / rollouts.actions.shape[1]
    played = np.arange(rollouts.actions.shape[1]) < rollouts.lengths[order, None]
    for action, name in enumerate(names):
        rows, ticks = np.nonzero(played & (rollouts.actions[order] == action))
        xs, ys = box.left() + ticks * width, box.top() + rows * height
        cells = np.column_stack(np.broadcast_arrays(xs, ys, width - (width > 4), height - 1))
        canvas.boxes(cells, faded(species_colour(action), 0.45))
        if width >= 10:
            for x, y in (cells[:, :2] + cells[:, 2:] / 2).tolist():
                canvas.text(x, y, _SIGNS.get(name, name[:1]), theme.text, CENTRE)
    for row, value in enumerate(fitness[order].tolist()):
        word, ink = figure(value), theme.text if row == 0 else theme.muted
        if abs(value) >= DECIDED:
            word, ink = ("wins", theme.good) if value > 0 else ("loses", theme.error)
        canvas.text(box.right(), box.top() + (row + 0.5) * height, word, ink, RIGHT, SMALL)
