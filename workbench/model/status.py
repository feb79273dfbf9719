"""The run's state, in words."""

import math
import time
from collections import deque

from core.contracts.method import Method
from core.runs.records import CONTROLS, DONE, Moment
from workbench.model.bench import Bench
from workbench.model.playhead import generation_shown

_RATE_SECONDS = 3.0


def state(bench: Bench) -> tuple[str, str]:
    """A word, and the theme's role for its colour."""
    playhead, live = bench.playhead, bench.live
    if bench.shows_sample:
        return "Sample", "warning"
    if bench.opening is not None:
        return "Starting", "muted"
    if playhead is None:
        return "No run", "muted"
    if live is None:
        if playhead.growing:
            return ("In the past", "warning") if playhead.past else ("Following", "good")
        return "Playback", "positive" if playhead.moving else "muted"
    if playhead.past:
        return "In the past", "warning"
    if live.finished:
        return "Finished", "muted"
    if not playhead.running:
        return "Paused", "muted"
    if bench.keyboard is not None:
        return "You play", "edit"
    if bench.settings.plans and bench.settings.planner.hold:
        return "Holding", "positive"
    return ("Training" if playhead.in_generations else "Live"), "good"


def _ticks(moment: Moment) -> str:
    """The timeline counts the run's ticks, and the Game panel those of the episode."""
    if (scene := moment.scene) is None or not scene.episode:
        return f"Tick {moment.tick:,}"
    return f"Run's tick {moment.tick:,} (tick {scene.ticks:,} of episode {scene.episode + 1:,})"


def _activity(method: Method | None, stage: str) -> str:
    if stage == CONTROLS:
        return "scoring the controls"
    return method.stage(stage).activity if method else stage


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class Details:
    """Where the run is, and how fast it goes."""

    def __init__(self) -> None:
        self._counts: deque[tuple[float, int]] = deque()

    def of(self, bench: Bench, moment: Moment) -> str:
        playhead, live = bench.playhead, bench.live
        assert playhead is not None
        going = playhead.growing and playhead.running and not playhead.past
        if not going:
            self._counts.clear()
        if (progress := moment.progress) is None:
            parts = [_ticks(moment), f"generation {generation_shown(moment):,}"]
            if bench.keyboard is not None:
                parts[1:] = ["arrows or WASD move, Space uses, Esc hands back"]
            elif moment.population is None and not moment.generation:
                parts.pop()
            elif going and (rate := self._rate(moment.generation)):
                parts.append(f"{rate:,.0f} generations/s")
            return "  ·  ".join(parts)
        parts = [f"Generation {playhead.time(moment):,}" if moment.population else "Starting"]
        if going and progress.stage != DONE:
            if live is not None and math.isfinite(live.seconds_left):
                parts.append(f"{duration(live.seconds_left)} left")
            parts.append(_activity(playhead.setup.method, progress.stage))
            if rate := self._rate(progress.steps):
                parts.append(f"{rate:,.0f} steps/s")
        else:
            parts.append(f"{progress.steps:,} steps spent")
        return "  ·  ".join(parts)

    def _rate(self, count: int) -> float:
        now = time.monotonic()
        if self._counts and count < self._counts[-1][1]:
            self._counts.clear()
        self._counts.append((now, count))
        while len(self._counts) > 2 and self._counts[1][0] < now - _RATE_SECONDS:
            self._counts.popleft()
        then, before = self._counts[0]
        return float(f"{(count - before) / (now - then):.2g}") if now - then > 1 else 0.0
