"""Games, tasks, configs and networks of the user's own, in the real window."""

import shutil
import sys
from pathlib import Path

import gymnasium
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from core import load_agent
from core.plugins.parts import LOADED
from core.recording.exports import export_agent
from tests.window.user import XOR

EXAMPLES = Path(__file__).parents[2] / "examples"
GAME = """
import gymnasium, numpy as np

class Slide(gymnasium.Env):
    metadata = {"render_modes": ["rgb_array"]}
    observation_space = gymnasium.spaces.Box(-9, 9, (1,))
    action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, render_mode=None):
        self.render_mode = render_mode

    def reset(self, seed=None, options=None):
        self.at = 0
        return np.float32([0]), {}

    def step(self, action):
        self.at += 1
        return np.float32([self.at]), float(action), self.at > 4, False, {}

    def render(self):
        return np.full((20, 30, 3), 40 * self.at, np.uint8)
"""


@pytest.fixture
def slide(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    (file := tmp_path / "slide_game.py").write_text(GAME)
    yield file
    sys.modules.pop("slide_game", None)


def reply(user, text):
    [box] = [box for box in user.window.findChildren(QMessageBox) if box.isVisible()]
    user.click(next(button for button in box.buttons() if button.text() == text))


def drop_and_ask(user, file):
    user.drop(str(file))
    user.wait(lambda: any(box.isVisible() for box in user.window.findChildren(QMessageBox)))


def test_a_dropped_task_runs_once_trusted_and_takes_a_dropped_config(user, no_plugins):
    user.bench.workers = 0
    drop_and_ask(user, EXAMPLES / "bits.py")
    reply(user, "Cancel")
    assert not LOADED
    drop_and_ask(user, EXAMPLES / "bits.py")
    user.opens(reply, user, "Trust and run")
    user.wait(lambda: user.moment.scene)
    assert user.bench.settings.run.game == "parity" and len(user.moment.scene.frame.values) == 3
    user.opens(user.drop, str(EXAMPLES / "config-parity"))
    assert user.bench.settings["neat.add_node"] == 0.15
    user.wait(lambda: any("reset_on_extinction" in text for text in user.notices))


def test_a_dropped_game_is_shown_as_it_renders(slide, user):
    user.bench.workers = 0
    drop_and_ask(user, slide)
    assert "slide_game" not in sys.modules
    user.opens(reply, user, "Trust and run")
    user.wait(lambda: user.moment.scene and user.moment.scene.ticks)
    scene = user.moment.scene
    assert scene.frame.rgb.shape == (20, 30, 3) and scene.frame.rgb.max() == 40 * scene.ticks


def test_a_network_of_neat_python_plays_the_game_that_is_open(user, tmp_path):
    export_agent(load_agent("xor"), file := tmp_path / "network.json")
    user.start(XOR)
    user.opens(user.drop, str(file))
    assert user.bench.playhead.setup.plays_saved_agent and user.moment.scene.frame.task == "xor"


def test_the_gallery_pictures_gymnasiums_games_and_takes_any_id(user):
    user.bench.workers = 0
    gallery = user.window.tools.choose_game()
    gallery.search.setText("acrobot")
    user.wait(lambda: gallery.cards() and gallery.cards()[0].picture)
    gallery.search.setText("CartPole-v0")
    assert "CartPole-v0" in gymnasium.registry and not gallery.cards()
    user.opens(QTest.keyClick, gallery, Qt.Key.Key_Return)
    assert user.bench.settings.run.game == "CartPole-v0"


def test_a_study_names_a_game_beside_it_once_trusted(neatbench, slide, tmp_path):
    shutil.move(slide, (folder := tmp_path / "study").mkdir() or folder)
    text = 'games = ["slide_game:Slide"]\nagents = ["neat"]\nrepeats = 1\n[settings]\n'
    (file := folder / "s.toml").write_text(text + "training = {generations = 1, tune = 0}\n")
    code, _, said = neatbench("study", file, "--workers", 1)
    assert code == 2 and "--trust" in said and "slide_game" not in sys.modules
    assert neatbench("study", file, "--workers", 1, "--trust")[0] == 0
