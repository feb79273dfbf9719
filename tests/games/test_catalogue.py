import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from core.errors import NeatbenchError
from core.games.vgdl import catalogue
from core.games.vgdl.catalogue import (
    add_folder,
    added_folders,
    entries,
    find_grid_game,
    remove_folder,
)
from core.games.vgdl.environment import GridEnvironment
from tests.games.specs import spec
from workbench.cli import app

RULES = """\
# Walk: Reach the door.
BasicGame
    SpriteSet
        door > Door
    LevelMapping
        d > door
    InteractionSet
        door avatar > killSprite
    TerminationSet
        SpriteCounter stype=door win=True
"""
LEVEL = "wwww\nwAdw\nwwww\n"


def write_game(folder, name="walk", rules=RULES, levels=(0,)):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.txt").write_text(rules)
    for number in levels:
        (folder / f"{name}_lvl{number}.txt").write_text(LEVEL)
    return folder / f"{name}.txt"


def group(name):
    return {entry.name: entry for entry in entries() if entry.group.name == name}


def command(*words):
    return CliRunner().invoke(app, ["games", *map(str, words)], catch_exceptions=False).stdout


def test_a_fresh_install_has_six_games_and_lacks_the_papers():
    bundled = group("bundled")
    assert len(bundled) == 6
    assert next(iter(bundled)) == catalogue.DEMO_GAME
    assert all(game.levels == (0, 1, 2, 3, 4) and game.description for game in bundled.values())
    assert len(group("missing")) == 20
    with pytest.raises(NeatbenchError, match=r"git clone .* neatbench games add GVGAI"):
        find_grid_game("Aliens")


def test_added_games_are_found_by_name_in_any_case(tmp_path):
    write_game(tmp_path, levels=(10, 2, 0))
    assert add_folder(tmp_path).names == ("walk",)
    source = find_grid_game(" WALK ", "2")
    assert (source.name, source.title, source.levels) == ("walk", "Walk", (0, 2, 10))
    assert source.level_file.name == "walk_lvl2.txt"
    assert group("added")["walk"].description == "Reach the door."


def test_gvgais_games_replace_the_missing_ones(gvgai):
    added = add_folder(gvgai)
    assert (len(added.names), added.refused) == (110, {})
    assert not group("missing")
    assert group("added")["camelRace"].title == "Camel Race"


def test_a_checkout_gives_its_images_and_its_other_games_are_refused_by_name(tmp_path):
    write_game(tmp_path / "examples" / "gridphysics")
    write_game(tmp_path / "examples" / "contphysics", "lander")
    write_game(tmp_path / "examples" / "2player", "duel")
    (tmp_path / "sprites").mkdir()
    assert set(add_folder(tmp_path).refused) == {"lander", "duel"}
    assert find_grid_game("walk").sprites == tmp_path / "sprites"
    for name, kind in (("Lander", "continuous-physics"), ("duel", "two-player")):
        with pytest.raises(NeatbenchError, match=f"{name.lower()} is a {kind} game"):
            find_grid_game(name)


@pytest.mark.parametrize("given", [".", "gym_gvgai", "gym_gvgai/envs", "gym_gvgai/envs/games"])
def test_a_gym_checkout_gives_its_images_and_every_version_of_a_game(tmp_path, given):
    envs = tmp_path / "gym_gvgai" / "envs"
    files = [write_game(envs / "games" / f"walk_v{version}") for version in range(4)]
    write_game(envs / "gvgai" / "examples" / "gridphysics", "older")
    (envs / "gvgai" / "sprites").mkdir()
    assert command("add", tmp_path / given).startswith("Added 4 games from 4 folders in ")
    sources = [find_grid_game(name) for name in group("added")]
    assert [source.name for source in sources] == ["walk", "walk_v1", "walk_v2", "walk_v3"]
    assert [source.rules_file for source in sources] == files
    assert [source.title for source in sources[:2]] == ["Walk", "Walk (v1)"]
    assert {source.sprites for source in sources} == {envs / "gvgai" / "sprites"}


def test_no_game_of_an_added_folder_is_hidden_without_a_word(tmp_path):
    _, second, third = (write_game(tmp_path / place) for place in ("a/x", "a/y", "b/x"))
    added = add_folder(tmp_path)
    assert added.names == ("walk", "walk_y")
    assert find_grid_game("walk_y").rules_file == second
    assert "by its path" in added.refused[str(third)]


def test_a_levels_warnings_are_one_short_notice(tmp_path):
    file = write_game(tmp_path)
    assert find_grid_game(file).notices() == ()
    (tmp_path / "walk_lvl0.txt").write_text("Ad1234567")
    (notice,) = find_grid_game(file).notices()
    assert notice.startswith("walk_lvl0.txt, line 1, column 3: '1' is not in the LevelMapping")
    assert notice.splitlines()[4:] == ["There are 3 more warnings."]


def test_a_play_and_a_training_pass_on_a_games_warnings(neatbench, tmp_path):
    file = write_game(tmp_path, rules=RULES.replace("BasicGame", "BasicGame block_size=9"))
    (tmp_path / "walk_lvl0.txt").write_text("wwww\nwAd-\nwwww\n")
    code, _, said = neatbench("play", *add_folder(tmp_path).names, "--ticks", 1)
    assert code == 0
    (notice,) = spec(file).notices()
    for text in (said, notice):
        assert "'block_size' is not an option" in text and "'-' is not in" in text


def test_a_broken_game_is_named_and_hides_no_other(tmp_path):
    write_game(tmp_path)
    write_game(tmp_path, "typo", RULES.replace("Door", "Dor"))
    write_game(tmp_path, "wide").write_text(RULES, "utf-16")
    write_game(tmp_path, "Thaw")
    added = add_folder(tmp_path)
    assert added.names == ("walk",)
    assert "line 4" in added.refused["typo"]
    assert "UTF-8" in group("added")["wide"].problem
    assert "bundled" in added.refused["Thaw"]
    assert find_grid_game("thaw").title == "Thaw"


def test_the_latest_folder_wins_and_folders_can_be_forgotten(tmp_path):
    first, second = write_game(tmp_path / "a"), write_game(tmp_path / "b")
    for file in (first, second, first):
        add_folder(file.parent)
        assert find_grid_game("walk").rules_file == file
    assert remove_folder(first.parent) == [first.parent]
    assert first.exists()
    assert find_grid_game("walk").rules_file == second
    shutil.rmtree(second.parent)
    assert not group("added")
    assert "which is gone" in command()


def test_a_refused_folder_changes_nothing(tmp_path):
    add_folder(write_game(tmp_path / "good").parent)
    write_game(tmp_path / "two", rules=RULES.replace("BasicGame", "BasicGame no_players=2"))
    (tmp_path / "empty").mkdir()
    for name, cause in (("two", "two-player"), ("empty", "no games"), ("x" * 999, "no folder")):
        with pytest.raises(NeatbenchError, match=cause):
            add_folder(tmp_path / name)
    assert added_folders() == [tmp_path / "good"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
    ],
)
def test_files_as_users_save_them_read_the_same(tmp_path, saved):
    folder = tmp_path / "my [gämes]"
    folder.mkdir()
    (folder / "Walk.TXT").write_bytes(saved(RULES).encode())
    (folder / "walk_LVL0.txt").write_bytes(saved(LEVEL).encode())
    add_folder(folder)
    for game in ("walk", folder / "Walk.TXT"):
        source = find_grid_game(game)
        assert (source.title, source.rules, source.level) == ("Walk", RULES, LEVEL)


def test_mistakes_name_their_cause(tmp_path):
    bare, huge = write_game(tmp_path, "bare", levels=()), write_game(tmp_path, "huge")
    huge.write_text("#" * (catalogue.MAX_FILE_BYTES + 1))
    for game, level, cause in [
        ("starfal", 0, "Did you mean 'starfall'"),
        ("starfall", 5, "Its levels are 0, 1, 2, 3, 4"),
        ("starfall", tmp_path / "none.txt", "Cannot read .*none.txt"),
        (bare, 0, "Put bare_lvl0.txt beside"),
        (huge, 0, "larger than"),
        (tmp_path / "huge_lvl0.txt", 0, "is a level. Its game is huge.txt"),
    ]:
        with pytest.raises(NeatbenchError, match=cause):
            find_grid_game(game, level)


def test_a_name_may_begin_with_a_tilde_that_is_no_home(tmp_path, monkeypatch):
    write_game(tmp_path / "~old games")
    monkeypatch.chdir(tmp_path)
    assert find_grid_game("~old games/walk.txt", "~old games/walk_lvl0.txt").level == LEVEL
    assert add_folder("~old games").names == ("walk",)
    assert remove_folder("~old games") == [tmp_path / "~old games"]


def test_the_stored_list_of_folders(home):
    file = home / "games.json"
    shutil.copy(Path(__file__).parent / "data" / "games-v1.json", file)
    assert added_folders() == [Path("/games/first"), Path("/games/second")]
    for text, cause in (('{"format_version": 2}', "newer"), ("[1", "damaged"), ("[]", "damaged")):
        file.write_text(text)
        with pytest.raises(NeatbenchError, match=cause):
            entries()


def test_the_command_lists_adds_and_removes(tmp_path):
    write_game(tmp_path)
    assert catalogue.GET_GVGAI in command()
    assert json.loads(command("add", tmp_path, "--json"))["added"] == ["walk"]
    listing = json.loads(command("--json"))
    assert [game["name"] for game in listing["games"]][-1] == "walk"
    assert listing["atari"][0] == "ALE/Asteroids-v5"
    assert "ALE/Pong-v5" in listing["atari"]
    assert "Reach the door." in command()
    assert json.loads(command("--json", "remove", tmp_path)) == {"removed": [str(tmp_path)]}
    assert command("add", tmp_path).startswith("Added 1 game from")


def test_a_study_and_an_environment_pass_on_a_games_warnings(neatbench, tmp_path):
    file = write_game(tmp_path, rules=RULES.replace("BasicGame", "BasicGame block_size=9"))
    with pytest.warns(UserWarning, match="block_size"):
        GridEnvironment(file)
    study = tmp_path / "mine.toml"
    study.write_text('games = ["walk.txt"]\nagents = ["random"]\nrepeats = 1\n')
    code, _, said = neatbench("study", study, "--workers", 1, "--out", tmp_path / "out")
    assert code == 0 and said.count("'block_size' is not an option") == 1
