"""Every gesture in every panel, in random order: on a run that stands still, where each must have
its effect, and then amid the monkey's other doings. MONKEY_SEED chooses another order."""

import pytest
from PySide6.QtWidgets import QTabWidget

from core.explanation.family_tree import parents_of
from tests.window.gestures import InChart
from tests.window.monkey import CLIMBER, TEXTS, watched
from tests.window.user import HALL, PLAY, XOR
from workbench.model.selection import champion

CHARTS, PICTURES = {"fitness", "species", "evolution"}, {"genome", "family", "species_tree"}
PLAYING = PLAY | {"run.game": HALL, "run.level": "3", "run.episodes": 1, "rhneat.first_links": 8}
TRAINING = XOR | {"training.generations": 24, "neat.threshold": 1.0}
CLIMBING = {"run.game": "xor", "run.agent": "hill_climber", "training.generations": 24}


@pytest.fixture
def monkey(new_user, qtbot, monkeypatch, tmp_path, no_plugins):
    with watched(new_user, qtbot, monkeypatch, tmp_path) as monkey:
        monkey.window.resize(1366, 768)
        yield monkey


def finish(user, values):
    user.start(values)
    user.wait(lambda: user.state == "Finished")
    user.settle()
    return user.bench.recording.path


def bred_champion(recording):
    """The last moment whose champion has a family tree to show."""
    genomes = ((at, champion(recording[at])) for at in reversed(range(len(recording))))
    return next(at for at, genome in genomes if genome and len(parents_of(genome)) == 2)


@pytest.mark.parametrize(
    ("values", "panels"),
    [
        (PLAYING, CHARTS | PICTURES),
        (TRAINING, CHARTS | PICTURES),
        (CLIMBING, {"fitness", "metrics", "genome"}),
    ],
    ids=["play", "training", "plugin"],
)
def test_every_gesture_in_every_panel(monkey, values, panels):
    user, docks = monkey.user, monkey.window.docks
    user.window.files.plug_in(CLIMBER)
    finish(user, values)
    if "family" in panels:
        user.bench.playhead.seek(bred_champion(user.bench.recording))
    user.wait(lambda: all(docks.switches[name].isVisible() for name in panels))
    time, recording = user.window.stage.views["fitness"].time, user.bench.recording
    user.wait(lambda: time.view()[1][1] >= recording.generations - 1)
    user.frames(time.charts + 1)  # each redraws in its turn
    deck, idle, place = monkey.gestures({*panels, "window"}), [], user.bench.playhead.place()[0]
    for panel, name in monkey.shuffled(deck):
        if not monkey.make(panel, name, is_still=True):
            idle.append((panel, name))
        user.bench.playhead.seek(place)
    assert not idle

    user.opens(user.command, "restart")
    for panel, name in monkey.shuffled(deck)[::2]:
        monkey.disturb()
        monkey.make(panel, name)


def test_every_gesture_in_every_chart_of_several_runs(monkey):
    user = monkey.user
    user.window.files.plug_in(CLIMBER)
    for values in (TRAINING, TRAINING | {"run.seed": 4}, TRAINING | {"neat.elites": 2}, CLIMBING):
        finish(user, values)
    user.command("recordings")
    browser = user.window.tools.browser
    for row, session in enumerate(browser.sessions):
        browser.table.topLevelItem(row).setSelected(not session.sample and row < 4)
    user.click(browser.compare)
    comparison = user.window.tools.comparison
    assert len(comparison.time.runs) == 4 and len(comparison.time.groups()) == 3
    assert {chart.title.lower() for chart in comparison.charts} == CHARTS | {"metrics"}
    for averages in (True, False):
        comparison.charts[0].set_switch("seeds", not averages)
        deck = [(chart, name) for chart in comparison.charts for name in InChart.names()]
        for chart, name in monkey.shuffled(deck):
            if chart is not comparison.charts[0]:
                comparison.findChild(QTabWidget).setCurrentWidget(chart)
            monkey.note(chart.title, name)
            assert InChart(user, monkey.random, chart).make(name), (chart.title, name)
    for _ in range(80):
        monkey.act(only=comparison)


def test_anything_typed_into_the_game_editor(monkey):
    user = monkey.user
    user.opens(user.press, "Ctrl+Shift+G")
    editor = user.window.tools.editor
    for text in monkey.shuffled(TEXTS):
        editor.tabs.setCurrentIndex(monkey.random.randrange(len(editor.texts)))
        page = editor.tabs.currentWidget()
        before, cursor = page.toPlainText(), page.textCursor()
        cursor.setPosition(monkey.random.randrange(len(before)))
        cursor.insertText(f"{text}?")
        monkey.note("typed", f"{text!r} at {cursor.position()} of {page.file.name}")
        user.press("Ctrl+S", window=editor)
        assert page.file.read_text("utf-8") == page.toPlainText() != before
        for _ in range(2):  # a save is noticed once the file has stayed the same
            user.bench.look_around()
        user.wait(lambda: user.bench.opening is None)
        user.frames(2)
        page.undo()
    user.opens(lambda: user.press("Ctrl+S", window=editor))
    for _ in range(30):
        monkey.act(only=editor)
