"""Lines and ways, in pictures drawn by hand."""

import networkx
import numpy as np
import pytest

from core.sensors import walls
from core.sensors.zones import LANE_EDGES, OFFSET_UNIT, REACH_EDGES, ZONES, fill_zones

WALL, PLAYER, MOVER = 200 << 16, 255, 255 << 8
SIZE, STRIDE = 10, 5


def read(things, wall=None):
    """Things are y, x, height and width; the first is the player. Returns the line and the way."""
    picture = np.zeros((120, 120), np.uint32)
    if wall:
        picture[wall] = WALL
    for rank, (y, x, high, wide) in enumerate(things):
        top, left = y - high // 2, x - wide // 2
        picture[top : top + high, left : left + wide] = MOVER if rank else PLAYER
    places, out = (np.array(things, float)[:, :2] - SIZE // 2) / STRIDE, np.zeros(5)
    walls.read_walls(picture, 0, places, SIZE, STRIDE, out)
    assert out[4] == out[:2].any()
    return out[:2].tolist(), out[2:4].tolist()


def test_a_thing_is_in_line_unless_a_wall_is_between():
    things = [(60, 20, 6, 6), (60, 100, 6, 6)]
    assert read(things) == ([0, 1], [0, 0])
    line, way = read(things, np.s_[40:120, 58:62])
    assert line == [0, 0] and way[0] == -1  # the gap is above


def test_the_player_leaves_the_path_of_a_shot_before_it_aims():
    things = [(60, 20, 6, 6), (60, 100, 6, 6)]
    line, way = read([*things, (60, 60, 1, 6)])
    assert line == [0, 0] and way[0] != 0
    assert read([*things, (20, 60, 1, 6)])[0] == [0, 1]


def test_an_empty_room_is_left_by_its_nearest_side():
    assert read([(100, 60, 6, 6)])[1][0] == 1 and read([(60, 20, 6, 6)])[1][1] == -1


@pytest.mark.parametrize("seed", range(5))
def test_distances_are_the_shortest_ways(seed):
    rng = np.random.default_rng(seed)
    goals, blocked = rng.random((2, 12, 9)) < np.array([0.05, 0.3])[:, None, None]
    goals[0, 0], blocked[0, 0] = True, False
    graph = networkx.grid_2d_graph(12, 9)
    graph.remove_nodes_from(map(tuple, np.argwhere(blocked).tolist()))
    sources = set(map(tuple, np.argwhere(goals & ~blocked).tolist()))
    wanted = np.full(goals.shape, walls.FAR)
    for cell, steps in networkx.multi_source_dijkstra_path_length(graph, sources).items():
        wanted[cell] = steps
    assert (walls.distances(goals, blocked) == wanted).all()


def test_wall_cells_are_those_with_any_pixel_of_a_wall():
    picture = np.random.default_rng(0).choice([0, WALL, MOVER], (24, 32), p=[0.9, 0.04, 0.06])
    wanted = (picture == WALL).reshape(6, 4, 8, 4).any(axis=(1, 3))
    assert (walls.wall_cells(picture.astype(np.uint32), 0) == wanted).all()


def test_the_zones_edges_are_where_one_takes_over_from_the_next():
    def strongest(down, across):
        offsets = np.array([[0, 0], [down, across]]) / OFFSET_UNIT
        fill_zones(offsets, values := np.zeros(len(ZONES)), np.zeros((2, len(ZONES))))
        return ZONES[values[:9].argmax()]

    sides = [edge + way for edge in REACH_EDGES for way in (-0.03, 0.03)]
    assert [strongest(at, 0).split()[0] for at in sides] == ["close", "near", "near", "far"]
    sides = [edge + way for edge in LANE_EDGES for way in (-0.03, 0.03)]
    assert [strongest(5, at).split()[1] for at in sides] == ["in", "beside", "beside", "wide"]
