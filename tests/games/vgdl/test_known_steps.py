"""Rollouts that look steps up and skip work, against those that play and sense every step."""

import numpy as np
import pytest

from core import resolve, start
from core.games.vgdl.catalogue import PAPER_GAMES
from core.games.vgdl.known_steps import new_tree


def assert_alike(game, ticks, agent="rhneat", **values):
    values |= {"run.game": str(game), "run.agent": agent, "run.seed": 3, "planner.calls": 450}
    quick, slow = (start(resolve(values), workers=0, genomes=False) for _ in range(2))
    slow._model._is_compiled = False
    while quick.tick < ticks and not quick.finished:
        one, other = quick.step().scored, slow.step().scored
        if one or other:
            assert np.array_equal(one.fitness, other.fitness, equal_nan=True)
            assert np.array_equal(one.rollouts.actions, other.rollouts.actions)
            assert np.array_equal(one.rollouts.paths, other.rollouts.paths)


@pytest.mark.parametrize("agent", ["rhneat", "rhea"])
@pytest.mark.parametrize("game", ["starfall", "vault", "pantry", "vigil"])
def test_in_our_games(game, agent):
    assert_alike(game, 12, agent)


def test_with_a_clock():
    assert_alike("vault", 12, **{"rhneat.clock_phases": 3, "rhneat.first_links": 20})


def test_in_the_papers_games(gvgai):
    for name in PAPER_GAMES:
        assert_alike(gvgai / "games" / f"{name}.txt", 12, **{"rhneat.first_links": 12})


def test_where_a_state_is_too_large_to_keep(monkeypatch):
    monkeypatch.setattr("core.games.vgdl.forward_model.new_tree", small_tree(200))
    assert_alike("vault", 4)
    monkeypatch.setattr("core.games.vgdl.forward_model.new_tree", small_tree(3000))
    assert_alike("vault", 4)


def small_tree(words):
    return lambda *shape: new_tree(*shape)._replace(states=np.zeros(words, np.int32))
