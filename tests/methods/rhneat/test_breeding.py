import math
from collections import Counter

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.execution.ranking import fittest
from core.methods.rhneat import breeding
from core.methods.rhneat.breeding import (
    InitialGenome,
    Rates,
    breed_unselected,
    carry,
    mutate,
    new_room,
    renew,
)
from core.methods.rhneat.settings import RhneatSettings
from core.neat.genome import OPERATORS
from core.neat.pool import GENERATION, new_counters, new_pool, pack
from core.streams import new_stream

CHANCES = ("add_link", "add_node", "shift_weight", "replace_weight", "toggle_link")
# Only kernels can call these.
classify = numba.njit(lambda *given: breeding.classify(*given))
breed_species = numba.njit(lambda *given: breeding.breed_species(*given))
STILL = dict.fromkeys(CHANCES, 0.0)


def rates_of(settings):
    return Rates._make(float(getattr(settings, name)) for name in Rates._fields)


class Scored:
    """Scored genomes of six links, in species of the given sizes."""

    def __init__(self, fitness, sizes=None, seed=0):
        size = len(fitness)
        self.pool, self.representatives = new_pool(size, 20, 40), new_pool(2 * size, 20, 40)
        self.counters, self.stream = new_counters(), new_stream(seed, "test")
        self.fitness, self.heads = np.array(fitness, float), self.pool.heads
        for row in range(size):
            renew(self.pool, row, InitialGenome(4, 3, 6, 1.0), self.counters, self.stream)
        self.sizes = sizes or [size]
        self.heads["fitness"] = fitness
        self.heads["species"] = np.repeat(np.arange(len(self.sizes)) + 1, self.sizes)
        self.representatives.heads["species"] = np.arange(2 * size) + 1
        self.ids = self.heads["id"].copy()
        self.counters[GENERATION] = 1

    def breed(self, elites=0, **changes):
        rates = rates_of(RhneatSettings(**STILL | changes))
        given = self.pool, self.fitness, self.representatives, len(self.sizes), 0.2, elites, rates
        return breed_species(*given, self.counters, self.stream, new_room(len(self.fitness)))

    def survivors(self):
        return np.flatnonzero(self.heads["mate"] < 0).tolist()


@pytest.mark.parametrize("size", [3, 5, 10, 11, 15])
def test_a_species_drops_its_worst_fifth_rounded_up(size):
    group = Scored(range(size))
    assert group.breed() == 1
    dropped = -(-size // 5)
    assert group.survivors() == list(range(dropped, size))
    assert set(group.heads["parent"]) | set(group.heads["mate"][:dropped]) <= set(
        group.ids[dropped:]
    )


def test_a_species_left_with_one_member_ends_however_fit():
    group = Scored([9, 9, 1, 2, 3, 4, 5], [2, 5])
    assert group.breed() == 1
    assert group.survivors() == [3, 4, 5, 6]
    assert set(group.heads["species"]) == {2}


def test_when_every_species_ends_all_genomes_stay_and_mutate():
    group = Scored([1, 2, 3, 4], [2, 2])
    assert group.breed(add_node=1.0) == 0
    assert group.heads["parent"].tolist() == group.ids.tolist()
    assert (group.heads["nodes"] == 8).all()


@pytest.mark.parametrize(
    ("means", "share"), [((3, 1), 0.75), ((0, 0), 0.5), ((-2, -2), 0.5), ((-1e6, 0), 0.0)]
)
def test_free_places_go_to_species_by_mean_fitness(means, share):
    children = Counter()
    for seed in range(150):
        group = Scored(np.repeat(means, 10), [10, 10], seed)
        group.breed()
        children.update(group.heads["species"][group.heads["mate"] >= 0].tolist())
    assert children.total() == 600
    assert children[1] / 600 == pytest.approx(share, abs=0.07)


def test_elites_pass_on_untouched_even_from_a_species_that_ends():
    group = Scored([9, 0, 1, 2, 3, 8], [1, 5])
    before = pack(group.pool, 6)
    group.breed(elites=2, add_node=1.0)
    after = pack(group.pool, 6)
    same = [
        old.links.tobytes() == new.links.tobytes() for old, new in zip(before, after, strict=True)
    ]
    assert same == [True, False, False, False, False, True]


@pytest.mark.parametrize("operator", range(5))
def test_each_operator_has_its_own_coin(operator):
    group = Scored([0] * 400)
    rates = rates_of(RhneatSettings(**STILL | {CHANCES[operator]: 0.3}))
    before = pack(group.pool, 400)
    for row in range(400):
        mutate(group.pool, row, rates, group.counters, group.stream)
    mutated = 0
    for old, new in zip(before, pack(group.pool, 400), strict=True):
        changed = old.links.tobytes() != new.links.tobytes()
        assert new.mutations == [OPERATORS[operator]] * changed
        if changed and operator >= 2:
            assert (old.links != new.links).sum() == 1
            limit = {2: 0.4, 3: 2.0, 4: 0.0}[operator]
            assert np.abs(old.links["weight"] - new.links["weight"]).max() <= limit
        mutated += changed
    assert mutated == pytest.approx(120, abs=30)


def test_mutation_rounds_repeat_the_coins():
    group = Scored([0])
    rates = rates_of(RhneatSettings(**STILL | {"add_node": 1.0, "mutation_rounds": 3}))
    mutate(group.pool, 0, rates, group.counters, group.stream)
    assert group.heads["nodes"][0] == 7 + 3


def test_without_speciation_nothing_selects():
    mates = Counter()
    for seed in range(100):
        group = Scored(range(10), seed=seed)
        breed_unselected(
            group.pool,
            group.representatives,
            rates_of(RhneatSettings()),
            group.counters,
            group.stream,
        )
        mates.update([*group.heads["parent"].tolist(), *group.heads["mate"].tolist()])
    assert all(150 < mates[each] < 250 for each in group.ids)


def test_carrying_empties_the_worst_fifth():
    group = Scored([5, 0, 7, 3, -1, 9, 8, 6, 4, 2])
    trials = np.ones(len(group.fitness), np.int64)
    carry(
        group.pool,
        group.fitness,
        trials,
        0.2,
        (4, 3, 0, 1.0),
        group.counters,
        group.stream,
        new_room(len(trials)),
    )
    assert np.flatnonzero(group.heads["links"] == 0).tolist() == [1, 4]


def test_ties_go_by_lot_and_nan_ranks_last():
    stream = new_stream(0, "test")
    picks = Counter(fittest(np.array([math.nan, -1, -1, -5, -1]), stream) for _ in range(600))
    assert set(picks) == {1, 2, 4}
    assert min(picks.values()) > 160


@settings(max_examples=30)
@given(
    st.lists(st.sampled_from([-1e6, -1, 0, 0, 2.5, 1e6]), min_size=2, max_size=25),
    st.floats(0, 6),
    st.integers(0, 30),
)
def test_any_fitness_breeds_a_whole_population(fitness, threshold, elites):
    group, count, paper = Scored(fitness), 0, RhneatSettings(threshold=threshold)
    for _ in range(5):
        records = np.empty((count, 2), np.int32), np.empty(len(group.fitness), np.int32)
        count = classify(group.pool, group.representatives, paper.rule, group.counters, *records)
        assert set(group.heads["species"]) == set(group.representatives.heads["species"][:count])
        group.heads["fitness"] = fitness
        given = (
            group.pool,
            group.fitness,
            group.representatives,
            count,
            0.2,
            elites,
            rates_of(paper),
        )
        count = breed_species(*given, group.counters, group.stream, new_room(len(fitness)))
        assert len(set(group.heads["id"])) == len(fitness)
