"""Games, settings and agents that come from files."""

import shutil
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

from core.execution.agent_file import load_agent
from core.runs.presets import read_values, resolve
from tests.recording.helpers import record
from tests.window.user import HALL, PLAY, XOR, headless
from workbench.model.game_files import editable_copy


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


def test_a_saved_level_reloads_after_a_fork_too(user, own_game):
    user.play_to(2, {"run.game": str(own_game), "run.level": 3, "run.episodes": 0})
    user.scrub(1)
    user.opens(user.press, "F")
    level, other = (own_game.with_stem(f"hall_lvl{number}") for number in (3, 1))
    user.opens(level.write_text, other.read_text())
    assert user.bench.playhead.setup.files["level"] == other.read_text()


def test_a_copy_of_a_bundled_game_is_edited_by_keyboard_and_replaces_nothing(user, home):
    user.play_to(1, PLAY | {"run.game": "vault", "run.level": 2, "rhneat.add_link": 0.25})
    original = user.bench.playhead.setup.files
    assert not user.window.commands["edit_game"].isEnabled()
    user.opens(user.press, "Ctrl+Shift+G")
    editor, folder = user.window.tools.editor, home / "games" / "my_vault"
    assert editor.files == (folder / "my_vault.txt", folder / "my_vault_lvl2.txt")
    assert user.bench.playhead.setup.files == original
    assert user.bench.settings["rhneat.add_link"] == 0.25

    editor.texts[0].insertPlainText("# Mine: Changed.\n")
    user.opens(partial(user.press, "Ctrl+S", window=editor))
    assert user.bench.playhead.setup.title == "Mine"
    user.start(PLAY)
    user.opens(user.click, editor.save_button)
    assert (user.bench.playhead.setup.title, user.bench.settings.run.level) == ("Mine", "2")
    editor.texts[0].insertPlainText("# Not saved.\n")
    user.answer("Cancel")
    assert not user.window.close() and editor.isVisible()
    editor.files[0].write_text(theirs := "# Theirs: From elsewhere.\n" + original["rules"])
    user.answer("Cancel")
    assert not editor.save()
    editor.texts[0].undo()

    user.start(PLAY | {"run.game": "vault"})
    user.opens(user.command, "copy_game")
    assert user.window.tools.editor.files[0].name == "my_vault_2.txt"
    assert (folder / "my_vault.txt").read_text() == theirs
    user.start(XOR)
    assert not user.window.commands["copy_game"].isEnabled()


def test_a_copy_takes_its_images_and_a_level_from_elsewhere(own_game, tmp_path):
    (own_game.parent / "sprites" / "set").mkdir(parents=True)
    for name in ("used", "unused"):
        Image.new("RGB", (8, 8), "red").save(own_game.parent / "sprites" / "set" / f"{name}.png")
    own_game.write_text("BasicGame\n SpriteSet\n  box > Passive img=set/used\n")
    (lone := tmp_path / "lone.txt").write_text("wAw")
    game, level = editable_copy(resolve({"run.game": str(own_game), "run.level": str(lone)}))
    folder = Path(game).parent
    assert level == "4" and (folder / "my_hall_lvl4.txt").read_text() == "wAw"
    assert list(folder.rglob("*.png")) == [folder / "sprites" / "set" / "used.png"]


def test_the_list_of_recordings_has_scores_and_files_from_elsewhere(new_user, tmp_path):
    play = {"run.game": HALL, "run.episodes": 0, "planner.calls": 150}
    first_end = next(m for m in headless(play, 60) if m.scene.outcome >= 0)
    record(tmp_path / "play.neatbench", play, first_end.tick + 1)
    record(tmp_path / "training.neatbench", XOR, 8)
    user = new_user()
    for name in ("play", "training"):
        user.opens(user.drop, tmp_path / f"{name}.neatbench")
    user.window.close()
    (user := new_user()).press("Ctrl+L")
    browser = user.window.tools.browser
    rows = {
        each.path.stem: browser.table.topLevelItem(at) for at, each in enumerate(browser.sessions)
    }
    unseen = [moment.scored.unseen for moment in headless(XOR) if moment.scored][-1]
    assert float(rows["play"].text(1)) == first_end.scene.score != 0
    assert float(rows["training"].text(1)) == pytest.approx(unseen, abs=0.001)
    assert rows["play"].text(5) == "Elsewhere"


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
