"""The commands follow from what a method declares, a plugin's too."""

import csv
import json
from pathlib import Path

import pytest

from core import Recording, load_agent
from core.runs.training import TrainingRun

PLUGIN = '''
import numpy as np
from core import learner, parameter

@learner
def walker(training, rng, step=parameter(0.3, within=(0, 3))):
    """Walks uphill."""
    best = training.memory.get("best", training.start[0] if training.start else None)
    best = np.zeros((training.outputs, training.inputs + 1)) if best is None else best
    tries = [best, *(best + step * rng.normal(size=best.shape) for _ in range(5))]
    fitness = yield [training.network(each) for each in tries]
    training.memory["best"] = tries[fitness.argmax()]
'''
LOADED = "--plugin", "walker.py"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch, no_plugins):
    monkeypatch.chdir(tmp_path)
    Path("walker.py").write_text(PLUGIN)
    # A process takes seconds to start.
    monkeypatch.setattr(TrainingRun, "_start_workers", lambda *_: None)


@pytest.fixture
def result(neatbench):
    def run(*arguments):
        code, printed, said = neatbench(*arguments, "--json")
        assert code == 0, said
        return json.loads(printed)

    return run


def test_methods_lists_the_built_in_ones_and_a_plugins(neatbench, result):
    built_in = result("methods")["methods"]
    assert {"name": "rhneat", "title": "rhNEAT", "kind": "planner"} in built_in
    assert {"hybrid", "neat"} <= {each["name"] for each in built_in if each["kind"] == "learner"}
    walker = {"name": "walker", "title": "walker", "kind": "learner"}
    assert result("methods", *LOADED) == {"methods": [*built_in, walker]}
    assert "Walks uphill." in neatbench("methods", *LOADED)[1]


def test_a_plugins_learner_trains_resumes_and_trains_its_agent_further(result):
    train = "train", "xor", "--agent", "Walker", *LOADED, "--generations"
    whole = result(*train, 5, "--out", "whole.json")
    assert whole["generations"] == len(whole["best_fitness"]) == 5
    assert "tuning_fitness" not in whole

    result(*train, 2, "--record", "part", "--out", "part.json")
    resumed = result("train", "--resume", "part", *LOADED, "--generations", 4, "--out", "part.json")
    assert resumed["best_fitness"] == whole["best_fitness"][:4]
    result(*train, 5, "--resume", "part", "--out", "part.json")
    assert load_agent("part.json").plays_as(load_agent("whole.json"))

    further = result("train", "--from", "whole.json", *LOADED, "--generations", 1)
    assert further["best_fitness"][0] >= whole["best_fitness"][-1]
    with Recording(further["session"]) as recording:
        assert recording.setup.settings["run.agent"] == "walker"


def test_an_edit_is_told_with_its_generation_from_0(neatbench, result):
    train = "train", "xor", "--agent", "walker", *LOADED, "--generations"
    assert "generation 0, scoring candidates" in neatbench(*train, 2, "--record", "run")[2]
    said = neatbench(*train, 3, "--resume", "run", "--set", "walker.step=1")[2]
    assert "From generation 2, walker.step = 1.0." in said
    edits = result("info", "run")["edit_list"]
    assert [each["generation"] for each in edits if each["key"] == "walker.step"] == [2]


def test_what_has_no_effect_on_the_method_is_named(neatbench):
    options = "--tune", 1, "--set", "neat.population=9", "--set", "walker.step=1"
    for agent, unused in ("walker", ["--tune", "neat.population"]), ("neat", ["walker.step"]):
        command = "train", "xor", "--agent", agent, *LOADED, "--generations", 1
        code, _, said = neatbench(*command, *options)
        assert code == 0 and said.count("no effect") == len(unused)
        assert all(f"{each} has no effect" in said for each in unused)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["xor", "--agent", "naet"], "Did you mean 'neat'"),
        (["xor", "--agent", "walker"], "--plugin"),
        (["starfall", "--agent", "rhea"], "is a planner"),
        (["xor", "--agent", "CartPole-v1"], "--from"),
        (["xor", "--agent", "hybrid"], "Give the agent neat"),
        (["--from", "xor", "--agent", "walker", *LOADED], "walker cannot train this agent"),
    ],
)
def test_an_agent_that_cannot_train_is_refused(neatbench, arguments, cause):
    code, _, said = neatbench("train", *arguments)
    assert code == 2 and cause in said


def test_a_resumed_run_keeps_its_method(neatbench, result):
    result("train", "xor", "--generations", 1, "--tune", 0, "--record", "run")
    code, _, said = neatbench("train", "--resume", "run", "--agent", "walker", *LOADED)
    assert code == 2 and "run.agent cannot change" in said


def test_a_plugins_learner_runs_in_a_studys_workers(result):
    Path("mine.toml").write_text(
        "games = 'xor'\nrepeats = 2\nagents = 'walker'\nsettings.training.generations = 3\n"
        "grid.walker.step = [0.1, 1.0]"
    )
    study = result("study", "mine.toml", *LOADED, "--workers", 1)
    rows = list(csv.DictReader(Path(study["csv"]).read_text().splitlines()))
    assert study["complete"] and len(rows) == len(list(Path(study["agents"]).iterdir())) == 4
    alone = "train", "xor", "--agent", "walker", *LOADED, "--generations", 3
    again = result(*alone, "--seed", rows[-1]["seed"], "--set", "walker.step=1")
    assert again["unseen_score"] == float(rows[-1]["score"])


def test_games_lists_every_family(result):
    listed = result("games")
    assert set(listed) == {
        "games",
        "folders",
        "missing",
        "get_missing",
        "atari",
        "tasks",
        "your_tasks",
        "gymnasium",
    }
    assert listed["tasks"][::4] == ["xor", "CartPole-v1"] and "ALE/Pong-v5" in listed["atari"]
    assert {each["group"] for each in listed["games"]} == {"bundled"}
