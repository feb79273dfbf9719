"""A recording of one's own game runs its module only with the user's consent."""

import sys

import gymnasium
import pytest
from PySide6.QtWidgets import QMessageBox

from core.games.gymnasium.own_module import import_game
from core.games.gymnasium.trust import trust_warning
from tests.recording.helpers import record

MODULE = """
import gymnasium
gymnasium.register("Trusted-v0", "gymnasium.envs.classic_control:CartPoleEnv", max_episode_steps=9)
"""
GAME = "trusted_task:Trusted-v0"
VALUES = {"run.game": GAME, "neat.population": 6, "training.generations": 3, "training.tune": 0}


def forget():
    sys.modules.pop("trusted_task", None)
    gymnasium.registry.pop("Trusted-v0", None)


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    (tmp_path / "trusted_task.py").write_text(MODULE)
    import_game(GAME)
    record(path := tmp_path / "run.neatbench", VALUES, until=2)
    forget()
    sys.path.remove(str(tmp_path))
    yield path
    forget()


def reply(user, text):
    [box] = [box for box in user.window.findChildren(QMessageBox) if box.isVisible()]
    assert "module trusted_task" in box.text() and "trusted_task.py" in box.text()
    assert "trusted_task" not in sys.modules
    user.click(next(button for button in box.buttons() if button.text() == text))


@pytest.mark.parametrize("command", ["fork", "resume"])
def test_the_window_asks_and_then_goes_on(user, session, command):
    user.bench.workers = 0
    user.opens(user.bench.runs.open_recording, session)
    assert not user.notices and user.window.setup_bar.agent.currentData() == "neat"
    user.command(command)
    reply(user, "Cancel")
    user.frames()
    assert not (user.bench.opening or user.bench.live or "trusted_task" in sys.modules)
    user.command(command)
    user.opens(reply, user, "Trust and run")
    user.wait(lambda: user.bench.live.finished)
    user.wait(lambda: user.bench.recording.generations == 3)


def test_another_game_can_be_chosen_without_trusting_this_one(user, session):
    user.opens(user.bench.runs.open_recording, session)
    user.opens(user.bench.runs.choose_game, "xor")
    assert not user.notices and "trusted_task" not in sys.modules


def test_a_command_needs_trust(neatbench, session, tmp_path):
    for command in (
        ["train", "--resume", session, "--workers", 1, "--out", "a.json"],
        ["export", "a.json", "a.dot"],
    ):
        forget()
        code, _, said = neatbench(*command)
        assert code == 2 and "trusted_task.py" in said and "trusted_task" not in sys.modules
        assert neatbench(*command, "--trust")[0] == 0


def test_naming_the_game_is_consent(neatbench, session, monkeypatch):
    monkeypatch.setattr("workbench.shell.app.launch", lambda settings, _: settings.run.game != GAME)
    assert neatbench("--game", GAME)[0] == 0
    forget()
    assert "takes a trained agent" in neatbench("play", GAME)[2]


def test_no_package_runs_before_the_answer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "outer/inner").mkdir(parents=True)
    files = [tmp_path / "outer/__init__.py", tmp_path / "outer/inner/task.py"]
    for file in files:
        file.write_text("raise SystemExit")
    warning = trust_warning("outer.inner.task:A-v0")
    assert all(str(file) in warning for file in files) and "outer" not in sys.modules
    assert str(files[1]) in trust_warning("outer/inner/task.py:A-v0")
