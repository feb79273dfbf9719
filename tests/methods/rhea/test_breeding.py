"""RHEA's kernels against the same steps on lists, on the same random numbers."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.methods.rhea.breeding import Rules, breed, draw_plans
from core.streams import below, bits, new_stream

ACTIONS, LENGTH = 5, 6


def slowly(parents, fitness, rules, stream):
    """The children, and the elites' places. No two scores are equal, so none goes by lot."""

    def merit(place):
        return -math.inf if math.isnan(fitness[place]) else fitness[place]

    def winner():
        drawn = [below(stream, len(parents)) for _ in range(rules.tournament)]
        best = max(drawn, key=merit)
        return drawn[-1] if math.isnan(fitness[best]) else best

    elites, children = sorted(range(len(parents)), key=merit, reverse=True)[: rules.elites], []
    for row in range(len(parents)):
        one, other = (elites[row],) * 2 if row < len(elites) else (winner(), winner())
        pairs = zip(parents[one], parents[other], strict=True)
        children.append([ours if bits(stream) % 2 else theirs for ours, theirs in pairs])
        if row >= len(elites):
            for _ in range(rules.mutated_genes):
                action, gene = below(stream, rules.actions), below(stream, LENGTH)
                children[-1][gene] = action
    return children, elites


@settings(max_examples=100)
@given(
    st.integers(0, 2**32),
    st.integers(0, 3),
    st.integers(1, 4),
    st.integers(0, 3),
    st.integers(0, 6),
)
def test_children_match_the_slow_version(seed, elites, tournament, mutated_genes, unscored):
    rng, stream = np.random.default_rng(seed), new_stream(seed, "test")
    parents, fitness = rng.integers(ACTIONS, size=(10, LENGTH), dtype=np.int8), rng.normal(size=10)
    fitness[rng.permutation(10)[:unscored]] = np.nan
    rules, children = Rules(elites, tournament, mutated_genes, ACTIONS), np.empty_like(parents)
    expected = slowly(parents.tolist(), fitness.tolist(), rules, stream.copy())
    kept = breed(parents, fitness, children, tuple(rules), stream)
    assert (children.tolist(), kept.tolist()) == expected
    assert (children[:elites] == parents[kept]).all()


def test_elites_of_equal_fitness_are_distinct_and_go_by_lot():
    parents, stream, seen = np.zeros((4, LENGTH), np.int8), new_stream(0, "test"), set()
    for _ in range(100):
        kept = breed(
            parents, np.array([1.0, 0, 1, 1]), parents.copy(), Rules(2, 2, 1, ACTIONS)[:], stream
        )
        seen.add(tuple(kept.tolist()))
    assert seen == {(0, 2), (0, 3), (2, 0), (2, 3), (3, 0), (3, 2)}


def test_first_plans_are_drawn_evenly():
    plans, stream = np.empty((500, LENGTH), np.int8), new_stream(0, "test")
    draw_plans(plans, ACTIONS, stream.copy())
    assert plans.ravel().tolist() == [below(stream, ACTIONS) for _ in range(plans.size)]
    assert np.bincount(plans.ravel()) / plans.size == pytest.approx([0.2] * ACTIONS, abs=0.04)
