"""The inputs of each action, against the same worked out from sprites' places."""

import numpy as np
import pytest

from core import resolve, start
from core.explanation.sources import sources_of
from core.games.vgdl.catalogue import find_grid_game
from core.games.vgdl.layout import FACE_X, FACE_Y, HEAD, PLAYER, TILE_COUNT
from core.games.vgdl.model import avatar_place
from core.games.vgdl.move_sensor import move_sensor, sense_moves
from core.methods.rhneat.breeding import InitialGenome, renew
from core.neat.pool import new_counters, new_pool, pack
from core.neat.structure import add_node
from core.streams import new_stream
from tests.games.vgdl.test_rollouts import model_of
from tests.neat.reference import feed_forward

WAYS = {"UP": (0, -1), "LEFT": (-1, 0), "DOWN": (0, 1), "RIGHT": (1, 0)}


def possible(game, name, is_tile, action):
    """Beside, and the towards and aimed at that each of the nearest sprites would give."""
    here, block = np.array(avatar_place(game.state)), game.block
    way = np.array(WAYS.get(action.removeprefix("ACTION_"), (0, 0)))
    offsets = np.array(game.sprite_positions().get(name, [])).reshape(-1, 2) - here
    if not len(offsets):
        return 0, [(0, 0)]
    gaps, steps = offsets - way * block, np.abs(offsets).sum(axis=1)
    if is_tile:
        beside, apart = (
            ((-block / 2 < gaps) & (gaps <= block // 2)).all(axis=1).any(),
            (offsets**2).sum(axis=1),
        )
    else:
        beside, apart = max(1 - np.abs(gaps).sum(axis=1).min() / (3 * block), 0) ** 2, steps
    facing, pairs = game.state[game.state[PLAYER] + np.array([FACE_X, FACE_Y])], []
    for offset, length in zip(
        offsets[apart == apart.min()], steps[apart == apart.min()], strict=True
    ):
        is_aimed = action == "ACTION_USE" and np.abs(offset).min() < block and offset @ facing >= 0
        pairs.append((offset @ way / max(length, 1), is_aimed * 3 * block / (3 * block + length)))
    return beside, pairs


@pytest.mark.parametrize("name", ["pantry", "starfall", "vault", "vigil"])
def test_each_type_is_sensed_relative_to_each_action(name):
    game, random = find_grid_game(name, 0).open(), np.random.default_rng(0)
    names, moves = move_sensor(game)
    for _ in range(25):
        path = np.array([avatar_place(game.state)], np.int16)
        sense_moves(game.rules, game.state, moves, np.ones(len(names)), np.zeros(0, np.int8), path)
        for action, row in zip(game.actions, moves.inputs, strict=True):
            read = dict(zip(names, row, strict=True))
            assert row[:3].tolist() == [action == "ACTION_NIL", 0, 0]
            assert read.get("is use", 0) == (action == "ACTION_USE")
            for item, kind in enumerate(moves.kinds):
                sprite, is_tile = names[3 + 2 * item].split()[1], game.state[kind + TILE_COUNT] > 0
                relations = "towards", "beside", "aimed at"
                towards, beside, aimed = (read.get(f"{each} {sprite}", 0) for each in relations)
                if is_tile and game.state[kind + HEAD]:
                    continue  # the level's own are tiles, and these were made later
                expected, pairs = possible(game, sprite, is_tile, action)
                assert beside == pytest.approx(float(expected))
                assert any((towards, aimed) == pytest.approx(pair) for pair in pairs)
        game.step(random.integers(len(game.actions)))


def test_a_move_knows_the_rollout_so_far(hall):
    game = find_grid_game(hall, 3).open()
    names, moves = move_sensor(game)
    right, path = game.actions.index("ACTION_RIGHT"), [avatar_place(game.state)]
    game.step(right)
    path = np.array([*path, avatar_place(game.state)], np.int16)
    sense_moves(
        game.rules, game.state, moves, np.ones(len(names)), np.array([right], np.int8), path
    )
    read = dict(zip(game.actions, moves.inputs[:, 1:3].tolist(), strict=True))
    assert [read[f"ACTION_{way}"] for way in WAYS] == [[0, 0], [-1, 1], [0, 0], [1, 0]]


def test_a_network_plays_a_move_that_it_rates_highest(hall):
    game, model = model_of(hall, 0)
    assert model.rate_moves()
    model.look(0)
    names, moves = move_sensor(game)
    pool, counters, stream = new_pool(20, 40, 60), new_counters(), new_stream(1, "test")
    for row in range(20):
        renew(pool, row, InitialGenome(len(names), 1, 8, 2.0), counters, stream)
        add_node(pool, row, 0.0, counters, stream)
    _, rollouts, _ = model.run_networks(pool)
    assert len(np.unique(rollouts.actions, axis=0)) > 4
    for row, genome in enumerate(pack(pool, 20)):
        game.reset(0)
        for step, action in enumerate(actions := rollouts.actions[row, : rollouts.lengths[row]]):
            every = np.ones(len(names))
            sense_moves(game.rules, game.state, moves, every, actions[:step], rollouts.paths[row])
            ratings = [feed_forward(genome, inputs)[len(names)] for inputs in moves.inputs]
            assert ratings[action] == pytest.approx(max(ratings))
            game.step(action)


@pytest.mark.parametrize("name", ["pantry", "starfall"])
def test_the_sprite_that_lights_up_is_the_one_that_was_sensed(name):
    lit = 0
    with start(resolve({"run.game": name}, "strong")) as run:
        while run.tick < 20:
            if (moment := run.step()).decision is None:
                continue
            scene, action = moment.scene, run.setup.actions[moment.decision.action]
            way = WAYS.get(action.removeprefix("ACTION_"), (0, 0))
            for source in sources_of(scene, run.setup):
                if source.box:
                    lit += 1
                    offset = source.box[:2] - scene.frame.sprites[-1, 1:3]
                    towards = offset @ way / max(np.abs(offset).sum(), 1)
                    assert scene.input_names[source.inputs[0]] == f"towards {source.name}"
                    assert moment.decision.activations[source.inputs[0]] == pytest.approx(towards)
    assert lit
