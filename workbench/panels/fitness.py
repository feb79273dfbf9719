"""The Fitness panel: best, mean and spread, beside the score that counts."""

from dataclasses import replace

import numpy as np

from core.contracts.method import Method, PlannerMethod
from core.runs.records import Setup
from workbench.model.score_words import training_limit, why_scores_differ
from workbench.panels.chart import Chart
from workbench.plots.canvas import mixed
from workbench.plots.legend import Key
from workbench.plots.plot import Curve, Lane
from workbench.plots.time_axis import Stretch

_APART = 5  # times as large
_STRIP = "The share of rollouts that {}. They are worth {} million, so the curves leave them out."
_BAND = "The band is one standard deviation either way, but within the worst and the best."
_UNSEEN = "The champion's mean score on seeds never trained on. A generation's best is lucky."


class FitnessPanel(Chart):
    title = "Fitness"
    hint = "The best and mean fitness of each generation appear here, with the game's score."

    def parts(self) -> dict[str, str]:
        return {self.own("all"): self.title}

    def lanes(self, part: str, run: Stretch, alone: bool) -> list[Lane]:
        theme, setup, rows = self.theme, run.run.setup, run.rows
        if not len(rows):
            return []
        training, ends = bool(setup and setup.training), ~rows["partial"]
        if training:
            key = self.key("unseen seeds", theme.negative, "thick", _UNSEEN)
        else:
            key = self.key("score", theme.negative, "thick", "The score of the real game.")
        score = run.curve(key, rows["score"], ends & np.isfinite(rows["score"]))
        score = replace(score, is_score=True)
        mean, best = self._fitness(run, ends, theme.positive)
        lane = Lane("fitness", [mean.key, key, best.key], [mean, score, best], fenced=not training)
        if (
            alone
            and setup
            and setup.method
            and (rows["stage"] != setup.method.stages[0].name).any()
        ):
            lane.keys, lane.curves = self._by_stage(run, setup.method)
            lane.keys += [*(replace(c.key, colour=theme.muted) for c in (best, mean)), key]
            lane.curves.insert(0, score)
        controls = (
            (self.key("random", theme.text, "dashed", "The mean score of random play."),
             run.series.random_score),
            (self.key("constant", theme.faint, "dashed", "The score of the best constant action."),
             run.series.constant_score),
        )  # fmt: skip
        lane.levels = [(key, value) for key, value in controls if np.isfinite(value)]
        lane.keys += [key for key, _ in lane.levels]
        lanes = [lane]
        if self._sums_rewards():  # which are many times the score
            lane.curves.remove(score)
            lanes.append(Lane("score", curves=[score], weight=0.5))
            lane.keys.remove(score.key)
            lanes[1].keys = [score.key]
        elif training and setup and self._is_apart(run, alone):
            lanes = self._apart(lane, score, setup)
        if alone and lanes[0] is lane:
            won = _strip(run, Key("won", theme.good, "box", tip=_STRIP.format("win", "+1")))
            lost = _strip(run, Key("lost", theme.error, "box", tip=_STRIP.format("lose", "−1")))
            keys, lane.keys = lane.keys + [each.strip.key for each in won + lost if each.strip], []
            lanes = [*won, lane, *lost, *lanes[1:]]
            lanes[0].keys = keys
        return lanes

    def why_empty(self) -> str:
        if (
            self.setup
            and isinstance(method := self.setup.method, PlannerMethod)
            and not method.rolls_out
        ):
            return "This agent tries nothing out, so it has no fitness."
        return self.hint

    def _is_apart(self, run: Stretch, alone: bool) -> bool:
        """Whether fitness and unseen scores are of such sizes that one would flatten the other."""
        if any(each.setup and training_limit(each.setup.first_settings) for each in self.runs):
            return True
        sizes = [np.nan_to_num(np.abs(run.rows[name])).max() for name in ("best", "score")]
        return bool(alone and 0 < _APART * min(sizes) < max(sizes))

    def _apart(self, lane: Lane, score: Curve, setup: Setup) -> list[Lane]:
        """The controls play as the champion does on unseen seeds, so they go with its score."""
        limit, (_, why) = (
            training_limit(setup.first_settings),
            why_scores_differ(setup.first_settings),
        )
        moved = [score.key, *(key for key, _ in lane.levels)]
        label = "unseen: whole games" if limit else score.key.label
        keys = [replace(score.key, label=label, tip=why), *moved[1:]]
        unseen = Lane("unseen score", keys, [replace(score, key=keys[0])], lane.levels)
        heading = [Key(f"{limit}:", self.theme.text, "", tip=why)] * bool(limit)
        lane.keys, lane.levels = heading + [key for key in lane.keys if key not in moved], []
        lane.curves.remove(score)
        return [unseen, lane]

    def _sums_rewards(self) -> bool:
        setups = [run.setup for run in self.runs if run.setup and not run.setup.training]
        return any(setup.settings.get("planner.reward", "last") != "last" for setup in setups)

    def _fitness(self, run: Stretch, where: np.ndarray, colour: str) -> list[Curve]:
        names = ("best", "mean", "spread", "worst")
        best, mean, spread, worst = (run.rows[f"undecided_{name}"] for name in names)
        # An older recording lacks the worst, and gives no reason to think that it was negative.
        worst = np.where(np.isnan(worst), np.where(mean >= 0, 0, -np.inf), worst)
        with np.errstate(invalid="ignore", over="ignore"):
            band = np.maximum(mean - spread, worst), np.minimum(mean + spread, best)
        key = self.key("mean", mixed(colour, self.theme.panel, 0.25), "band", _BAND)
        return [run.curve(key, mean, where, band), run.curve(self.key("best", colour), best, where)]

    def _by_stage(self, run: Stretch, method: Method) -> tuple[list[Key], list[Curve]]:
        """A colour for each stage of training."""
        keys, curves = [], []
        for stage in map(method.stage, dict.fromkeys(run.rows["stage"].tolist())):
            colour = getattr(self.theme, stage.colour)
            keys.append(key := self.key(stage.title, colour, "box"))
            for curve in self._fitness(run, run.rows["stage"] == stage.name, colour):
                label, switches = (
                    f"{stage.title} {curve.key.label}",
                    f"{key.switch}\n{curve.key.switch}",
                )
                curves.append(replace(curve, key=replace(curve.key, label=label, switch=switches)))
        return keys, curves


def _strip(run: Stretch, key: Key) -> list[Lane]:
    """The share of rollouts won or lost, if any were."""
    if not ((shares := run.rows[key.label]) > 0).any():
        return []
    return [Lane(key.label, strip=run.curve(key, shares, ~run.rows["partial"]), percent=True)]
