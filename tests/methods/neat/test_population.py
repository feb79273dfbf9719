import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.methods.neat.breeding import ELITE, fill_pairs
from core.methods.neat.population import Population, quotas
from core.methods.neat.settings import NeatSettings
from core.neat.genome import OPERATORS
from core.streams import below, new_stream

FITNESS = {
    "equal": lambda rng, n: np.zeros(n),
    "negative": lambda rng, n: -100 - rng.random(n),
    "huge": lambda rng, n: rng.choice([-1e308, 1e308, 0.0], n),
    "some nan": lambda rng, n: np.where(rng.random(n) < 0.5, np.nan, rng.normal(size=n)),
    "all nan": lambda rng, n: np.full(n, np.nan),
}


def begun(**values):
    neat = NeatSettings(**values)
    population = Population(neat, 3, 2, seed=1)
    population.breed(neat, 0)
    return population, neat


@pytest.mark.filterwarnings("error")
@settings(max_examples=40)
@given(
    st.sampled_from(sorted(FITNESS)),
    st.lists(st.integers(2, 40), min_size=6, max_size=6),
    st.sampled_from([0, 0.7, 3]),
    st.sampled_from([0, 1, 5, 100]),
    st.booleans(),
)
def test_the_size_is_exact_and_the_champion_lives_on(kind, sizes, threshold, elites, younger):
    population, neat = begun(threshold=threshold, elites=elites, stagnation=1, younger_wins=younger)
    rng = np.random.default_rng(0)
    for generation, size in enumerate(sizes, 1):
        population.score(fitness := FITNESS[kind](rng, len(population.genomes)))
        champion = population.genomes[best := population.ranking(neat)[0]]
        assert np.isnan(fitness).all() or fitness[best] == np.nanmax(fitness)
        population.breed(neat.model_copy(update={"population": size}), generation)
        genomes = population.genomes
        assert len(set(genomes.heads["id"])) == len(genomes) == size
        assert genomes[0].head["id"] == champion.head["id"]
        assert (genomes[0].links == champion.links).all()
        assert (genomes.heads["born"] == generation).any()


def test_first_genomes_are_fully_linked_with_a_loop_on_each_output():
    genomes = begun(population=500)[0].genomes
    ends = set(genomes[7].links[["source", "target"]].tolist())
    assert ends == {(i, o) for i in range(3) for o in (3, 4)} | {(3, 3), (4, 4)}
    assert genomes.links["weight"].std() == pytest.approx(1, abs=0.05)
    sparse = begun(population=500, first_links=0.25, recurrent=False)[0].genomes
    assert sparse.heads["links"].mean() == pytest.approx(1.5, abs=0.15)


def test_children_mutate_at_the_stated_rates():
    rates = {"add_link": 0.3, "add_node": 0.2, "delete_link": 0.1}
    population, neat = begun(population=1000, elites=0, threshold=10, **rates)
    population.score(np.arange(1000.0))
    population.breed(neat, 1)
    done = population.genomes.heads["mutations"]
    for name, rate in rates.items():
        share = (done >> OPERATORS.index(name.replace("_", " ")) & 1).mean()
        assert share == pytest.approx(rate, abs=0.04)
    assert (population.genomes.heads["parent"][1:] >= 800).all()  # only the best fifth breeds


def test_weights_are_nudged_replaced_and_bounded():
    still = dict.fromkeys(["add_link", "add_node", "delete_link", "delete_node"], 0)
    population, neat = begun(population=2, weight_limit=1.5, threshold=10, elites=0, **still)
    population.restore(population.state() | {"genomes": alone(population.genomes[0])})
    population.score(np.zeros(1))
    before = population.genomes[0].links["weight"]
    population.breed(neat.model_copy(update={"population": 1000}), 1)
    after = population.genomes.links["weight"].reshape(1000, -1)[1:]
    moves = (after - before)[:, np.abs(before) < 1.2]
    assert np.abs(after).max() == 1.5
    assert (moves == 0).mean() == pytest.approx(0.1, abs=0.02)
    assert moves[(moves != 0) & (np.abs(moves) < 0.16)].std() == pytest.approx(0.05, abs=0.005)
    assert 0.06 < (np.abs(moves) > 0.2).mean() < 0.11


def alone(genome):
    return [np.array([genome.head]), genome.nodes, genome.links]


def test_stagnant_species_end_but_the_best_are_protected():
    still = dict.fromkeys(["add_link", "add_node", "delete_link", "delete_node"], 0)
    population, neat = begun(population=60, threshold=1.0, elites=1, stagnation=3, **still)
    first = set(population.genomes.heads["species"].tolist())
    alive = []
    for generation in range(1, 5):
        species = population.genomes.heads["species"]
        population.score(-species.astype(float))  # no species ever improves
        population.breed(neat, generation)
        alive.append(first & set(population.genomes.heads["species"].tolist()))
    assert len(alive[2]) > 2 and alive[3] == {1, 2}


def test_fitter_species_get_more_places_and_none_gets_too_few():
    fitness = [np.full(20, 9.0), np.full(20, 3.0), np.full(20, 0.0)]
    assert quotas(fitness, 120, 0).tolist() == [65, 35, 20]
    assert quotas(fitness, 20, 5).tolist() == [9, 6, 5]
    assert quotas([np.zeros(4)] * 3, 12, 2).tolist() == [4, 4, 4]


@pytest.mark.parametrize("elites", [0, 2, 7])
def test_a_species_places_go_to_its_elites_and_then_to_pairs_of_the_fit(elites):
    members, pairs = np.arange(30, 10, -2), np.empty((7, 2), np.int64)
    fill_pairs(pairs, members[:elites], members[:4], new_stream(1, "test"))
    stream = new_stream(1, "test")
    drawn = [[members[below(stream, 4)] for _ in range(2)] for _ in range(7 - elites)]
    assert pairs.tolist() == [[each, ELITE] for each in members[:elites]] + drawn


def test_stale_genes_in_reused_memory_change_nothing():
    """A restored population has new memory, and must breed as one that goes on does."""
    going_on, neat = begun(add_node=0.6, delete_node=0.3, delete_link=0.3, threshold=0.8)
    rng = np.random.default_rng(0)
    for generation in range(1, 25):
        going_on.score(rng.random(neat.population))
        (restored := begun(**neat.model_dump())[0]).restore(going_on.state())
        for each in (going_on, restored):
            each.breed(neat, generation)
        parts = zip(going_on.state()["genomes"], restored.state()["genomes"], strict=True)
        assert all(one.tobytes() == other.tobytes() for one, other in parts)
