"""The panels' share of a core: the game at 60 frames a second, the rest less often."""

import time

import pytest

from core import Recorder, Recording, resolve, start
from workbench.export.board import KINDS
from workbench.export.choices import CHARTS
from workbench.export.shots import still

ATARI = {"run.game": "ALE/Seaquest-v5", "training.generations": 2, "training.tune": 0}
ATARI |= {"neat.population": 6, "attention.candidates": 4, "atari.max_steps": 100}
RUNS = {
    "demo": ({"run.game": "starfall"}, "demo"),
    "paper": ({"run.game": "starfall", "run.episodes": 0}, "paper"),
    "rhea": ({"run.game": "vault", "run.agent": "rhea", "run.episodes": 0}, "paper"),
    "atari": (ATARI, "quick"),
}
RATES = {"game": 60}
# The game and the genome, then each chart, in windows of these sizes.
SIZES = {"1366x768": ((560, 380), (360, 190)), "1920x1080": ((820, 580), (540, 290))}


@pytest.mark.parametrize("name", RUNS)
def test_all_panels_leave_time_to_spare(qapp, tmp_path, name):
    path = tmp_path / "run.neatbench"
    with start(resolve(*RUNS[name]), workers=0) as run, Recorder(run, path) as recorder:
        while not run.finished and run.tick < 200:
            recorder.add(run.step())
    with Recording(path) as recording:
        setup, series = recording.setup, recording.series(max(run.generation - 600, 0), None)
        if setup.training:
            moments = [still(recording, -1, tick) for tick in range(20)]
        else:
            moments = [recording[recording.at_tick(tick)] for tick in range(180, 200)]
    for window, sizes in SIZES.items():
        costs = {}
        for title, kind in KINDS.items():
            view = kind()
            view.resize(*sizes[title in CHARTS])
            view.show_setup(setup)
            view.show_moment(moments[-1])
            view.grab()  # makes the tiles
            began = time.process_time()
            for moment in moments:
                view.show_moment(moment)
                view.show_series(series)
                view.grab()
            costs[title] = (time.process_time() - began) / len(moments)
        each = ", ".join(f"{title} {1000 * cost:.1f}" for title, cost in costs.items())
        share = sum(
            cost * (4 if title in CHARTS else RATES.get(title, 14)) for title, cost in costs.items()
        )
        print(f"\n{name}, {window}: {share:.0%} of a core; ms a drawing: {each}", end="")
        assert share < 0.8
