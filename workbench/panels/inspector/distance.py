"""The Distance page: two genomes' genes, lined up, and their distance against the threshold."""

import numpy as np
from PySide6.QtCore import QRectF

from core.explanation.ancestry import ends
from core.explanation.distance import Distances, line_up
from core.neat.genome import SMALL_GENOME, Genome
from workbench.model.selection import DISTANCE, GENOME, Selection, by_species
from workbench.panels.inspector.page import Case, Page
from workbench.plots.buttons import Button
from workbench.plots.canvas import RIGHT, SMALL, Spot, faded, figure, signed
from workbench.plots.sheet import ROW, Line, Sheet
from workbench.shell.theme import Theme

_MEANINGS = {
    "excess": "Genes newer than all of the other genome's.",
    "disjoint": "The other genes that only one of the two has.",
    "matching": "Genes that both have. They can differ in weight, and in being enabled.",
}


class DistancePage(Page):
    hint = "Two genomes of a population line up here, gene by gene, with their distance."
    _pair: tuple[Genome, Genome] | None = None

    def prepare(self, case: Case) -> None:
        super().prepare(case)
        one, self._pair = case.selection.subject(case.moment)[1], None
        if one is None or (rule := case.species_rule) is None:
            return
        if (other := case.selection.other or self._stranger(one)) is None:
            return
        self._pair, self._measure = (one, other), rule
        self._distances = Distances(self._pair, self._measure)
        self._genes = line_up(one, other)

    def _stranger(self, genome: Genome) -> Genome | None:
        """Until a second genome is picked: the best of another species, if there is one."""
        if (population := self.case.moment.population) is None or population.genomes is None:
            return None
        order, heads = by_species(population), population.genomes.heads
        alike = sum((heads[part][order] == genome.head[part]) * 1 for part in ("id", "species"))
        return population.genomes[order[np.argmin(alike)]]

    def draw(self, sheet: Sheet) -> None:
        if self._pair is None:
            self.draw_empty(sheet)
            return
        distance, threshold = self._distances[0][1], self._measure.threshold
        sheet.title(f"Distance {figure(distance)}")
        for letter, genome in zip("AB", self._pair, strict=True):
            opened = Selection(GENOME).of_genome(genome)
            note = letter + f", of species {genome.head['species']}" * bool(genome.head["species"])
            sheet.line(self.genome_line(genome, note, "Click to open it.", opened))
        picking = "B" if self.case.selection.genome else "A"
        sheet.say(f"Click a path or a genome's bar to pick {picking}.")
        swapped = Selection(DISTANCE, None, *self._pair[::-1])
        sheet.buttons([Button("Swap", "Keep B, and pick another to compare it with.",
                              self.choosing(swapped))])  # fmt: skip
        self._draw_terms(sheet, distance, threshold)
        if distance < threshold:
            words = "Under the threshold: if one stood for a species, the other could join it."
        else:
            words = "Not under the threshold: if one stood for a species, the other could not join."
        sheet.say(words, sheet.theme.text, lines=2)
        self._draw_genes(sheet)

    def _draw_terms(self, sheet: Sheet, distance: float, threshold: float) -> None:
        """The terms end to end in one bar, then each with its sum."""
        canvas, theme, terms = sheet.canvas, sheet.theme, self._distances.terms(0)[:, 1]
        box = sheet.room(40).adjusted(0, 20, 0, -4)
        scale = box.width() / (1.1 * max(distance, threshold) or 1)
        canvas.boxes(box.getRect(), theme.raised)
        colours = list(_colours(theme).values())
        for start, term, colour in zip(terms.cumsum() - terms, terms, colours, strict=True):
            canvas.boxes((box.left() + start * scale, box.top(), term * scale, 16), colour)
        x = canvas.snap(box.left() + threshold * scale)
        canvas.lines((x, box.top() - 4, x, box.bottom() + 3), theme.text, 2, flat=True)
        align = (x - box.left()) / box.width()
        canvas.text(x, box.top() - 11, f"threshold {figure(threshold)}", theme.text, align, SMALL)
        rows = zip(("excess", "disjoint", "weights"), self._sums(), terms, colours, strict=True)
        for name, (formula, tip), term, colour in rows:
            tip = f"{formula} = {figure(term)}\n{tip}"
            sheet.line(
                Line(name, figure(term), tip=tip, colour=colour, note=formula.replace(" ÷ ", "/"))
            )

    def _sums(self) -> list[tuple[str, str]]:
        """Each term's arithmetic, and what it means."""
        measure, links = self._measure, self._distances.links.tally(0)
        size, difference = self._distances.divisor(links)[1], links.difference[1]
        excess, disjoint = f"{links.excess[1]} ÷ {size}", f"{links.disjoint[1]} ÷ {size}"
        per_link = "Their number is divided by the larger genome's links"
        if measure.counts_nodes:
            nodes = self._distances.nodes.tally(0)
            disjoint = f"({disjoint} + {nodes.excess[1] + nodes.disjoint[1]} ÷ {nodes.larger[1]})"
            weights = f"({difference + links.switched[1]:.4g} ÷ {size} + "
            weights += f"{nodes.difference[1]:.3g} ÷ {nodes.larger[1]})"
            meanings = [
                f"{per_link}.",
                f"{per_link}. The second fraction does the same for nodes.",
                "The matching links' summed weight differences, plus 1 for each that only one "
                "has enabled. The second fraction does the same for the nodes' biases.",
            ]
        else:
            weights = f"{difference:.2f} ÷ {max(links.matching[1], 1)}"
            per_link += f", or by 1 if it has fewer than {SMALL_GENOME}."
            meanings = [per_link, per_link, "The mean difference of the matching genes' weights."]
        return [
            (f"{measure.excess:g} × {excess}", f"{_MEANINGS['excess']} {meanings[0]}"),
            (f"{measure.disjoint:g} × {disjoint}", f"{_MEANINGS['disjoint']} {meanings[1]}"),
            (f"{measure.weights:g} × {weights}", meanings[2]),
        ]

    def _draw_genes(self, sheet: Sheet) -> None:
        assert self._pair is not None
        canvas, theme, colours = sheet.canvas, sheet.theme, _colours(sheet.theme)
        kinds = [kind for *_, kind in self._genes]
        counts = " · ".join(f"{kinds.count(kind)} {kind}" for kind in reversed(_MEANINGS))
        sheet.heading("Genes", counts, "\n".join(f"{k}: {v}" for k, v in _MEANINGS.items()))
        if not kinds:
            sheet.say("Neither genome has a link yet.")
            return
        strips = sheet.room(30).adjusted(12, 2, 0, 0)
        step = strips.width() / len(kinds)
        for row, letter in enumerate("AB"):
            y = strips.top() + 13 * row
            canvas.text(sheet.left, y + 5.5, letter, theme.muted, size=SMALL)
            for kind, colour in colours.items():
                places = [
                    n
                    for n, gene in enumerate(self._genes)
                    if gene[3] == kind and gene[1 + row] is not None
                ]
                cells = [(strips.left() + n * step, y, step - (step > 4), 11) for n in places]
                canvas.boxes(cells, colour)
        box = sheet.room(ROW)
        canvas.text(box.left(), box.center().y(), "innovation, link", theme.muted, size=SMALL)
        for letter, x in zip("AB", _columns(box), strict=True):
            canvas.text(x, box.center().y(), f"{letter} weight", theme.muted, RIGHT, SMALL)
        for gene in self._genes:
            if sheet.shows(box := sheet.room(ROW)):
                self._draw_gene(sheet, box, *gene)

    def _draw_gene(
        self,
        sheet: Sheet,
        box: QRectF,
        number: int,
        ours: int | None,
        theirs: int | None,
        kind: str,
    ) -> None:
        assert self._pair is not None
        canvas, theme, y = sheet.canvas, sheet.theme, box.center().y()
        name, tips = "", [f"{kind.capitalize()}. {_MEANINGS[kind]}"]
        for genome, place, x in zip(self._pair, (ours, theirs), _columns(box), strict=True):
            if place is not None:
                link, name = genome.links[place], self.gene_name(genome, ends(genome, place))
                cell = (x - 43, box.top() + 1, 45, ROW - 2)
                canvas.boxes(cell, faded(_colours(theme)[kind], 0.35))
                words = signed(link["weight"])
                canvas.text(
                    x, y, words if link["enabled"] else f"({words})", theme.text, RIGHT, SMALL
                )
                tips += ["A weight in brackets is disabled."] * int(not link["enabled"])
        x = box.left() + 6 + canvas.text(box.left(), y, str(number), theme.muted, size=SMALL)
        canvas.text(x, y, name, theme.text, size=SMALL, room=_columns(box)[0] - 46 - x)
        canvas.spots.append(Spot(box, "\n".join([name, *dict.fromkeys(tips)])))


def _colours(theme: Theme) -> dict[str, str]:
    """Matching genes have the colour of the term for weights, to which they add."""
    return dict(zip(_MEANINGS, (theme.negative, theme.positive, theme.muted), strict=True))


def _columns(row: QRectF) -> tuple[float, float]:
    """The right edges of the two genomes' weights."""
    return row.right() - 50, row.right() - 2
