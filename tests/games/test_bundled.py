"""The bundled games: every level can be won, and the rules are as the docs tell them."""

import random
import tomllib

import numpy as np
import pytest

from core.contracts.game import LOST, RUNNING, WON
from core.games.vgdl.catalogue import DEMO_GAME, entries, find_grid_game
from core.games.vgdl.game import GridGame
from core.runs.presets import resolve
from core.runs.start import start as start_run
from tests.games.solve import SEARCHES, WINS, spelling, start

LEVELS = [(name, level) for name in SEARCHES for level in range(5)]


def play(game, actions):
    for letter in actions:
        assert game.outcome == RUNNING
        game.step(spelling(game).index(letter))
    return game


def sketch(name, *rows):
    return GridGame(find_grid_game(name).rules, "\n".join(rows))


def cells(game, kind):
    return [(x / game.block, y / game.block) for x, y in game.sprite_positions().get(kind, [])]


def test_every_bundled_game_is_checked_here():
    assert {each.name for each in entries() if each.group.name == "bundled"} == set(SEARCHES)


@pytest.mark.parametrize(("name", "level"), LEVELS)
def test_a_level_can_be_won_but_not_by_chance_or_by_waiting(name, level):
    game, lot = start(name, level), random.Random(level)
    assert not game.warnings
    assert play(game, tomllib.loads(WINS.read_text())[name][level]).outcome == WON
    for actions in (".", spelling(game)):
        game.reset(1)
        while game.outcome == RUNNING:
            play(game, lot.choice(actions))
        assert game.outcome == LOST and game.ticks <= 801


def test_a_meteor_breaks_into_two_shards_that_must_be_shot_too():
    game = play(sketch("starfall", *["......"] * 3, "A....L", *["......"] * 3), "*...")
    assert [len(cells(game, kind)) for kind in ("meteorLeft", "shardUp", "shardDown")] == [0, 1, 1]
    assert (game.outcome, game.score) == (RUNNING, 2)


def test_a_thief_takes_cheese_home_unless_it_is_caught():
    rows = ("wwwwwwwwwww", "wO..c.....w", "w.........w", "w...A....cw", "wwwwwwwwwww")
    game = sketch("pantry", *rows)
    while not cells(game, "thief"):
        play(game, ".")
    assert len(cells(game, "cheese")) == 1
    stolen = game.snapshot()
    assert play(game, "." * 12).score == -3
    game.restore(stolen)
    assert play(game, "LUU").score == 2 and len(cells(game, "cheese")) == 2


def test_a_key_opens_one_gate_of_its_colour():
    game = play(sketch("vault", "wwwwwwww", "wBAgGGXw", "wwwwwwww"), "RLLRRRR")
    assert cells(game, "avatar") == [(4, 1)]
    assert cells(game, "goldGate") == [(5, 1)] and cells(game, "blueGate") == [(1, 1)]


@pytest.mark.parametrize(
    ("row", "blocks", "avatar"),
    [("wAi....w", [6], 2), ("wAi..i.w", [4, 5], 2), ("wAii...w", [2, 3], 1), ("wAiT...w", [2], 1)],
)
def test_ice_slides_until_it_hits_something(row, blocks, avatar):
    game = play(sketch("thaw", "wwwwwwww", row, "w.....Fw", "wwwwwwww"), "R.......")
    assert sorted(x for x, _ in cells(game, "ice")) == blocks
    assert cells(game, "avatar") == [(avatar, 1)]


def test_the_flag_counts_only_after_both_buoys():
    game = play(sketch("regatta", "AbFb......", "R........."), "RRR")
    assert (game.outcome, game.score) == (RUNNING, 0)
    assert (play(game, "L").outcome, game.score) == (WON, 1)


def test_a_log_feeds_the_fire_and_its_stump_gives_another():
    assert play(sketch("vigil", "lAF"), "." * 122).outcome == LOST
    game = play(sketch("vigil", "lAF"), "L" + "." * 50 + "RR" + "." * 40)
    assert cells(game, "stump") == [(0, 0)] and cells(game, "flame") and game.score == 4
    assert cells(play(game, "." * 60), "log") == [(0, 0)] and not cells(game, "flame")


def watch_demo(seed):
    """The last scene, and for each tick the species, and the player's links and hidden nodes."""
    ticks = []
    with start_run(resolve({"run.game": DEMO_GAME, "run.seed": seed}, "demo")) as run:
        while not run.finished:
            if (moment := run.step()).decision:
                genome = moment.decision.genome
                hidden = len(genome.nodes) - genome.head["inputs"] - genome.head["outputs"]
                species = len(set(moment.population.species))
                ticks.append((species, genome.links["enabled"].sum(), hidden))
    return moment.scene, np.array(ticks)


@pytest.mark.parametrize("seed", [0, 1])
def test_the_demo_wins_with_several_species_and_small_networks(seed):
    end, ticks = watch_demo(seed)
    assert end.outcome == WON and end.ticks > 150
    species, links, _ = np.median(ticks, axis=0)
    assert 3 <= species <= 8 and 5 <= links <= 19
