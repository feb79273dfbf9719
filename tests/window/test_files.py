"""Games, settings and agents that come from files."""

import shutil
from pathlib import Path

import pytest

from core.execution.agent_file import load_agent
from core.runs.presets import read_values
from tests.window.user import HALL, XOR, headless


@pytest.fixture
def own_game(tmp_path):
    folder = tmp_path / "mes jeux é"
    folder.mkdir()
    for file in Path(HALL).parent.glob("hall*.txt"):
        shutil.copy(file, folder)
    return folder / "hall.txt"


def test_a_dropped_game_reloads_when_saved_and_a_mistake_is_named(user, own_game):
    user.opens(user.drop, own_game)
    user.wait(lambda: user.bench.recording.ticks)
    rules = own_game.read_text()
    own_game.write_text(rules.replace("killSprite", "kilSprite", 1))
    user.wait(lambda: user.notices)
    assert "hall.txt" in user.notices[0] and "killSprite" in user.notices[0]
    assert user.bench.live is not None

    draft = own_game.with_suffix(".tmp")  # as editors save: a new file takes the old one's place
    draft.write_text("# Lobby: Renamed.\n" + rules)
    user.opens(draft.replace, own_game)
    assert user.bench.playhead.setup.title == "Lobby"
    assert user.notices == ["The game was saved, and is reloaded."]


def test_a_dropped_level_plays_in_its_own_game_or_else_in_the_one_on_show(user, own_game, tmp_path):
    user.opens(user.drop, own_game.with_stem("hall_lvl2"))
    assert (user.bench.settings.run.game, user.bench.settings.run.level) == (str(own_game), "2")
    lone = Path(shutil.copy(own_game.with_stem("hall_lvl1"), tmp_path / "mine_lvl0.txt"))
    user.opens(user.drop, lone)
    assert user.bench.playhead.setup.files["level"] == lone.read_text()


def test_a_dropped_folder_adds_its_games(user, own_game):
    user.drop(own_game.parent)
    [card] = user.window.tools.gallery.cards()[:1]
    user.opens(user.click, card)
    assert user.bench.settings.run.game == "hall"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("run.neatbench", b"text", "is not a neatbench recording"),
        ("settings.toml", b"[rhneat]\ntreshold = 2", "Did you mean 'rhneat.threshold'?"),
        ("agent.json", b"{}", "not an agent's file"),
        ("photo.png", b"\x89PNG\xff", "photo.png"),
    ],
)
def test_a_bad_file_is_a_notice_and_the_run_stays(user, tmp_path, name, content, cause):
    user.play_to(1)
    playhead, settings = user.bench.playhead, user.bench.settings
    (tmp_path / name).write_bytes(content)
    user.drop(tmp_path / name)
    user.wait(lambda: user.notices)
    assert cause in user.notices[0] and "went wrong" not in user.notices[0]
    assert (user.bench.playhead, user.bench.settings) == (playhead, settings)


def test_settings_are_saved_and_loaded_as_toml(user, tmp_path):
    user.play_to(1)
    user.set("rhneat.threshold", "2.5")
    saved = user.bench.settings
    user.command("save_settings", tmp_path / "mine")
    assert read_values(tmp_path / "mine.toml")["rhneat.threshold"] == 2.5
    user.start(XOR)
    user.opens(user.command, "load_settings", tmp_path / "mine.toml")
    assert user.bench.settings == saved

    (tmp_path / "part.toml").write_bytes(b"\xef\xbb\xbf[rhneat]\r\npopulation = 12\r\n")
    user.opens(user.drop, tmp_path / "part.toml")
    assert (user.bench.settings.run, user.bench.settings["rhneat.population"]) == (saved.run, 12)


def test_the_champion_on_show_is_saved_and_can_be_watched(user, tmp_path):
    user.start(XOR)
    user.wait(lambda: user.state == "Finished")
    scores = [moment.scored.unseen for moment in headless(XOR) if moment.scored]
    user.command("save_agent", tmp_path / "last")
    user.scrub(0)
    user.command("save_agent", tmp_path / "first")
    user.wait((tmp_path / "first.json").exists)
    agents = [load_agent(tmp_path / f"{name}.json") for name in ("first", "last")]
    assert [agent.origin["unseen_score"] for agent in agents] == [scores[0], scores[-1]]

    user.answer(tmp_path / "last.json")
    user.opens(user.choose, user.window.setup_bar.agent, "From a file…")
    user.wait(lambda: user.bench.recording.ticks > 4)
    assert user.bench.recording.tick_table()["score"][3] == pytest.approx(scores[-1])
    assert user.window.setup_bar.agent.currentText() == "last"
