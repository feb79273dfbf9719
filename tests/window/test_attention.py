"""Attention and the seesaw, explained in the real window."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from core import Recorder, Recording, resolve, start
from core.explanation.votes import Patches, Votes
from core.sensors.heat import from_heat
from workbench.panels.seesaw import state_of
from workbench.plots import attention

BRIEF = {
    "run.game": "ALE/Seaquest-v5", "attention.priming": 10, "attention.every": 1,
    "attention.candidates": 4, "neat.population": 6, "training.tuning_candidates": 4,
    "training.generations": 3, "training.tune": 0, "training.episode_steps": 30,
    "training.patience": 60, "training.unseen_episodes": 1,
}  # fmt: skip


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.neatbench"
    with start(resolve(BRIEF, "demo"), workers=0) as run, Recorder(run, path) as recorder:
        while not run.finished:
            recorder.add(run.step())
    return path


@pytest.fixture
def game(user, session):
    user.opens(user.bench.runs.open_recording, session)
    user.bench.playback.play(False)
    user.bench.playhead.seek_episode(50)
    panel = user.window.stage.game
    user.wait(lambda: panel.pictures and panel.moment.scene.ticks)
    return panel


def test_votes_worked_out_again_are_those_that_the_sensor_counted(session):
    with Recording(session) as recording:
        scene, _ = recording[-1].episode[50]
    sight = scene.sight
    votes = Votes(Patches(sight.seen(scene.frame), sight.size, sight.stride), sight.maps)
    counted = np.vectorize(from_heat, excluded={1})(sight.importance, sight.extremes)
    assert votes.importance == pytest.approx(counted, rel=0.02)
    assert votes.importance.argmax() == sight.patches[0]
    assert votes.given_to(7).sum() == pytest.approx(votes.importance.flat[7])


def test_the_search_never_marks_a_colour_more_than_priming_did(session):
    with Recording(session) as recording:
        first, last = (recording[recording.at_generation(n)].episode.maps.marks for n in (0, 2))
        said = [text for moment in recording for text in moment.notices]
    assert (last <= first * (1 + 1e-9)).all() and (last < first).any()
    assert sum("may be playing blind" in text for text in said) == 1  # it scores nothing so soon


def test_a_patch_under_the_mouse_or_the_keyboard_is_described(user, game):
    scene, before = game.moment.scene, game.grab().toImage()
    box = attention.patch_box(game.pictures[0], scene.sight, first := scene.sight.patches[0])
    for point in box.topLeft(), box.center():
        QTest.mouseMove(game.graphics.viewport(), game.graphics.mapFromScene(point))
    user.wait(lambda: game.pointed and game.pointed[1] == first)
    lines = attention.describe_patch(scene, first)
    assert lines[0] == "Rank 1 of 1,271" and lines[2] == "chosen as patch 1"
    assert game.grab().toImage() != before and attention.describe_patch(scene, 0)[2] == "not chosen"
    game.leaveEvent(None)
    assert game.pointed is None
    game.setFocus()
    user.press("Down")
    assert game.pointed[1] == first


def test_the_network_sees_the_chosen_patches_alone(user, game):
    scene, before = game.moment.scene, game.grab().toImage()
    [key] = [each for each in game.legends[0].buttons if each.text() == "what the network sees"]
    user.click(key)
    assert game.switches["sees"] and game.grab().toImage() != before
    kept = attention.chosen_only(np.full_like(scene.frame.rgb, 255), scene.sight) == 255
    assert 100 <= kept[..., 0].sum() <= 100 * len(set(scene.sight.patches.tolist()))


def test_one_frame_is_shown_under_each_generations_attention(user, game):
    user.window.docks.bring("attention")
    panel = user.window.stage.views["attention"]
    user.wait(lambda: list(panel.tiles) == [-1, 0, 1, 2] and len(panel.targets()) == 4)
    assert not np.array_equal(panel.tiles[-1].table, panel.tiles[0].table)
    panel.targets()[2].click()
    user.wait(lambda: user.moment.population.number == 1)


def test_the_seesaw_says_what_each_side_passed_on(user, game):
    docks, views = user.window.docks, user.window.stage.views
    assert docks.is_in_front("game") and docks.is_in_front("seesaw")
    user.wait(views["seesaw"].turns)
    turns = views["seesaw"].turns()
    assert {side: len(turn.fitness) for side, turn in turns.items()} == {
        "Attention": 4, "Weights": 4, "Networks": 6,
    }  # fmt: skip
    assert state_of(turns["Attention"]) == "held; passed on CMA-ES's new mean in gen. 2"
    assert turns["Weights"].step_size == pytest.approx(0.3)
    user.wait(lambda: views["fitness"].plotted)
    assert [plot.lane.name for plot in views["fitness"].plotted] == ["unseen score", "fitness"]
