"""Each method runs in the window for half an hour, or for SOAK_MINUTES.

The last fifth of the time is compared with the second, by when caches and charts have filled. A
steady load on the machine slows both alike.
"""

import os
import time

import numpy as np
import psutil
import pytest

from core.runs.presets import resolve
from tests.benchmarks.watching import running, wait
from workbench.panels.game import GamePanel

SECONDS, SAMPLES = 60 * float(os.environ.get("SOAK_MINUTES", 30)), 100
RUNS = {
    "rhneat": ({"run.game": "starfall", "run.episodes": 0}, "demo"),
    "hybrid": ({"run.game": "ALE/Seaquest-v5", "training.generations": 10_000}, "quick"),
}
COLUMNS = ("window MB", "workers MB", "frames/s", "CPU ms/frame", "yardstick ms")


def yardstick():
    """CPU time of a fixed piece of work, which grows when a neighbour shares the core."""
    began = time.thread_time()
    sum(number * number for number in range(100_000))
    return time.thread_time() - began


def sample(drawn):
    """One row of COLUMNS. The CPU time is that of the window's thread."""
    drawn.clear()
    began, spent = time.monotonic(), time.thread_time()
    wait(SECONDS / SAMPLES)
    seconds, spent = time.monotonic() - began, time.thread_time() - spent
    own = psutil.Process()
    return (
        own.memory_info().rss / 1e6,
        sum(child.memory_info().rss for child in own.children()) / 1e6,
        len(drawn) / seconds,
        1000 * spent / max(len(drawn), 1),
        1000 * yardstick(),
    )


@pytest.mark.timeout(SECONDS + 600)
@pytest.mark.parametrize("method", RUNS)
def test_memory_and_frame_rate_stay_flat(qapp, monkeypatch, method):
    drawn, draw = [], GamePanel.draw_picture
    monkeypatch.setattr(GamePanel, "draw_picture", lambda *a: (draw(*a), drawn.append(None)))
    with running(resolve(*RUNS[method]), 1.0, workers=1) as window:
        while window.stage.moment.generation < 3:
            wait(1)
        rows = np.array([sample(drawn) for _ in range(SAMPLES)])
        bench = window.bench
        bench.flush()
        _, newest = bench.live.newest
        size = bench.recording.path.stat().st_size / 1e6
        is_running = bench.playhead.running and not bench.live.finished
        failures = [card.notice.text for card in window.notices.cards if card.notice.kind != "info"]
    fifths = np.median(rows.reshape(5, -1, len(COLUMNS)), axis=1)
    print(f"\n{method}, {SECONDS / 60:g} minutes, medians of each fifth:")
    for name, column in zip(COLUMNS, fifths.T, strict=True):
        print(f"{name:>14}", *(f"{value:8.1f}" for value in column))
    print(f"{newest.tick:,} ticks, {newest.generation:,} generations, {size:.0f} MB recorded")
    assert is_running and not failures
    memory, workers, rate, cost, slowness = fifths[-1] / np.maximum(fifths[1], 1e-9)
    assert memory < 1.1 and workers < 1.1
    assert rate > 0.85 and cost / slowness < 1.25
