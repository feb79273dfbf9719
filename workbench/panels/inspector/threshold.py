"""The Threshold page: all distances in a population, and the species that a threshold gives."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF

from core.contracts.method import SpeciesRule
from core.contracts.records import Generation
from core.explanation.distance import MOST_COMPARED, Speciation
from core.runs.settings import PARAMETERS
from core.words import count
from workbench.model.selection import DISTANCE, Selection
from workbench.panels.inspector.page import Case, Page
from workbench.plots.buttons import Button
from workbench.plots.canvas import CENTRE, SMALL, Spot, figure, text_width
from workbench.plots.frames import HALO
from workbench.plots.histogram import Distribution
from workbench.plots.legend import Key
from workbench.plots.sheet import Sheet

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
_ONE = "With one species, every new structure must beat the best at once."
_LONE = "Most genomes are alone in their species, so few have rivals."
_STRANGERS = "Two close genomes can still part: each is compared with representatives only."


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
        self.threshold = 0.0  # where the line is
        self.species = np.zeros(0, int)  # each genome's, with that threshold
        self._speciation: Speciation | None = None
        self._made_for: object = None
        self._measure: SpeciesRule | None = None
        self._end = 0.0  # of the axis

    def prepare(self, case: Case) -> None:
        super().prepare(case)
        measure, population = case.species_rule, case.moment.population
        if measure is None:
            return
        if (wanted := (population, replace(measure, threshold=0))) != self._made_for:
            self._speciation = self._speciate(population, measure)
            self._made_for = wanted
        is_kept = measure == self._measure and self.threshold != measure.threshold
        self._measure = measure
        self._try(self.threshold if is_kept else measure.threshold)
        if self._speciation is not None:  # the axis keeps still unless it is far out
            reach = max(self._speciation.pairs[2].max(initial=0), measure.threshold, 0.1)
            if self._end < 1.05 * reach or (self._end > 2 * reach and not is_kept):
                self._end = float(f"{1.25 * reach:.2g}")

    def _speciate(self, population: Generation | None, measure: SpeciesRule) -> Speciation | None:
        archive = self.case.archive
        if population and not population.bred:
            population = next(archive.bred_before(population.number), None)
        if population is None or population.genomes is None or not population.species.any():
            return None
        ids = [] if (asked := population.representatives) is None else asked[:, 1].tolist()
        return Speciation(population, measure, archive.genomes(ids, population.number))

    def draw(self, sheet: Sheet) -> None:
        speciation, measure = self._speciation, self._measure
        population = self.case.moment.population
        if speciation is None or measure is None:
            if population and population.genomes and not population.species.any():
                sheet.canvas.message("Speciation is off, so the threshold has no effect.")
            else:
                self.draw_empty(sheet)
            return
        threshold, species = figure(self.threshold), self.species
        sizes = np.unique(species, return_counts=True)[1]
        sheet.title(f"Threshold {threshold} gives {len(sizes)} species")
        sheet.say("Drag the line. Lower splits the population, and higher merges it.", lines=2)
        self._draw_histogram(sheet, speciation, measure)
        actual = speciation.population.species
        _draw_species(sheet, f"Generation {speciation.population.number:,}", actual, self.colour)
        _draw_species(sheet, f"With {threshold}", species, self.colour)
        sheet.y += 6
        nudges = [
            Button(label, f"Move the line {way}.", partial(self._nudge, measure.key, by))
            for label, way, by in (("−", "down", -1), ("+", "up", 1))
        ]
        sheet.buttons([*nudges, *self._buttons(speciation, measure)])
        sheet.y += 4
        is_stale = speciation.is_exact and (species != actual).any()
        if is_stale and self.threshold == measure.threshold:
            words = "This generation was sorted before the change. The next one will show it."
            sheet.say(words, sheet.theme.warning)
        elif len(sizes) == 1 or (sizes == 1).sum() > len(species) / 2:
            sheet.say(_ONE if len(sizes) == 1 else _LONE, sheet.theme.text)
            sheet.say(PARAMETERS[measure.key].meaning)  # its method knows what follows from that
        sheet.say(_RULE)
        if not speciation.is_exact:
            sheet.say(
                "This preview is an estimate: the record lacks the species' representatives, so "
                "their first members stand in."
            )

    def _draw_histogram(self, sheet: Sheet, speciation: Speciation, measure: SpeciesRule) -> None:
        canvas, theme, (ones, others, distances) = sheet.canvas, sheet.theme, speciation.pairs
        room = sheet.room(float(np.clip(0.3 * canvas.height - 12, 108, 228)))
        kin, move = self.species[ones] == self.species[others], partial(self._move, measure.key)
        lines = self.threshold, measure.threshold
        sheet.distribution = Distribution(room, distances, kin, self._end, *lines, move)
        tip = "Drag to try another threshold. The dashed line is the run's."
        canvas.spots.append(Spot(room, tip))
        sampled = f", among {MOST_COMPARED}" * (len(self.species) > MOST_COMPARED)
        name = f"distance between two genomes ({count(len(distances), 'pair')}{sampled})"
        middle = sheet.room(14).center().toTuple()
        canvas.text(*middle, name, theme.muted, CENTRE, SMALL, room=canvas.width)
        keys = [
            Key("in one species", theme.positive, "box", tip="Pairs that would share a species."),
            Key("in different species", theme.faint, "box", tip=_STRANGERS),
        ]
        sheet.legend(keys)

    def _buttons(self, speciation: Speciation, measure: SpeciesRule) -> list[Button]:
        if self.threshold == measure.threshold:
            tip = "See how a distance is worked out, on the two genomes nearest to the line."
            return [Button("What makes a distance?", tip, partial(self._show_pair, speciation))]
        reset = Button("Reset", "Put the line back.", partial(self._try, measure.threshold))
        if self.case.remedy not in _REMEDIES:
            return [reset]
        label, tip = _REMEDIES[self.case.remedy]
        apply = partial(self._edit, measure.key, self.threshold)
        return [Button(label.format(figure(self.threshold)), tip, apply, "primary"), reset]

    def _show_pair(self, speciation: Speciation) -> None:
        ones, others, distances = speciation.pairs
        pair, genomes = np.abs(distances - self.threshold).argmin(), speciation.genomes
        self.select(Selection(DISTANCE, None, genomes[ones[pair]], genomes[others[pair]]))

    def _nudge(self, key: str, by: int) -> None:
        self._move(key, self.threshold + by * self._end / 25)

    def _move(self, key: str, value: float) -> None:
        """In round steps of about a pixel."""
        value = round(float(np.clip(value, 0, self._end)), 1 if self._end > 8 else 2)
        self._try(min(value, PARAMETERS[key].high or self._end))

    def _try(self, threshold: float) -> None:
        self.threshold = threshold
        if self._speciation is not None:
            self.species = self._speciation.species(threshold)
        self.redraw()


def _draw_species(
    sheet: Sheet, heading: str, species: np.ndarray, species_colour: Callable[[int], str]
) -> None:
    """A bar of the whole population, with a part for each species."""
    names, sizes = np.unique(species, return_counts=True)
    lone = np.count_nonzero(sizes == 1)
    sheet.heading(heading, f"{len(names)} species" + f", {lone} of one genome" * bool(lone))
    box = sheet.room(20)
    step = box.width() / len(species)
    starts = (sizes.cumsum() - sizes).tolist()
    for name, start, size in zip(names.tolist(), starts, sizes.tolist(), strict=True):
        part = QRectF(box.left() + start * step, box.top(), size * step - (step > 2), box.height())
        sheet.canvas.boxes(part.getRect(), species_colour(name))
        if part.width() > text_width(str(size), SMALL) + 3:
            sheet.canvas.text(*part.center().toTuple(), str(size), HALO, CENTRE, SMALL)
        sheet.canvas.spots.append(Spot(part, f"Species {name}: {count(size, 'genome')}"))
