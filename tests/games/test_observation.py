"""The network is shown every part of an observation."""

import numpy as np
import pytest
from gymnasium import spaces

from core.errors import NeatbenchError
from core.games.gymnasium.observation import Observer


def image(*shape):
    return spaces.Box(0, 255, shape, np.uint8)


def seen(observer, observation):
    picture = observer.picture(observation).ravel() if observer.is_pictured else []
    return np.append(picture, observer.numbers(observation))


@pytest.mark.parametrize(
    ("part", "is_pictured"),
    [
        (spaces.Box(0, 1, (10, 10, 6), bool), False), (spaces.Box(0, 1, (10, 10, 10), bool), False),
        (spaces.Box(0, 1, (7, 10, 10)), False), (spaces.Box(0, 1, (12, 12, 4), bool), False),
        (spaces.Box(0, 1, (6, 7, 20), bool), False), (image(10, 10, 6), False),
        (spaces.Box(0, 1, (32, 32, 6), bool), True), (image(4, 84, 84), True),
        (image(84, 84, 4), True), (image(4, 40, 50, 3), True), (image(3, 64, 64), True),
    ],
    ids=str,
)  # fmt: skip
def test_every_layer_and_frame_of_every_part_is_seen(part, is_pictured):
    assert Observer("game", part).is_pictured == is_pictured
    space = spaces.Dict(a=image(20, 30), b=spaces.Tuple([part, spaces.Discrete(3)]))
    observer, dark = Observer("game", space), np.zeros((20, 30), np.uint8)
    plain = seen(observer, {"a": dark, "b": (part.low, 0)})
    assert (seen(observer, {"a": dark + 1, "b": (part.low, 0)}) != plain).any()
    assert (seen(observer, {"a": dark, "b": (part.low, 1)}) != plain).any()
    views = set()
    places = {(0,) * axis + (n,) + (0,) * (len(part.shape) - axis - 1)
              for axis, side in enumerate(part.shape) for n in range(side)}  # fmt: skip
    for place in places:
        lit = part.low.copy()
        lit[place] = part.high[place]
        views.add(seen(observer, {"a": dark, "b": (lit, 0)}).tobytes())
    assert len(views - {plain.tobytes()}) == len(places)


def test_a_plain_picture_is_seen_as_legacy_agents_saw_it():
    for space in (image(96, 96, 3), image(300, 20), spaces.Box(-1, 1, (3, 30, 30))):
        picture = space.sample()
        assert (
            Observer("", space).picture(picture) == Observer("", space, True).picture(picture)
        ).all()


def test_too_many_numbers_are_refused():
    with pytest.raises(NeatbenchError, match="513 numbers"):
        Observer("game", spaces.Box(0, 1, (513,)))
