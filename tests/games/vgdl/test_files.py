"""Rule and level files as people write them: variants, mistakes, limits and noise."""

import contextlib
import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.contracts.game import WON
from core.errors import NeatbenchError
from core.games.vgdl import language
from core.games.vgdl.game import GridGame
from tests.games.vgdl.random_games import random_game

MANUAL = (Path(__file__).parents[3] / "docs" / "vgdl.md").read_text("utf-8")
RULES, LEVEL = re.findall(r"```text\n(.*?)```", MANUAL, re.DOTALL)[:2]


def load(rules=RULES, level=LEVEL):
    return GridGame(rules, level, rules_file="cave.txt", level_file="cave_lvl0.txt")


def test_the_manuals_game_can_be_won():
    game = load()
    for letter in "RRRDDLLLRRRRRR":
        ways = {action.removeprefix("ACTION_")[0]: n for n, action in enumerate(game.actions)}
        game.step(ways[letter])
    assert (game.outcome, game.score, game.warnings) == (WON, 6, ())


def test_the_manual_has_every_word_of_the_language():
    tables = language.CLASSES, language.EFFECTS, language.TERMINATIONS
    options = {key for table in tables for specs in table.values() for key in specs}
    words = options.union(*tables, language.GAME, language.TIMER, language.TERMINATION)
    assert words - set(re.findall(r"\w+", MANUAL)) == set()


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("    ", "\t"),
        lambda text: text.replace(" > ", "\t>\t"),
        lambda text: text.replace("\n", "  \t\n"),
        lambda text: f"\n\n{text}\n\n\n",
        str.rstrip,
        lambda text: text.replace("True", "true").replace("stepBack", "STEPBACK"),
        lambda text: text.replace("SpriteSet", "spriteset").replace("stype", "SType"),
    ],
)
def test_variants_of_a_file_are_the_same_game(change):
    clean, game = load(), load(change(RULES), change(LEVEL))
    assert game.rules.tobytes() == clean.rules.tobytes() and game.snapshot() == clean.snapshot()


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("Immovable", "Imovable", "Did you mean 'Immovable'"),
        ("collectResource", "colectResource", "Did you mean 'collectResource'"),
        ("scoreChange=1", "scoreChang=1", "Did you mean 'scoreChange'"),
        ("cooldown", "colodown", "Did you mean 'cooldown'"),
        ("square_size", "squaresize", "Did you mean 'square_size'"),
        ("win=True", "wni=True", "Did you mean 'win'"),
        ("SpriteCounter stype", "MultiSpriteCounter stype", "Did you mean 'stype[123]'"),
        ("scoreChange=1", "applyScore=False", "an option of GVGAI that neatbench lacks"),
        ("stepBack", "nothing", "'nothing' belongs to py-vgdl's dialect .* not to GVGAI's"),
        ("killSprite", "changeScore value=1", "py-vgdl's dialect"),
        ("Door", "VGDLSprite", "py-vgdl's dialect"),
        ("SpriteCounter", "ResourceCounter", "py-vgdl's dialect"),
        ("cooldown", "spawnCooldown", "py-vgdl's dialect"),
        ("cooldown=2", "physicstype=GravityPhysics", "continuous physics"),
        ("cooldown=2", "PhysicsType=cont", "continuous physics"),
        ("cooldown", "cooldwn", "Did you mean 'cooldown'"),
        ("avatar bat >", "avatar bta >", "Did you mean 'bat'"),
        ("stype=exit", "stype=exti", "Did you mean 'exit'"),
        ("SpriteCounter", "SpriteCount", "Did you mean 'SpriteCounter'"),
        ("InteractionSet", "Interactions", "Did you mean 'InteractionSet'"),
        ("LEFT", "LFET", "Did you mean 'LEFT'"),
        ("win=True", "win=Ture", "Did you mean 'True'"),
        ("cooldown=2", "cooldown = 2", "key=value, with no spaces"),
        ("cooldown=2", "cooldown=2.5", "a whole number"),
        ("cooldown=2", "speed=nan", "a number from -100 to 100"),
        ("avatar bat >", "avatar bat>", "a space on each side"),
        ("stype=exit", "", "needs stype="),
        ("MovingAvatar", "CarAvatar", "continuous physics"),
        ("cooldown=2", "physicstype=CONT", "continuous physics"),
        ("BasicGame", "BasicGame no_players=2", "two-player"),
    ],
)
def test_a_mistake_names_its_file_and_line(right, wrong, message):
    line = RULES[: RULES.index(right)].count("\n") + 1
    with pytest.raises(NeatbenchError, match=f"^cave.txt, line {line}: .*{message}"):
        load(RULES.replace(right, wrong, 1))


@pytest.mark.parametrize(
    ("level", "message"),
    [
        ("ww\nwa", "no avatar.* line 2, column 2: 'a' .* Did you mean 'A'"),
        ("ww", "no avatar"),
        ("\n \n", "is empty"),
        ("wA\n\nww", "line 2: an empty line"),
        ("A" + "w" * 200, "201 by 1 cells; the limit is 200"),
        ("A" + ("w" * 150 + "\n") * 150, "10,000 sprites"),
        ("A" * 300_000, "200,000 characters"),
    ],
    ids=range(7),
)
def test_a_bad_level_is_refused(level, message):
    with pytest.raises(NeatbenchError, match=f"^cave_lvl0.txt.*{message}"):
        load(level=level)


@pytest.mark.parametrize(
    ("after", "added", "message"),
    [
        ("SpriteSet\n", "".join(f"        s{n} > Passive\n" for n in range(250)), "250 sprite"),
        ("SpriteSet\n", "".join(f"{' ' * n}s{n} >\n" for n in range(8, 50)), "nested"),
        ("InteractionSet\n", "        bat gem > stepBack repeat=2001\n", "2000 interactions"),
        ("InteractionSet\n", "        bat EOS > stepBack\n" * 45, "2000 interactions"),
        ("SpriteSet\n", "#" * 200_000, "200,000 characters"),
    ],
    ids=range(5),
)
def test_rules_past_a_limit_are_refused(after, added, message):
    with pytest.raises(NeatbenchError, match=message):
        load(RULES.replace(after, after + added))


def test_a_line_that_gvgai_would_ignore_gets_a_warning():
    game = load(RULES.replace("        avatar bat", "            avatar bat"))
    assert ["ignored" in warning for warning in game.warnings] == [True]


@pytest.mark.parametrize(
    ("after", "option", "warning"),
    [
        ("BasicGame", "block_size=12", "'block_size' is not an option of BasicGame"),
        ("Door", "physicstype=GridPhysics", "GridPhysics is read as"),
        ("Door", "cost=3", "'cost' is not an option of Door"),
        ("Missile", "limit=3", "'limit' is not an option of Missile"),
        ("collectResource", "resource=gem", "'resource' is not an option of collectResource"),
        ("killSprite", "changeScore=5", "'changeScore' is not an option of killSprite"),
        ("win=True", "bonus=10", "'bonus' is not an option of SpriteCounter"),
    ],
)
def test_an_option_that_gvgai_ignores_gets_a_warning_and_changes_nothing(after, option, warning):
    line = RULES[: RULES.index(after)].count("\n") + 1
    game = load(RULES.replace(after, f"{after} {option}", 1))
    (said,) = game.warnings
    assert said.startswith(f"cave.txt, line {line}: ") and warning in said
    assert game.rules.tobytes() == load().rules.tobytes()


def test_unmapped_characters_are_empty_cells_with_one_warning_each():
    game, spaced = load(level="wwww\nA-G-\nwwww"), load(level="wwww\nA   \nwwww")
    assert game.snapshot() == spaced.snapshot()
    dash, capital = game.warnings
    assert dash.startswith("cave_lvl0.txt, line 2, column 2: '-' is not in the LevelMapping")
    assert capital.endswith("Did you mean 'g'?")


def test_the_dialect_is_named_before_a_lesser_mistake_but_not_for_a_sprites_name():
    with pytest.raises(NeatbenchError, match="py-vgdl's dialect"):
        load(RULES.replace("Door", "Dor").replace("stepBack", "nothing"))
    with pytest.raises(NeatbenchError, match="Did you mean 'Door'"):
        load(RULES.replace("Door", "Dor").replace("floor", "nothing"))


BREAKS = "\n", "\n  ", "\n   ", "\n a > ", "\n  wall > ", "\n  avatar > ", "\n  group > "
WORDS = ">", "=", "EOS", "TIME", "a", "group", "hero", "wall", "avatar", "é", "\0", ""
NOISE = st.sampled_from([*language.CLASSES, *language.EFFECTS, *BREAKS, *WORDS]) | st.builds(
    "{}={}".format,
    st.sampled_from([*language.SPRITE, "stype", "limit", "value", "repeat", "timer", "total"]),
    st.sampled_from(
        ["-1", "0", "1000000", "-100", "1e-9", "inf", "NIL", "hero", "group", "a,b", ","]
    ),
)


@settings(max_examples=int(os.environ.get("RANDOM_GAMES", 300)))
@given(
    st.integers(0, 999), st.lists(st.tuples(st.integers(0, 999), st.booleans(), NOISE), max_size=3)
)
def test_a_garbled_game_is_refused_or_plays(seed, edits):
    rules, level = random_game(seed)
    parts = re.split(r"(?<=\S) (?=\S)", rules)
    for place, replaces, word in edits:
        parts[place % len(parts) : place % len(parts) + replaces] = [word]
    with contextlib.suppress(NeatbenchError):
        game = load(" ".join(parts), level)
        while game.ticks < 8 and len(game.all_sprites()) < 150 and game.outcome < 0:
            game.step(game.ticks % len(game.actions))
        assert len(game.frame().sprites) <= len(game.all_sprites())


@pytest.mark.parametrize(
    ("level", "size"),
    [
        ("wwww  \nwA w \nwwww \n  \n", (4, 3)),
        (" \nA w \n  w \nw w \n", (3, 3)),
        ("w  w\n    \nwA w\n", (4, 3)),
        ("    \n A  \n w w\n \n", (4, 3)),
    ],
)
def test_stray_spaces_do_not_grow_a_level_that_has_empty_cells(level, size):
    game = load(level=level)
    assert (game.width // game.block, game.height // game.block) == size
