"""The welcome page."""

import json
import shutil
from pathlib import Path

import psutil

from assets import ASSETS
from core.execution.agent_file import load_agent
from core.methods.ae_neat.autoencoder import Autoencoder
from core.recording import sessions
from core.runs.presets import resolve
from core.runs.start import start
from tests.window.user import HALL
from workbench.model import examples


def welcomed(user):
    user.press("Ctrl+0")
    user.wait(user.window.welcome.entries)
    return user.window.welcome.entries()


def test_it_does_no_work_until_it_is_seen_and_a_run_is_on_show(user):
    before = psutil.Process().children()
    user.frames()
    assert user.window.welcome.entries() == {}
    entries = welcomed(user)
    user.frames()
    assert psutil.Process().children() == before
    user.opens(user.click, entries["A run of Starfall"])
    assert user.bench.recording.path == sessions.sample("play")
    pictured = [entry.picture for entry in entries.values() if entry.picture.isVisible()]
    assert len(pictured) == len(examples.of_methods()) + len(
        list((ASSETS / "agents").glob("*.json"))
    )
    user.wait(lambda: not any(picture.pixmap().isNull() for picture in pictured))
    assert psutil.Process().children() == before


def test_one_click_starts_each_example_and_each_bundled_agent(user):
    entries = welcomed(user)
    for offer in [*examples.of_methods(), *examples.bundled_agents()]:
        example = offer.example
        user.opens(user.click, entries[example.title])
        assert user.bench.settings.run.game == example.game
        assert user.window.setup_bar.preset.currentText() == example.preset
        if user.bench.settings.method is None:
            user.wait(lambda: user.moment.decision)
            assert user.moment.decision.activations is not None
            scene, sensor = user.moment.scene, load_agent(offer.agent).sensor
            is_encoded = isinstance(sensor, Autoencoder)
            assert (scene.sight is None) == (sensor is None or is_encoded)
            assert (scene.reconstruction is not None) == is_encoded
    assert [card for card in user.window.notices.cards if card.notice.kind != "info"] == []


def test_the_example_that_says_its_networks_rate_moves_shows_them():
    example = examples.of_methods()[1]
    with start(example.settings()) as run:
        assert run.setup.rates_moves and run.step().scored.genomes
    assert "rate each move" in example.example.meaning


def test_agents_are_found_by_listing(tmp_path, monkeypatch):
    (folder := tmp_path / "agents").mkdir()
    shutil.copy(ASSETS / "agents" / "xor.json", folder / "another.json")
    shutil.copy(Path(__file__).parents[1] / "execution" / "data" / "agent-v1.json", folder)
    monkeypatch.setattr(examples, "ASSETS", tmp_path)
    atari, xor = examples.bundled_agents()
    assert atari.example.game == json.loads((folder / "agent-v1.json").read_text())["game"]
    assert xor.settings().run.agent == str(folder / "another.json")


def test_recent_files_are_listed_at_the_next_start_while_they_exist(new_user, tmp_path):
    user, gone = new_user(), tmp_path / "gone.toml"
    gone.write_text("[rhneat]\npopulation = 12\n")
    for file in (HALL, gone, sessions.sample("play"), HALL):
        user.opens(user.drop, file)
    user.command("keep", "<b>Ünï & co</b>")
    assert user.window.files.recent[1:] == [Path(HALL), gone]
    user.window.close()
    gone.unlink()
    entries = welcomed(user := new_user())
    assert list(entries)[:3] == ["<b>Ünï & co</b>", "hall.txt", "rhNEAT plays Starfall"]
    user.opens(user.click, entries["hall.txt"])
    assert user.bench.settings.run == resolve({"run.game": HALL}).run
    assert user.window.files.recent[0] == Path(HALL)
