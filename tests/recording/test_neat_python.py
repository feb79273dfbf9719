"""Exported networks, run by neat-python itself."""

import json

import neat
import neat.export
import numpy as np
import pytest
from typer.testing import CliRunner

from core import resolve
from core.contracts.agent import Agent
from core.execution.trials import Trial, play_and_keep
from core.methods.neat.policy import GenomePolicy
from core.methods.neat.population import Population
from core.methods.neat.settings import NeatSettings
from core.neat.activations import ACTIVATIONS
from core.recording.exports import export_agent, export_data
from tests.games.specs import spec
from workbench.cli import app


def their_network(file):
    document = json.loads(file.read_text())
    neat.export.validate_json(document)
    functions = neat.activations.ActivationFunctionSet()
    links = [link for link in document["connections"] if link["enabled"]]
    nodes = [
        (
            node["id"], functions.get(node["activation"]["name"]), sum, node["bias"],
            node["response"],
            [(link["from"], link["weight"]) for link in links if link["to"] == node["id"]],
        )
        for node in document["nodes"]
        if node["type"] != "input"
    ]  # fmt: skip
    kinds = {"recurrent": neat.nn.RecurrentNetwork, "feedforward": neat.nn.FeedForwardNetwork}
    ends = document["topology"]["input_keys"], document["topology"]["output_keys"]
    return kinds[document["network_type"]](*ends, nodes)


def test_a_planners_network_gives_the_recorded_outputs(play, tmp_path):
    index = max(map(play.at_tick, range(40)), key=lambda at: len(play[at].decision.genome.links))
    moment = play[index]
    export_data(play, out := tmp_path / "genome.json", index=index)
    outputs = their_network(out).activate(moment.scene.inputs.tolist())
    assert len(moment.decision.genome.links) > 3
    first = len(moment.scene.inputs)
    assert outputs == pytest.approx(moment.decision.activations[first : first + len(outputs)])


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_an_agents_network_gives_our_outputs_through_an_episode(activation, recurrent, tmp_path):
    values = {"neat.recurrent": recurrent, "neat.add_node": 0.7, "neat.add_link": 1}
    settings = resolve(values | {"neat.population": 12, "neat.weight_spread": 0.4}).section(
        NeatSettings
    )
    population, rng = Population(settings, 4, 2, seed=1), np.random.default_rng(0)
    for generation in range(25):
        population.breed(settings, generation)
        population.score(population.genomes.heads["links"] + rng.random(12))
    genome = max(population.genomes, key=lambda genome: len(genome.links))
    assert len(genome.nodes) > 8 and genome.recurrent_links().any() == recurrent

    agent = Agent(spec("CartPole-v1"), GenomePolicy(genome, activation, recurrent))
    export_agent(agent, out := tmp_path / "network.json")
    network, episode = their_network(out), play_and_keep(Trial(agent, 0, max_steps=8))
    ticks = np.count_nonzero(np.abs(episode.activations).max(axis=1).cumsum() < 1e29)
    theirs = [network.activate(inputs.tolist()) for inputs in episode.inputs[:ticks]]
    # Powers soon pass the limit at which our values stop, and theirs do not.
    assert ticks == len(episode) - 1 or activation in ("square", "cube")
    assert np.allclose(np.reshape(theirs, (-1, 2)), episode.activations[:ticks, 4:6], 1e-4, 1e-4)


def test_the_command_exports_a_bundled_agent_and_never_over_an_agent(tmp_path):
    def export(*words):
        return CliRunner().invoke(app, ["export", *map(str, words)])

    out = tmp_path / "xor.json"
    assert export("xor", out).exit_code == 0
    answers = [their_network(out).activate(pair)[0] for pair in ([0, 0], [0, 1], [1, 0], [1, 1])]
    assert np.round(answers).tolist() == [0, 1, 1, 0]
    assert "is the agent itself" in str(export(out, out).exception)
    assert "exported as .json" in str(export("xor", tmp_path / "xor.mp4").exception)
    assert "--fps does not apply" in str(export("xor", out, "--fps", 3).exception)
