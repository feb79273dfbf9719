"""Every kind of game keeps the same promises."""

import zlib

import numpy as np
import pytest

from core.contracts.game import RUNNING
from core.games.atari.names import PAPER_GAMES
from core.games.vgdl.catalogue import DEMO_GAME, find_grid_game
from tests.games.specs import spec

GAMES = [*PAPER_GAMES, "ALE/AirRaid-v5", "CartPole-v1", "Acrobot-v1", "Taxi-v4", "xor", DEMO_GAME]


def make(name):
    if name != DEMO_GAME:
        return spec(name, max_steps=120).open()
    from core.games.vgdl.game import GridGame

    source = find_grid_game(name, "0")
    return GridGame(source.rules, source.level, name=name)


@pytest.fixture(scope="module", params=GAMES)
def pair(request):
    return make(request.param), make(request.param)


def seen(game):
    parts = (getattr(part, "rgb", part) for part in vars(game.frame()).values())
    frame = [zlib.crc32(np.asarray(part).tobytes()) for part in parts if part is not None]
    return game.ticks, game.score, game.outcome, frame


def play(game, seed, steps):
    trace = [seen(game)]
    for action in np.random.default_rng(seed).integers(len(game.actions), size=steps):
        if game.outcome == RUNNING:
            game.step(int(action))
            trace.append(seen(game))
    return trace


def test_an_episode_follows_from_its_seed_whatever_was_played_before(pair):
    one, other = pair
    other.reset(9)
    play(other, 9, 130)
    for game in pair:
        game.reset(4)
    trace = play(one, 1, 80)
    assert trace == play(other, 1, 80)
    assert trace[0][:3] == (0, 0, RUNNING)
    assert [ticks for ticks, *_ in trace] == list(range(len(trace)))


def test_a_snapshot_goes_on_alike_here_and_in_another_game(pair):
    one, other = pair
    one.reset(5)
    play(one, 2, 40 if one.name.startswith("ALE/") else 2)
    snapshot, future = one.snapshot(), play(one, 3, 60)
    assert len(future) > 2
    other.reset(6)
    for game in pair:
        game.restore(snapshot)
        assert play(game, 3, 60) == future


def test_seeds_matter_and_episodes_end(pair):
    game, traces = pair[0], []
    for seed in (1, 2):
        game.reset(seed)
        traces.append(play(game, 0, 3000))
        assert game.outcome != RUNNING
    assert traces[0] != traces[1] or game.name == "xor"
