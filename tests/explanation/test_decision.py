"""Against the networks and sensors that really played."""

import math
from dataclasses import replace

import numpy as np
import pytest

from core.contracts.agent import NetworkKind
from core.explanation.attribution import ForwardPass, formula
from core.explanation.decision import Question, explain, replay_decision
from core.explanation.sources import masked_inputs, sources_of
from core.games.vgdl.categories import CATEGORIES
from core.games.vgdl.game import GridGame
from core.games.vgdl.memory import constants, words
from core.games.vgdl.nearest import nearest
from core.neat.activations import ACTIVATIONS, FUNCTIONS
from core.neat.genome import Genome
from core.neat.network import network_for, propagate, wire
from core.neat.plain import choose, plain_network, wire_plain
from core.neat.pool import pool_of
from core.runs.network import network_of
from core.sensors.settings import AttentionSettings
from core.sensors.zones import ZONES, fill_zones
from tests.recording.helpers import HYBRID, PLAY, begin, drive
from tests.sensors.untrained import input_names

GROWING = {"rhneat.first_links": 10, "rhneat.mutation_rounds": 2}


@pytest.fixture(scope="module")
def play():
    with begin(PLAY | GROWING) as run:
        return run.setup, [each for each in drive(run, until=25) if each.decision]


@pytest.fixture(scope="module")
def hybrid():
    with begin(HYBRID) as run:
        while (episode := run.step().episode) is None:
            pass
        return run.setup, episode


def wired(genome):
    pool = pool_of([genome])
    wire(pool, 0, network := network_for(pool))
    return network


def biased(genome, rng):
    nodes = genome.nodes.copy()
    nodes["bias"] = rng.normal(size=len(nodes)) * (nodes["depth"] > 0) / 3
    return Genome(genome.head, nodes, genome.links)


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_forward_pass_is_the_kernels_and_its_parts_add_up(play, activation, recurrent):
    rng, moment = np.random.default_rng(0), play[1][-1]
    genome, inputs = biased(moment.decision.genome, rng), moment.scene.inputs
    before = np.append(inputs, rng.random(len(genome.nodes) - len(inputs)))
    forward = ForwardPass(genome, activation, inputs, before.copy() if recurrent else None)
    after = before.copy() if recurrent else before
    propagate(wired(genome), before, after, ACTIVATIONS.index(activation))
    useful = genome.useful_nodes()
    assert useful[forward.outputs.stop :].sum() > 2
    assert forward.values[useful] == pytest.approx(after[useful])

    one, other = len(inputs), len(inputs) + 1
    compared = forward.sums if forward.compares_sums else forward.values
    assert forward.lead(one, other).total == pytest.approx(compared[one] - compared[other])
    for node in range(len(inputs), len(genome.nodes)):
        direct = forward.trace(node).links[genome.links["target"] == node].sum()
        assert direct + genome.nodes["bias"][node] == pytest.approx(forward.sums[node])


def test_inputs_account_for_everything_where_nodes_rest_at_zero(play):
    """With tanh and no bias there is no rest, so a share lost in a hidden node would show."""
    for moment in play[1]:
        forward = ForwardPass(moment.decision.genome, "tanh", moment.scene.inputs)
        for node in range(forward.input_count, len(forward.sums)):
            assert forward.trace(node).inputs.sum() == pytest.approx(forward.sums[node], abs=1e-8)


def test_a_planners_action_is_explained_and_altered_as_its_kernel_would(play):
    setup, moments = play
    assert network_of(setup) == NetworkKind("logistic", compares_sums=True)
    changed = 0
    for moment in moments:
        scene, decision = moment.scene, moment.decision
        why = explain(
            scene, setup, replay_decision(scene, decision, "logistic", None), Question(), None
        )
        assert why.choice == decision.action and why.traces[0].total >= 0 and why.altered is None

        links, strongest = decision.genome.links.copy(), why.links.argmax()
        cut = frozenset({int(links["innovation"][strongest])})
        why = explain(scene, setup, why.forward, Question(masked=frozenset({"x"}), cut=cut), None)
        links["enabled"][strongest], values = 0, decision.activations.copy()
        values[scene.input_names.index("x")] = 0
        pool = pool_of([replace(decision.genome, links=links)])
        wire_plain(pool, 0, network := plain_network(pool))
        assert why.altered_choice == choose(network, values, len(setup.actions))
        changed += why.altered_choice != why.choice
        assert decision.genome.links["enabled"][strongest] or not why.links[strongest]
    assert changed > 5


def test_a_recurrent_step_needs_its_memory_and_finds_its_activation(hybrid):
    setup, episode = hybrid
    assert network_of(setup) == NetworkKind("sigmoid", recurrent=True)
    for tick in range(1, len(episode) - 1):
        (scene, decision), memory = episode[tick], episode.activations[tick - 1]
        why = explain(
            scene, setup, replay_decision(scene, decision, "relu", memory), Question(), None
        )
        assert (why.forward.activation, why.traces[0].memory != 0) == ("sigmoid", True)
        assert why.choice == decision.action
    assert replay_decision(scene, decision, "sigmoid", np.zeros_like(memory)) is None
    assert set(FUNCTIONS) == set(ACTIVATIONS)


def test_a_zone_is_shared_by_its_patches_and_loses_only_the_part_of_a_masked_one(hybrid):
    setup, episode = hybrid
    names = input_names(AttentionSettings(centred=True))

    def sensed(*offsets):
        table, zones = np.zeros((10, 2)), np.zeros(len(ZONES))
        table[1 : 1 + len(offsets)] = offsets
        fill_zones(table, zones, np.zeros((10, len(ZONES))))
        return replace(episode[20][0], input_names=names, inputs=np.r_[table.ravel(), zones, 1])

    left, right, below = (0, -0.2), (0, 0.2), (0.5, 0)
    scene = sensed(left, right, below)
    found = {each.name: each for each in sources_of(scene, setup)}
    parts = [dict(each.zones) for each in found.values()]
    for zone in map(names.index, ZONES):
        assert sum(each.get(zone, 0) for each in parts) == pytest.approx(scene.inputs[zone])
    balanced = names.index("near in line x")
    assert parts[1][balanced] == pytest.approx(-parts[2][balanced]) and parts[1][balanced] < -0.5
    assert masked_inputs(scene, [found["patch 4"]]) == pytest.approx(sensed(left, right).inputs)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("total", [-13.5, -1.53, -0.21, 0.0, 0.21, 1.53, 13.5])
def test_the_stated_formula_gives_the_value(activation, total):
    signs = str.maketrans({"×": "*", "−": "-", "²": "**2", "³": "**3"})
    rounding = 1e-4 if activation == "selu" else 1e-9  # whose constants are shown to five digits
    value = pytest.approx(FUNCTIONS[activation](total), rounding, 1e-12)
    assert eval(formula(activation, total).translate(signs), dict(vars(math))) == value


def test_patches_are_found_by_name_wherever_their_inputs_stand(hybrid):
    setup, episode = hybrid
    scene, _ = episode[20]
    names = ("patch 2 red", *scene.input_names[::-1])
    shuffled = replace(scene, input_names=names, inputs=np.append(0.5, scene.inputs[::-1]))
    found = {each.name: each for each in sources_of(shuffled, setup)}
    assert len(found) == 11 and found["constant"].box is None and len(found["patch 2"].inputs) == 3
    for rank in range(1, 11):
        x, y, side = found[f"patch {rank}"].box
        centre = [shuffled.inputs[names.index(f"patch {rank} {axis}")] for axis in "xy"]
        assert centre == pytest.approx([(x + side / 2) / 160, (y + side / 2) / 210])


@pytest.mark.parametrize("name", ["starfall", "vault", "pantry", "regatta", "thaw", "vigil"])
def test_the_sprite_behind_an_input_is_the_one_that_the_sensor_found(name):
    with begin({"run.game": name, "run.agent": "random", "run.seed": 1}) as run:
        setup, moments = run.setup, [each for each in drive(run, until=40) if each.decision]
    game, checked = GridGame(setup.files["rules"], setup.files["level"]), 0
    game.reset(1)
    for moment in moments:
        found = {each.name: each for each in sources_of(moment.scene, setup)}
        x, y, _ = found["x"].box
        for category in set(CATEGORIES) & set(found):
            where = constants(game.rules), words(game.state), CATEGORIES.index(category), x, y
            squared, across, down = nearest(*where)
            if found[category].sprite == "none left":
                assert squared > 1e20
            elif found[category].box:
                assert found[category].box[:2] == (x + across, y + down)
                checked += 1
        game.step(moment.decision.action)
    assert checked >= len(moments)
