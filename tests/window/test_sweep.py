"""From a parameter in the main window to a study of it, and back to a play."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from core.runs.settings import PARAMETERS
from tests.window.user import PLAY
from workbench.model.sweeps import can_sweep, first_values


def test_every_parameter_is_offered_values_that_it_allows():
    for parameter in filter(can_sweep, PARAMETERS.values()):
        values = first_values(parameter, parameter.default)
        assert [*map(parameter.read, values)] == values
        assert len(values) > 1 or isinstance(parameter.default, str)


def test_a_right_click_sweeps_a_parameter_and_the_chart_fills(user, hall):
    user.play_to(1, PLAY | {"run.game": hall, "run.level": 0})
    field = (editor := user.window.parameters.editors["planner.rollout_length"]).control
    QApplication.sendEvent(
        field, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(3, 3), QPoint())
    )
    menu = editor.findChild(QMenu)
    menu.actions()[0].trigger()
    menu.close()
    window = user.window.tools.study
    assert window.form.values.text() == "4, 8, 15, 30, 60"
    window.form.repeats.setValue(2)
    window.form.workers.setValue(1)
    user.type(window.form.values, "2, lots")
    user.click(window.start_button)
    assert "not 'lots'" in window.problem.text()
    user.type(window.form.values, " 2,5 ,")
    user.click(window.start_button)
    user.wait(lambda: window.start_button.text() == "Start")
    window.charts.choice.setCurrentIndex(1)
    window.charts.choice.activated.emit(1)
    assert window.charts.chart.across == "planner.rollout_length"
    assert [x for x, _ in window.charts.chart.series[0].points] == [2, 5, 15]


def test_a_finished_training_opens_as_its_champion(user):
    user.start({"run.game": "xor", "training.generations": 2, "training.tune": 0})
    user.command("study")
    window = user.window.tools.study
    window.form.repeats.setValue(1)
    window.form.workers.setValue(1)
    user.click(window.start_button)
    user.wait(lambda: window.start_button.text() == "Start")
    user.opens(window.plays.activated.emit, window.plays.model().index(0, 3))
    assert user.bench.playhead.setup.plays_saved_agent
