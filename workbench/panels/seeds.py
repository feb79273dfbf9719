"""The Seeds panel: the best networks of a generation, each as the list of seeds that it is."""

import numpy as np
from PySide6.QtCore import QRectF

from core.contracts.records import Generation
from workbench.panels.picture_view import PictureView
from workbench.panels.view import HEADER, MARGIN, MomentView
from workbench.plots.buttons import Button
from workbench.plots.canvas import RIGHT, SMALL, Canvas, Spot, figure
from workbench.shell.theme import SPECIES_COLOURS

_FIGURES, _FOOTER = 46.0, 18.0
_LOWEST_ROW, _HIGHEST_ROW, _WIDEST_CELL = 12.0, 24.0, 60.0


class SeedsPanel(MomentView, PictureView):
    title = "Seeds"
    hint = "The best networks appear here, each as the list of seeds that makes its weights."
    zooms = False

    def population(self) -> Generation | None:
        population = self.moment.population if self.moment else None
        return population if population and population.seed_lists else None

    def lay_out(self, width: float, height: float) -> list[Button]:
        self.message = "" if self.population() else self.hint
        self.fill(QRectF(0, 0, width, height))
        return []

    def draw_picture(self, canvas: Canvas) -> None:
        if not (population := self.population()) or not (lists := population.seed_lists):
            return
        theme, right = canvas.theme, canvas.width - MARGIN
        room = QRectF(MARGIN, HEADER, right - MARGIN - _FIGURES, canvas.height - HEADER - _FOOTER)
        seeds = lists.seeds[: max(int(room.height() / _LOWEST_ROW), 1)]
        x = (
            MARGIN
            + 8
            + canvas.text(MARGIN, HEADER / 2, f"Best {len(seeds)}", theme.text, bold=True)
        )
        about = f"of generation {population.number:,}"
        about += f", after their first {lists.first:,} seeds" * bool(lists.first)
        canvas.text(x, HEADER / 2, about, theme.muted, room=room.right() - x)
        canvas.text(right, HEADER / 2, "fitness", theme.muted, RIGHT, SMALL)
        words = "In a column, each colour is a seed. Grey is in all."
        y = canvas.height - _FOOTER / 2
        canvas.text(MARGIN, y, words, theme.muted, size=SMALL, room=right - MARGIN)
        width = min(room.width() / seeds.shape[1], _WIDEST_CELL)
        height = min(room.height() / len(seeds), _HIGHEST_ROW)
        for row, place in enumerate(lists.places[: len(seeds)]):
            y = room.top() + (row + 0.5) * height
            canvas.text(right, y, figure(population.fitness[place]), theme.text, RIGHT, SMALL)
        for column, own in enumerate(seeds.T):
            kinds = list(dict.fromkeys(own[own >= 0].tolist()))
            for turn, seed in enumerate(kinds):
                rows, x = np.flatnonzero(own == seed), room.left() + column * width
                colour = SPECIES_COLOURS[turn % len(SPECIES_COLOURS)]
                boxes = [(x, room.top() + row * height, width - 1, height - 2) for row in rows]
                canvas.boxes(boxes, theme.faint if len(rows) == len(own) > 1 else colour)
                words = _seed_words(seed, lists.first + column, len(rows), len(own))
                canvas.spots += [Spot(QRectF(*box), words) for box in boxes]


def _seed_words(seed: int, place: int, holders: int, lists: int) -> str:
    role = f"the noise of mutation {place:,}" if place else "the first weights"
    return f"Seed {seed} gives {role}.\nIt is in {holders} of these {lists} networks."
