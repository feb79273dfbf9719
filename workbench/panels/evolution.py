"""The Evolution panel: what mutation is doing, and whether selection has anything to go on."""

import numpy as np

from core.neat.genome import OPERATORS
from workbench.panels.chart import Chart
from workbench.panels.view import NO_GENOMES, is_baseline
from workbench.plots.canvas import SMALL, Canvas, text_width
from workbench.plots.legend import Key
from workbench.plots.plot import Curve, Lane, Stack
from workbench.shell.theme import OPERATOR_COLOURS, Theme

_SHORT_NAMES = ("+link", "+node", "shift", "replace", "toggle", "−link", "−node", "bias")
_TIED = "The share of candidates whose fitness equals another's. Selection among them is blind."


class EvolutionPanel(Chart):
    title = "Evolution"
    hint = (
        "The size of the genomes, their mutations and the share of tied fitness appear here as a "
        "population evolves."
    )

    def why_empty(self) -> str:
        return NO_GENOMES if is_baseline(self.setup) else self.hint

    def lanes(self, canvas: Canvas) -> list[Lane]:
        theme = canvas.theme
        bred = [series.rows[series.rows["bred"]] for _, series in self.runs]
        judged = [series.rows[~series.rows["partial"]] for _, series in self.runs]
        ties = self._lane(theme, "tied", [_ties(theme, rows) for rows in judged])
        ties.percent, ties.limits, ties.weight = True, (0, 1), 0.8
        if not any(map(len, bred)):
            return [ties] if any(map(len, judged)) else []
        ties.inset = canvas.height < 220 and len(self.runs) == 1
        sizes = self._lane(theme, "genes", [_sizes(theme, rows) for rows in bred])
        if len(self.runs) == 1:
            return [sizes, _mutations(canvas, bred[0]), ties]
        key = Key("mutations", theme.text)
        totals = [[Curve(key, rows["generation"], rows["mutations"].sum(axis=1))] for rows in bred]
        lanes = [sizes, self._lane(theme, "mutations", totals), ties]
        for lane in lanes[1:]:
            lane.keys = lane.keys[2:]  # the first lane has named the runs
        return lanes

    def _lane(self, theme: Theme, name: str, curves: list[list[Curve]]) -> Lane:
        lane = Lane(name, [curve.key for curve in curves[0]], curves[0])
        if len(curves) > 1:
            lane.keys, lane.curves = self.compared(theme, curves)
        lane.limits = (0, 1.08 * max(np.nanmax(curve.y, initial=1) for curve in lane.curves))
        return lane


def _sizes(theme: Theme, rows: np.ndarray) -> list[Curve]:
    keys = {
        "links": Key("links", theme.positive, "thick", tip="Links in the mean genome."),
        "nodes": Key("hidden nodes", theme.negative, tip="Hidden nodes in the mean genome."),
    }
    return [Curve(key, rows["generation"], rows[name]) for name, key in keys.items()]


def _ties(theme: Theme, rows: np.ndarray) -> list[Curve]:
    x, share = rows["generation"], rows["tied"]
    key = Key("tied fitness", theme.muted, "band", tip=_TIED)
    return [Curve(key, x, share, (np.zeros_like(share), share))]


def _mutations(canvas: Canvas, rows: np.ndarray) -> Lane:
    """Genomes changed in a generation, stacked by operator."""
    counts = rows["mutations"].astype(int)
    used = np.flatnonzero(counts.any(axis=0)).tolist()
    fits = sum(text_width(OPERATORS[k], SMALL) + 20 for k in used) < canvas.width - 60
    names = OPERATORS if fits else _SHORT_NAMES
    keys = [
        Key(names[k], OPERATOR_COLOURS[k], "box", tip=f"Genomes changed by “{OPERATORS[k]}”.")
        for k in used
    ]
    stack = Stack(list(OPERATORS), list(OPERATOR_COLOURS), rows["generation"], counts)
    limits = (0, max(1.0, counts.sum(axis=1).max()))
    keys = keys or [Key("no mutations", canvas.theme.muted, "")]
    return Lane("mutations", keys, stack=stack, limits=limits, weight=1.1)
