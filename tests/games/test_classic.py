"""The compiled tasks, against plain versions."""

from dataclasses import replace

import numpy as np
import pytest

from core import resolve, start
from core.contracts.agent import Agent, Control, NetworkKind
from core.execution.batch import finish
from core.execution.trials import Trial, play, play_and_keep
from core.games.classic import pole_physics
from core.methods.neat.policy import GenomePolicy
from tests.games import slow_poles
from tests.games.specs import spec


def last_generation(game, **values):
    with start(resolve({"run.game": game} | values), workers=0, episodes=False) as run:
        while not run.finished:
            moment = run.step()
    return run.agent, moment


def test_a_tick_follows_the_equations():
    rng = np.random.default_rng(0)
    for state, share in zip(rng.uniform(-0.5, 0.5, (50, 6)), rng.random(50), strict=True):
        slow = slow_poles.advanced(state.tolist(), 20 * share - 10)
        assert pole_physics.advanced(tuple(state), share) == pytest.approx(slow)


def test_an_unpushed_cart_keeps_its_centre_of_mass():
    state, centres = pole_physics.START, []
    for _ in range(20):
        state = pole_physics.advanced(state, 0.5)
        centres.append(1.11 * state[0] + 0.05 * np.sin(state[2]) + 0.0005 * np.sin(state[4]))
    assert np.ptp(centres) < 1e-6 and state[2] > 2 * pole_physics.START[2]


@pytest.mark.parametrize("game", ["two-poles", "two-poles-no-velocities"])
def test_a_population_scores_as_each_genome_does_in_plain_python(game):
    _, moment = last_generation(game, **{"training.generations": 2, "neat.add_node": 0.5})
    is_blind, scored = game != "two-poles", moment.scored
    for genome, fitness in zip(scored.genomes, scored.fitness, strict=True):
        controller = GenomePolicy(genome, "tanh", is_blind).start()
        states = slow_poles.balance(lambda x, c=controller: c.act(np.array(x)), 1000, 1 + is_blind)
        if len(states) < 150:  # later on, rounding makes the two part ways
            assert fitness == pytest.approx(slow_poles.damping(states) if is_blind else len(states))


@pytest.mark.parametrize("recurrent", [False, True])
def test_compiled_xor_scores_as_its_game_does(recurrent):
    values = {"training.generations": 6, "training.tune": 0, "neat.recurrent": recurrent}
    genomes = last_generation("xor", **values, **{"neat.change_activation": 0.3})[1].scored.genomes
    scores, steps = finish(spec("xor").score_genomes(genomes, NetworkKind("sigmoid", recurrent)))
    agents = [Agent(spec("xor"), GenomePolicy(each, "sigmoid", recurrent)) for each in genomes]
    assert scores.tolist() == pytest.approx([play(Trial(each, 0))[0] for each in agents])
    assert steps == 4 * len(genomes)


def test_a_solution_stands_for_all_its_steps_and_is_shown_for_a_few():
    agent, moment = last_generation("two-poles")
    assert moment.scored.unseen == 100_000 and len(play_and_keep(Trial(agent, 0))) == 1001
    assert play(Trial(agent, 0, frozen=True))[0] < 100 > play(Trial(Control(agent.game, 0), 0))[0]


def test_without_velocities_the_unseen_score_counts_starts():
    agent, moment = last_generation("two-poles-no-velocities")
    assert 200 <= moment.scored.unseen <= 625 and moment.scored.fitness.max() < 10
    starts = {pole_physics.other_start(number) for number in range(625)}
    assert len(starts) == 625 and max(starts)[0] == pytest.approx(0.9 * 2.16)
    trial = Trial(agent, 0, training=True)
    assert agent.game.open().score_by_ticks(trial)[0] == pytest.approx(play(trial)[0])
    assert play(replace(trial, training=False))[0] == moment.scored.unseen


def test_a_stagnant_population_starts_over_only_if_asked():
    still = {"neat.population": 10, "training.generations": 6, "training.tune": 0}
    still |= {"neat.first_links": 0, "neat.add_link": 0, "neat.bias_spread": 0}
    still |= {"neat.shift_bias": 0, "neat.replace_bias": 0}
    for after, is_new in (0, False), (4, True):
        heads = last_generation("xor", **still, **{"neat.start_over": after})[
            1
        ].scored.genomes.heads
        assert (heads["born"] == 5).all() == is_new
