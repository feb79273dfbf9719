"""The compiled rollouts against the same thing done slowly, with the real game."""

from functools import partial

import numpy as np
import pytest

from core.contracts.extensions import Extensions
from core.contracts.game import LOST, RUNNING, WON
from core.games.vgdl.catalogue import find_grid_game
from core.games.vgdl.forward_model import GridModel
from core.games.vgdl.game import GridGame
from core.methods.rhneat.breeding import InitialGenome, renew
from core.neat.pool import new_counters, new_pool, pack
from core.neat.structure import add_node
from core.streams import new_stream
from tests.neat.reference import feed_forward


def model_of(hall, level, length=8):
    source = find_grid_game(hall, level)
    opener = partial(GridGame, source.rules, source.level)
    model = GridModel(opener, new_stream(0, "test"), Extensions())
    model.reset(0)
    model.length, model.calls_left = length, 10**6
    look(model)
    return model.game, model


def look(model):
    model.look(model.game.ticks)
    return model.input_names


def slowly(game, model, choose):
    """The actions, the avatar's places and the values of the states of one rollout."""
    start, actions, values = game.snapshot(), [], []
    places = game.sprite_positions()["avatar"][:1]
    while len(actions) < model.length and game.outcome == RUNNING:
        look(model)
        actions.append(choose(len(actions)))
        game.step(actions[-1])
        places.append(game.sprite_positions()["avatar"][0])
        values.append({RUNNING: game.score, WON: 1e6, LOST: -1e6}[game.outcome])
    game.restore(start)
    look(model)
    return actions, [list(place) for place in places], np.array(values)


@pytest.mark.parametrize("discount", [-1.0, 1.0, 0.9])
def test_plans_earn_the_last_the_summed_or_the_discounted_value(hall, discount):
    game, model = model_of(hall, 0)
    model.discount = discount
    plans = np.random.default_rng(0).choice(5, (60, 8), p=[0.1, 0.6, 0.1, 0.1, 0.1]).astype("i1")
    fitness, rollouts = model.new_batch(60)
    assert model.run_plans(plans, 0, 60, fitness, rollouts) == 60
    assert fitness.min() < -1e5 and fitness.max() > 1e5
    assert model.calls_left == 10**6 - rollouts.lengths.sum()
    for row, plan in enumerate(plans):
        _, places, values = slowly(game, model, plan.item)
        assert rollouts.path(row).tolist() == places
        summed = values @ discount ** np.arange(len(values))
        assert fitness[row] == pytest.approx(values[-1] if discount < 0 else summed)


@pytest.mark.parametrize("clock", [(0, 1), (1, 1), (3, 2)])
def test_networks_play_their_strongest_output(hall, clock):
    game, model = model_of(hall, 0)
    game.step(len(game.actions) - 1)
    model.clock = clock
    assert len(look(model)) == model.input_count
    pool, counters, stream = new_pool(40, 40, 60), new_counters(), new_stream(1, "test")
    for row in range(40):
        renew(pool, row, InitialGenome(model.input_count, 5, 30, 2.0), counters, stream)
        add_node(pool, row, 0.0, counters, stream)
    _, rollouts, count = model.run_networks(pool)
    assert count == 40 and len(np.unique(rollouts.actions, axis=0)) >= 5
    for row, genome in enumerate(pack(pool, 40)):

        def choose(_, genome=genome):
            return int(feed_forward(genome, model.inputs)[model.input_count :][:5].argmax())

        actions, _, _ = slowly(game, model, choose)
        assert rollouts.actions[row, : rollouts.lengths[row]].tolist() == actions


def test_the_clock_runs_on_the_games_time(hall):
    game, model = model_of(hall, 0)
    model.clock, phases = (3, 2), []
    for _ in range(8):
        assert look(model)[-3:] == ("clock 1", "clock 2", "clock 3")
        phases.append(model.inputs[-3:].tolist())
        game.step(len(game.actions) - 1)
    assert phases == np.eye(3)[[0, 0, 1, 1, 2, 2, 0, 0]].tolist()


def test_no_rollout_starts_that_the_budget_cannot_finish(hall):
    _, model = model_of(hall, 3)
    model.calls_left = 23
    fitness, rollouts = model.new_batch(4)
    assert model.run_plans(np.zeros((4, 8), np.int8), 0, 4, fitness, rollouts) == 2
    assert rollouts.lengths.tolist() == [8, 8, 0, 0] and model.calls_left == 7
    assert np.isnan(fitness).tolist() == [False, False, True, True]


def test_copies_neither_see_nor_disturb_the_real_random_stream(hall):
    game, model = model_of(hall, 1, length=60)
    before = game.snapshot()
    fitness, rollouts = model.new_batch(100)
    model.run_plans(np.full((100, 60), 4, np.int8), 0, 100, fitness, rollouts)
    assert game.snapshot() == before
    assert len(set(rollouts.lengths)) > 5  # the bat arrives at different times


def test_novelty_falls_with_the_trail_along_a_path(hall):
    game, model = model_of(hall, 3)
    model.novelty, visited = 0.5, []
    for action in [1, 1, 1, 4, 0]:
        visited.append(game.sprite_positions()["avatar"][0])
        model.play(action)
    plans = np.random.default_rng(0).integers(5, size=(20, 8), dtype=np.int8)
    fitness, rollouts = model.new_batch(20)
    model.run_plans(plans, 0, 20, fitness, rollouts)
    gaps = (rollouts.paths[:, 1:, None] - np.array(visited)) / game.block
    trail = (1 / (1 + (gaps**2).sum(axis=3))).sum(axis=2)
    assert fitness == pytest.approx(0.5 / (1 + trail.mean(axis=1)))
