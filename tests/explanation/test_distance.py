"""Against the speciation kernels, on the populations of real runs."""

import subprocess
import sys
from dataclasses import astuple, replace
from itertools import pairwise

import numpy as np
import pytest

from core import resolve
from core.explanation.ancestry import changes
from core.explanation.distance import MOST_COMPARED, Distances, Speciation, line_up
from core.neat.pool import new_counters, new_pool, put
from core.neat.species import Rule, distance, speciate
from tests.recording.helpers import PLAY, TRAINING, begin, drive

GROWING = {"rhneat.threshold": 2.5, "rhneat.population": 16, "rhneat.mutation_rounds": 3}
GROWING |= {"planner.calls": 600, "rhneat.first_links": 14}
GROWING |= {"rhneat.excess_coefficient": 1.3, "rhneat.weight_coefficient": 0.7}
CHANGING = {"neat.toggle_link": 0.3, "neat.delete_node": 0.2, "neat.add_node": 0.5}
CHANGING |= {"neat.disjoint_coefficient": 1.3, "neat.delete_link": 0.2, "training.tune": 0}
RUNS = {"rhneat": PLAY | GROWING, "neat": TRAINING | CHANGING}


@pytest.fixture(scope="module", params=RUNS)
def run(request):
    """A run's settings, its kernel's rule, its generations, and all their genomes by id."""
    settings = resolve(RUNS[request.param])
    with begin(RUNS[request.param]) as running:
        scored = [each.scored for each in drive(running, until=25) if each.scored]
    known = {int(genome.head["id"]): genome for each in scored for genome in each.genomes}
    measure = settings.method.species_rule(settings)
    return measure, Rule(*astuple(measure)[1:-1]), scored, known


def pooled(genomes, spare=0):
    pool = new_pool(len(genomes) + spare, 200, 200)
    for row, genome in enumerate(genomes):
        put(pool, row, genome)
    return pool


def test_distances_are_the_kernels_and_the_terms_add_up(run):
    measure, rule, scored, _ = run
    genomes = [*scored[0].genomes, *scored[4].genomes, *scored[-1].genomes]
    genomes.append(replace(bare := genomes[0], head=bare.head.copy(), links=bare.links[:0]))
    genomes[-1].head["links"] = 0
    pool, distances = pooled(genomes), Distances(genomes, measure)
    sizes = [len(each.links) for each in genomes]
    assert measure.counts_nodes or min(sizes) == 0 < 20 <= max(sizes)
    for place in range(len(genomes)):
        real = [distance(pool, other, pool, place, rule) for other in range(len(genomes))]
        assert distances[place] == pytest.approx(real, abs=1e-14 * measure.counts_nodes, rel=0)
        assert distances.terms(place).sum(axis=0) == pytest.approx(real)


def test_genes_line_up_as_they_are_counted(run):
    measure, _, scored, _ = run
    genomes = [*scored[0].genomes, *scored[-1].genomes][::3]
    for place, one in enumerate(genomes):
        tally = Distances(genomes, measure).links.tally(place)
        for column, other in enumerate(genomes):
            kinds = [kind for *_, kind in line_up(one, other)]
            for kind in ("matching", "disjoint", "excess"):
                assert kinds.count(kind) == getattr(tally, kind)[column]


def test_the_runs_own_threshold_gives_the_runs_own_species(run):
    measure, _, scored, known = run
    for each in scored:
        speciation = Speciation(each, measure, known)
        assert speciation.species(measure.threshold).tolist() == each.species.tolist()
    assert max(len(set(each.species)) for each in scored) > 2


@pytest.mark.parametrize("threshold", [0.0, 0.4, 1.0, 2.0, 10.0])
def test_another_threshold_gives_what_the_kernel_would(run, threshold):
    measure, rule, scored, known = run
    for each in scored[2::3]:
        representatives = pooled([known[n] for n in each.representatives[:, 1]], 20)
        representatives.heads["species"][: (count := len(each.representatives))] = (
            each.representatives[:, 0]
        )
        pool, counters = pooled(list(each.genomes)), new_counters() + 10_000
        speciate(pool, representatives, count, rule._replace(threshold=threshold), counters)
        ours, real = Speciation(each, measure, known).species(threshold), pool.heads["species"]
        assert ((ours[:, None] == ours) == (real[:, None] == real)).all()
        assert (ours == real)[real < 10_000].all()


def test_an_older_recording_gets_an_estimate_and_a_crowd_a_sample(run):
    measure, _, scored, _ = run
    last = scored[-1]
    speciation = Speciation(last, measure, {})
    assert not speciation.is_exact and set(speciation.species(1e9)) == {last.species.min()}
    size = len(last.species)
    assert len(speciation.pairs[2]) == size * (size - 1) // 2
    genes = {name: np.tile(part, 12) for name, part in vars(last.genomes).items()}
    crowd = replace(last, species=np.tile(last.species, 12), genomes=type(last.genomes)(**genes))
    assert len(Speciation(crowd, measure, {}).pairs[2]) == sum(range(MOST_COMPARED))


def test_a_term_without_genes_is_exactly_zero(run):
    measure, _, scored, _ = run
    genomes = [*scored[0].genomes, *scored[-1].genomes]
    distances = Distances(genomes, measure)
    for place in range(len(genomes)):
        terms = distances.terms(place)
        assert (terms >= 0).all() and not terms[:, place].any()


def test_kernels_load_only_for_distances_and_the_warm_up_has_them_all():
    script = """
import sys
from core.explanation import ancestry, decision, distance
assert "numba" not in sys.modules

from core import resolve, start
from core.runs.warm_up import warm_up
settings = resolve({"run.game": "xor", "neat.population": 8})
warm_up(settings, lambda *_: None)
with start(settings, workers=0) as run:
    while not (scored := run.step().scored):
        pass
from core.neat import species
def signatures():
    return [len(each.signatures) for each in vars(species).values() if hasattr(each, "py_func")]
before, rule = signatures(), settings.method.species_rule(settings)
distance.Distances(list(scored.genomes), rule).terms(0)
distance.Distances(list(scored.genomes), rule).nodes.tally(0)
speciation = distance.Speciation(scored, rule, {})
speciation.pairs, speciation.species(1)
assert signatures() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_childs_changes_are_those_of_its_operators(run):
    *_, scored, known = run
    causes = {
        "node added": {"add node"},
        "node deleted": {"delete node"},
        "link added": {"add link", "add node"},
        "link deleted": {"delete link", "delete node", "add link", "add node"},
        "link disabled": {"toggle link", "add node"},
        "link enabled": {"toggle link", "add link"},  # a full genome drops a disabled link
        "weight": {"shift weight", "replace weight", "delete link", "delete node"},
        "bias": {"change bias"},
    }
    seen = set()
    for _, each in pairwise(scored):
        for child in (one for one in each.genomes if one.head["parent"] >= 0):
            parent, mate = (known.get(int(child.head[role])) for role in ("parent", "mate"))
            for change in changes(child, parent, mate):
                seen.add((change.kind, change.inherited))
                assert mate if change.inherited else causes[change.kind] & set(child.mutations)
    assert seen >= {("node added", False), ("weight", False), ("weight", True)}
