"""The engine's short cuts, its limits, and its safety on games that make no sense."""

import os

import numpy as np
import pytest

from core.contracts.game import LOST, RUNNING
from core.errors import NeatbenchError
from core.games.vgdl import analysis
from core.games.vgdl import layout as at
from core.games.vgdl.game import GridGame
from core.games.vgdl.language import MAX_SPRITES
from core.games.vgdl.model import advance, copy_state
from core.games.vgdl.object_sensor import ObjectSensor
from core.games.vgdl.tables import kind_of
from tests.games.vgdl.random_games import random_game


def rules(sprites, interactions=(), head="square_size=10"):
    """A game whose sprites are each placed by their initial, and which only time ends."""
    mapping = [f"{line[0]} > {line.split()[0]}" for line in sprites]
    sections = {"SpriteSet": sprites, "LevelMapping": mapping, "InteractionSet": interactions}
    lines = [f" {name}\n" + "".join(f"  {line}\n" for line in of) for name, of in sections.items()]
    return f"BasicGame {head}\n" + "".join(lines)


def course(game, seed, ticks):
    game.reset(seed)
    sensor, states = ObjectSensor(game), []
    sensor.expect_all()
    for action in np.random.default_rng(seed).integers(len(game.actions), size=ticks).tolist():
        game.step(action)
        states.append((game.all_sprites().tobytes(), game.score, game.outcome, *sensor.read()))
        if game.state[at.POPULATION] > 150:
            break
    return states


def plainly(monkeypatch, *texts):
    """The game with every sprite a record that is updated in every tick."""
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "tile_types", lambda *_: set())
        patch.setattr(analysis, "stray_types", lambda _: (set(), set()))
        return GridGame(*texts)


def test_tiles_and_strays_change_nothing_in_random_games(monkeypatch):
    recalls = 0
    for seed in range(int(os.environ.get("RANDOM_GAMES", 300))):
        game, plain = GridGame(*random_game(seed)), plainly(monkeypatch, *random_game(seed))
        assert course(game, seed, 40) == course(plain, seed, 40), seed
        recalls += game.state[at.RECALL] > 0
    assert recalls > 10


def test_a_stray_is_still_hit_by_what_follows_it_out(monkeypatch):
    sprites = "slow > Missile orientation=RIGHT speed=0.5", "hunter > Chaser stype=beacon"
    beacon = "beacon > Passive orientation=RIGHT speed=3"
    texts = (
        rules([*sprites, beacon], ["slow hunter > killSprite scoreChange=1"]),
        "hA" + " " * 12 + "bs",
    )
    game, strayed = GridGame(*texts), False
    assert course(game, 0, 40) == course(plainly(monkeypatch, *texts), 0, 40)
    assert game.score == 1
    game.reset(0)
    while not game.score:
        game.step(len(game.actions) - 1)
        strayed |= game.state[kind_of(2) + at.STRAYS] > 0
    assert strayed


def test_a_copy_into_rubbish_plays_as_the_original():
    for seed in range(60):
        game = GridGame(*random_game(seed))
        course(game, seed, 5)
        copy = np.full_like(game.state, 1 + seed % 3)  # stamps that later ticks will meet
        copy[at.STAMP] = 0
        copy_state(game.state, copy)
        for _ in range(8):
            if game.state[at.POPULATION] < 150:
                game.step(0)
                advance(game.rules, copy, 0)
        used = slice(at.KEPT, game.state[at.TOP])
        assert (copy[used] == game.state[used]).all(), seed


@pytest.mark.parametrize(
    ("sprite", "interaction"),
    [
        ("fire > SpawnPoint stype=fire", "avatar EOS > stepBack"),
        ("fire > Spreader limit=9", "avatar EOS > stepBack"),
        ("fire > RandomNPC", "fire TIME > cloneSprite timer=1 repeating=True"),
        (
            "fire > Immovable",
            "fire TIME > spawn stype=fire timer=1 repeating=True",
        ),
    ],
)
def test_endless_spawning_stops_at_the_limit(sprite, interaction):
    hunter = "hunter > Chaser stype=fire"
    game = GridGame(rules([sprite, hunter], [interaction]), "A f h")
    for _ in range(30):
        game.step(0)
    assert (
        MAX_SPRITES * 0.5 < len(game.all_sprites()) == game.state[at.POPULATION] <= MAX_SPRITES + 1
    )
    snapshot, future = game.snapshot(), []
    for _ in range(2):
        game.restore(snapshot)
        game.step(0)
        future.append(game.sprite_positions())
    assert future[0] == future[1]


def test_endless_timers_stop_at_their_limit():
    timer = "box avatar > addTimer ftype=killAll stype=wall timer=900 repeat=50"
    game = GridGame(
        rules(["box > Flicker limit=999"], [timer]).replace("b > box", "b > box avatar"), "b"
    )
    for _ in range(100):
        game.step(len(game.actions) - 1)
    assert game.state[at.TIMER_COUNT] == at.MAX_TIMERS


def test_the_fastest_sprites_in_the_largest_world_last_to_the_final_tick():
    sprites = ["rocket > Missile speed=100 orientation=UP", "mole > RandomNPC speed=100"]
    game = GridGame(rules(sprites, ["rocket mole > killBoth"], "square_size=5000"), "Arm")
    while game.outcome == RUNNING:
        game.step(0)
    assert (game.ticks, game.outcome) == (2001, LOST)


def test_a_damaged_or_foreign_snapshot_and_a_wrong_action_are_refused():
    game, other = (GridGame(rules(["box > Passive"]), level) for level in ("Ab", "bA"))
    for snapshot in (b"", game.snapshot()[:-4], other.snapshot()):
        with pytest.raises(NeatbenchError, match="damaged"):
            game.restore(snapshot)
    with pytest.raises(NeatbenchError, match="no action number 5"):
        game.step(5)


@pytest.mark.skipif(not os.environ.get("NUMBA_BOUNDSCHECK"), reason="needs NUMBA_BOUNDSCHECK=1")
def test_bounds_checks_reach_the_engine():
    game = GridGame(rules(["box > Passive"]), "Ab")
    with pytest.raises(IndexError):
        advance(game.rules, game.state[: game.state[at.TOP]].copy()[:-30], 0)


def test_a_game_goes_on_alike_when_its_stamps_begin_again():
    for seed in range(20):
        one, other = GridGame(*random_game(seed)), GridGame(*random_game(seed))
        other.state[at.STAMP] = 2**31 - 4
        assert course(one, seed, 8) == course(other, seed, 8)
