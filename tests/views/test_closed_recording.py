import pytest

from core import Recorder, Recording, resolve, start
from workbench.export.board import KINDS
from workbench.export.choices import CHARTS
from workbench.plots.time_axis import ChartRun


@pytest.mark.parametrize("name", CHARTS)
@pytest.mark.parametrize("was_drawn", [False, True])
def test_a_chart_of_a_closed_recording_draws_without_an_error(qtbot, tmp_path, name, was_drawn):
    path = tmp_path / "run.neatbench"
    with (
        start(resolve({"run.game": "starfall"}), workers=0) as run,
        Recorder(run, path) as recorder,
    ):
        for _ in range(5):
            recorder.add(run.step())
    qtbot.addWidget(chart := KINDS[name]())
    with Recording(path) as recording:
        chart.time.show_runs([ChartRun.of("run", recording)])
        if was_drawn:
            chart.grab()
    chart.redraw()
    chart.grab()
    assert "damaged" not in chart.message
