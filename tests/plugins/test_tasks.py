"""A fitness function as a game."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

from core import (
    NeatbenchError,
    Recording,
    evaluate,
    load_agent,
    load_plugin,
    resolve,
    resume,
    start,
)
from core.execution.agent_file import read_agent, write_agent
from core.plugins.loading import forget_plugins
from tests.recording.helpers import record

pytestmark = pytest.mark.usefixtures("no_plugins")
BITS = Path(__file__).parents[2] / "examples" / "bits.py"
SMALL = {"neat.population": 16, "training.generations": 3, "training.tune": 0}


def plug(folder, body, options="inputs=1, outputs=1", name="mine"):
    head = f"import math, random\nfrom core import task\n@task({options})\n"
    (file := folder / "mine.py").write_text(f"{head}def {name}(network, rng):\n    {body}\n")
    return load_plugin(file)


def trained(game, workers=0, **values):
    with start(resolve({"run.game": game} | SMALL | values), workers=workers) as run:
        while not run.finished:
            moment = run.step()
    return run.agent, moment


def test_fitness_is_what_the_function_returns_and_its_calls_are_shown():
    load_plugin(BITS)
    agent, moment = trained("Parity")
    cases = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], float)
    answers = np.array([agent.policy.start().act(case)[0] for case in cases])
    assert moment.scored.fitness.max() == pytest.approx(-((answers - [0, 1, 1, 0]) ** 2).sum())
    assert moment.episode.values[:4] == pytest.approx(np.column_stack([cases, answers]))
    assert moment.progress.steps == 3 * 16 * 4 and moment.progress.constant_score == -1


def test_the_second_function_scores_champions_and_the_third_draws_them():
    load_plugin(BITS)
    agent, moment = trained("ring", **{"ring.radius": 0.5})
    assert moment.scored.fitness.max() < 0 < moment.scored.unseen <= 1
    scene, _ = moment.episode[0]
    assert scene.input_names == ("x", "y") and scene.frame.rgb.shape == (48, 48, 3)
    assert read_agent(write_agent(agent)).game.values() == {"ring.radius": 0.5}
    wider = resolve({"run.game": "ring", "ring.radius": 1.0})
    scores = [evaluate(agent, episodes=2, workers=0, settings=each) for each in (None, wider)]
    assert scores[0].constant_score > 0.75 and scores[0].mean != scores[1].mean


def test_any_workers_give_one_result_even_with_the_global_generator(tmp_path):
    plug(tmp_path, "return network.activate([random.random()])[0] * rng.random()")
    state = random.getstate()
    here, there = (trained("mine", workers)[1].scored.fitness for workers in (0, 2))
    assert here.tolist() == there.tolist() and random.getstate() == state


def test_reset_clears_a_recurrent_networks_memory(tmp_path):
    calls = "a, b = network.activate([1]), network.activate([1]); network.reset()"
    plug(tmp_path, f"{calls}; return (a != b) + 2 * (network.activate([1]) == a)")
    fitness = trained("mine", **{"neat.recurrent": True})[1].scored.fitness
    assert fitness.min() >= 2 and fitness.max() == 3


def test_a_control_that_the_function_cannot_score_does_not_end_the_run(tmp_path):
    plug(tmp_path, "return math.log(network.activate([0])[0])")
    assert trained("mine")[1].progress.constant_score == 0


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("network.activate([1])", "line 3: The task mine returned None"),
        ("return network.activate([1])", "not its fitness as one number"),
        ("return network.activate([1, 2])", "line 5: network.activate takes a list of 1 number"),
        ("return network.activate(1)", "takes a list of 1 number"),
        ("return 1 / 0", "line 5: ZeroDivisionError"),
    ],
)
def test_a_mistake_is_traced_to_its_line(body, words, tmp_path):
    plug(tmp_path, body)
    with pytest.raises(NeatbenchError, match=words):
        trained("mine")


@pytest.mark.parametrize(
    ("options", "name", "words"),
    [
        ("outputs=1", "mine", "inputs takes a number"),
        ("inputs=10**9, outputs=1", "mine", "from 1 to 2,048"),
        ("inputs=['a', 'a'], outputs=1", "mine", "a name of its own"),
        ("inputs=1, outputs=1, unseen=3", "mine", "takes a plain function"),
        ("inputs=1, outputs=1", "xor", "call the function my_xor"),
        ("inputs=1, outputs=1", "starfall", "taken by a game"),
    ],
)
def test_a_wrong_declaration_is_refused(options, name, words, tmp_path):
    with pytest.raises(NeatbenchError, match=words):
        plug(tmp_path, "return 0", options, name)


def test_its_recording_opens_without_the_plugin_and_goes_on_with_it(tmp_path):
    load_plugin(BITS)
    record(path := tmp_path / "run.neatbench", {"run.game": "parity"} | SMALL, until=2)
    whole, _ = trained("parity")
    forget_plugins()
    with Recording(path) as recording:
        assert len(recording[-1].episode) == 5
    with pytest.raises(NeatbenchError, match="needs the task parity"):
        resume(path, workers=0)
    load_plugin(BITS)
    run, recorder = resume(path, workers=0)
    with run, recorder:
        while not run.finished:
            recorder.add(run.step())
    assert load_agent(path).plays_as(whole)


def test_the_commands_take_a_task(neatbench, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plugin = "--plugin", BITS
    options = "--generations", 2, "--tune", 0, "--workers", 1, "--out", "a.json"
    assert neatbench("train", "parity", *plugin, *options)[0] == 0
    _, out, _ = neatbench("play", "parity", *plugin, "--agent", "a.json", "--json")
    assert json.loads(out)["score"] == load_agent("a.json").origin["unseen_score"]
    study = 'games = ["parity"]\nagents = ["neat"]\nrepeats = 2\n[settings.training]\n'
    Path("s.toml").write_text(study + "generations = 2\ntune = 0\n")
    code, out, _ = neatbench("study", "s.toml", *plugin, "--workers", 1, "--json")
    assert code == 0 and json.loads(out)["plays"] == 2
    forget_plugins()
    assert "needs the task parity" in neatbench("evaluate", "a.json")[2]
    assert neatbench("export", "a.json", "a.py")[0] == 0
