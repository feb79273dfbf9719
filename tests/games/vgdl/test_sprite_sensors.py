"""The sensors of sprite types and of cells, against lists of all sprites."""

import numpy as np
import pytest

from core.games.vgdl import layout as at
from core.games.vgdl.cell_sensor import sense_cells
from core.games.vgdl.compile_types import category_of
from tests.games.specs import spec

GAMES = "pantry", "starfall", "vault", "regatta", "thaw", "vigil"


def played(name):
    """The game after each of some random actions, with its sprites' offsets from the avatar."""
    game, random = spec(name).open(), np.random.default_rng(0)
    for tick in range(150):
        if game.outcome != -1:
            game.reset(tick)
        state = (engine := game._game).state
        sprites = engine.all_sprites()
        avatar = state[state[at.PLAYER] + at.X], state[state[at.PLAYER] + at.Y]
        kinds = [engine.description.types[each] for each in sprites[:, 0]]
        yield game, engine, kinds, (sprites[:, 1:3] - avatar) / engine.block
        game.step(int(random.integers(len(game.actions))))


@pytest.mark.parametrize("name", GAMES)
def test_the_nearest_of_each_type(name):
    types = spec(name).sprite_types
    for game, _, kinds, offsets in played(name):
        read = dict(zip(game.sprite_names, game.observe_sprites(), strict=True))
        for each in types:
            own = offsets[[kind.name == each for kind in kinds]]
            cells = np.hypot(*own.T)
            assert read[f"{each} closeness"] == pytest.approx(1 / (1 + cells.min(initial=np.inf)))
            way = own[cells.argmin()] / (cells.min() or 1) if len(own) else (0, 0)
            assert (read[f"to {each} x"], read[f"to {each} y"]) == pytest.approx(tuple(way))


@pytest.mark.parametrize("name", GAMES)
def test_the_cells_around_the_avatar(name):
    cells, seen = np.ones((7, 7, 6), bool), 0
    for _, engine, kinds, offsets in played(name):
        expected = np.zeros((7, 7, 5), bool)
        for kind, (x, y) in zip(kinds, np.floor(offsets + 3.5).astype(int), strict=True):
            if (category := category_of(kind)) is not None and 0 <= x < 7 and 0 <= y < 7:
                expected[y, x, category] = True
        sense_cells(engine.rules, engine.state, cells)
        seen += cells.sum()
        cells[..., at.MOVABLE] |= cells[..., at.FROM_AVATAR]  # a list does not say who made one
        assert np.array_equal(cells[..., :5], expected)
    assert seen
