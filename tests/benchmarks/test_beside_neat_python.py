"""NEAT beside neat-python 2, on one core: speed, and evaluations to a solution."""

import os
from time import process_time

import gymnasium
import neat
import numpy as np
import pytest

from core import resolve, start
from core.contracts.agent import NetworkKind
from core.execution.batch import finish
from core.games.classic import pole_physics
from core.games.classic.poles import score_genomes
from core.methods.neat.neat_python_network import read_network
from core.neat.genome import Genomes
from tests.games import slow_poles
from tests.methods.neat import theirs
from tests.methods.neat.test_neat_python_files import as_data

CASES = [((a, b), a ^ b) for a in (0, 1) for b in (0, 1)]
PAPER = {"xor": 4755, "two-poles": 3600, "two-poles-no-velocities": 33184}
SEEDS, LIMIT = range(20), 150_000  # evaluations, at which a run counts as failed
_POLES = {
    "activation_default": "tanh", "activation_options": "tanh", "conn_add_prob": 0.3,
    "node_add_prob": 0.05, "conn_delete_prob": 0.05, "node_delete_prob": 0.03, "elitism": 1,
    "bias_init_stdev": 0, "bias_mutate_rate": 0, "bias_replace_rate": 0,
    "compatibility_threshold": 1.5,
}  # fmt: skip
# neat-python is given our own settings for each task, as far as its config can say them.
CONFIGS = {
    "xor": {"activation_options": "sigmoid", "conn_add_prob": 0.5, "node_add_prob": 0.2,
            "conn_delete_prob": 0.02, "node_delete_prob": 0.01},
    "two-poles": _POLES | {"num_inputs": 6},
    "two-poles-no-velocities": _POLES | {"num_inputs": 3, "feed_forward": False,
                                         "weight_mutate_power": 0.05},
}  # fmt: skip


@pytest.fixture(autouse=True)
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


def their_xor(genomes, config):
    for _, genome in genomes:
        network = theirs.network(genome, config)
        genome.fitness = 4 - sum((network.activate(x)[0] - y) ** 2 for x, y in CASES)


def our_seconds(values, config=None, generations=30):
    """A generation's, and a step's. The first generation, with its controls, is left out."""
    values = values | {"training.generations": generations + 1, "training.tune": 0}
    with start(resolve(values, config=config), workers=0, episodes=False) as run:
        while not run.generation:
            first = run.step()
        began = process_time()
        while not run.finished:
            last = run.step()
    seconds = process_time() - began
    return seconds / generations, seconds / (last.progress.steps - first.progress.steps)


def their_seconds(config, score, seed, generations=30):
    (population := neat.Population(config, seed=seed)).run(score, 1)
    began = process_time()
    population.run(score, generations)
    return process_time() - began


def test_a_generation_of_xor(tmp_path):
    changes = CONFIGS["xor"] | {"no_fitness_termination": True}
    file, config = theirs.config_file(tmp_path, **changes), theirs.config(**changes)
    our_seconds({"run.game": "xor"}, file, 3)
    ours, others = np.mean(
        [
            (our_seconds({"run.game": "xor", "run.seed": seed}, file)[0],
             their_seconds(config, their_xor, seed) / 30)
            for seed in range(5)
        ],
        axis=0,
    )  # fmt: skip
    print(f"\nXOR: {1e3 * ours:.2f} ms, and {1e3 * others:.1f} ms: {others / ours:.1f} times")
    assert others > 10 * ours


def test_a_step_of_two_poles(tmp_path):
    changes = CONFIGS["two-poles"] | {"no_fitness_termination": True}
    steps, values = [], {"run.game": "two-poles"}

    def score(genomes, config):
        for _, genome in genomes:
            genome.fitness = len(slow_poles.balance(theirs.network(genome, config).activate, 10**5))
            steps.append(genome.fitness + 1)

    file = theirs.config_file(tmp_path, **changes)
    our_seconds(values, file, 2)
    ours = our_seconds(values, file, 6)[1]
    others = their_seconds(theirs.config(**changes), score, 0, 6) / sum(steps[150:])
    print(f"\nTwo poles: {1e6 * ours:.2f} µs, and {1e6 * others:.1f} µs: {others / ours:.0f} times")
    assert others > 50 * ours


@pytest.mark.parametrize("game", ["CartPole-v1", "Acrobot-v1", "Pendulum-v1", "LunarLander-v3"])
def test_a_training_step_beside_the_games_own(game):
    """The game plays whole episodes, with the actions of a trained agent that were noted before."""
    values = {"run.game": game, "training.unseen_episodes": 1}
    values |= {"training.start": game} if game in ("CartPole-v1", "LunarLander-v3") else {}
    with start(resolve(values | {"training.generations": 1, "training.tune": 0}), workers=0) as run:
        while not run.finished:
            episode = run.step().episode
    actions = episode.actions.tolist() if episode.amounts is None else list(episode.amounts)
    env, ratios, end = gymnasium.make(game), [], process_time() + 15
    while len(ratios) < 3 or process_time() < end:  # a quick game's short turns are noisy
        began, repeats = process_time(), 20_000 // len(actions)
        for _ in range(repeats):
            env.reset(seed=episode.seed)
            for action in actions:
                env.step(action)
        own = (process_time() - began) / repeats / len(actions)
        ratios.append(our_seconds(values | {"training.episodes": 1}, generations=2)[1] / own)
    print(f"\n{game}: {np.median(ratios):.2f} times its own {1e6 * own:.1f} µs")
    assert np.median(ratios) <= 1.3


def test_ten_times_the_genomes():
    our_seconds({"run.game": "xor"}, generations=3)
    runs = [{"run.game": "xor", "run.seed": seed} for seed in range(3)]
    few, many = (
        sum(our_seconds(each | {"neat.population": size})[0] for each in runs)
        for size in (150, 1500)
    )
    print(f"\n1,500 genomes: {many / few:.1f} times 150")
    assert many <= 15 * few


def solves_xor(activate):
    return all((activate(np.array(x, float))[0] > 0.5) == y for x, y in CASES)


def our_evaluations(game, seed):
    """Whole generations are counted, and a solution must be the generation's champion."""
    values = {"run.game": game, "run.seed": seed, "training.generations": LIMIT // 150}
    with start(resolve(values | {"training.tune": 0}), workers=0, episodes=False) as run:
        while not run.finished:
            if (
                run.step().ends_generation
                and game == "xor"
                and solves_xor(run.agent.policy.start().act)
            ):
                break
    return 150 * run.generation


def their_evaluations(game, seed):
    """Their networks balance in our kernel, which gives their outputs and is far quicker."""
    config = theirs.config(**CONFIGS[game], no_fitness_termination=True)
    population, best, waited = neat.Population(config, seed=seed), {}, 0

    def balanced(genome, training):
        policy = read_network(as_data(theirs.network(genome, config)))
        one = Genomes(np.array([policy.genome.head]), policy.genome.nodes, policy.genome.links)
        kind = NetworkKind("tanh", policy.recurrent)
        return finish(score_genomes(game, one, kind, training))[0][0]

    def score(genomes, config):
        if game == "xor":
            their_xor(genomes, config)
        else:
            for _, genome in genomes:
                genome.fitness = balanced(genome, True)
        best["now"] = max((genome for _, genome in genomes), key=lambda genome: genome.fitness)

    for spent in range(150, LIMIT + 1, 150):
        population.run(score, 1)
        champion = best["now"]
        if game == "xor":
            is_solved = solves_xor(theirs.network(champion, config).activate)
        else:
            is_solved = balanced(champion, False) >= (
                200 if "no" in game else pole_physics.LONG_STEPS
            )
        if is_solved:
            return spent
        waited = 0 if champion.fitness > best.get("record", -1) else waited + 1
        best["record"] = max(best.get("record", -1), champion.fitness)
        if "no" in game and waited >= 8:  # it starts over when we would
            population, best, waited = neat.Population(config, seed=seed + 100 * spent), {}, 0
    return LIMIT


def report(name, counts):
    failed = sum(each >= LIMIT for each in counts)
    print(
        f"\n{name}: mean {np.mean(counts):,.0f}, median {np.median(counts):,.0f}, {failed} failed"
    )


@pytest.mark.parametrize("game", PAPER)
def test_our_evaluations_to_a_solution(game):
    report(game, counts := [our_evaluations(game, seed) for seed in SEEDS])
    assert np.mean(counts) <= PAPER[game] and max(counts) < LIMIT


@pytest.mark.timeout(3000)
@pytest.mark.parametrize("game", PAPER)
def test_their_evaluations_to_a_solution(game):
    report(f"neat-python, {game}", counts := [their_evaluations(game, seed) for seed in SEEDS])
    assert min(counts) < LIMIT  # or the comparison is broken
