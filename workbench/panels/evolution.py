"""The Evolution panel: what mutation is doing, and whether selection has anything to go on."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from core.neat.genome import OPERATORS
from workbench.panels.chart import Chart
from workbench.panels.view import MARGIN
from workbench.plots.canvas import SMALL, text_width
from workbench.plots.legend import Key
from workbench.plots.plot import Lane, Stack
from workbench.plots.time_axis import Stretch
from workbench.shell.theme import OPERATOR_COLOURS

_SHORT_NAMES = (
    "+link", "+node", "shift", "replace", "toggle", "−link", "−node", "bias", "function",
)  # fmt: skip
_TIED = "The share of candidates whose fitness equals another's. Selection among them is blind."
_LINKS_APART = "How many links only one of two genomes has, on average over all pairs."
_WEIGHTS_APART = "The root mean square difference between two genomes' weights of the same link."


class EvolutionPanel(Chart):
    title = "Evolution"
    hint = (
        "The size of the genomes, their mutations and diversity, and the share of tied fitness "
        "appear here as a population evolves."
    )
    titles: ClassVar = {
        "genes": "Genes",
        "mutations": "Mutations",
        "ties": "Tied fitness",
        "diversity": "Diversity",
    }
    defaults: ClassVar = dict.fromkeys(titles, True) | {"diversity": False}

    def why_empty(self) -> str:
        if any(len(run.rows) for run in self.time.view()[0]):
            return "This run has no such figures here. Choose others from the menu above."
        return self.hint

    def lanes(self, part: str, run: Stretch, alone: bool) -> list[Lane]:
        theme, rows, bred = self.theme, run.rows, run.rows["bred"]
        if part == "ties" and len(rows):
            key, share = self.key("tied fitness", theme.muted, "band", _TIED), rows["tied"]
            band = (np.zeros_like(share), share) if alone else None
            curve = run.curve(key, share, ~rows["partial"], band)
            return [Lane("tied", [key], [curve], weight=0.9, percent=True)]
        if not bred.any():
            return []
        if part == "mutations":
            return [self._by_operator(run) if alone else self._all_mutations(run)]
        if part == "diversity":
            keys = {
                "gene_diversity": self.key("links apart", theme.positive, tip=_LINKS_APART),
                "weight_diversity": self.key("weights apart", theme.negative, tip=_WEIGHTS_APART),
            }
            return [
                Lane(key.label, [key], [run.curve(key, rows[name], bred)], counts=True)
                for name, key in keys.items()
                if np.isfinite(rows[name]).any()
            ]
        keys = {
            "links": self.key("links", theme.positive, "thick", "Links in the mean genome."),
            "nodes": self.key("hidden nodes", theme.negative, tip="In the mean genome."),
        }
        curves = [run.curve(key, rows[name], bred) for name, key in keys.items()]
        return [Lane("genes", list(keys.values()), curves, counts=True)]

    def _all_mutations(self, run: Stretch) -> Lane:
        key, totals = self.key("mutations", self.theme.text), run.rows["mutations"].sum(axis=1)
        return Lane("mutations", [key], [run.curve(key, totals, run.rows["bred"])], counts=True)

    def _by_operator(self, run: Stretch) -> Lane:
        """Genomes changed in a generation."""
        bred = run.rows["bred"]
        counts = run.rows["mutations"][bred].astype(int)
        used = np.flatnonzero(counts.any(axis=0))
        keys = [
            self.key(name, colour, "box", f"Genomes changed by “{name}”.")
            for name, colour in zip(OPERATORS, OPERATOR_COLOURS, strict=False)
        ]
        room = self.graphics.range.width() - 2 * MARGIN - 70
        fits = sum(text_width(OPERATORS[k], SMALL) + 20 for k in used) < room
        legend = [keys[k] if fits else replace(keys[k], label=_SHORT_NAMES[k]) for k in used]
        columns, layers = np.indices((len(counts), len(used))).reshape(2, -1)
        stack = Stack(
            run.rows["generation"][bred], run.x[bred], columns, used[layers],
            counts[:, used].ravel(), keys.__getitem__,
        )  # fmt: skip
        legend = legend or [Key("no mutations", self.theme.muted, "")]
        return Lane("mutations", legend, stack=stack, counts=True)
