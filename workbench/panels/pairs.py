"""The Pairs panel: a generation's mirrored samples, and how hard each pair pulls the network."""

import numpy as np
from PySide6.QtCore import QRectF

from core.contracts.records import Generation
from workbench.panels.picture_view import PictureView
from workbench.panels.view import HEADER, MARGIN, MomentView
from workbench.plots.buttons import Button
from workbench.plots.canvas import RIGHT, SMALL, Canvas, Spot, figure, signed
from workbench.plots.legend import Key

_AXIS, _GAP, _NARROWEST = 40.0, 12.0, 4.0
_PULLS_SHARE = 0.3  # of the height


class PairsPanel(MomentView, PictureView):
    title = "Pairs"
    hint = "Mirrored pairs appear here: the network plus some noise, and minus the same noise."
    zooms = False
    _room = QRectF()

    def population(self) -> Generation | None:
        population = self.moment.population if self.moment else None
        return population if population and population.pulls is not None else None

    def lay_out(self, width: float, height: float) -> list[Button]:
        self.fill(QRectF(0, 0, width, height))
        if self.population() is None:
            self.message = self.hint
            return []
        keys = [
            Key("plus the noise", self.theme.positive, "dot"),
            Key("minus the noise", self.theme.negative, "dot"),
            Key("pull", self.theme.muted, "box",
                tip="The difference of the two ranks. The network moves by all pulls together."),
        ]  # fmt: skip
        bottom, left = self.footer(keys, width, height), MARGIN + _AXIS
        self._room = QRectF(left, HEADER + 5, width - MARGIN - left, max(bottom - HEADER - 5, 20))
        return []

    def draw_picture(self, canvas: Canvas) -> None:
        if (population := self.population()) is None or population.pulls is None:
            return
        theme, room, total = canvas.theme, self._room, len(population.pulls)
        count = int(np.clip(room.width() / _NARROWEST, 1, total))
        order = np.argsort(-population.pulls, kind="stable")
        order = order[np.linspace(0, total - 1, count).round().astype(int)]
        pulls, scores = population.pulls[order], population.fitness.reshape(-1, 2)[order]
        shown = f"{count:,} of {total:,}" if count < total else f"{total:,}"
        x = MARGIN + 8 + canvas.text(MARGIN, HEADER / 2, f"Pairs: {shown}", theme.text, bold=True)
        about = f"of generation {population.number:,}, by their pull"
        canvas.text(x, HEADER / 2, about, theme.muted, room=room.right() - x)

        step, reach = room.width() / count, _PULLS_SHARE * room.height() / 2
        xs, zero = room.left() + step * (np.arange(count) + 0.5), room.bottom() - reach
        _draw_scores(canvas, room.adjusted(0, 0, 0, -2 * reach - _GAP), xs, scores, step)
        canvas.lines((room.left(), zero, room.right(), zero), theme.border)
        canvas.text(room.left() - 6, zero, "pull", theme.muted, RIGHT, SMALL)
        width, heights = min(0.7 * step, 14), pulls * reach
        parts = xs - width / 2, zero - np.maximum(heights, 0), width, np.abs(heights)
        bars = np.column_stack(np.broadcast_arrays(*parts))
        canvas.boxes(bars[pulls > 0], theme.positive)
        canvas.boxes(bars[pulls < 0], theme.negative)
        for x, pair, (plus, minus), pull in zip(xs, order, scores, pulls, strict=True):
            words = f"Pair {pair + 1}: {figure(plus)} with its noise, {figure(minus)} against it"
            box = QRectF(x - step / 2, room.top(), step, room.height())
            canvas.spots.append(Spot(box, f"{words}\npull {signed(pull)}"))


def _draw_scores(
    canvas: Canvas, room: QRectF, xs: np.ndarray, scores: np.ndarray, step: float
) -> None:
    theme, known = canvas.theme, np.isfinite(scores)
    if not known.any():
        return
    low, high = scores[known].min(), scores[known].max()
    shares = (scores - low) / (high - low) if high > low else scores * 0 + 0.5
    ys = room.bottom() - shares * room.height()
    levels = {high: room.top(), low: room.bottom()} if high > low else {low: room.center().y()}
    for value, y in levels.items():
        canvas.lines((room.left(), y, room.right(), y), theme.border)
        canvas.text(room.left() - 6, y, figure(value), theme.muted, RIGHT, SMALL, room=_AXIS)
    canvas.lines(np.column_stack([xs, ys[:, 0], xs, ys[:, 1]])[known.all(axis=1)], theme.faint)
    radius = float(np.clip(step / 3, 1.5, 3.5))
    for side, colour in enumerate((theme.positive, theme.negative)):
        centres = np.column_stack([xs, ys[:, side]])[known[:, side]]
        canvas.dots(centres, radius * (1 - 0.3 * side), colour)  # so that a tie shows both
