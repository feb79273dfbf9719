"""The Family panel: the ancestors of the genome on show, and the crossover that made it."""

import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, QTimer

from core.errors import NeatbenchError
from core.explanation.family_tree import ancestors, parents_of
from core.neat.genome import Genome
from core.runs.records import Moment, Setup
from core.words import count
from workbench.model.archive import Archive
from workbench.model.bench import Bench
from workbench.model.selection import GENOME
from workbench.panels.picture_view import PictureView
from workbench.panels.view import HEADER, MARGIN, MomentView
from workbench.plots.buttons import Button
from workbench.plots.canvas import Canvas, Spot
from workbench.plots.crossover import Crossover
from workbench.plots.legend import Key
from workbench.plots.names import biography, gene_name, without_population
from workbench.plots.pedigree import Pedigree

_READING_SECONDS = 0.02  # at a time; the tree grows on in the next turn
_TURN_SECONDS = 0.25


class FamilyPanel(MomentView, PictureView):
    title = "Family"
    hint = "The champion's ancestors appear here. Click one to open it."

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._archive = bench, Archive(bench)
        self.pedigree: Pedigree | None = None
        self.crossover: Crossover | None = None
        self._tree: Any = None
        self._root: Genome | None = None
        self._is_whole = False
        self._heading, self._heading_end, self._genes = "", 0.0, QRectF()
        self._turn = QTimer(self, singleShot=True, interval=round(1000 * _TURN_SECONDS))
        self._turn.timeout.connect(self._take_turn)

    def show_setup(self, setup: Setup) -> None:
        self._archive, self._root = Archive(self._bench), None
        super().show_setup(setup)

    def show_moment(self, moment: Moment, why: object = None) -> None:
        """A tree that changed with each tick could not be read."""
        self.moment = moment
        if self.is_seen() and not self._turn.isActive():
            self._take_turn()

    def catch_up(self) -> None:
        self.redraw()
        super().catch_up()

    def lay_out(self, width: float, height: float) -> list[Button]:
        self.pedigree = None
        self._heading, genome = self.selection.subject(self.moment) if self.moment else ("", None)
        self.message = without_population(self.setup, self.moment)
        if self.message or genome is None:
            self.message = self.message or self.hint
            return []
        try:
            self._trace(genome)
        except NeatbenchError as error:  # a damaged stretch of a file
            self.message = str(error)
            return []
        buttons = self.links(width - MARGIN, *self.way_back())
        self._heading_end = buttons[-1].box.left() if buttons else width - MARGIN
        bottom, self._genes = height - MARGIN / 2, QRectF()
        if self.crossover and height >= 240:
            bottom = self.footer(self.crossover.keys(self.theme), width, height)
            bottom -= self.crossover.height
            self._genes = QRectF(MARGIN, bottom + 2, width - 2 * MARGIN, self.crossover.height)
            bottom -= 2
        bottom = self.footer(self._keys(), width, bottom)
        zoom = self.fill(QRectF(MARGIN, HEADER, width - 2 * MARGIN, max(bottom - HEADER, 10)))
        self.pedigree = Pedigree(zoom, self._tree)
        return buttons

    def draw_picture(self, canvas: Canvas) -> None:
        if pedigree := self.pedigree:
            pedigree.draw(canvas, self.species_colour)
            for node in pedigree.points:
                genome, box = pedigree.genome(node), pedigree.box(node)
                opened = partial(self.select, self.selection.of_ancestor(genome))
                if genome is self._root:
                    opened = partial(self.select, self.selection.on_page(GENOME))
                canvas.spots.append(Spot(box, f"{biography(genome)}\nClick to open it.", opened))

    def draw_still(self, canvas: Canvas) -> None:
        if self.pedigree and (root := self._root) and self.moment and self.setup:
            theme, y = canvas.theme, HEADER / 2
            x = MARGIN + 7 + canvas.text(MARGIN, y, self._heading, theme.text, bold=True)
            facts = count(len(self.pedigree.tree) - 1, "ancestor")
            if not parents_of(root):
                facts = "no parents in this run"
            elif len(self._tree) == 1:
                facts = "its parents are not recorded" if self._is_whole else "reading…"
            words = f"#{root.head['id']} · {facts}"
            canvas.text(x, y, words, theme.muted, room=self._heading_end - x)
            if self.crossover and self._genes:
                self.crossover.draw(
                    canvas, self._genes, partial(gene_name, self.moment, self.setup)
                )

    def _keys(self) -> list[Key]:
        theme = self.theme
        return [
            Key("fitter parent", theme.accent, tip="Or the only one. The child has its structure."),
            Key("other parent", theme.good, "thin", tip="It gave some of the genes that both had."),
            Key("new structure", theme.new, "ring", tip="It gained or lost a link or a node."),
            Key("goes on", theme.muted, "dashed", tip="Open this ancestor to see its own."),
        ]

    def _take_turn(self) -> None:
        genome = self.selection.subject(self.moment)[1] if self.moment else None
        if self.pedigree is None or not (self._is_whole and _is_same(genome, self._root)):
            self.redraw()
            if self.pedigree is not None and self.is_seen():
                self._turn.start(round(1000 * self.rest(_TURN_SECONDS)))

    def _trace(self, genome: Genome) -> None:
        if self._is_whole and _is_same(genome, self._root):
            return
        archive, deadline = self._archive, time.monotonic() + _READING_SECONDS
        archive.is_behind = False

        def lookup(ids: Sequence[int], before: int) -> dict[int, Genome]:
            return archive.genomes(ids, before, may_read=time.monotonic() < deadline)

        self._tree, self._root = ancestors(genome, lookup), genome
        self._is_whole, self.crossover = not archive.is_behind, None
        if not self._is_whole:
            self._turn.start()
        if (ids := parents_of(genome)) and all(each in self._tree for each in ids):
            parent, *mate = (self._tree.nodes[each]["genome"] for each in ids)
            self.crossover = Crossover(genome, parent, mate[0] if mate else None)


def _is_same(one: Genome | None, other: Genome | None) -> bool:
    return one is not None and other is not None and one.head["id"] == other.head["id"]
