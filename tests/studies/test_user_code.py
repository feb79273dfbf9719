"""A result counts only while the user's code that it ran is unchanged."""

import json
import sys
from contextlib import closing
from dataclasses import replace
from importlib import import_module

import pytest

from core import NeatbenchError, Recorder, Recording, fork, load_plugin, resolve, start
from core.execution.workers import Workers
from core.games.gymnasium.own_module import import_game
from core.plugins import loading
from core.studies.plan import Plan
from core.studies.runner import Runner
from core.studies.summary import Summary

GAME = """\
import importlib, pathlib, runpy
import gymnasium, numpy as np
from . import near

class Pay(gymnasium.Env):
    observation_space, action_space = gymnasium.spaces.Box(0, 1, (1,)), gymnasium.spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        return np.zeros(1), {}

    def step(self, action):
        from paying.late import VALUE
        here = pathlib.Path(__file__).parent
        named = importlib.import_module("paying." + "computed").VALUE
        script = runpy.run_path(str(here / "script.py"))["VALUE"]
        data = float((here / "data.txt").read_text())
        with open(here / "log.txt", "a+") as log:
            log.write("step")
        return np.zeros(1), near.VALUE + VALUE + named + script + data, True, False, {}
"""
FILES = {
    "paying/__init__.py": "import gymnasium\ngymnasium.register('Pay-v0', 'paying.game:Pay')",
    "paying/game.py": GAME,
    "paying/near.py": "from far import VALUE",
    "far.py": "VALUE = 1",
    "paying/late.py": "VALUE = 1",
    "paying/computed.py": "VALUE = 1",
    "paying/script.py": "VALUE = 1",
    "paying/data.txt": "1",
    "paying/unused.py": "VALUE = 1",
    "idea.py": "from core import planner\nimport between\n@planner\ndef mine(model, rng): return 0",
    "between.py": "import far",
}
STUDY = """\
games = "paying:Pay-v0"
agents = "neat"
repeats = 1
settings = {neat.population = 4, training.generations = 1, training.tune = 0}
"""
PLANNERS = "games = 'flies.txt'\nlevels = 0\nrepeats = 1\nagents = ['mine', 'random']"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, no_plugins):
    import gymnasium

    (folder := tmp_path / "project" / "paying").mkdir(parents=True)
    monkeypatch.chdir(folder := folder.parent)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    import_game("paying:Pay-v0")
    yield folder
    gymnasium.registry.pop("Pay-v0")
    for name in [*sys.modules]:
        if name.partition(".")[0] in ("paying", "far", "between"):
            del sys.modules[name]


def play(plan, store):
    with closing(Workers(1)) as workers:
        runner = Runner(plan, store, workers)
        while not runner.finished:
            runner.step(1)
    return Summary(plan, store)


def test_each_file_that_a_game_ran_counts_and_no_other(project, plan_of, store):
    assert play(plan_of(STUDY), store).figures["neat", None].scores.mean == 5
    for name, text in FILES.items():
        (project / name).write_text(text + ("0" if name.endswith(".txt") else "\nMORE = 1"))
        is_unused = name in ("paying/unused.py", "idea.py", "between.py")
        assert Summary(plan_of(STUDY), store).done == is_unused, name
        (project / name).write_text(text + "\n# a comment" * name.endswith(".py"))
    assert Summary(plan_of(STUDY), store).done == 1

    (project / "paying/computed.py").write_text("VALUE = 11")
    scores = (
        play(Plan(replace(plan_of(STUDY).study, repeats=2)), store).figures["neat", None].scores
    )
    assert (scores.count, scores.mean) == (2, 15)


def test_code_edited_during_a_study_is_not_stored_as_the_old(project, plan_of, store):
    plan = plan_of(STUDY)
    (project / "paying/late.py").write_text("VALUE = 22")
    with pytest.raises(NeatbenchError, match=r"module paying\.late is not as it was"):
        play(plan, store)
    assert list(store.agents()) == []


@pytest.mark.parametrize("package", ["paying", "shelved"])
def test_the_version_of_a_game_or_an_imported_package_counts(
    project, plan_of, monkeypatch, package
):
    (facts := project / "site-packages" / "Some_Name-1.dist-info").mkdir(parents=True)
    (facts / "top_level.txt").write_text(package)
    (facts.parent / "shelved.py").write_text("")
    (project / "far.py").write_text("import shelved")
    monkeypatch.syspath_prepend(facts.parent)
    codes = []
    for version in ("1.0", "1.0", "1.1"):
        (facts / "METADATA").write_text(f"Name: Some_Name\nVersion: {version}\n")
        codes.append(next(plan_of(STUDY).plays()).cell.code)
    assert codes[0] == codes[1] != codes[2]


def test_a_plugins_indirect_import_outdates_only_its_own_plays(project, plan_of, store):
    load_plugin("idea.py")
    assert play(plan_of(PLANNERS), store).done == 2
    (project / "idea.py").write_text("# edited, and not loaded again")
    assert Summary(plan_of(PLANNERS), store).done == 2
    (project / "far.py").write_text("VALUE = 22")
    summary = Summary(plan_of(PLANNERS), store)
    assert [summary.figures[name, None].plays for name in ("mine", "random")] == [0, 1]


def test_a_start_agent_counts_by_its_content(project, plan_of):
    from assets import ASSETS

    agent, keys = json.loads((ASSETS / "agents" / "xor.json").read_text("utf-8")), set()
    for activation in ("tanh", "relu"):
        (project / "start.json").write_text(json.dumps(_with(agent, "activation", activation)))
        plan = plan_of("games = 'xor'\nagents = 'neat'\nsettings.training.start = 'start.json'")
        keys.add(next(plan.plays()).cell.key)
    assert len(keys) == 2


def _with(data, key, value):
    if not isinstance(data, dict):
        return data
    return {at: value if at == key else _with(each, key, value) for at, each in data.items()}


def test_a_fork_notices_a_module_that_its_plugin_imports_indirectly(project, monkeypatch):
    import_module("between")  # a text that another test has loaded is not run again
    load_plugin("idea.py")
    run = start(resolve({"run.game": "starfall", "run.agent": "mine"}))
    with Recorder(run, path := project / "a.neatbench") as recorder:
        while run.tick < 3:
            recorder.add(run.step())
    (project / "far.py").write_text("VALUE = 22")
    with Recording(path) as recording:
        load_plugin("idea.py")  # this process still runs the old module
        fork(recording, 1)[1].close()
    monkeypatch.setattr(loading, "_IMPORTED", {})  # as in a new process
    load_plugin("idea.py")
    with Recording(path) as recording, pytest.raises(NeatbenchError, match="has other code"):
        fork(recording, 1)
