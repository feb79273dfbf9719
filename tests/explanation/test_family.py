"""Which parent gave each gene, the family trees, and what inputs mean."""

import networkx as nx
import numpy as np
import pytest

from core.explanation.ancestry import inheritance
from core.explanation.family_tree import (
    MOST_ABREAST,
    MOST_STEPS,
    ancestors,
    lives,
    parent_species,
    parents_of,
    species_tree,
)
from core.explanation.sources import input_meaning
from core.neat.genome import HEAD, LINK, NODE, Genome
from core.runs.history import figures
from core.runs.records import Setup
from core.sensors.attention_inputs import inputs_of
from core.sensors.settings import AttentionSettings
from tests.recording.helpers import begin, drive

XOR = {"run.game": "xor", "run.seed": 1, "neat.population": 40, "neat.threshold": 1.5}
XOR |= {"training.generations": 14, "training.tune": 0}


def genome(number=0, parent=-1, mate=-1, **genes):
    """Each gene is `g<innovation>=(weight, enabled)`."""
    links = [(weight, int(name[1:]), 0, 1, 0, on) for name, (weight, on) in genes.items()]
    head = np.array((0, number, parent, mate, 0, 1, 0, 1, 1, 2, len(links)), HEAD)[()]
    return Genome(head, np.zeros(2, NODE), np.array(links, LINK))


@pytest.fixture(scope="module")
def scored():
    with begin(XOR) as run:
        return [moment for moment in drive(run) if moment.scored]


def test_each_link_is_put_down_to_a_parent_or_a_mutation():
    parent = genome(g0=(1, 1), g1=(1, 1), g2=(5, 1), g3=(1, 1), g4=(1, 1), g5=(1, 1), g7=(1, 1))
    mate = genome(g0=(2, 1), g1=(2, 1), g2=(5, 1), g3=(2, 1), g4=(2, 1), g6=(2, 1))
    child = genome(g0=(1, 1), g1=(2, 1), g2=(5, 1), g3=(1.9, 1), g4=(2, 0), g7=(3, 1), g8=(1, 1))
    found = [
        (each.giver, each.mutation, each.is_guess) for each in inheritance(child, parent, mate)
    ]
    assert found == [
        ("parent", "", False),
        ("mate", "", False),
        ("both", "", False),
        ("mate", "weight", True),
        ("mate", "link disabled", False),
        ("", "link deleted", False),
        ("", "", False),
        ("parent", "weight", False),
        ("neither", "link added", False),
    ]


def test_a_champions_tree_holds_only_its_true_parents(scored):
    known = {int(each.head["id"]): each for moment in scored for each in moment.scored.genomes}
    youngest = known[max(known)]
    tree = ancestors(youngest, lambda ids, _: {each: known[each] for each in ids})
    assert nx.ancestors(tree, max(known)) == set(tree) - {max(known)} and len(tree) > 3
    assert set(tree.pred[max(known)]) == set(parents_of(youngest))
    for parent, child, is_fitter in tree.edges(data="fitter"):
        assert parent in parents_of(known[child])
        assert is_fitter == (parent == known[child].head["parent"])


def test_a_tree_is_bounded_and_keeps_the_line_of_fitter_parents():
    def lookup(ids, _):
        return {each: genome(each, 2 * each, 2 * each + 1) for each in ids}

    tree = ancestors(genome(1, 2, 3), lookup)
    assert len(tree) <= 1 + MOST_STEPS * MOST_ABREAST and 2**MOST_STEPS in tree


def test_a_damaged_record_cannot_make_a_genome_its_own_ancestor():
    known = {1: genome(1, 2), 2: genome(2, 1, 2)}
    assert list(ancestors(known[1], lambda *_: known).edges) == [(2, 1)]


def test_a_species_descends_from_that_of_its_founders_parent(scored):
    generations = [moment.scored for moment in scored]
    known = lives(figures(scored), len(scored), 1000)
    assert set(known) == {int(each) for now in generations for each in now.species}
    younger = {species: life for species, life in known.items() if life.first > 0}
    assert younger
    for species, life in younger.items():
        before, born = generations[life.after], generations[life.first]
        assert species not in before.species and life.sizes[0] == (born.species == species).sum()
        founder = born.genomes[int(np.argmax(born.species == species))].head
        kin = [
            each for each in before.genomes if each.head["id"] in founder[["id", "parent"]].item()
        ]
        assert parent_species(species, born, before) in [each.head["species"] for each in kin]


def test_the_species_tree_lists_a_branch_under_its_parent_within_its_limit():
    parents = {2: 1, 3: 1, 4: 2, 5: 0, 6: 4}
    assert list(species_tree([6, 3, 5], range(1, 7), parents, 10)) == [1, 3, 2, 4, 6, 5]
    small = species_tree([6, 3, 5], range(1, 7), parents, 4)
    assert set(small) == {6, 3, 4, 2} and set(small.edges) == {(2, 4), (4, 6)}


def meanings(game, names):
    setup = Setup({"run.game": game}, game, True, ())
    return [input_meaning(name, tuple(names), setup) for name in names]


@pytest.mark.parametrize("centred", [False, True])
def test_each_of_attentions_inputs_has_a_meaning_of_its_own(centred):
    settings = AttentionSettings(centred=centred, colour=True, movement=True)
    found = meanings("ALE/Pong-v5", [each.name for each in inputs_of(settings)])
    assert len(set(found)) == len(found) and meanings("xor", ["other"])[0] not in found
    assert ("−1 at the top" in found[0]) == centred


def test_a_game_explains_its_own_inputs():
    with begin({"run.game": "pantry", "rhneat.clock_phases": 1, "planner.calls": 50}) as run:
        names = run.step().scene.input_names
        found = [input_meaning(name, names, run.setup) for name in names]
    assert len(set(found)) == len(found) > 6 and meanings("xor", ["other"])[0] not in found
    assert "avatar" in found[0] and "lander" in meanings("LunarLander-v3", ["x"])[0]
    assert "pole" in meanings("CartPole-v1", ["angle"])[0] and "bits" in meanings("xor", "a")[0]
