"""The Fitness panel: best, mean and spread, beside the score that counts."""

from dataclasses import replace

import numpy as np

from core.contracts.method import Method
from core.runs.history import Series
from workbench.panels.chart import Chart
from workbench.plots.canvas import Canvas, mixed
from workbench.plots.legend import Key
from workbench.plots.plot import Curve, Lane
from workbench.shell.theme import Theme

_STRIP_TIP = (
    "The share of rollouts that {}. They are worth {} million each, so the curves leave them out."
)


class FitnessPanel(Chart):
    title = "Fitness"
    hint = "The best and mean fitness of each generation appear here, with the game's score."

    def why_empty(self) -> str:
        if self.setup and self.setup.method and not self.setup.method.stages:
            return "This agent tries nothing out, so it has no fitness."
        return self.hint

    def lanes(self, canvas: Canvas) -> list[Lane]:
        theme, series = canvas.theme, self.runs[0][1]
        training = bool(self.setup and self.setup.training)
        curves = [_curves(theme, each, training) for _, each in self.runs]
        lane = Lane("fitness", [curve.key for curve in curves[0]], curves[0])
        if len(self.runs) > 1:
            lane.keys, lane.curves = self.compared(theme, curves)
        elif self.setup and self.setup.method and len(np.unique(series.rows["stage"])) > 1:
            lane.keys, lane.curves = _by_stage(theme, series, self.setup.method)
        controls = (
            (Key("random", theme.text, "dashed", tip="The mean score of random play."),
             series.random_score),
            (Key("constant", theme.faint, "dashed", tip="The score of the best constant action."),
             series.constant_score),
        )  # fmt: skip
        lane.levels = [(key, value) for key, value in controls if np.isfinite(value)]
        lane.keys += [key for key, _ in lane.levels]
        apart = [] if training else self._score_apart(lane)
        lane.limits = _limits(lane, fenced=not training)
        if len(self.runs) > 1:
            return [lane, *apart]
        won = _strip(series, Key("won", theme.good, "box", tip=_STRIP_TIP.format("win", "+1")))
        lost = _strip(series, Key("lost", theme.error, "box", tip=_STRIP_TIP.format("lose", "−1")))
        keys = lane.keys + [each.strip.key for each in won + lost if each.strip]
        lanes = [*won, replace(lane, keys=[]), *lost, *apart]
        lanes[0].keys = keys
        return lanes

    def _score_apart(self, lane: Lane) -> list[Lane]:
        """A sum over a rollout is many times the score, which then moves to a lane of its own."""
        if not self.setup or self.setup.settings.get("planner.reward", "last") == "last":
            return []
        scores = Lane("score", curves=[c for c in lane.curves if c.key.mark == "thick"], weight=0.5)
        scores.limits = _limits(scores, fenced=False)
        lane.curves = [curve for curve in lane.curves if curve not in scores.curves]
        return [scores]


def _curves(theme: Theme, series: Series, training: bool) -> list[Curve]:
    """Mean, best and score, of the stages that judge networks or plans."""
    rows = series.rows[~series.rows["partial"]]
    if training:
        tip = "The champion's mean score on seeds never trained on. A generation's best is lucky."
        key = Key("unseen seeds", theme.negative, "thick", tip=tip)
    else:
        key = Key("score", theme.negative, "thick", tip="The score of the real game.")
    scored = rows[np.isfinite(rows["score"])]
    score = Curve(key, scored["generation"], scored["score"])
    mean, best = _fitness(theme, rows, theme.positive)
    return [mean, score, best]


def _fitness(theme: Theme, rows: np.ndarray, colour: str, stage: str = "") -> list[Curve]:
    x = rows["generation"]
    best, mean, spread = (rows[f"undecided_{name}"] for name in ("best", "mean", "spread"))
    tip = "The band is one standard deviation either way, but no higher than the best."
    key = Key(f"{stage} mean".strip(), mixed(colour, theme.panel, 0.25), "band", tip=tip)
    return [
        Curve(key, x, mean, (mean - spread, np.minimum(mean + spread, best))),
        Curve(Key(f"{stage} best".strip(), colour), x, best),
    ]


def _by_stage(theme: Theme, series: Series, method: Method) -> tuple[list[Key], list[Curve]]:
    """A colour for each stage of training."""
    mean, unseen, best = _curves(theme, series, training=True)
    keys, curves = [], []
    for stage in map(method.stage, dict.fromkeys(series.rows["stage"].tolist())):
        rows, colour = series.rows[series.rows["stage"] == stage.name], getattr(theme, stage.colour)
        keys.append(Key(stage.title, colour, "box"))
        curves += _fitness(theme, rows, colour, stage.title)
    keys += [replace(curve.key, colour=theme.muted) for curve in (best, mean)]
    return [*keys, unseen.key], [unseen, *curves]


def _strip(series: Series, key: Key) -> list[Lane]:
    """The share of rollouts won or lost, if any were."""
    if not ((shares := series.rows[key.label]) > 0).any():
        return []
    strip = Curve(key, series.rows["generation"], shares)
    return [Lane(key.label, strip=strip, percent=True)]


def _limits(lane: Lane, fenced: bool) -> tuple[float, float]:
    """A range that shows the curves.

    Smoothing or a steep discount leaves echoes of a win's value in a planner's fitness. These are
    `fenced` out: they run along the edge, where they cannot flatten the rest.
    """
    levels = np.array([value for _, value in lane.levels])
    scores = np.concatenate([levels, *(c.y for c in lane.curves if c.key.mark == "thick")])
    values = np.concatenate([scores, *(y for c in lane.curves for y in c.band or [c.y])])
    values = values[np.isfinite(values)]
    if not len(values):
        return 0.0, 1.0
    if fenced:
        usual = max(np.abs(scores).max(initial=1), np.quantile(np.abs(values), 0.7))
        values = values[np.abs(values) <= 10 * usual]
    low, high = values.min(), values.max()
    pad = 0.06 * (high - low) if high - low > 1e-6 * max(1, abs(high)) else 1.0
    return low - pad, high + pad
