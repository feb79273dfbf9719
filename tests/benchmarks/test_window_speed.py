"""The window's frame rate, latency, memory, start and cost of recording. Wants a quiet machine.

Set QT_QPA_PLATFORM=xcb to include a real display's share of the work.
"""

import json
import math
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.games.vgdl.catalogue import DEMO_GAME
from core.runs.presets import resolve
from tests.benchmarks.watching import running, wait
from workbench.panels.game import GamePanel

ROOT = Path(__file__).parents[2]
PLAY = {"run.game": DEMO_GAME, "run.episodes": 0}


@pytest.mark.parametrize("speed", [4.0, math.inf])
@pytest.mark.parametrize("preset", ["demo", "paper"])
def test_frames_a_second(qapp, monkeypatch, preset, speed):
    """Counts the new moments that the Game panel draws. At 1× a game has only ten a second."""
    drawn, draw = [], GamePanel.draw_picture
    monkeypatch.setattr(
        GamePanel, "draw_picture", lambda *a: (draw(*a), drawn.append(time.monotonic()))
    )
    with running(resolve(PLAY, preset), speed):
        wait(3)
        drawn.clear()
        wait(15)
    gaps = np.diff(drawn)
    rate = len(gaps) / gaps.sum()
    print(f"\n{preset} at {speed:g}×: {rate:.1f} frames/s, longest gap {1000 * gaps.max():.0f} ms")
    assert rate >= 25


def test_input_is_answered_while_every_core_trains(qapp):
    """From when a key is due, through whatever the window was busy with, to the redrawn control."""
    rng, delays = random.Random(0), []
    with running(resolve({"run.game": "ALE/Seaquest-v5"}, "quick"), 1.0) as window:
        workers = psutil.Process().children()
        assert len(workers) >= window.bench.workers
        for key, speed in [(Qt.Key.Key_Plus, "2×"), (Qt.Key.Key_Minus, "1×")] * 150:
            pause = rng.randrange(50, 200) / 1000
            due = time.monotonic() + pause
            wait(pause)
            QTest.keyClick(window, key)
            window.transport.speed.repaint()
            delays.append(1000 * (time.monotonic() - due))
            assert window.transport.speed.currentText() == speed
        assert window.bench.playhead.growing
    median, most, worst = np.percentile(delays, [50, 99, 100])
    print(f"\ninput: median {median:.0f} ms, 99% within {most:.0f} ms, worst {worst:.0f} ms")
    assert worst < 100


def test_recording_costs_at_most_a_third(qapp):
    rates = {True: [], False: []}
    for recording in (True, False) * 3:
        with running(resolve(PLAY), math.inf, recording) as window:
            wait(1)
            began, first = time.monotonic(), window.stage.moment.tick
            wait(6)
            rates[recording].append((window.stage.moment.tick - first) / (time.monotonic() - began))
    recorded, unrecorded = np.median(rates[True]), np.median(rates[False])
    print(f"\nticks/s at full speed: {recorded:.0f} recorded, {unrecorded:.0f} unrecorded")
    assert recorded >= 2 / 3 * unrecorded


def test_memory_in_grid_play():
    """The command in a process of its own, at full speed for a minute."""
    script = (
        "from workbench import cli; from workbench.model import bench\n"
        "bench.Bench.speed = property(lambda _: float('inf'), lambda *_: None)\n"
        "cli.main()"
    )
    process, sizes = psutil.Popen([sys.executable, "-c", script], cwd=ROOT), []
    try:
        for _ in range(60):
            time.sleep(1)
            sizes.append(process.memory_info().rss / 1e6)
    finally:
        process.terminate()
    assert process.wait(30) == 0
    print(
        f"\nmemory: {sizes[29]:.0f} MB after 30 s, {sizes[-1]:.0f} after 60, most {max(sizes):.0f}"
    )
    assert max(sizes) < 600


def started(cache):
    """Seconds from the command to the window, to its progress bar and to a moving run."""
    began = time.time()
    said = subprocess.check_output(
        [sys.executable, "-m", "tests.benchmarks.window_probe"],
        cwd=ROOT,
        env=os.environ | {"NEATBENCH_CACHE": str(cache)},
    )
    return {name: round(when - began, 1) for name, when in json.loads(said).items()}


def test_first_and_later_starts(tmp_path):
    first, later = started(tmp_path), started(tmp_path)
    print(f"\nseconds on the first start: {first}; on the next: {later}")
    assert first["window"] <= 3 and first["progress"] <= 3.5
    assert first["moving"] - first["window"] <= 90
    assert later["moving"] <= 5 and "progress" not in later
