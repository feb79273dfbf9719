import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core.contracts.game import GridFrame, Look
from core.contracts.grid_picture import BACKDROP, draw

BLOCK, COLUMNS, ROWS, TILE = 10, 4, 3, 4
TILES = np.random.default_rng(0).integers(256, size=(3, 5, TILE, TILE, 4), dtype=np.uint8)
TILES[0, ..., 3] = 255
TILES[1, :, :2, :, 3] = 0
LOOK = Look(COLUMNS * BLOCK, ROWS * BLOCK, BLOCK, ("solid", "holed", "glassy"), TILES)

places = st.integers(-1, 4).map(lambda cell: cell * BLOCK) | st.integers(-25, 55)
sprites = st.lists(st.tuples(st.integers(0, 2), places, places, st.integers(-1, 3)), max_size=25)


def slow_draw(listed, side):
    picture = np.full((ROWS * side, COLUMNS * side, 3), BACKDROP, float)
    for kind, x, y, facing in listed:
        fine = TILES[kind, facing].repeat(side, 0).repeat(side, 1) / [1, 1, 1, 255]
        for row, column in np.ndindex(side, side):
            top, left = y * side // BLOCK + row, x * side // BLOCK + column
            if 0 <= top < ROWS * side and 0 <= left < COLUMNS * side:
                area = fine[row * TILE :, column * TILE :][:TILE, :TILE].reshape(-1, 4)
                under = picture[top, left] * (1 - area[:, 3].mean())
                picture[top, left] = under + (area[:, :3] * area[:, 3:]).mean(axis=0)
    return picture


@given(sprites, st.sampled_from([1, 3, 4, 6]))
def test_drawing_matches_painting_sprite_by_sprite(listed, side):
    picture = draw(GridFrame(np.array(listed, np.int32).reshape(-1, 4)), LOOK, side)
    np.testing.assert_allclose(picture, slow_draw(listed, side), atol=2.5)


def test_whole_multiples_repeat_pixels_exactly():
    picture = draw(GridFrame(np.array([[0, 0, 0, 2]], np.int32)), LOOK, 3 * TILE)
    assert np.array_equal(picture[:12, :12], TILES[0, 2, ..., :3].repeat(3, 0).repeat(3, 1))
    assert (picture[12:] == BACKDROP).all()
