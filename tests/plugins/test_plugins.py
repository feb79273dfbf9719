"""Plugins, from the file to runs, recordings, studies and commands."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from core import NeatbenchError, Recorder, Recording, fork, load_plugin, resolve, start
from core.plugins.loading import forget_plugins
from core.runs.presets import to_toml
from workbench.cli import app

EXAMPLES = Path(__file__).parents[2] / "examples"
IDEA, ORCHARD = EXAMPLES / "my_idea.py", {"run.game": str(EXAMPLES / "orchard.txt")}
BRIEF = ORCHARD | {"planner.calls": 200}
EVERY = {"planner.heuristic": "hungry", "rhneat.sensor": "compass", "rhneat.mutation": "flip"}
pytestmark = pytest.mark.usefixtures("no_plugins")


@pytest.fixture
def plug(tmp_path):
    def load(text):
        (file := tmp_path / "idea é.py").write_text("from core import *\n" + text, "utf-8")
        return load_plugin(file)

    return load


def course(run, ticks, recorder=None):
    """Each generation's fitness and each action, up to a tick."""
    seen = []
    while run.tick < ticks and not run.finished:
        moment = run.step()
        if recorder:
            recorder.add(moment)
        if moment.scored:
            seen.append(np.nan_to_num(moment.scored.fitness, nan=-1).tolist())
        elif moment.decision:
            seen.append(moment.decision.action)
    return seen


@pytest.mark.parametrize("values", [{}, {"run.agent": "rhea"}, {"run.agent": "mcts"}])
@pytest.mark.parametrize("preset", ["paper", "strong"])
def test_parts_that_repeat_the_built_in_ones_give_the_kernels_results(plug, values, preset):
    plug(
        "@heuristic\ndef same(state): return state.value\n"
        "@sensor\ndef alike(state): return state.senses\n"
    )
    values = BRIEF | values | {"run.game": "vault", "planner.search": False}
    ours = values | {"planner.heuristic": "same", "rhneat.sensor": "alike"}
    if preset == "strong":  # a sensor would take the place of the moves' inputs
        ours |= {"rhneat.sensor": "standard"}
    assert course(start(resolve(ours, preset)), 6) == course(start(resolve(values, preset)), 6)


@pytest.mark.parametrize("values", [EVERY, {"run.agent": "Cross_Entropy"}])
def test_a_fork_goes_on_exactly_and_needs_the_same_plugin(tmp_path, values):
    load_plugin(IDEA)
    run = start(resolve(BRIEF | values))
    with Recorder(run, path := tmp_path / "a.neatbench") as recorder:
        course(run, 3, recorder)
        run.edit("hungry.pull" if values is EVERY else "cross_entropy.plans", 1 + (values != EVERY))
        course(run, 5, recorder)
        rest = course(run, 8, recorder)
    with Recording(path) as recording:
        branch, recorder = fork(recording, 5)
        with recorder:
            assert course(branch, 8) == rest
        forget_plugins()
        with pytest.raises(NeatbenchError, match=r"of the plugin my_idea\.py\. Load that"):
            fork(recording, 5)


def test_a_mutation_reaches_the_children_of_both_methods(plug):
    plug("@mutation\ndef level(genome, rng, to=parameter(7.0, within=(0, 9))): genome.weights = to")
    for values in (
        BRIEF | {"rhneat.mutation": "level"},
        {"run.game": "xor", "neat.mutation": "level"},
    ):
        with start(resolve(values | {"level.to": 3}), workers=0) as run:
            while not (scored := run.step().scored) or scored.number < 8 or not scored.genomes:
                assert not run.finished
        assert (scored.genomes.links["weight"] == 3).any()


def test_a_planner_cannot_pass_the_budget_and_also_plays_atari():
    load_plugin(IDEA)
    for game, calls in ((ORCHARD["run.game"], 100), ("ALE/Seaquest-v5", 30)):
        values = {"run.game": game, "run.agent": "cross_entropy", "planner.calls": calls}
        with start(resolve(values), workers=0) as run:
            while not (decision := run.step().decision):
                pass
        assert 0 < decision.model_calls <= calls


def test_settings_files_hold_a_plugins_values(tmp_path):
    load_plugin(IDEA)
    settings = resolve(ORCHARD | EVERY | {"Hungry.Pull": "0.5"})
    (file := tmp_path / "s.toml").write_text(to_toml(settings), "utf-8")
    assert resolve({}, config=file).flat() == settings.flat()
    assert settings["hungry.pull"] == 0.5


@pytest.mark.parametrize(
    ("text", "values", "message"),
    [
        ("x = 1", {}, "declares nothing"),
        ("def (", {}, r"é\.py, line 2: SyntaxError"),
        ("@planner\ndef rhea(model, rng): return 0", {}, "name rhea is taken"),
        ("@sensor\ndef eye(): pass", {}, r"A sensor takes \(state\)"),
        ("@sensor\ndef eye(state): pass", {"planner.heuristic": "eye"}, "That is a sensor"),
        ("@sensor\ndef eye(state): pass", {"rhneat.sensor": "eye"}, "gave None, not a dict"),
        ("@planner\ndef my(model, rng): return 99", {"run.agent": "my"}, "gave 99, and an action"),
        ("@heuristic\ndef my(state):\n 1 / 0", {"planner.heuristic": "my"}, "line 4: ZeroDivision"),
        ("@heuristic\ndef my(state): return 1e999", {"planner.heuristic": "my"}, "not a finite"),
    ],
)
def test_a_mistake_names_its_cause(plug, text, values, message):
    with pytest.raises(NeatbenchError, match=message):
        plug(text)
        course(start(resolve(BRIEF | values)), 1)


def test_a_study_runs_a_plugin_in_workers_and_plays_again_when_its_code_changes(tmp_path):
    file, study = tmp_path / "fixed.py", tmp_path / "study.toml"
    study.write_text(
        f"games = [{json.dumps(ORCHARD['run.game'])}]\nagents = ['fixed']\nlevels = [0]"
    )
    plays = []
    for body in ("return 0", "return 0  # the same", "model.roll_out([[0]]); return 0"):
        file.write_text(f"from core import planner\n@planner\ndef fixed(model, rng): {body}")
        options = ["--plugin", file, "--repeats", 1, "--workers", 1, "--out", tmp_path, "--json"]
        done = CliRunner().invoke(app, ["study", *map(str, [study, *options])])
        with Path(json.loads(done.stdout)["csv"]).open(encoding="utf-8-sig") as table:
            plays += csv.DictReader(table)
    assert plays[0] == plays[1] and int(plays[0]["model_calls"]) == 0 < int(plays[2]["model_calls"])
