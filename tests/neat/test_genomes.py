import math

import neat
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.neat import activations
from core.neat.activations import ACTIVATIONS, LOGISTIC
from core.neat.crossover import crossover
from core.neat.network import network_for, propagate, wire
from core.neat.plain import choose, choose_with_lead, plain_network, wire_plain
from core.neat.pool import clear_genome, copy_genome, new_counters, new_pool, pack, put
from core.neat.species import Rule, distance, speciate
from core.neat.structure import add_link, add_node, connect, delete_link, delete_node
from core.streams import new_stream
from tests.neat.reference import feed_forward

INPUTS, OUTPUTS, ROWS = 3, 2, 6
seeds = st.integers(0, 2**32)
quick = settings(max_examples=25)


def evolved(seed, recurrent=False, max_links=40, steps=250):
    """A pool after random operators of every kind, and its counters."""
    rng, stream, counters = np.random.default_rng(seed), new_stream(seed, "test"), new_counters()
    pool = new_pool(ROWS, INPUTS + OUTPUTS + 10, max_links)
    for row in range(ROWS):
        clear_genome(pool, row, INPUTS, OUTPUTS, counters)
    for _ in range(steps):
        row, one, other = rng.permutation(ROWS)[:3].tolist()
        pool.heads["fitness"] = rng.integers(3, size=ROWS)
        match rng.choice(6, p=[0.5, 0.2, 0.05, 0.03, 0.12, 0.1]):
            case 0:
                add_link(pool, row, rng.normal(), recurrent, counters, stream)
            case 1:
                add_node(pool, row, rng.normal() * recurrent, counters, stream)
            case 2:
                delete_link(pool, row, stream)
            case 3:
                delete_node(pool, row, stream)
            case 4:
                crossover(pool, one, other, pool, row, counters, stream)
            case 5:
                pool.links[row]["enabled"][rng.integers(max_links)] ^= 1
    return pool, counters


def genes(genome):
    ids = genome.nodes["id"]
    return {
        int(link["innovation"]): (
            ids[link["source"]],
            ids[link["target"]],
            *link[["weight", "enabled"]],
        )
        for link in genome.links
    }


@quick
@given(seeds, st.booleans(), st.sampled_from([2, 7, 40]))
def test_operators_keep_genomes_well_formed(seed, recurrent, max_links):
    numbers, depths = {}, {}
    for genome in pack(evolved(seed, recurrent, max_links)[0], ROWS):
        ends = [gene[:2] for gene in genes(genome).values()]
        assert len(set(ends)) == len(genome.links) <= max_links
        assert (np.diff(genome.links["innovation"]) > 0).all()
        assert (np.diff(genome.nodes["depth"][INPUTS + OUTPUTS :]) >= 0).all()
        assert len(set(genome.nodes["id"])) == len(genome.nodes)
        assert (genome.links["target"] >= INPUTS).all()
        if not recurrent:
            assert nx.is_directed_acyclic_graph(nx.DiGraph(ends))
            assert not genome.recurrent_links().any()
        for number, gene in genes(genome).items():
            assert numbers.setdefault(gene[:2], number) == number
        for node in genome.nodes:
            assert depths.setdefault(node["id"], node["depth"]) == node["depth"]
    assert len(set(numbers.values())) == len(numbers)


def test_a_split_disables_the_link_and_is_the_same_gene_in_every_genome():
    (pool, counters), stream = evolved(0, steps=0), new_stream(0, "test")
    for row in (0, 1):
        connect(pool, row, 1, 3, 0.25, counters)
        assert add_node(pool, row, 0.0, counters, stream)
    one, other = pack(pool, 2)
    node = one.nodes["id"][-1]
    assert list(genes(one).values()) == [(1, 3, 0.25, 0), (1, node, 1.0, 1), (node, 3, 0.25, 1)]
    assert genes(one) == genes(other)


def test_a_full_genome_drops_disabled_links_and_then_stops_growing():
    (pool, counters), stream = evolved(0, max_links=2, steps=0), new_stream(0, "test")
    connect(pool, 0, 0, 3, 0.5, counters)
    assert add_node(pool, 0, 0.0, counters, stream)
    assert pack(pool, 1).links["enabled"].tolist() == [1, 1]
    assert not add_link(pool, 0, 1.0, False, counters, stream)
    assert not add_node(pool, 0, 0.0, counters, stream)


@quick
@given(seeds, st.sampled_from([0.0, math.nan]))
def test_a_child_has_the_fitter_parents_structure_and_either_parents_genes(seed, worse):
    pool, counters = evolved(seed, recurrent=True)
    pool.heads["fitness"][:2] = worse, 1.0
    crossover(pool, 0, 1, pool, 2, counters, new_stream(seed, "cross"))
    weaker, fitter, child = pack(pool, 3)
    assert (child.head["parent"], child.head["mate"]) == (fitter.head["id"], weaker.head["id"])
    assert genes(child).keys() == genes(fitter).keys()
    for number, gene in genes(child).items():
        assert gene in (genes(fitter)[number], genes(weaker).get(number))


def test_crossover_takes_about_half_of_the_matching_genes_from_each_parent():
    (pool, counters), stream = evolved(3), new_stream(0, "cross")
    copy_genome(pool, 0, pool, 1)
    pool.links["weight"][0], pool.links["weight"][1] = 0, 1
    shares = []
    for _ in range(100):
        crossover(pool, 0, 1, pool, 2, counters, stream)
        shares.append(pack(pool, 3)[2].links["weight"].mean())
    assert np.mean(shares) == pytest.approx(0.5, abs=0.05)


def equation_1(one, other, c1, c2, c3):
    a, b = genes(one), genes(other)
    newest = min(max(a, default=-1), max(b, default=-1))
    excess = sum(number > newest for number in a.keys() ^ b.keys())
    disjoint = len(a.keys() ^ b.keys()) - excess
    size = max(len(a), len(b)) if max(len(a), len(b)) >= 20 else 1
    weights = [abs(a[number][2] - b[number][2]) for number in a.keys() & b.keys()]
    return c1 * excess / size + c2 * disjoint / size + c3 * np.mean(weights or [0])


def neat_python_distance(one, other, disjoint, weight):
    def term(a, b):
        differences = sum(np.abs(np.subtract(a[k], b[k])).sum() for k in a.keys() & b.keys())
        return (disjoint * len(a.keys() ^ b.keys()) + weight * differences) / max(len(a), len(b), 1)

    nodes = ({n["id"]: n["bias"] for n in genome.nodes[INPUTS:]} for genome in (one, other))
    return term(*nodes) + term(genes(one), genes(other))


@quick
@given(seeds, st.sampled_from([0, 20, 250]))
def test_distances_match_their_definitions(seed, steps):
    pool, _ = evolved(seed, recurrent=True, steps=steps)
    genomes = pack(pool, ROWS)
    for row in range(ROWS):
        pair = genomes[0], genomes[row]
        ours = distance(pool, 0, pool, row, Rule(0.0, 1.5, 0.7, 0.4, False))
        assert ours == pytest.approx(equation_1(*pair, 1.5, 0.7, 0.4))
        theirs = distance(pool, 0, pool, row, Rule(0.0, 1.5, 0.7, 0.4, True))
        assert theirs == pytest.approx(neat_python_distance(*pair, 0.7, 0.4))


@quick
@given(seeds, st.floats(0, 8))
def test_a_genome_joins_the_first_species_within_the_threshold(seed, threshold):
    pool, counters = evolved(seed)
    leaders, expected = [], []
    for genome in pack(pool, ROWS):
        near = [equation_1(genome, leader, 1, 1, 1) < threshold for leader in leaders]
        expected.append([*near, True].index(True) + 1)
        if not any(near):
            leaders.append(genome)
    representatives = new_pool(ROWS, 15, 40)
    assert speciate(
        pool, representatives, 0, Rule(threshold, 1.0, 1.0, 1.0, False), counters
    ) == len(leaders)
    assert pool.heads["species"].tolist() == expected


@quick
@given(seeds)
def test_a_feed_forward_network_matches_the_slow_version(seed):
    pool, _ = evolved(seed)
    network, values = network_for(pool), np.zeros(15)
    values[:INPUTS] = np.random.default_rng(seed).normal(size=INPUTS)
    for row, genome in enumerate(pack(pool, ROWS)):
        wire(pool, row, network)
        propagate(network, values, values, LOGISTIC)
        useful, slow = genome.useful_nodes(), feed_forward(genome, values[:INPUTS])
        assert values[: len(slow)][useful] == pytest.approx(slow[useful])
        assert network.order[0] == useful[INPUTS:].sum()


@quick
@given(seeds)
def test_a_plain_network_chooses_as_the_slow_version_and_its_influence_bounds_the_lead(seed):
    pool, _ = evolved(seed)
    network, rng = plain_network(pool), np.random.default_rng(seed)
    for row, genome in enumerate(pack(pool, ROWS)):
        wire_plain(pool, row, network)
        inputs, leads = rng.normal(size=(2, INPUTS)), []
        for each in inputs:
            slow = feed_forward(genome, each)[INPUTS:][:OUTPUTS]
            values = np.pad(each, (0, 15))
            assert slow[choose(network, values, OUTPUTS)] == pytest.approx(slow.max())
            leads.append(choose_with_lead(network, values, OUTPUTS))
        swing = network.influence[:INPUTS] @ abs(inputs[0] - inputs[1])
        assert leads[0][0] == leads[1][0] or leads[0][1] <= swing + 1e-9


_THEIRS = neat.activations.ActivationFunctionSet().functions


def _limited(function):
    return np.vectorize(lambda z: float(np.clip(function(float(z)), -1e30, 1e30)))


FUNCTIONS = {name: _limited(function) for name, function in _THEIRS.items()} | {
    "logistic": lambda z: 1 / (1 + np.exp(-z)),
}


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_recurrent_network_moves_signals_one_link_a_step(activation):
    pool, _ = evolved(ACTIVATIONS.index(activation), recurrent=True)
    genome, network = pack(pool, 1)[0], network_for(pool)
    wire(pool, 0, network)
    size, links = len(genome.nodes), genome.links
    matrix = np.zeros((size, size))
    matrix[links["target"], links["source"]] = links["weight"] * links["enabled"]
    before, after, slow = np.zeros((3, size))
    for inputs in np.random.default_rng(0).normal(size=(4, INPUTS)):
        before[:INPUTS] = slow[:INPUTS] = inputs
        propagate(network, before, after, ACTIVATIONS.index(activation))
        before, after = after, before
        slow = FUNCTIONS[activation](matrix @ slow + genome.nodes["bias"])
        outputs = slice(INPUTS, INPUTS + OUTPUTS)
        assert before[outputs] == pytest.approx(slow[outputs])


@pytest.mark.parametrize("activation", range(len(ACTIVATIONS)))
def test_values_stay_finite_in_a_loop_that_amplifies_them(activation):
    pool, counters = new_pool(1, 3, 5), new_counters()
    clear_genome(pool, 0, 1, 2, counters)
    for source, target, weight in ((0, 1, 1), (1, 1, 30), (1, 2, 30), (2, 2, 9), (2, 1, -1)):
        connect(pool, 0, source, target, float(weight), counters)
    wire(pool, 0, network := network_for(pool))
    values = np.ones(3)
    for _ in range(1000):
        propagate(network, values.copy(), values, activation)
        assert np.abs(values).max() < np.finfo(np.float32).max


def test_a_node_without_inputs_still_feeds_its_output():
    pool, counters = new_pool(1, 3, 3), new_counters()
    clear_genome(pool, 0, 1, 1, counters)
    connect(pool, 0, 0, 1, 3.0, counters)
    assert add_node(pool, 0, 0.0, counters, new_stream(0, "split"))
    links = pool.links[0]
    links["enabled"][links["target"] == 2] = 0
    wire(pool, 0, network := network_for(pool))
    propagate(network, values := np.zeros(3), values, LOGISTIC)
    assert values[1] == pytest.approx(FUNCTIONS["logistic"](3.0 * 0.5))


def test_the_first_of_equal_outputs_wins():
    pool, counters = new_pool(1, 4, 3), new_counters()
    clear_genome(pool, 0, 1, 3, counters)
    for output, weight in ((1, 0.2), (2, 0.7), (3, 0.7)):
        connect(pool, 0, 0, output, weight, counters)
    wire_plain(pool, 0, network := plain_network(pool))
    assert choose(network, np.ones(4), 3) == 1


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.filterwarnings("error")
def test_the_activations_also_take_arrays(activation):
    sums = np.array([-700, -13, -1.5, -0.2, 0, 0.2, 1.5, 13, 700])
    assert activations.FUNCTIONS[activation](sums) == pytest.approx(FUNCTIONS[activation](sums))
    assert np.isfinite(activations.FUNCTIONS[activation](np.array([-1e200, 1e200]))).all()


def test_packed_genomes_are_the_same_by_place_and_in_turn():
    genomes = pack(evolved(1)[0], ROWS)
    assert len(list(genomes)) == ROWS
    for place, genome in enumerate(genomes):
        for part, array in vars(genomes[place]).items():
            assert getattr(genome, part).tobytes() == array.tobytes()


def test_a_packed_genome_can_be_put_back():
    genome = pack(evolved(1)[0], ROWS)[4]
    pool = new_pool(1, 15, 40)
    put(pool, 0, genome)
    assert genes(pack(pool, 1)[0]) == genes(genome) != {}
