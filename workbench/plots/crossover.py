"""A child's links under those of its parents, lined up as in Figure 4 of the NEAT paper."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF

from core.explanation.ancestry import Inherited, ends, inheritance
from core.neat.genome import Genome
from workbench.plots.canvas import CENTRE, SMALL, Canvas, Spot, faded, signed, text_width
from workbench.plots.legend import Key
from workbench.shell.theme import Theme

_ROW, _MARKS = 17.0, 9.0
_WIDEST = 44.0
_GIVERS = {
    "parent": "From the fitter parent",
    "mate": "From the other parent",
    "both": "Alike in both parents",
    "neither": "In neither parent",
    "": "Not passed on",
}


def _colours(theme: Theme) -> dict[str, str]:
    return {"parent": theme.accent, "mate": theme.good, "both": theme.faint, "neither": theme.new}


class Crossover:
    """With no `mate`, it shows what mutated in a copy of the one parent."""

    def __init__(self, child: Genome, parent: Genome, mate: Genome | None) -> None:
        self.genes = inheritance(child, parent, mate)
        self._genomes = parent, mate, child
        self._rows = [0, 1, 2] if mate else [0, 2]
        self._roles = ("fitter" if mate else "parent", "other", "child")
        self.height = _ROW * len(self._rows) + _MARKS

    def keys(self, theme: Theme) -> list[Key]:
        """With the number of the child's links of each kind."""
        counts, colours = Counter(gene.giver for gene in self.genes), _colours(theme)
        names = {"parent": self._roles[0], "mate": "other", "both": "both", "neither": "new"}
        guess = "Where a weight then mutated, it is put down to the parent whose weight is nearer."
        keys = [
            Key(f"{name} {counts[giver]}", colours[giver], "box", tip=f"{_GIVERS[giver]}. {guess}")
            for giver, name in names.items()
            if counts[giver]
        ]
        mutated = sum(bool(gene.mutation) for gene in self.genes)
        about = "A dot marks a changed weight, a ring a link switched, and a cross one deleted."
        return [*keys, Key(f"mutated {mutated}", theme.new, "dot", tip=about)]

    def draw(
        self, canvas: Canvas, box: QRectF, name: Callable[[Genome, tuple[int, ...]], str]
    ) -> None:
        """`name` gives a link's, from the ids of its ends. Disabled links are faded."""
        theme, colours = canvas.theme, _colours(canvas.theme)
        left = box.left() + max(text_width(role, SMALL) for role in self._roles) + 6
        step = min((box.right() - left) / max(len(self.genes), 1), _WIDEST)
        for line, row in enumerate(self._rows):
            top, genome = box.top() + _ROW * line, self._genomes[row]
            assert genome is not None
            canvas.text(box.left(), top + _ROW / 2 - 1, self._roles[row], theme.muted, size=SMALL)
            enabled, cells = genome.links["enabled"].tolist(), dict[str, list[float]]()
            for column, gene in enumerate(self.genes):
                if (place := gene.places[row]) is not None:
                    colour = colours[("parent", "mate", gene.giver)[row]]
                    fill = faded(colour, 0.8 if enabled[place] else 0.3)
                    cells.setdefault(fill, []).append(left + column * step)
            for fill, xs in cells.items():
                canvas.boxes([(x, top, step - (step > 4), _ROW - 2) for x in xs], fill)
        centres = left + step * (np.arange(len(self.genes)) + 0.5)
        if self.genes and text_width(str(self.genes[-1].innovation), SMALL) < step - 2:
            for x, gene in zip(centres.tolist(), self.genes, strict=True):
                for line, row in enumerate(self._rows):
                    if gene.places[row] is not None:
                        ink = theme.panel if gene.giver == "neither" else theme.text
                        y = box.top() + _ROW * (line + 0.5) - 1
                        canvas.text(x, y, str(gene.innovation), ink, CENTRE, SMALL)
        marks = np.column_stack([centres, np.full(len(centres), box.top() + self.height - 6)])
        kinds, radius = np.array([gene.mutation for gene in self.genes], str), min(step / 2, 2.5)
        canvas.dots(marks[np.isin(kinds, ("weight", "link added"))], max(radius, 0.8), theme.new)
        canvas.dots(marks[np.char.endswith(kinds, "abled")], 2.5, theme.panel, theme.new, 1.2)
        canvas.crosses(marks[kinds == "link deleted"], 2.5, theme.new)
        for x, gene in zip(
            centres.tolist(), self.genes if canvas.interactive else (), strict=False
        ):
            room = QRectF(x - step / 2, box.top(), step, self.height)
            canvas.spots.append(Spot(room, self._tip(gene, name)))

    def _tip(self, gene: Inherited, name: Callable[[Genome, tuple[int, ...]], str]) -> str:
        having = [
            (role, genome, place)
            for role, genome, place in zip(self._roles, self._genomes, gene.places, strict=True)
            if genome is not None and place is not None
        ]
        _, genome, place = having[0]
        giver = _GIVERS[gene.giver] if self._genomes[1] or gene.giver != "parent" else "Copied"
        lines = [
            f"{name(genome, ends(genome, place))}, innovation {gene.innovation}",
            giver + ", judging by its weight" * gene.is_guess,
        ]
        lines += [f"Mutation: {gene.mutation}"] * bool(gene.mutation)
        for role, genome, place in having:
            link = genome.links[place]
            lines.append(
                f"{role}: {signed(link['weight'])}{'' if link['enabled'] else ', disabled'}"
            )
        return "\n".join(lines)
