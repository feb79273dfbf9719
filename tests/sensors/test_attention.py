import numpy as np
import pytest

from core.errors import NeatbenchError
from core.games.atari.game import AtariGame
from core.games.atari.names import PAPER_GAMES
from core.games.atari.settings import AtariSettings
from core.sensors.attention import Attention
from core.sensors.settings import AttentionSettings
from tests.sensors.dense import dense_importance
from tests.sensors.untrained import first_parameters

PAPER = AttentionSettings()


def pictures(name, steps):
    game, rng = AtariGame(name, AtariSettings()), np.random.default_rng(0)
    for _ in range(steps):
        game.step(int(rng.integers(len(game.actions))))
        yield game.observe()


def check(attention, settings, picture, parameters, tolerance):
    exact = dense_importance(settings, picture, parameters)
    assert np.allclose(attention.importance, exact, rtol=tolerance, atol=1e-6)
    top = np.sort(exact)[::-1][: settings.patches]
    assert np.allclose(exact[attention.patches], top, rtol=tolerance, atol=1e-6)


@pytest.mark.parametrize("name", PAPER_GAMES)
def test_it_equals_the_dense_formula_and_forgets_earlier_frames(name):
    first = first_parameters(PAPER, 1)
    trained = first + np.random.default_rng(2).normal(0, 0.5, len(first))  # scores that overflow
    cases = [(Attention(PAPER, (210, 160), each), each) for each in (first, trained)]
    for step, picture in enumerate(pictures(name, 150)):
        for attention, parameters in cases:
            inputs = attention.sense(picture)
            if step % 60 == 29:
                check(attention, PAPER, picture, parameters, 1e-5 if parameters is first else 1e-3)
                fresh = Attention(PAPER, picture.shape, parameters)
                assert (fresh.sense(picture) == inputs).all()
                assert (fresh.importance == attention.importance).all()


@pytest.mark.parametrize(("size", "stride", "dimensions"), [(7, 4, 1), (3, 9, 6), (16, 3, 16)])
def test_other_shapes_equal_the_dense_formula(size, stride, dimensions):
    settings = AttentionSettings(patch_size=size, stride=stride, dimensions=dimensions, patches=5)
    rng = np.random.default_rng(size)
    parameters = rng.normal(0, 0.3, settings.parameter_count)
    picture = rng.integers(2**24, size=(45, 38)).astype(np.uint32)
    attention = Attention(settings, picture.shape, parameters)
    for _ in range(4):
        picture[rng.integers(45), rng.integers(38)] = rng.integers(2**24)
        attention.sense(picture)
        check(attention, settings, picture, parameters, 1e-4)


def test_the_lowest_patch_wins_a_tie_and_inputs_are_centres():
    attention = Attention(PAPER, (210, 160), first_parameters(PAPER, 0))
    inputs = attention.sense(np.zeros((210, 160), np.uint32))
    assert (PAPER.parameter_count, attention.grid) == (2408, (41, 31))
    assert attention.patches.tolist() == list(range(10))
    assert inputs.tolist() == [v for n in range(10) for v in (5 / 210, (5 + 5 * n) / 160)] + [1]


def test_more_patches_than_the_picture_has_are_refused():
    settings = AttentionSettings(patches=31, patch_size=32, stride=32)
    with pytest.raises(NeatbenchError, match="has only 30"):
        Attention(settings, (210, 160), first_parameters(settings, 0))
