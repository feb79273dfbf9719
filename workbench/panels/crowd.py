"""The Crowd panel: a whole population at play, drawn together in its species' colours."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from core.contracts.records import Crowd
from core.runs.records import Setup
from workbench.panels.picture_view import PictureView
from workbench.panels.view import HEADER, MARGIN, MomentView
from workbench.plots import frames
from workbench.plots.buttons import Button
from workbench.plots.canvas import CENTRE, RIGHT, SMALL, Canvas, Spot, faded, figure
from workbench.plots.legend import Key
from workbench.plots.tasks import draw_carts
from workbench.plots.zoom import square

_AXIS = 34.0


class CrowdPanel(MomentView, PictureView):
    title = "Crowd"
    hint = "The whole population appears here, each genome in its own copy of the game."
    zooms = False
    axes = (0, 1)  # the observations that place a genome, where there is no picture
    _room = QRectF()
    _header_end = 0.0
    _extent: np.ndarray | None = None  # the least and the most of each observation so far

    def show_setup(self, setup: Setup) -> None:
        self.axes, self._extent = (0, 1), None
        super().show_setup(setup)

    def lay_out(self, width: float, height: float) -> list[Button]:
        self.fill(QRectF(0, 0, width, height))
        if not (self.moment and (crowd := self.moment.crowd)):
            self.message = self.hint
            return []
        self.species_colour.meet(np.unique(crowd.species))
        young = f"Under {crowd.minimum_age:,} ticks old, and so safe from replacement."
        keys = [
            Key(
                "by species", self.species_colour(0), "species", tip="Click one to see its genome."
            ),
            Key("young", self.theme.muted, "ring", tip=young),
        ]
        if crowd.picture:
            about = "The picture is of this one's copy. The other copies' sprites are elsewhere."
            keys.append(Key("in the picture", self.theme.text, "frame", tip=about))
        bottom = self.footer(keys, width, height)
        self._room = QRectF(MARGIN, HEADER, width - 2 * MARGIN, max(bottom - HEADER, 30))
        turns = [
            (
                f"Change {name}",
                f"Put the next observation on the {name} axis.",
                partial(self.turn, axis),
            )
            for axis, name in ((1, "y"), (0, "x"))
            if len(crowd.names) > 2 and not _has_carts(crowd)
        ]
        links = self.links(width - MARGIN, *turns)
        self._header_end = links[-1].box.left() - 4 if links else width - MARGIN
        return links

    def turn(self, axis: int) -> None:
        self.axes = self.axes[0] + (axis == 0), self.axes[1] + (axis == 1)
        self.redraw()

    def draw_picture(self, canvas: Canvas) -> None:
        if not (self.moment and (crowd := self.moment.crowd)):
            return
        theme, y = canvas.theme, HEADER / 2
        x = MARGIN + 8 + canvas.text(MARGIN, y, f"Tick {crowd.ticks:,}", theme.text, bold=True)
        about = f"{len(crowd.ids):,} at play · {crowd.replaced:,} replaced"
        canvas.text(x, y, about, theme.muted, room=self._header_end - x)
        colours = [*map(self.species_colour, crowd.species.tolist())]
        if crowd.picture:
            points = self._draw_game(canvas, crowd, crowd.picture.rgb)
        elif _has_carts(crowd):
            points = draw_carts(canvas, self._room, np.nan_to_num(crowd.values), colours)
        else:
            points = self._draw_axes(canvas, crowd)
        radius, picked = float(np.clip(self._room.height() / 70, 2.5, 6)), self.selection.species
        for species in np.unique(crowd.species).tolist():
            colour = self.species_colour(species)
            colour = (
                faded(colour, 0.25) if picked != species and picked in crowd.species else colour
            )
            own, is_young = crowd.species == species, crowd.ages < crowd.minimum_age
            canvas.dots(points[own & is_young], radius - 0.5, None, colour, 1.6)
            canvas.dots(points[own & ~is_young], radius, colour, frames.HALO, 0.8)
        for point, number, species, age in zip(
            points, crowd.ids, crowd.species, crowd.ages, strict=True
        ):
            words = f"Genome #{number}, of species {species}\n{age:,} ticks old"
            canvas.spots.append(
                Spot(square(point, radius + 1), words, partial(self._open, int(number)))
            )

    def _draw_game(self, canvas: Canvas, crowd: Crowd, rgb: np.ndarray) -> np.ndarray:
        """Many share a cell, so each keeps to its own place around the cell's middle."""
        box = frames.draw_pixels(canvas, self._room, rgb).box
        canvas.boxes(box.getRect(), faded(frames.HALO, 0.3))
        points = crowd.values.clip(0, 1) * (box.width(), box.height()) + box.topLeft().toTuple()
        order, reach = np.arange(len(points)), box.height() / 24
        canvas.boxes(square(points[crowd.pictured], reach).getRect(), None, frames.INK, 1.4)
        lanes = (
            reach * np.sqrt((order + 1) / len(points)) * np.exp(1j * frames.GOLDEN_ANGLE * order)
        )
        return points + np.column_stack([lanes.real, lanes.imag])

    def _draw_axes(self, canvas: Canvas, crowd: Crowd) -> np.ndarray:
        theme, values = canvas.theme, np.nan_to_num(crowd.values, posinf=0, neginf=0).astype(float)
        seen = values if self._extent is None else np.vstack([values, self._extent])
        self._extent = np.array([seen.min(axis=0), seen.max(axis=0)])
        axes = [each % len(crowd.names) for each in self.axes]
        (low, high), box = self._extent[:, axes], self._room.adjusted(_AXIS + 12, 6, -6, -18)
        canvas.boxes(box.getRect(), None, theme.border)
        below = box.bottom() + 10
        canvas.text(
            box.center().x(),
            below,
            crowd.names[axes[0]],
            theme.muted,
            CENTRE,
            SMALL,
            room=box.width() / 2,
        )
        canvas.upright_text(MARGIN + 6, box.center().y(), crowd.names[axes[1]], theme.muted)
        for ends, x, y, align in (
            (low, box.left(), box.bottom() - 4, 0),
            (high, box.right(), box.top() + 4, 1),
        ):
            canvas.text(x, below, figure(ends[0]), theme.muted, align, SMALL)
            canvas.text(
                box.left() - 5, y, figure(ends[1]), theme.muted, RIGHT, SMALL, room=_AXIS + 6
            )
        shares = np.divide(
            values[:, axes] - low, high - low, np.full((len(values), 2), 0.5), where=high > low
        )
        return shares * (box.width(), -box.height()) + box.bottomLeft().toTuple()

    def _open(self, number: int) -> None:
        """One that was born since the last generation's end is not on record yet."""
        population = self.moment.population if self.moment else None
        if population and (genomes := population.genomes):
            for place in np.flatnonzero(genomes.heads["id"] == number).tolist():
                self.pick(genomes[place])


def _has_carts(crowd: Crowd) -> bool:
    return crowd.task == "cartpole" and len(crowd.names) == 4
