"""The Species tree panel: which species each one split from, and how long it lived."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QTimer

from core.errors import NeatbenchError
from core.explanation.family_tree import Life, lives, parent_species, species_tree
from core.runs.records import Moment, Setup
from core.words import count
from workbench.model.archive import Archive
from workbench.model.bench import Bench
from workbench.model.selection import Back
from workbench.panels.picture_view import PictureView
from workbench.panels.view import HEADER, MARGIN, MomentView
from workbench.plots.axis import Axis
from workbench.plots.buttons import Button
from workbench.plots.canvas import SMALL, Canvas, Spot, text_width
from workbench.plots.names import without_population
from workbench.plots.species_tree import SpeciesTree

_ROWS = 600  # generations that are read: in a play the latest, and in training evenly spaced ones
_MOST_KNOWN, _MOST_SHOWN, _REMEMBERED = 400, 40, 5000  # species
_READING_SECONDS = 0.02  # at a time; the tree grows on in the next turn
_TURN_SECONDS = 0.4
_AXIS, _NAME_ROW = 18.0, 11.0


class SpeciesTreePanel(MomentView, PictureView):
    title = "Species tree"
    hint = "Each species appears here as a branch of the one that it split from."

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._archive = bench, Archive(bench)
        self.picture: SpeciesTree | None = None
        self.parents: dict[int, int] = {}  # of each species whose birth has been read; 0 is none
        self._lives: dict[int, Life] = {}
        self._total = 0  # species in the generations that were read
        self._read_for: object = None
        self._heading_end = 0.0
        self._axis = Axis("bottom")
        self._axis.whole = True
        self.graphics.scene().addItem(self._axis)
        self._turn = QTimer(self, singleShot=True)
        self._turn.timeout.connect(self._take_turn)

    @property
    def generation(self) -> int:
        """The one at the time cursor."""
        return self.moment.population.number if self.moment and self.moment.population else 0

    def show_setup(self, setup: Setup) -> None:
        self._archive, self._read_for = Archive(self._bench), None
        self.parents, self._lives = {}, {}
        super().show_setup(setup)

    def show_moment(self, moment: Moment, why: object = None) -> None:
        self.moment = moment
        if not self._turn.isActive():
            self._take_turn()

    def catch_up(self) -> None:
        self._take_turn()
        super().catch_up()

    def lay_out(self, width: float, height: float) -> list[Button]:
        self.picture, self.message = None, without_population(self.setup, self.moment)
        self._axis.setVisible(bool(self._lives) and not self.message)
        if not self._axis.isVisible():
            self.message = self.message or self.hint
            return []
        buttons = self.links(width - MARGIN, *self.way_back())
        self._heading_end = buttons[-1].box.left() if buttons else width - MARGIN
        room = QRectF(MARGIN, HEADER, width - 2 * MARGIN, max(height - HEADER - _AXIS - 4, 10))
        tree = self._tree()
        low = min(self._lives[each].first for each in tree) - 0.5
        high = max(self.generation, low + 4, *(self._lives[each].last for each in tree)) + 0.5
        names = (text_width(str(max(tree)), SMALL) + 5) / room.width()
        low -= (high - low) * names / (1 - names)
        self.picture = picture = SpeciesTree(self.fill(room), tree, self._lives, (low, high))
        first = picture.generation_at(room.left())
        left = picture.x(max(first, -0.5))  # no generation lies before the first
        self._axis.show_theme(self.theme)
        self._axis.setGeometry(QRectF(left, room.bottom() + 2, room.right() - left, _AXIS))
        self._axis.setRange(max(first, -0.5), picture.generation_at(room.right()))
        return buttons

    def draw_picture(self, canvas: Canvas) -> None:
        if picture := self.picture:
            picture.draw(canvas, self.species_colour, self.selection.species)
            x, room = picture.x(self.generation), self.box.geometry()
            canvas.lines((x, room.top(), x, room.bottom()), canvas.theme.accent, 1.5)

    def draw_still(self, canvas: Canvas) -> None:
        if picture := self.picture:
            theme, y, shown = canvas.theme, HEADER / 2, len(picture.tree)
            x = MARGIN + 7 + canvas.text(MARGIN, y, "Species by generation", theme.text, bold=True)
            words = f"{shown} of {self._total:,}: the living, their ancestors and the largest"
            words = words if shown < self._total else f"all {shown}"
            canvas.text(x, y, words, theme.muted, room=self._heading_end - x)

    def targets(self) -> list[Spot]:
        if (picture := self.picture) is None:
            return []
        return [
            Spot(picture.box(each), self._tip(each), partial(self._open, each, self.generation))
            for each in picture.tree
        ]

    def spot_at(self, point: QPointF) -> Spot | None:
        picture = self.picture
        if picture is None or not self.box.geometry().contains(point):
            return None
        for each in picture.tree:
            if (box := picture.box(each)).contains(point):
                there = round(picture.generation_at(point.x()))
                return Spot(box, self._tip(each), partial(self._open, each, there))
        return None

    def _tip(self, species: int) -> str:
        life, parent = self._lives[species], self.parents.get(species)
        lines = [
            f"Species {species}" + f", which split from species {parent}" * bool(parent),
            f"seen in generations {life.first:,} to {life.last:,}",
            f"{count(int(life.sizes.max()), 'genome')} at most",
        ]
        lines += ["Its founder has no parent in this run."] * (parent == 0)
        return "\n".join([*lines, "Click to open its best genome."])

    def _open(self, species: int, generation: int) -> None:
        """In the nearest generation in which it was seen."""
        seen, playhead = self._lives[species].generations, self._bench.playhead
        generation = int(seen[np.abs(seen - generation).argmin()])
        back = Back(
            self.selection, generation != self.generation, playhead.index if playhead else None
        )
        self.select(replace(self.selection.of_species(species), back=back))
        if back.sought:
            self.time_clicked.emit(0, generation)

    def _tree(self) -> Any:
        rows = int((self.graphics.range.height() - HEADER - _AXIS) / _NAME_ROW)
        most = min(max(rows, 8), _MOST_SHOWN)
        return species_tree(list(self._lives), self._lives, self.parents, most)

    def _take_turn(self) -> None:
        playhead = self._bench.playhead
        if not (self.is_seen() and playhead and self.moment):
            return
        if (state := (playhead.length(), self.generation, self.height())) == self._read_for:
            return
        if not without_population(self.setup, self.moment):
            try:
                self._read_lives()
                is_whole = self._read_births()
            except NeatbenchError:  # a damaged stretch, which the playhead reports
                is_whole = True
            self._read_for = state if is_whole else None
            self._turn.start(round(1000 * self.rest(_TURN_SECONDS)))
        self.redraw()

    def _read_lives(self) -> None:
        playhead = self._bench.playhead
        assert playhead is not None
        if (recording := playhead.recording) is None:
            assert playhead.live is not None
            series = playhead.live.series(_ROWS)
        elif playhead.setup.training:
            series = recording.series(limit=_ROWS)
        else:  # in the past it moves by pages, so that the tree keeps still
            page = _ROWS // 4
            stop = min((self.generation // page + 2) * page, recording.generations)
            series = recording.series(stop - _ROWS, stop)
        self._lives = lives(series, self.generation, _MOST_KNOWN)
        self._total = len(np.unique(series.species[:, 1]))
        if len(self.parents) > _REMEMBERED:
            self.parents = {each: self.parents[each] for each in self.parents.keys() & self._lives}

    def _read_births(self) -> bool:
        """Of the species on show, for a while. Tells whether none is left to read."""
        deadline, tried = time.monotonic() + _READING_SECONDS, set(self.parents)
        self._archive.is_behind = False
        while unread := sorted(set(self._tree()) - tried, reverse=True):
            for species in unread:
                tried.add(species)
                if (parent := self._parent(species)) is not None:
                    self.parents[species] = parent
                if time.monotonic() > deadline:
                    return False
        return not self._archive.is_behind

    def _parent(self, species: int) -> int | None:
        """None while that cannot be told."""
        life, recording = self._lives[species], self._bench.recording
        if life.after is None:
            return 0 if life.first == 0 else None
        born = life.first
        if born - life.after > 1 and recording is not None:  # it arose between two rows
            series = recording.series(life.after, born + 1)
            rows = series.species[series.species[:, 1] == species, 0]
            born = int(series.rows["generation"][rows].min(initial=born))
        earlier = self._archive.bred_before(born + 1)
        first, before = next(earlier, None), next(earlier, None)
        return parent_species(species, first, before) if first and before else None
