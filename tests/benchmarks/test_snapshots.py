"""Which Atari games do not go on alike from a snapshot. This is the source of `INEXACT`."""

import numpy as np
import pytest

from core.contracts.game import RUNNING
from core.games.atari.game import INEXACT, AtariGame
from core.games.atari.names import atari_roms
from core.games.atari.settings import AtariSettings

RESTORES = 12


def play(game, seed, steps):
    trace = []
    for action in np.random.default_rng(seed).integers(len(game.actions), size=steps).tolist():
        if game.outcome == RUNNING:
            game.step(action)
            trace.append((game.score, game._ale.getRAM().tobytes(), game.observe().tobytes()))
    return trace


def count_divergences(name, restores):
    """Restores the start, and states along random play, in an emulator with another past."""
    one, other = AtariGame(name, AtariSettings()), AtariGame(name, AtariSettings())
    start, opening, diverged = one.snapshot(), play(one, 0, 20), 0
    for turn in range(1, restores + 1):
        play(one, turn, 50)
        if one.outcome != RUNNING:
            one.restore(start)
        other.restore(one.snapshot())
        diverged += play(one, 1000 + turn, 25) != play(other, 1000 + turn, 25)
        play(other, 2000 + turn, turn % 16)
        other.restore(start)
        diverged += play(other, 0, 20) != opening
    return diverged


@pytest.mark.parametrize("name", atari_roms())
def test_only_the_listed_games_diverge(name):
    assert bool(count_divergences(name, RESTORES)) == (atari_roms()[name] in INEXACT)
