"""The Threshold page: all distances in a population, and the species that a threshold gives."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from core.explanation.distance import MOST_COMPARED, Measure, Speciation, measure_of
from core.rollouts.records import Generation
from core.runs.settings import PARAMETERS
from workbench.drawing.canvas import CENTRE, SMALL, Spot, faded, figure, text_width
from workbench.drawing.legend import Key, Legend
from workbench.drawing.plot import ticks
from workbench.drawing.sheet import Button, Sheet
from workbench.inspector.page import Case, Page, count
from workbench.model.selection import Selection
from workbench.theme import species_colour

_BINS = 40
_REMEDIES = {
    "apply": ("Apply {}", "The run uses it from its next generation."),
    "fork": ("Fork from here with {}", "The past cannot be edited, so this starts a branch."),
    "restart": ("Restart with {}", "This run breeds no more, so this starts it again."),
}
_RULE = (
    "Each genome joins the first species whose representative is closer than the threshold, or "
    "else founds a new one. Genomes compete within their species, which gives a new structure "
    "time to prove itself."
)


class ThresholdPage(Page):
    hint = "The distances within a population appear here, with the species threshold to drag."

    def __init__(
        self,
        select: Callable[[Selection], None],
        redraw: Callable[[], None],
        edit: Callable[[str, float], None],
    ) -> None:
        super().__init__(select, redraw)
        self._edit = edit
        self.trial: float | None = None  # where the line was dragged to
        self._speciation: Speciation | None = None
        self._made_for: object = None
        self._measure: Measure | None = None
        self._end = 0.0  # of the axis

    def prepare(self, case: Case) -> None:
        super().prepare(case)
        measure, population = measure_of(case.settings), case.moment.population
        if measure != self._measure:
            self._measure, self.trial = measure, None
        if (wanted := (population, replace(measure, threshold=0))) != self._made_for:
            self._speciation = self._speciate(population, measure)
            self._made_for = wanted
        if self._speciation is not None:  # the axis keeps still unless it is far out
            reach = max(self._speciation.pairs[2].max(initial=0), measure.threshold, 0.1)
            if self._end < 1.05 * reach or (self._end > 2 * reach and self.trial is None):
                self._end = float(f"{1.25 * reach:.2g}")

    def _speciate(self, population: Generation | None, measure: Measure) -> Speciation | None:
        archive = self.case.archive
        if population and population.stage == "tuning":
            population = next(archive.bred_before(population.number), None)
        if population is None or population.genomes is None or not population.species.any():
            return None
        ids = [] if (asked := population.representatives) is None else asked[:, 1].tolist()
        return Speciation(population, measure, archive.genomes(ids, population.number))

    def draw(self, sheet: Sheet) -> None:
        speciation, measure, population = (
            self._speciation,
            self._measure,
            self.case.moment.population,
        )
        if speciation is None or measure is None:
            if population and population.genomes and not population.species.any():
                sheet.canvas.message("Speciation is off, so the threshold has no effect.")
            else:
                self.draw_empty(sheet)
            return
        threshold = measure.threshold if self.trial is None else self.trial
        actual, species = speciation.population.species, speciation.species(threshold)
        sheet.title(f"Threshold {figure(threshold)} gives {len(set(species.tolist()))} species")
        sheet.say("Drag the line. Lower splits the population, and higher merges it.", lines=2)
        self._draw_histogram(sheet, speciation, species, threshold, measure)

        number = speciation.population.number
        _draw_species(sheet, f"Generation {number:,}", actual)
        _draw_species(sheet, f"With {figure(threshold)}", species)
        sheet.y += 6
        top = sheet.y
        if self.trial is not None and self.trial != measure.threshold:
            buttons = [Button("Reset", "Put the line back.", partial(self._try, None))]
            if remedy := _REMEDIES.get(self.case.remedy):
                apply = partial(self._edit, measure.key, self.trial)
                buttons.insert(
                    0, Button(remedy[0].format(figure(threshold)), remedy[1], apply, True)
                )
            sheet.buttons(buttons)
        elif speciation.is_exact and (species != actual).any():
            words = "This generation was sorted before the change. Play on to see its effect."
            sheet.say(words, sheet.theme.warning)
        sheet.y = max(sheet.y, top + 36)
        sheet.say(_RULE)
        if not speciation.is_exact:
            sheet.say(
                "This preview is an estimate: the record lacks the species' representatives, so "
                "their first members stand in."
            )

    def _draw_histogram(
        self, sheet: Sheet, speciation: Speciation, species: np.ndarray, threshold: float,
        measure: Measure,
    ) -> None:  # fmt: skip
        canvas, theme, end = sheet.canvas, sheet.theme, self._end
        ones, others, distances = speciation.pairs
        room = sheet.room(float(np.clip(0.3 * canvas.height, 120, 240)))
        box = room.adjusted(4, 20, -4, -28)
        edges = np.linspace(0, end, _BINS + 1)
        every, kin = (
            np.histogram(each, edges)[0]
            for each in (distances, distances[species[ones] == species[others]])
        )

        def x_of(distance: float) -> float:
            return box.left() + box.width() * distance / end

        line = canvas.snap(x_of(threshold))
        canvas.boxes(
            (box.left(), box.top(), line - box.left(), box.height()), faded(theme.accent, 0.1)
        )
        lefts, width = box.left() + box.width() * edges[:-1] / end, box.width() / _BINS - 1
        for counts, colour in ((every, theme.faint), (kin, theme.positive)):
            heights = np.ceil(box.height() * counts / max(every.max(), 1))
            bars = np.broadcast_arrays(lefts, box.bottom() - heights, width, heights)
            canvas.boxes(np.column_stack(bars), colour)
        canvas.lines((box.left(), box.bottom() + 0.5, box.right(), box.bottom() + 0.5), theme.faint)
        for value in ticks(0, end, 7).tolist():
            canvas.text(x_of(value), box.bottom() + 9, figure(value), theme.muted, CENTRE, SMALL)
        sampled = f", among {MOST_COMPARED}" * (len(species) > MOST_COMPARED)
        label = f"distance between two genomes ({count(len(distances), 'pair')}{sampled})"
        canvas.text(
            box.center().x(), box.bottom() + 21, label, theme.muted, CENTRE, SMALL, room=sheet.width
        )

        own = x_of(measure.threshold)
        canvas.lines((own, box.top(), own, box.bottom()), theme.text, dashed=True)
        canvas.lines((line, box.top() - 4, line, box.bottom()), theme.text, 2, flat=True)
        words = f"‹ {figure(threshold)} ›"
        handle = QRectF(0, room.top() + 1, text_width(words, bold=True) + 12, 17)
        handle.moveLeft(min(max(line - handle.width() / 2, 2), canvas.width - handle.width() - 2))
        canvas.rounded(handle, theme.text)
        canvas.text(*handle.center().toTuple(), words, theme.panel, CENTRE, bold=True)
        tip = "Drag to try another threshold. The dashed line is the run's."
        drag = partial(self._drag, box, measure.key)
        canvas.spots.append(Spot(room.adjusted(-8, 0, 8, -14), tip, drag=drag))

        keys = [
            Key("in one species", theme.positive, "box", tip="Pairs that would share a species."),
            Key("in different species", theme.faint, "box", tip="Two genomes can be close and "
                "still part: each is only measured against the representatives."),
        ]  # fmt: skip
        legend = Legend(canvas, keys, {}, sheet.width)
        legend.draw(sheet.left, sheet.room(legend.height + 2).top() + 2, lambda *_: None)

    def _drag(self, box: QRectF, key: str, point: QPointF) -> None:
        value = self._end * min(max((point.x() - box.left()) / box.width(), 0), 1)
        self._try(min(round(value, 1 if self._end > 8 else 2), PARAMETERS[key].high or value))

    def _try(self, threshold: float | None) -> None:
        self.trial = threshold
        self.redraw()


def _draw_species(sheet: Sheet, heading: str, species: np.ndarray) -> None:
    """A bar of the whole population, with a part for each species."""
    names, sizes = np.unique(species, return_counts=True)
    lone = np.count_nonzero(sizes == 1)
    sheet.heading(heading, f"{len(names)} species" + f", {lone} of one genome" * bool(lone))
    box = sheet.room(20)
    step = box.width() / len(species)
    for name, start, size in zip(
        names.tolist(), sizes.cumsum() - sizes, sizes.tolist(), strict=True
    ):
        part = QRectF(box.left() + start * step, box.top(), size * step - (step > 2), box.height())
        sheet.canvas.boxes(part.getRect(), species_colour(name))
        if part.width() > text_width(str(size), SMALL) + 3:
            sheet.canvas.text(*part.center().toTuple(), str(size), "#10121c", CENTRE, SMALL)
        sheet.canvas.spots.append(Spot(part, f"Species {name}: {count(size, 'genome')}"))
