"""The compiled object sensor against a slow one that reads the list of sprites."""

import json
import math

import numpy as np
import pytest

from core.contracts.game import RUNNING
from core.games.vgdl import layout as at
from core.games.vgdl.game import GridGame
from core.games.vgdl.object_sensor import CATEGORIES, ObjectSensor

GVGAI_NAMES = "npc", "immovable", "movable", "resource", "portal", "from_avatar"
SHOP = """
BasicGame square_size=10
    SpriteSet
        coin > Resource limit=9 value=2
        egg > SpawnPoint stype=bat total=1 cooldown=3 hidden=True
        bat > RandomNPC speed=0 stationary=True
        avatar > OrientedAvatar healthPoints=3 maxHealthPoints=4
    LevelMapping
        c > coin
        e > egg
    InteractionSet
        coin avatar > collectResource
"""


def slowly(game, types, categories):
    """The inputs by name, from GVGAI's own account of each type's category."""
    player, places = game.state[game.state[at.PLAYER] :], game.sprite_positions()
    x, y, ahead_x, ahead_y = player[[at.X, at.Y, at.FACE_X, at.FACE_Y]].tolist()
    inputs = {"x": x / game.width, "y": y / game.height, "facing x": ahead_x, "facing y": ahead_y}
    for category, name in zip(CATEGORIES, GVGAI_NAMES, strict=True):
        members = [each for each in types if categories.get(each) == name]
        offsets = [(a - x, b - y) for each in members for a, b in places.get(each, ())]
        if offsets:
            across, down = min(offsets, key=lambda offset: offset[0] ** 2 + offset[1] ** 2)
            distance = math.hypot(across, down)
            angle = 0.5
            if distance and (ahead_x or ahead_y):
                side, front = ahead_x * down - ahead_y * across, ahead_x * across + ahead_y * down
                turn = math.atan2(side, front)
                angle = (1 - math.cos(turn)) / (2 if 0 <= turn < math.pi else -2)
            inputs[f"{category} near"] = 1 - distance / math.hypot(game.width, game.height)
            inputs[f"{category} angle"] = angle
    return inputs


def test_the_papers_games_read_as_they_do_slowly(gvgai):
    chance = np.random.default_rng(0)
    for name, facts in json.loads((gvgai / "games.json").read_text()).items():
        files = (gvgai / "games" / f"{name}{end}.txt" for end in ("", "_lvl0"))
        game = GridGame(*(file.read_text() for file in files))
        sensor, action = ObjectSensor(game), 0
        for _ in range(300):
            sensor.refresh()
            found = dict(zip(sensor.names, sensor.read(), strict=True))
            emptied = {key: 1.0 for key in found if key.endswith((" near", " angle"))}
            expected = emptied | slowly(game, facts["type_ids"], facts["category"])
            assert {key: found[key] for key in expected} == pytest.approx(expected), name
            action = action if chance.random() < 0.6 else chance.integers(len(game.actions))
            game.step(action)
            if game.outcome != RUNNING:
                game.reset(int(chance.integers(99)))


def test_health_and_resources_are_read_and_an_emptied_category_stays():
    game = GridGame(SHOP, "Ac")
    sensor = ObjectSensor(game)
    assert sensor.refresh()
    assert sensor.names[4:] == ("health", "coin", "resource near", "resource angle")
    assert sensor.read()[4:6].tolist() == [0.75, 0]
    game.step(game.actions.index("ACTION_RIGHT"))
    assert not sensor.refresh()
    assert sensor.read()[4:].tolist() == [0.75, 0.1, 1, 1]


def test_a_new_category_is_reported_once_or_expected_from_the_start():
    game = GridGame(SHOP, "A e")
    sensor, ready = ObjectSensor(game), ObjectSensor(game)
    ready.expect_all()
    assert not sensor.refresh()
    game.step(len(game.actions) - 1)
    assert (sensor.refresh(), sensor.refresh(), ready.refresh()) == (True, False, False)
    assert sensor.names == ready.names
