"""One notch of the wheel, with every chart open on a recording of 20,000 generations."""

import time

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent

from core import Recorder, Recording, resolve, start
from workbench.export.board import KINDS
from workbench.export.choices import CHARTS
from workbench.plots.time_axis import ChartRun, TimeAxis

GENERATIONS = 20_000
PLAY = {"run.game": "starfall", "run.episodes": 0, "planner.rollout_length": 3}
PLAY |= {"planner.budget_unit": "generations", "planner.generations": 50}


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "run.neatbench"
    with start(resolve(PLAY), workers=0) as run, Recorder(run, path) as recorder:
        while run.generation < GENERATIONS:
            recorder.add(run.step())
    with Recording(path) as opened:
        yield opened


@pytest.mark.parametrize("size", [(400, 190), (700, 300)])
@pytest.mark.parametrize("shown", ["sizes", "stagnation", "steps"])
def test_zooming_a_long_run_takes_under_100_ms(qapp, qtbot, recording, size, shown):
    axis, charts = TimeAxis(), {name: KINDS[name]() for name in CHARTS}
    for chart in charts.values():
        qtbot.addWidget(chart)
        chart.show_setup(recording.setup)
        chart.link(axis)
        chart.resize(*size)
        chart.show()
    axis.show_runs([ChartRun.of("", recording)])
    charts["species"].controls.show_parts(["stagnation" if shown == "stagnation" else "sizes"])
    axis.show_steps(shown == "steps")
    port, place, costs = charts["fitness"].graphics.viewport(), QPointF(200, 90), []
    charts["fitness"].settle()
    for notch in [120] * 20 + [-120] * 20:
        event = QWheelEvent(
            place, port.mapToGlobal(place), QPoint(), QPoint(0, notch), Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False,
        )  # fmt: skip
        began = time.process_time()
        qapp.sendEvent(port, event)
        for chart in charts.values():
            chart.grab()
        costs.append(time.process_time() - began)
        if len(costs) == 20:
            assert axis.view()[0][0].every == 1
    median, worst = 1000 * np.median(costs), 1000 * max(costs)
    print(f"\n{shown}, {size}: {median:.0f} ms a notch, and at worst {worst:.0f}", end="")
    assert worst < 100
