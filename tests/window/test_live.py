"""A run in the window: the transport, the parameters and the choice of what is played."""

import math

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.methods.rhneat.planner import Rhneat
from core.runs.presets import resolve
from core.runs.settings import PARAMETERS
from tests.window.user import HALL, PLAY, XOR, headless, story
from workbench.controls.palette import Palette
from workbench.shell.theme import current_theme


def test_the_demo_plays_in_a_simple_view(user):
    user.opens(user.bench.runs.start_demo)
    user.wait(lambda: user.moment.tick >= 2 and user.state == "Live")
    window = user.window
    assert user.bench.settings == resolve({"run.game": "starfall", "run.episodes": 0}, "demo")
    shown = {name for name, dock in window.docks.items() if dock.isVisible()}
    assert shown == {"parameters", "game", "genome", "species", "fitness", "welcome"}
    assert 3 <= sum(editor.isVisible() for editor in window.parameters.editors.values()) <= 7
    user.wait(lambda: window.stage.views["species"].plotted and window.stage.genome.diagram)
    assert window.minimumSizeHint().width() <= 960 and window.minimumSizeHint().height() <= 500
    assert user.notices == []


def test_a_seed_gives_one_play_paused_stepped_rewound_or_headless(user):
    user.play_to(4)
    user.press("Right", "Up", "Up", "Right")
    user.settle()
    user.press("Left", "Down", "Home", "End", "+", "Space")
    user.wait(lambda: user.moment.tick >= 30)
    user.pause()
    recording = user.bench.recording
    watched = [recording[index] for index in range(recording.at_tick(29) + 1)]
    assert story(watched) == story(headless(PLAY, 30))


@pytest.mark.parametrize(("game", "workers"), [("xor", 0), ("CartPole-v1", 2)])
def test_a_seed_gives_one_training_in_the_window_or_headless(user, game, workers):
    values = XOR | {"run.game": game, "training.generations": 4}
    user.bench.workers = workers
    user.start(values, 1.0)
    user.pause()
    user.press("Up")
    user.settle()
    user.bench.speed = math.inf
    user.press("Space")
    user.wait(lambda: user.state == "Finished")
    assert story(user.bench.recording) == story(headless(values))
    assert user.window.transport.progress.value() == 1000


def test_a_rate_and_the_threshold_changed_in_the_panel_change_evolution(user):
    values = PLAY | {"rhneat.add_node": 0, "rhneat.threshold": PARAMETERS["rhneat.threshold"].high}
    user.start(values, 10.0)
    user.wait(lambda: user.moment.tick >= 8)
    user.set("rhneat.add_node", "0.9")
    user.window.parameters.search.clear()
    slider = user.window.parameters.editors["rhneat.threshold"].scale
    slider.setFocus()
    QTest.keyClick(slider, Qt.Key.Key_Home)
    user.wait(lambda: len(user.bench.recording.edits()) == 2)
    edits = user.bench.recording.edits()
    user.wait(lambda: user.moment.generation > edits[-1].generation + 40)
    user.pause()

    series = user.bench.recording.series()
    generations = series.rows["generation"]
    before, after = generations < edits[0].generation, generations > edits[-1].generation + 20
    species = np.bincount(series.species[:, 0], minlength=len(generations))
    assert series.rows["nodes"][before].max() == 0 and series.rows["nodes"][after].mean() > 0.5
    assert species[before].mean() < 1.2 and species[after].mean() > 3
    user.command("whole")  # by now the first edit may be older than the latest generations
    charted = lambda: user.window.stage.time.view()[0][0].series.marks  # noqa: E731
    user.wait(lambda: "rhneat.add_node = 0.9" in [mark.text for mark in charted()])
    ticks = user.bench.recording.ticks
    watched = list(user.bench.recording)[: user.bench.recording.at_tick(ticks - 1) + 1]
    assert story(watched) == story(headless(values, ticks, edits))


def test_a_bad_value_is_refused_with_its_range_and_reset_gives_the_papers(user):
    user.play_to(1, PLAY | {"rhneat.add_link": 0.9})
    editor = user.window.parameters.editors["rhneat.add_link"]
    user.set("rhneat.add_link", "1,5")
    assert user.notices == ["rhneat.add_link must be a number from 0 to 1, not '1,5'."]
    assert editor.control.text() == "0.9"
    user.click(editor.reset)
    assert editor.control.text() == "0.5" and not editor.reset.isEnabled()
    user.command("defaults")
    assert user.bench.settings.planner.calls == 1000


def test_a_change_that_needs_a_restart_waits_for_one(user):
    user.play_to(1)
    key = "rhneat.max_links"
    value = user.bench.settings[key] + 1
    user.set(key, str(value))
    assert user.window.parameters.waiting.text() == "1 change waits for a restart."
    assert user.bench.settings[key] != value
    user.opens(user.click, user.window.parameters.go_on)
    assert user.bench.recording.setup.settings[key] == value
    assert not user.window.parameters.waiting.isVisible()


def test_steps_go_by_a_tick_or_a_generation_and_holding_evolves_on_one_tick(user):
    user.play_to(2)
    user.press("Right")
    user.settle()
    decided = user.moment
    assert decided.decision and user.state == "Paused"
    user.press("Up")
    user.settle()
    assert (user.moment.tick, user.moment.scored.number) == (decided.tick + 1, decided.generation)
    user.press("H")
    user.wait(lambda: user.moment.generation > decided.generation + 20 and user.state == "Holding")
    assert user.moment.tick == decided.tick + 1
    user.press("H")
    user.wait(lambda: user.moment.tick > decided.tick + 2)


def test_game_level_agent_preset_and_seed_are_a_few_clicks_away(user):
    user.play_to(1)
    user.set("rhneat.add_link", "0.25")
    bar = user.window.setup_bar
    user.click(bar.game)
    gallery = user.window.tools.gallery
    user.opens(user.click, next(card for card in gallery.cards() if card.offer.game == "vault"))
    assert user.bench.settings["rhneat.add_link"] == 0.25 and "Vault" in bar.game.text()
    user.opens(user.choose, bar.level, "2")
    user.opens(user.choose, bar.preset, "strong")
    user.opens(user.type, bar.seed, "41")
    for name in ("RHEA", "Random", "MCTS"):
        user.opens(user.choose, bar.agent, name)
    wanted = {"game": "vault", "level": 2, "seed": 41, "agent": "mcts", "episodes": 0}
    expected = resolve({f"run.{key}": value for key, value in wanted.items()}, "strong")
    assert user.bench.recording.setup.settings == expected.flat()
    sections = {key.partition(".")[0] for key in user.window.parameters.editors}
    assert sections == {"mcts", "planner", "run"}
    user.opens(user.bench.runs.choose_game, "xor")
    assert (bar.agent.currentText(), user.bench.settings["neat.population"]) == ("NEAT", 150)
    assert not bar.level.isVisible()
    of_the_search = "Chance has no part in this game", "The search has found"  # until they fade
    assert [text for text in user.notices if not text.startswith(of_the_search)] == []


def test_more_generations_take_a_finished_training_further(user):
    user.start(XOR | {"training.generations": 2})
    user.wait(lambda: user.state == "Finished")
    user.set("training.generations", "4")
    user.wait(lambda: user.bench.recording.generations == 4 and user.state == "Finished")


def test_the_keyboard_takes_over_and_hands_back_and_is_recorded(user):
    user.play_to(2, PLAY | {"run.game": HALL, "run.level": 3})
    user.bench.speed = 1.0
    user.press("K")
    user.wait(lambda: user.state == "You play")
    QTest.keyPress(user.window, Qt.Key.Key_Right)
    start = user.moment.tick
    user.wait(lambda: user.moment.tick > start + 3)
    QTest.keyRelease(user.window, Qt.Key.Key_Right)
    user.pause()
    stopped = user.moment.tick
    user.press("Left")  # while paused, a key plays one tick
    user.settle()
    assert user.moment.tick == stopped + 1 and not user.bench.playhead.past
    user.press("Esc", "Space")
    user.wait(lambda: user.moment.tick > stopped + 3)
    user.pause()

    recording = user.bench.recording
    decisions = [moment.decision for moment in recording if moment.decision]
    played = [recording.setup.actions[each.action] for each in decisions if each.by_player]
    assert played.count("ACTION_RIGHT") >= 3 and played[-1] == "ACTION_LEFT"
    assert not decisions[0].by_player and not decisions[-1].by_player
    again = headless(recording.setup.settings, recording.ticks, recording.edits())
    assert [m.decision.action for m in again if m.decision] == [each.action for each in decisions]


def test_a_failure_in_the_background_is_a_notice_and_the_window_lives_on(user, monkeypatch):
    user.start(PLAY, 10.0)
    user.wait(lambda: user.moment.tick > 1)
    with monkeypatch.context() as patch:
        patch.setattr(Rhneat, "think", lambda *_: 1 / 0)
        user.wait(lambda: user.notices)
    assert user.notices == ["Something went wrong: ZeroDivisionError: division by zero"]
    user.command("keep", "Up to the failure")
    assert user.bench.recording.name == "Up to the failure" and user.bench.recording.ticks > 1
    user.opens(user.press, "Ctrl+R")
    user.wait(lambda: user.moment.tick > 1)


def test_the_theme_and_the_layout_are_remembered_and_can_be_reset(new_user):
    user = new_user()
    user.press("Ctrl+T", "Ctrl+6", "Ctrl+3")
    assert current_theme().name == "light"
    user.window.close()
    user = new_user()
    docks = user.window.docks
    assert docks["evolution"].isVisible() and not docks["genome"].isVisible()
    assert user.window.commands["light"].isChecked()
    user.press("Ctrl+T", "Ctrl+K")
    user.type(user.window.findChild(Palette).search, "reset lay")
    assert docks["genome"].isVisible() and not docks["evolution"].isVisible()
    assert current_theme().name == "dark"
