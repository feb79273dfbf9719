import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.execution.ranking import fittest
from core.methods.rhneat.breeding import (
    breed_blindly,
    breed_species,
    carry,
    classify,
    mutate,
    renew,
)
from core.methods.rhneat.settings import RhneatSettings
from core.neat.genome import OPERATORS
from core.neat.pool import GENERATION, new_counters, new_pool, pack
from core.streams import new_stream

CHANCES = ("add_link", "add_node", "shift_weight", "replace_weight", "toggle_link")
STILL = dict.fromkeys(CHANCES, 0.0)


class Herd:
    """Scored genomes of six links, in species of the given sizes."""

    def __init__(self, fitness, sizes=None, seed=0):
        size = len(fitness)
        self.pool, self.elders = new_pool(size, 20, 40), new_pool(2 * size, 20, 40)
        self.counters, self.stream = new_counters(), new_stream(seed, "test")
        self.fitness, self.heads = np.array(fitness, float), self.pool[0]
        for row in range(size):
            renew(self.pool, row, (4, 3, 6, 1.0), self.counters, self.stream)
        self.sizes = sizes or [size]
        self.heads["fitness"] = fitness
        self.heads["species"] = np.repeat(np.arange(len(self.sizes)) + 1, self.sizes)
        self.elders[0]["species"] = np.arange(2 * size) + 1
        self.ids = self.heads["id"].copy()
        self.counters[GENERATION] = 1

    def breed(self, elites=0, **changes):
        rates = RhneatSettings(**STILL | changes).rates
        given = self.pool, self.fitness, self.elders, len(self.sizes), 0.2, elites, rates
        return breed_species(*given, self.counters, self.stream)

    def survivors(self):
        return np.flatnonzero(self.heads["mate"] < 0).tolist()


@pytest.mark.parametrize("size", [3, 5, 10, 11, 15])
def test_a_species_drops_its_worst_fifth_rounded_up(size):
    herd = Herd(range(size))
    assert herd.breed() == 1
    dropped = -(-size // 5)
    assert herd.survivors() == list(range(dropped, size))
    assert set(herd.heads["parent"]) | set(herd.heads["mate"][:dropped]) <= set(herd.ids[dropped:])


def test_a_species_left_with_one_member_ends_however_fit():
    herd = Herd([9, 9, 1, 2, 3, 4, 5], [2, 5])
    assert herd.breed() == 1
    assert herd.survivors() == [3, 4, 5, 6]
    assert set(herd.heads["species"]) == {2}


def test_when_every_species_ends_all_genomes_stay_and_mutate():
    herd = Herd([1, 2, 3, 4], [2, 2])
    assert herd.breed(add_node=1.0) == 0
    assert herd.heads["parent"].tolist() == herd.ids.tolist()
    assert (herd.heads["nodes"] == 8).all()


@pytest.mark.parametrize(
    ("means", "share"), [((3, 1), 0.75), ((0, 0), 0.5), ((-2, -2), 0.5), ((-1e6, 0), 0.0)]
)
def test_free_places_go_to_species_by_mean_fitness(means, share):
    children = Counter()
    for seed in range(150):
        herd = Herd(np.repeat(means, 10), [10, 10], seed)
        herd.breed()
        children.update(herd.heads["species"][herd.heads["mate"] >= 0].tolist())
    assert children.total() == 600
    assert children[1] / 600 == pytest.approx(share, abs=0.07)


def test_elites_pass_on_untouched_even_from_a_species_that_ends():
    herd = Herd([9, 0, 1, 2, 3, 8], [1, 5])
    before = pack(herd.pool, 6)
    herd.breed(elites=2, add_node=1.0)
    after = pack(herd.pool, 6)
    same = [
        old.links.tobytes() == new.links.tobytes() for old, new in zip(before, after, strict=True)
    ]
    assert same == [True, False, False, False, False, True]


@pytest.mark.parametrize("operator", range(5))
def test_each_operator_has_its_own_coin(operator):
    herd = Herd([0] * 400)
    rates = RhneatSettings(**STILL | {CHANCES[operator]: 0.3}).rates
    before = pack(herd.pool, 400)
    for row in range(400):
        mutate(herd.pool, row, rates, herd.counters, herd.stream)
    mutated = 0
    for old, new in zip(before, pack(herd.pool, 400), strict=True):
        changed = old.links.tobytes() != new.links.tobytes()
        assert new.mutations == [OPERATORS[operator]] * changed
        if changed and operator >= 2:
            assert (old.links != new.links).sum() == 1
            limit = {2: 0.4, 3: 2.0, 4: 0.0}[operator]
            assert np.abs(old.links["weight"] - new.links["weight"]).max() <= limit
        mutated += changed
    assert mutated == pytest.approx(120, abs=30)


def test_mutation_rounds_repeat_the_coins():
    herd = Herd([0])
    rates = RhneatSettings(**STILL | {"add_node": 1.0, "mutation_rounds": 3}).rates
    mutate(herd.pool, 0, rates, herd.counters, herd.stream)
    assert herd.heads["nodes"][0] == 7 + 3


def test_without_speciation_nothing_selects():
    mates = Counter()
    for seed in range(100):
        herd = Herd(range(10), seed=seed)
        breed_blindly(herd.pool, herd.elders, RhneatSettings().rates, herd.counters, herd.stream)
        mates.update([*herd.heads["parent"].tolist(), *herd.heads["mate"].tolist()])
    assert all(150 < mates[each] < 250 for each in herd.ids)


def test_carrying_empties_the_worst_fifth():
    herd = Herd([5, 0, 7, 3, -1, 9, 8, 6, 4, 2])
    carry(herd.pool, herd.fitness, 0.2, (4, 3, 0, 1.0), herd.counters, herd.stream)
    assert np.flatnonzero(herd.heads["links"] == 0).tolist() == [1, 4]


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
    herd, count, paper = Herd(fitness), 0, RhneatSettings(threshold=threshold)
    for _ in range(5):
        count = classify(herd.pool, herd.elders, count, paper.rule, herd.counters)
        assert set(herd.heads["species"]) == set(herd.elders[0]["species"][:count])
        herd.heads["fitness"] = fitness
        given = herd.pool, herd.fitness, herd.elders, count, 0.2, elites, paper.rates
        count = breed_species(*given, herd.counters, herd.stream)
        assert len(set(herd.heads["id"])) == len(fitness)
