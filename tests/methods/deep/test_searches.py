"""Deep GA and OpenAI ES, told fitness by hand."""

import pickle

import numpy as np
import pytest

from core import resolve, start
from core.execution.batch import finish
from core.methods.deep_ga.noise import add_noise
from core.methods.openai_es import replay
from core.methods.openai_es.learner import twice_the_ranks


def learner_of(agent, game="xor", **values):
    own = {f"{agent}.{key}": value for key, value in values.items()}
    return start(resolve({"run.game": game, "run.agent": agent} | own), workers=0)._learner


def turn(learner, score):
    batch = finish(learner.ask(0))
    policies = [agent.policy for agent in batch.agents]
    fitness = np.array([score(policy) for policy in policies], float)
    return batch, policies, finish(learner.tell(0, fitness))


def test_children_are_one_seed_longer_than_a_parent_and_the_playoff_picks_the_elite():
    ga = learner_of("deep_ga", population=30, parents=4, finalists=3, playoff_episodes=7, sigma=0.5)
    _, first, scored = turn(ga, lambda policy: policy.number)
    best = sorted((each.seeds for each in first), reverse=True)
    assert scored.seed_lists.seeds[:, 0].tolist() == [seeds[0] for seeds in best[:20]]
    batch, finalists, scored = turn(ga, lambda policy: -policy.number)
    assert ([each.seeds for each in finalists], batch.episodes) == (best[:3], 7)
    assert (scored.stage, ga.champion.policy.seeds) == ("playoff", best[2])
    _, (elite, *children), _ = turn(ga, lambda policy: len(policy.seeds))
    assert elite.seeds == best[2] and len(children) == 29
    assert {(each.seeds[:-1], each.sigmas) for each in children} == {(s, (0.5,)) for s in best[:4]}
    assert turn(ga, lambda _: 0)[1][0] is elite  # it defends its place, though it scored worst


def test_ranks_are_shared_by_equals_and_nan_is_worst():
    assert twice_the_ranks(np.array([5, np.nan, 5, -1e308, 9])).tolist() == [5, 0, 5, 2, 8]


def test_es_takes_adams_steps_on_ranked_mirrored_noise():
    es = learner_of("openai_es", pairs=6, sigma=0.25, learning_rate=0.03, weight_decay=0.1)
    weights = es._centre.weights().astype(float)
    mean = squares = np.zeros_like(weights)
    for step in range(1, 5):
        _, samples, scored = turn(es, lambda policy: policy.weights()[:5].sum())
        noise = np.array([each.weights() - weights for each in samples]) / 0.25
        assert noise[::2] == pytest.approx(-noise[1::2], abs=1e-4)
        gradient = (scored.fitness.argsort().argsort() / 11 - 0.5) @ noise / 12 - 0.1 * weights
        mean, squares = 0.9 * mean + 0.1 * gradient, 0.999 * squares + 0.001 * gradient**2
        weights += 0.03 * mean / (1 - 0.9**step) / np.sqrt(squares / (1 - 0.999**step))
        assert es.champion.policy.weights() == pytest.approx(weights, abs=1e-5)
    known = es.champion.policy.weights()
    replay._latest.clear()  # as in a worker that has just joined
    assert es.champion.policy.weights().tobytes() == known.tobytes()


@pytest.mark.parametrize("agent", ["deep_ga", "openai_es"])
def test_both_close_in_on_a_target(agent):
    learner = learner_of(agent)
    add_noise(target := np.zeros(33, np.float32), np.array([3]), np.array([0.5]))

    def closeness(policy):
        return -np.sum((policy.weights() - target) ** 2)

    turn(learner, closeness)
    first, learner.share_spent = closeness(learner.champion.policy), 0.0
    while learner.done < 30:
        turn(learner, closeness)
    assert closeness(learner.champion.policy) > first / 10


@pytest.mark.parametrize(("agent", "size"), [("deep_ga", "population"), ("openai_es", "pairs")])
def test_a_network_of_many_weights_travels_as_seeds(agent, size):
    learner = learner_of(agent, "ALE/Seaquest-v5", **{size: 10})
    for _ in range(20):
        batch, policies, _ = turn(learner, lambda policy: policy.number)
    assert policies[-1].parameter_count > 600_000 and len(pickle.dumps(batch.agents[-1])) < 4000
