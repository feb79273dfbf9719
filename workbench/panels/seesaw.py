"""The Seesaw panel: which side is scored and which are held, and what each passed on."""

import math

import numpy as np
from PySide6.QtCore import QRectF

from core.runs.records import Moment, Turn
from workbench.model.score_words import why_scores_differ
from workbench.panels.picture_view import PictureView
from workbench.panels.view import MARGIN, MomentView
from workbench.plots.buttons import Button
from workbench.plots.canvas import RIGHT, SMALL, Canvas, Spot, faded, figure

_PASSED_ON = {
    "best": "passed on its best",
    "mean": "passed on CMA-ES's new mean",
    "": "passed on its champion",
}
_STEP = "CMA-ES's step size: how widely it samples its candidates."
_LINE, _HIGHEST_ROW = 14.0, 120.0


class SeesawPanel(MomentView, PictureView):
    title = "Seesaw"
    hint = "Attention, weights and networks take turns here: one is scored, the others are held."
    zooms = False

    def show_moment(self, moment: Moment, why: object = None) -> None:
        is_same = self.moment is not None and moment.progress is self.moment.progress
        self.moment = moment
        if not is_same:
            self.redraw()

    def turns(self) -> dict[str, Turn | None]:
        """Each side's latest."""
        method = self.setup.method if self.setup else None
        progress = self.moment.progress if self.moment else None
        if method is None or progress is None or not progress.turns:
            return {}
        latest = {method.stage(turn.stage).varies: turn for turn in progress.turns}
        return {side: latest.get(side) for side in method.sides}

    def lay_out(self, width: float, height: float) -> list[Button]:
        self.message = "" if self.turns() else self.hint
        self.fill(QRectF(0, 0, width, height))
        return []

    def draw_picture(self, canvas: Canvas) -> None:
        if not (turns := self.turns()) or self.setup is None:
            return
        width, y = canvas.width - 2 * MARGIN, canvas.height - _LINE / 2 - 3
        short, long = why_scores_differ(self.setup.first_settings)
        canvas.text(MARGIN, y, short, canvas.theme.muted, size=SMALL, room=width)
        canvas.spots.append(Spot(QRectF(MARGIN, y - _LINE / 2, width, _LINE), long))
        height = min((canvas.height - _LINE - 8) / len(turns), _HIGHEST_ROW)
        scores = [each for turn in turns.values() if turn for each in turn.fitness if each == each]
        span = min([0, *scores]), max([0, *scores])  # one scale, so that sides can be compared
        for place, (side, turn) in enumerate(turns.items()):
            self._draw_side(
                canvas, QRectF(4, 4 + place * height, width + 8, height - 3), side, turn, span
            )

    def _draw_side(
        self, canvas: Canvas, box: QRectF, side: str, turn: Turn | None, span: tuple[float, float]
    ) -> None:
        assert self.setup is not None and self.setup.method is not None
        theme, stages = canvas.theme, self.setup.method.stages
        colour = getattr(theme, next(stage.colour for stage in stages if stage.varies == side))
        is_scored = turn is not None and not turn.is_done
        canvas.rounded(
            box, faded(colour, 0.1) if is_scored else None, colour if is_scored else theme.border
        )
        x, right, y = box.left() + 6, box.right() - 6, box.top() + 10
        x += canvas.text(x, y, side, theme.text, bold=True) + 6
        if turn and math.isfinite(turn.step_size):
            taken = canvas.text(right, y, f"σ {turn.step_size:.2g}", theme.muted, RIGHT, SMALL)
            canvas.spots.append(Spot(QRectF(right - taken, y - 7, taken, _LINE), _STEP))
            right -= taken + 6
        ink = theme.text if is_scored else theme.muted
        canvas.text(x, y, state_of(turn), ink, size=SMALL, room=right - x)
        if turn and (room := box.adjusted(6, _LINE + 5, -6, -4)).height() > 3:
            _draw_candidates(canvas, room, turn, span, colour if is_scored else faded(colour, 0.55))


def state_of(turn: Turn | None) -> str:
    if turn is None:
        return "held; it has had no turn"
    if turn.is_done:
        return f"held; {_PASSED_ON.get(turn.keeps, 'scored')} in gen. {turn.generation:,}"
    return f"being scored: {np.isfinite(turn.fitness).sum()} of {len(turn.fitness)}"


def _draw_candidates(
    canvas: Canvas, room: QRectF, turn: Turn, span: tuple[float, float], colour: str
) -> None:
    """A bar for each result that has arrived, and the best one's figure."""
    theme, fitness = canvas.theme, np.array(turn.fitness)
    step, known = (room.width() - 54) / max(len(fitness), 1), np.isfinite(fitness)
    scale = room.height() / (span[1] - span[0] or 1)
    zero, heights = room.bottom() + span[0] * scale, np.nan_to_num(fitness) * scale
    bars = np.column_stack(
        np.broadcast_arrays(
            room.left() + step * np.arange(len(fitness)),
            zero - np.maximum(heights, 1),
            step - min(step / 4, 3),
            np.maximum(np.abs(heights), 1),
        )
    )
    canvas.boxes(bars[~known], faded(theme.faint, 0.5))
    canvas.boxes(bars[known], colour)
    if known.any():
        best = int(np.nanargmax(fitness))
        canvas.boxes(bars[best], None, theme.text)
        words = f"best {figure(fitness[best])}"
        canvas.text(room.right(), room.bottom() - 5, words, theme.muted, RIGHT, SMALL, room=54)
    for place in np.flatnonzero(known).tolist():
        column = QRectF(bars[place, 0], room.top(), step, room.height())
        canvas.spots.append(Spot(column, f"Candidate {place + 1}: {figure(fitness[place])}"))
