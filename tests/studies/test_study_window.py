import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog

from core import load_agent
from core.runs.presets import resolve
from core.runs.start import start
from core.runs.tally import Tally
from core.studies.file import load_study
from tests.studies.conftest import PLANNING
from tests.studies.test_experiments import SEARCH
from workbench.dialogs.study.window import StudyWindow

LEFT = Qt.MouseButton.LeftButton
PATIENCE = 300_000  # milliseconds; a worker may have to compile


@pytest.fixture
def window(qtbot):
    qtbot.addWidget(window := StudyWindow())
    window.form.workers.setValue(1)
    window.show()
    return window


@pytest.fixture
def settings(study_file):
    game = str(study_file().with_name("flies.txt"))
    quick = {"planner.calls": 60, "planner.rollout_length": 4}
    return resolve({"run.game": game, "run.episodes": 0, "planner.hold": True, **quick})


@pytest.fixture
def opened(monkeypatch):
    """The files that a browser was asked to show."""
    files = []
    monkeypatch.setattr(
        QDesktopServices, "openUrl", lambda url: not files.append(url.toLocalFile())
    )
    return files


def finish(qtbot, window):
    qtbot.mouseClick(window.start_button, LEFT)
    qtbot.waitUntil(lambda: window.start_button.text() == "Start", timeout=PATIENCE)


def column(table, number):
    model = table.model()
    return [model.index(row, number).data() for row in range(model.rowCount())]


def test_a_study_of_the_settings_fills_reports_and_replays(
    qtbot, window, settings, opened, tmp_path, monkeypatch
):
    window.propose(settings)
    window.form.games.setCurrentText("Every level of this game")
    window.form.repeats.setValue(3)
    window.form.rivals["random"].setChecked(True)
    finish(qtbot, window)
    assert window.status.text() == "Finished: 12 of 12 plays"
    assert column(window.variants, 1) == ["6", "6"]
    assert column(window.plays, 1) == ["0", "1"] * 3

    qtbot.mouseClick(window.copy_button, LEFT)
    heads, *copied = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert heads[2] == "Win rate (%)" and [" to " in row[2] for row in copied] == [True, True]
    (paper := tmp_path / "my paper").mkdir()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(paper))
    qtbot.mouseClick(window.export_button, LEFT)
    assert {file.suffix for file in paper.rglob("*") if file.is_file()} == {
        ".html",
        ".csv",
        ".tex",
        ".svg",
        ".pdf",
    }

    index = window.plays.model().index(2, 4)
    place = window.plays.visualRect(index).center()
    with qtbot.waitSignal(window.play_asked) as asked:
        qtbot.mouseClick(window.plays.viewport(), LEFT, pos=place)
        qtbot.mouseDClick(window.plays.viewport(), LEFT, pos=place)
    tally = Tally()
    with start(asked.args[0]) as run:
        while not run.finished:
            tally.add(run.step())
    assert run.settings.run.agent == "random"
    assert index.data().endswith(f"score {tally.score:g}, {tally.ticks} ticks")

    qtbot.mouseClick(window.report_button, LEFT)
    with open(opened[0], encoding="utf-8") as report:  # noqa: PTH123
        assert "Random (baseline)" in report.read()


def test_a_comparison_repeats_both_sides_over_20_seeds(qtbot, window, settings):
    blind = settings.changed({"run.agent": "random"})
    window.propose_comparison({"<b>a</b>": blind, "b": settings.changed({"run.agent": "mcts"})})
    finish(qtbot, window)
    assert column(window.variants, 0) == ["<b>a</b>", "b"]
    assert column(window.variants, 1) == ["20", "20"] and len(set(column(window.plays, 2))) == 20
    assert column(window.variants, 4)[1].endswith("wins more")
    table, verdict = window.variants, column(window.variants, 4)[1]
    window.resize(window.minimumSizeHint().width(), 600)
    qtbot.waitUntil(lambda: table.geometry().right() < window.width(), timeout=PATIENCE)
    spare = table.columnWidth(4) - 3 * table.fontMetrics().horizontalAdvance(verdict) // 4
    table.setColumnWidth(0, table.columnWidth(0) + max(spare, 0))  # whatever the font and style

    def is_whole():
        cell = table.visualRect(table.model().index(1, 4))
        needed = table.fontMetrics().boundingRect(cell, Qt.TextFlag.TextWordWrap, verdict)
        is_narrow = cell.width() < table.fontMetrics().horizontalAdvance(verdict)
        return is_narrow and cell.contains(needed) and table.viewport().rect().contains(cell)

    qtbot.waitUntil(is_whole, timeout=PATIENCE)


def test_a_running_study_reports_and_closing_ends_its_workers(qtbot, window, settings, opened):
    before = set(psutil.Process().children())
    window.propose(settings)
    window.form.repeats.setValue(10_000)
    qtbot.mouseClick(window.start_button, LEFT)
    qtbot.waitUntil(lambda: window.progress.value() > 0, timeout=PATIENCE)
    qtbot.mouseClick(window.report_button, LEFT)
    qtbot.waitUntil(lambda: len(opened) == 1, timeout=PATIENCE)
    window.propose(settings)
    assert "still running" in window.problem.text() and window.start_button.text() == "Stop"
    window.close()
    assert set(psutil.Process().children()) <= before
    qtbot.waitUntil(lambda: window.start_button.text() == "Start")
    assert window.status.text().startswith("Stopped")


def test_what_cannot_be_studied_is_explained(qtbot, window, settings):
    window.propose(settings.changed({"run.agent": "champion.json"}))
    assert "neatbench evaluate" in window.problem.text() and not window.start_button.isEnabled()
    window.propose(settings.changed({"run.level": "7"}))
    finish(qtbot, window)
    assert "no level 7" in window.problem.text() and window.problem.isVisible()


def test_a_bundled_study_is_outlined_before_it_starts(window):
    (action,) = (each for each in window.other_button.menu().actions() if "Table 7" in each.text())
    action.trigger()
    assert "Variants: rhNEAT, RHEA, MCTS." in window.hint.text()
    assert window.form.repeats.value() == 20 and window.start_button.isEnabled()


def test_a_study_is_saved_and_opened_as_a_file(qtbot, window, tmp_path, monkeypatch):
    file = tmp_path / "saved.toml"
    for name in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(file), ""))
    small = {"neat.population": 8, "training.generations": 2, "training.tune": 0}
    window.propose(resolve({"run.game": "xor", **small}))
    window.form.repeats.setValue(2)
    qtbot.mouseClick(window.save_button, LEFT)
    assert load_study(file).variants == window.form.study().variants
    window.other_button.menu().actions()[-1].trigger()
    finish(qtbot, window)
    assert [text.split()[0] for text in column(window.plays, 3)] == ["Score", "Score"]
    with qtbot.waitSignal(window.agent_asked) as asked:
        window.plays.activated.emit(window.plays.model().index(1, 3))
    assert load_agent(asked.args[0]).origin["generations"] == 2
    for row in range(window.charts.choice.count()):
        window.charts.choice.setCurrentIndex(row)
        window.charts.choice.activated.emit(row)
        assert not window.charts.grab().isNull() and window.charts.plot.getPlotItem().items


def test_a_search_runs_in_the_window_and_every_kind_of_chart_draws(
    qtbot, window, study_file, monkeypatch
):
    grid = PLANNING + "[grid]\nplanner.novelty = [0, 1]\nplanner.reward = ['last', 'discounted']"
    kinds = set()
    for text in (SEARCH, grid):
        file = study_file(text)
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, file=file: (str(file), ""))
        window.other_button.menu().actions()[-1].trigger()
        finish(qtbot, window)
        assert window.status.text().startswith("Finished")
        for row in range(window.charts.choice.count()):
            window.charts.choice.setCurrentIndex(row)
            window.charts.choice.activated.emit(row)
            window.charts.grab()
            kinds |= {window.charts.chart.kind} if window.charts.plot.getPlotItem().items else set()
    assert kinds == {"rows", "bars", "lines", "dots", "heat"}
