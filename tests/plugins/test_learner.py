"""A plugin's learner does all that a built-in one does."""

import csv
import json
from itertools import pairwise

import numpy as np
import pytest

from core import NeatbenchError, Recorder, Recording, fork, load_plugin, resolve, resume, start
from core.execution.agent_file import read_agent, write_agent
from core.execution.layers import Layers
from core.execution.trials import Trial, play, play_and_keep
from core.explanation.attribution import ForwardPass
from core.plugins.loading import forget_plugins
from core.recording.exports import export_data

pytestmark = pytest.mark.usefixtures("no_plugins")

CLIMBER = """
import numpy as np
from core import learner, parameter

@learner
def climber(training, rng, generation, step=parameter(0.5, within=(0, 3))):
    shapes = (3, training.inputs + 1), (training.outputs, 4)
    best = training.memory.setdefault("best", training.start or [np.zeros(each) for each in shapes])
    tries = [best] + [[w + step * rng.normal(size=w.shape) for w in best] for _ in range(5)]
    fitness = yield [training.network(*each) for each in tries]
    training.memory["best"] = tries[fitness.argmax()]
    training.record(seen_at=generation, step=step, best=1)
    if generation > 1:
        training.record(late=fitness.max())
"""
XOR = {"run.game": "xor", "run.agent": "climber", "training.generations": 6, "training.episodes": 1}
BRIEF = {"training.episode_steps": 5, "training.patience": 5, "training.unseen_episodes": 1}


@pytest.fixture
def load(tmp_path):
    def load(text=CLIMBER):
        (file := tmp_path / "idea.py").write_text(text)
        return load_plugin(file)

    return load


def generations(run, recorder=None):
    found = []
    with run:
        while not run.finished:
            moment = run.step()
            if recorder:
                recorder.add(moment)
            found += [moment.scored] * (moment.scored is not None)
    if recorder:
        recorder.close()
    return found


def fitness_of(found):
    return [each.fitness.tolist() for each in found]


def recorded(path, values=XOR):
    run = start(resolve(values), workers=0)
    return generations(run, Recorder(run, path))


def test_it_climbs_alike_for_any_number_of_workers(load):
    load()
    here, there = (generations(start(resolve(XOR), workers=count)) for count in (0, 1))
    best = [each.fitness.max() for each in here]
    assert fitness_of(here) == fitness_of(there) and best == sorted(best) and len(best) == 6


def test_it_forks_and_resumes_exactly_and_takes_edits(load, tmp_path):
    load()
    whole = recorded(tmp_path / "whole.neatbench")
    recorded(tmp_path / "half.neatbench", XOR | {"training.generations": 3})
    further = resume(tmp_path / "half.neatbench", {"training.generations": 6}, workers=0)
    assert fitness_of(generations(*further)) == fitness_of(whole[3:])
    with Recording(tmp_path / "whole.neatbench") as recording:
        assert fitness_of(generations(*fork(recording, 2, workers=0))) == fitness_of(whole[2:])
        still = generations(*fork(recording, 2, {"climber.step": 0}, workers=0))
    assert {each for batch in fitness_of(still) for each in batch} == {whole[1].fitness.max()}


def test_its_metrics_are_recorded_by_name_and_read_without_the_plugin(load, tmp_path):
    load()
    found = recorded(tmp_path / "a.neatbench")
    forget_plugins()
    with Recording(tmp_path / "a.neatbench") as recording:
        assert recording.setup.method.title == "climber"
        assert recording[-1].scored.metrics == found[-1].metrics
        assert recording.series(limit=2).metrics["seen_at"].tolist() == [0, 3]
        export_data(recording, tmp_path / "a.csv")
        export_data(recording, tmp_path / "network.json")
        with pytest.raises(NeatbenchError, match="needs the learner climber"):
            fork(recording, 2)
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [float(row["seen_at"]) for row in rows] == [0, 1, 2, 3, 4, 5]
    assert [bool(row["late"]) for row in rows] == [False] * 2 + [True] * 4
    assert (rows[0]["metric_best"], float(rows[0]["best"])) == ("1.0", found[0].fitness.max())
    assert {row[name] for row in rows for name in ("links", "species", "add_link")} == {""}
    assert len(json.loads((tmp_path / "network.json").read_text())["connections"]) == 2 * 3 + 3


def test_its_agent_plays_without_the_plugin_and_trains_further_with_it(load, tmp_path):
    load()
    last = generations(run := start(resolve(XOR), workers=0))[-1]
    (file := tmp_path / "agent.json").write_text(write_agent(run.agent))
    again = generations(start(resolve(XOR | {"training.start": str(file)}), workers=0))
    assert again[0].fitness[0] == last.unseen
    with pytest.raises(NeatbenchError, match="neat cannot train this agent"):
        start(resolve(XOR | {"run.agent": "neat", "training.start": str(file)}))
    forget_plugins()
    assert play(Trial(read_agent(file.read_text()), 0))[0] == last.unseen


def test_on_a_picture_it_may_train_attention_too(load, tmp_path):
    load("""
import numpy as np
from core import learner

@learner(activation="sigmoid")
def gazer(training, rng):
    layer = rng.normal(size=(training.outputs, training.inputs + 1))
    networks = [training.network(layer, attention=training.attention + n) for n in (0, 1)]
    yield networks
    return networks[1]
""")
    values = {"run.game": "ALE/Seaquest-v5", "run.agent": "gazer", "training.generations": 2}
    settings = resolve(values | BRIEF | {"attention.patches": 3})
    assert "attention.patches" in settings.bearing() and "training.tune" not in settings.bearing()
    run = start(settings, workers=0)
    found = generations(run, Recorder(run, tmp_path / "a.neatbench"))
    agent = read_agent(write_agent(run.agent))
    assert agent.policy.shape == (7, 18) and agent.sensor.parameters.mean() > 0.9
    assert play_and_keep(Trial(agent, 0, 3))[0][0].sight.patches.shape == (3,)
    with Recording(tmp_path / "a.neatbench") as recording:
        branch, recorder = fork(recording, 1, workers=0)
        assert fitness_of(generations(branch, recorder)) == fitness_of(found[1:])
    assert branch.agent.plays_as(run.agent)


@pytest.mark.parametrize("seed", range(10))
def test_layers_compute_what_their_graph_shows(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 6, rng.integers(2, 5))
    weights = tuple(rng.normal(size=(n, m + 1)) for m, n in pairwise(sizes))
    policy = Layers.from_data(json.loads(json.dumps(Layers(weights, "tanh").to_data())))
    controller, expected = policy.start(), (inputs := rng.normal(size=sizes[0]))
    for layer in weights:
        expected = np.tanh(2.5 * layer @ np.append(expected, 1))
    assert np.allclose(controller.act(inputs), expected)
    assert np.allclose(ForwardPass(policy.graph, "tanh", inputs).values, controller.values)


def test_a_network_too_large_to_draw_is_still_recorded(load, tmp_path):
    load(CLIMBER.replace("(3, tr", "(2000, tr").replace("outputs, 4", "outputs, 2001"))
    recorded(tmp_path / "a.neatbench", XOR | {"training.generations": 1})
    with Recording(tmp_path / "a.neatbench") as recording:
        assert recording[-1].episode.genome is None and len(recording[-1].episode) == 5


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return []", "line 4: The learner bad does not yield"),
        ("yield [good]", "not a list of 1 to 10,000 networks"),
        ("yield []", "not a list of 1 to 10,000 networks"),
        ("yield [training.network(good.T)]", r"line 7: Here the first layer needs 3 columns"),
        ("yield [training.network(good, good)]", "needs 2 columns"),
        ("yield [training.network(good * np.nan)]", "finite number"),
        ("yield [training.network(good, attention=[1])]", "takes no attention"),
        ("yield [training.network(good)]; yield []", "yielded twice"),
        ("yield [training.network(good)]; return good", "not a network"),
        ("yield [training.network(good)]; training.record(a='b')", "The metric a is a number"),
        ("yield [training.network(good)]; training.record(**{'=1': 1})", "A metric's name"),
        ("yield [training.network(good)]; training.memory['a'] = {1}", "in training.memory"),
        ("yield [training.network(good)]; 1 / 0", "line 7: ZeroDivisionError"),
    ],
)
def test_a_mistake_is_named_with_its_line(load, body, message):
    load(
        "import numpy as np\nfrom core import learner\n\n@learner\ndef bad(training, rng):\n"
        f"    good = np.ones((1, 3))\n    {body}\n"
    )
    with pytest.raises(NeatbenchError, match=message):
        generations(start(resolve(XOR | {"run.agent": "bad"}), workers=0))
