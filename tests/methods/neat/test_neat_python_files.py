"""neat-python's configs and networks, and our champions as Python."""

import json
import random
import runpy
import subprocess
import sys

import gymnasium
import neat
import neat.export
import numpy as np
import pytest

from core import NeatbenchError, evaluate, load_agent, resolve, start
from core.contracts.agent import Agent
from core.execution.trials import Trial, play
from core.explanation.attribution import ForwardPass, formula
from core.methods.neat.neat_python_network import read_network
from core.neat.activations import ACTIVATIONS, AGGREGATIONS
from core.recording.exports import export_agent
from tests.games.specs import spec
from tests.methods.neat import theirs
from tests.methods.neat.theirs import CONFIG, config_file

OPTIONS = " ".join(name for name in ACTIVATIONS if name != "logistic")
VARIED = {
    "activation_options": OPTIONS, "activation_default": "random", "activation_mutate_rate": 0.2,
    "aggregation_options": " ".join(AGGREGATIONS), "aggregation_default": "random",
    "response_init_stdev": 0.3, "weight_init_stdev": 0.5, "weight_mutate_power": 0.02,
    "bias_init_stdev": 0.3, "bias_mutate_power": 0.02, "conn_add_prob": 0.9, "node_add_prob": 0.4,
    "conn_delete_prob": 0.3, "num_inputs": 4, "num_outputs": 2,
}  # fmt: skip


def their_networks(count, **changes):
    config = theirs.config(**VARIED | changes, pop_size=count)
    for genome in neat.Population(config, seed=1).population.values():
        for _ in range(20):
            genome.mutate(config.genome_config)
        yield theirs.network(genome, config)


def as_data(network):
    return json.loads(neat.export.export_network_json(network))


def trained(values, config=None):
    with start(resolve(values, config=config), workers=0, episodes=False) as run:
        moments = []
        while not run.finished:
            moments.append(run.step())
    return run, moments


@pytest.mark.parametrize("is_plain", [True, False])
def test_their_networks_give_their_outputs_here_and_in_each_export(is_plain, tmp_path):
    rng, compared = np.random.default_rng(0), 0
    for network in their_networks(40, feed_forward=is_plain):
        policy = read_network(as_data(network))
        policy.genome.require_shape(4, 2)
        for name in "again.json", "again.py":
            export_agent(Agent(spec("CartPole-v1"), policy), tmp_path / name)
        again = read_network(json.loads((tmp_path / "again.json").read_text()))
        ours, exported = (policy.start(), again.start()), runpy.run_path(tmp_path / "again.py")
        for inputs in rng.uniform(-1, 1, (3, 4)):
            wanted = pytest.approx(network.activate(inputs.tolist()), rel=1e-6, abs=1e-9)
            if np.abs(wanted.expected).max() > 1e6:  # ours stop at a limit, and theirs do not
                break
            assert [each.act(inputs).tolist() for each in ours] == [wanted, wanted]
            assert exported["activate"](inputs) == wanted
            compared += 1
    assert compared > 100


def test_an_output_may_feed_other_nodes_in_the_same_step():
    def identity(z):
        return z

    identity.__module__, identity.__name__ = "neat.activations", "identity_activation"
    total = neat.aggregations.sum_aggregation
    nodes = [
        (0, identity, total, 1.0, 1.0, [(-1, 2.0)]),
        (1, identity, total, 0.0, 1.0, [(0, 3.0)]),
    ]
    network = neat.nn.FeedForwardNetwork([-1], [0, 1, 2], nodes)
    assert read_network(as_data(network)).start().act(np.ones(1)).tolist() == [3, 9, 0]


def test_a_node_of_any_function_is_explained_exactly():
    inputs = np.array([0.3, -0.6, 0.2, 0.9])
    for network in their_networks(30):
        policy = read_network(as_data(network))
        forward = ForwardPass(policy.genome, policy.activation, inputs)
        assert forward.values[forward.outputs] == pytest.approx(policy.start().act(inputs))
        links, nodes = policy.genome.links, policy.genome.nodes
        for node in np.unique(links["target"][links["enabled"] == 1]):
            brought = forward.sent[links["target"] == node].sum()
            assert brought + nodes["bias"][node] == pytest.approx(forward.sums[node], rel=1e-6)
            assert formula(forward.activations[node], forward.sums[node])


def test_their_network_plays_and_trains_further(neatbench, tmp_path):
    network = next(their_networks(5, activation_options="tanh", aggregation_options="sum"))
    neat.export.export_network_json(network, file := str(tmp_path / "network.json"))
    assert "give its game as --game" in neatbench("evaluate", file)[2]
    assert "but XOR takes" in neatbench("play", "xor", "--agent", file)[2].replace("xor", "XOR")
    code, out, _ = neatbench("evaluate", file, "--game", "CartPole-v1", "--episodes", 2, "--json")
    agent = load_agent(file, "CartPole-v1")
    assert code == 0 and json.loads(out)["mean"] == evaluate(agent, episodes=2, workers=0).mean
    assert neatbench("play", "CartPole-v1", "--agent", file)[0] == 0
    values = {"training.start": file, "training.generations": 1, "training.tune": 0}
    _, moments = trained({"run.game": "CartPole-v1", "neat.population": 6} | values)
    first = moments[-1].scored.genomes[0]
    assert first.links["weight"].tolist() == agent.policy.genome.links["weight"].tolist()


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: data.update(network_type="ctrnn"), "Only its feed-forward and recurrent"),
        (lambda data: data["nodes"][0]["activation"].update(custom=True), "function of your own"),
        (lambda data: data["connections"].append(data["connections"][0]), "twice"),
        (lambda data: data["connections"][0].update(weight="x"), "damaged at connections.0.weight"),
        (lambda data: data["connections"].append({"from": 0, "to": 0, "weight": 1}), "has a loop"),
    ],
)
def test_a_network_that_cannot_be_read_says_why(damage, words, tmp_path):
    damage(data := as_data(next(their_networks(5, conn_delete_prob=0, node_delete_prob=0))))
    (file := tmp_path / "network.json").write_text(json.dumps(data))
    with pytest.raises(NeatbenchError, match=words):
        load_agent(file, "CartPole-v1")


@pytest.mark.parametrize("game", ["CartPole-v1", "Pendulum-v1"])
def test_an_exported_champion_plays_its_game_alone(game, tmp_path):
    values = {"neat.population": 12, "training.generations": 2, "training.tune": 0}
    run, _ = trained({"run.game": game, "training.unseen_episodes": 1} | values)
    export_agent(run.agent, file := tmp_path / "champion.py")
    subprocess.run([sys.executable, "-I", "-S", file], check=True)  # which sees no package
    act, env = runpy.run_path(file)["act"], gymnasium.make(game)
    (observation, _), score, is_over = env.reset(seed=5), 0.0, False
    while not is_over:
        action = act(observation)
        action = action if isinstance(action, int) else np.float32(action)
        observation, reward, *ends, _ = env.step(action)
        score, is_over = score + reward, any(ends)
    assert score == pytest.approx(play(Trial(run.agent, 5))[0], rel=1e-4)


def test_a_config_gives_its_values_and_names_its_idle_keys(tmp_path):
    file = config_file(tmp_path, initial_connection="partial 0.5", num_inputs=7, mystery=1)
    settings = resolve({"run.game": "xor"}, config=file)
    wanted = {
        "neat.population": 150, "neat.add_node": 0.15, "neat.recurrent": False,
        "neat.first_connection": "partial_nodirect", "neat.first_links": 0.5,
        "neat.activation_options": "sigmoid gauss", "training.target": "best",
        "training.target_fitness": -0.05, "training.tune": 0, "neat.weight_min": -20,
    }  # fmt: skip
    assert {key: settings[key] for key in wanted} == wanted
    [remarks] = settings.given.remarks
    assert all(each in remarks for each in ("mystery", "reset_on_extinction", "num_inputs = 7"))
    assert "num_outputs" not in remarks


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.upper().replace(" = ", "\t=\t").encode(),
        lambda text: text.replace("\n", "  # a remark\n\n  ").encode(),
    ],
)
def test_a_config_is_read_as_users_save_it(save, tmp_path):
    (file := tmp_path / "config.toml").write_bytes(save(CONFIG.read_text()))
    assert resolve({"run.game": "xor"}, config=file) == resolve({"run.game": "xor"}, config=CONFIG)


@pytest.mark.parametrize(
    "change",
    [{"pop_size": "many"}, {"feed_forward": "perhaps"}, {"initial_connection": "some"},
     {"fitness_criterion": "most"}, {"activation_options": "mine", "activation_default": "mine"}],
)  # fmt: skip
def test_a_wrong_value_is_named_by_its_own_key(change, tmp_path):
    with pytest.raises(NeatbenchError, match=next(iter(change))):
        resolve({"run.game": "xor"}, config=config_file(tmp_path, **change))


@pytest.mark.parametrize("is_plain", [True, False])
@pytest.mark.parametrize(
    "way",
    ["unconnected", "full_direct", "full_nodirect", "partial_direct 0.5", "partial_nodirect 0.5",
     "fs_neat_nohidden", "fs_neat_hidden"],
)  # fmt: skip
def test_first_genomes_have_as_many_links_as_theirs(way, is_plain, tmp_path):
    changes = {"initial_connection": way, "feed_forward": is_plain, "num_hidden": 3, "pop_size": 4}
    random.seed(0)
    others = neat.Population(theirs.config(**changes)).population.values()
    with start(
        resolve({"run.game": "xor"}, config=config_file(tmp_path, **changes)), workers=0
    ) as run:
        heads = run.step().population.genomes.heads
    assert set(heads["links"].tolist()) == {len(genome.connections) for genome in others}
    assert set(heads["nodes"].tolist()) == {6}


def test_nodes_mutate_among_the_options_alone(tmp_path):
    changes = {"activation_options": "sin abs", "activation_mutate_rate": 0.5}
    file = config_file(tmp_path, **changes, no_fitness_termination=True)
    _, moments = trained({"run.game": "xor", "training.generations": 5}, file)
    used = {name for each in moments[-1].scored.genomes for name in each.activations("sigmoid")[2:]}
    assert used == {"sigmoid", "sin", "abs"}


def test_the_target_ends_the_run_with_the_generation_that_reaches_it(tmp_path):
    values = {"run.game": "xor", "training.generations": 300, "training.tune": 5}
    run, moments = trained(values, config_file(tmp_path, fitness_threshold=3.2))
    *before, last = (each.scored.fitness.max() for each in moments if each.scored)
    assert max(before, default=0) < 3.2 <= last and "reached the target" in moments[-1].notices[-1]
    assert run.agent.origin["tuning_generations"] == 0
