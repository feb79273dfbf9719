"""Memory nodes, and the task that needs them."""

import numpy as np
import pytest

from core import NeatbenchError, evaluate, resolve
from core.contracts.agent import Agent
from core.explanation.attribution import ForwardPass
from core.games.classic.cue import LENGTH, CueGame
from core.methods.neat.policy import GenomePolicy
from core.methods.neat.population import Population
from core.methods.neat.settings import NeatSettings
from core.recording.networks import Network, to_dot, to_json
from core.recording.python_export import to_python
from tests.games.specs import spec

NEAT = NeatSettings(
    population=20, activation="tanh", add_memory=0.5, add_node=0.4, add_link=0.6, delete_node=0.1,
    toggle_link=0.1, elites=0, max_hidden=8, extra_links=16,
)  # fmt: skip
INPUTS = np.random.default_rng(0).uniform(-1, 1, (8, 2))


def latch(recurrent=True):
    """The mark gates the signal into node 9, which votes for "positive"."""
    nodes = [{"id": n, "depth": 1, "bias": 0} for n in (2, 3)]
    nodes.append({"id": 9, "depth": 0.5, "bias": 0, "gate": 1})
    links = [
        {"innovation": n, "source": a, "target": b, "weight": 1, "enabled": True}
        for n, (a, b) in enumerate([(0, 9), (1, 9), (9, 3)])
    ]
    kind = {"activation": "tanh", "recurrent": recurrent, "inputs": 2, "outputs": 2}
    return GenomePolicy.from_data(kind | {"nodes": nodes, "links": links})


@pytest.fixture(scope="module")
def genomes():
    population, found = Population(NEAT, 2, 2, seed=0), []
    for generation in range(16):
        population.breed(NEAT, generation)
        population.score(population.genomes.heads["nodes"].astype(float))
        found += list(population.genomes)[:: 1 if generation % 5 == 0 else 99]
    assert sum(bool(each.gates()) for each in found) > 30
    return found


def slow_steps(genome):
    values, ids = np.zeros(len(genome.nodes)), genome.nodes["id"]
    for inputs in INPUTS:
        before = np.append(inputs, values[2:])
        values = before.copy()
        for place in range(2, len(values)):
            total, share = genome.nodes["bias"][place], 1.0
            for link in genome.links[
                (genome.links["target"] == place) & (genome.links["enabled"] == 1)
            ]:
                amount = link["weight"] * before[link["source"]]
                if ids[link["source"]] + 1 == genome.nodes["gate"][place]:
                    share = np.clip(amount, 0, 1)
                else:
                    total += amount
            values[place] = share * np.tanh(2.5 * total) + (1 - share) * before[place]
        yield values


def test_play_explanation_file_and_export_all_agree_with_the_definition(genomes):
    for genome in genomes:
        policy, exported = GenomePolicy(genome, "tanh", True), {}
        exec(to_python(Network(genome, "ab", "cd", "game", "tanh", True)), exported)
        ancestor = Population(NEAT, 2, 2, 0, genome).genomes[0]  # whose nodes have new ids
        alike = (
            policy,
            GenomePolicy.from_data(policy.to_data()),
            GenomePolicy(ancestor, "tanh", True),
        )
        controllers, memory = [each.start() for each in alike], np.zeros(len(genome.nodes))
        for inputs, values in zip(INPUTS, slow_steps(genome), strict=True):
            memory = ForwardPass(genome, "tanh", inputs, memory).values
            assert memory == pytest.approx(values)
            for outputs in (
                exported["activate"](inputs),
                *(each.act(inputs) for each in controllers),
            ):
                assert outputs == pytest.approx(values[2:4])


def test_mutation_keeps_genomes_sound(genomes):
    kinds = {}
    for genome in genomes:
        genome.require_shape(2, 2)
        ends = genome.links[["source", "target"]].tolist()
        assert len(set(ends)) == len(ends) <= 6 + 16
        assert (np.diff(genome.links["innovation"]) > 0).all()
        for number, gate in genome.nodes[["id", "gate"]].tolist():
            assert kinds.setdefault(number, bool(gate)) == bool(gate)


def test_one_memory_node_answers_every_cue_and_blind_players_half():
    result = evaluate(Agent(spec("delayed-cue"), latch()), episodes=5, workers=0)
    assert list(result.scores) == [20] * 5 and result.constant_score == 10


def test_each_round_has_one_early_mark_and_a_snapshot_goes_on_alike():
    game, other, marks = CueGame(), CueGame(), []
    game.reset(7)
    while game.outcome == -1:
        other.restore(game.snapshot())
        assert (
            np.array_equal(other.frame().values, game.frame().values) and other.score == game.score
        )
        marks += [divmod(game.ticks, LENGTH)] * int(game.observe()[1])
        game.step(1)
    assert [each for each, _ in marks] == list(range(20)) and max(tick for _, tick in marks) < 5


def test_what_cannot_hold_a_memory_node_says_so():
    network = Network(latch().genome, "ab", "cd", "game", "tanh", True)
    assert to_dot(network).count("arrowhead=tee") == 1
    with pytest.raises(NeatbenchError, match="has a memory node"):
        to_json(network)
    with pytest.raises(ValueError, match="recurrent"):
        latch(recurrent=False)
    with pytest.raises(NeatbenchError, match=r"needs neat\.recurrent"):
        resolve({"run.game": "xor", "neat.add_memory": 0.1})
