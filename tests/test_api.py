"""What `core` exports: its types, its speed of import, and agents and studies from Python."""

import inspect
import json
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

import core
from core import (
    NeatbenchError,
    Recorder,
    StudyMonitor,
    evaluate,
    load_agent,
    load_study,
    report_study,
    resolve,
    run_study,
    save_agent,
    start,
)

ROOT = Path(__file__).parents[1]
STUDY = """\
games = "xor"
repeats = 2
agents = "neat"
settings = {neat.population = 8, training.generations = 2, training.tune = 0}
grid.neat.add_link = [0.1, 0.9]
"""
FEW, MANY = "neat add_link=0.1", "neat add_link=0.9"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(STUDY)


def test_mypy_sees_every_name_and_rejects_a_mistake(tmp_path):
    lines = ["import core", "core.strat", "core.start('xor')", "core.evaluate('xor').maen"]
    lines += [f"reveal_type(core.{name})" for name in core.__all__]
    (script := tmp_path / "script.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", script]  # in the project, to share its cache
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert re.findall(r"script.py:(\d+): error", said) == ["2", "3", "4"], said
    types = re.findall(r'Revealed type is "(.*)"', said)
    assert len(types) == len(core.__all__)
    assert [each for each in types if each == "Any" or each.endswith("-> Any")] == [
        types[core.__all__.index("parameter")]  # it stands where a default of any type would
    ]
    assert (ROOT / "core" / "py.typed").is_file()


def test_importing_core_loads_no_library():
    code = (
        "import sys; before = set(sys.modules); import core\n"
        "new = {name.partition('.')[0] for name in sys.modules.keys() - before}\n"
        "print(new - sys.stdlib_module_names, sum(n.startswith('core.') for n in sys.modules))"
    )
    said = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT)
    assert said.split() == ["{'core'}", "1"]


def test_every_name_has_a_docstring_and_every_function_an_example():
    for name in core.__all__:
        text = (public := getattr(core, name)).__doc__
        assert text and not text.startswith(f"{name}("), name  # which dataclasses make up
        assert not inspect.isfunction(public) or ("Raises:" in text and ">>>" in text), name
    assert not hasattr(core, "strat")


def test_an_agent_is_saved_loaded_and_scored_as_by_the_command(neatbench):
    settings = resolve({"run.game": "xor", "training.generations": 2, "training.tune": 0})
    with start(settings, workers=0) as run, Recorder(run, "run") as recorder:
        while not run.finished:
            recorder.add(run.step())
    save_agent(run.agent, "a.json")
    assert load_agent("a.json").plays_as(run.agent) and load_agent("run").plays_as(run.agent)
    for name, overwrite in ("a.json", False), ("run", True):
        with pytest.raises(NeatbenchError, match=name):
            save_agent(run.agent, name, overwrite=overwrite)

    result = evaluate("CartPole-v1", episodes=3, seed=4, workers=0)
    command = "evaluate", "CartPole-v1", "--episodes", 3, "--seed", 4, "--workers", 1, "--json"
    assert json.loads(neatbench(*command)[1]) == asdict(result) | {"scores": list(result.scores)}
    assert evaluate("CartPole-v1", episodes=3, workers=0).random_score != result.random_score
    assert evaluate(run.agent, episodes=1, controls=False, workers=0).random_score is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"episodes": 0}, "episodes must be"),
        ({"random_starts": -1}, "random_starts must be"),
        ({"seed": 2**40}, "run.seed must be"),
        ({"settings": resolve({"run.game": "starfall"})}, "not for starfall"),
    ],
)
def test_evaluate_names_a_mistake(options, cause):
    with pytest.raises(NeatbenchError, match=cause):
        evaluate("xor", **options)


def test_a_study_runs_stops_and_goes_on_as_the_command_does(neatbench):
    class Impatient(StudyMonitor):
        done = 0

        def progress(self, done, planned, text):
            self.done = done

        def should_stop(self):
            return self.done > 0

    study = load_study("mine.toml", repeats=3)
    part = run_study(study, out="out", workers=0, monitor=Impatient())
    assert 0 < part.plays < part.planned == 6 and not part.complete
    assert report_study(study, out="out").plays == part.plays

    result = run_study(study, out="out", workers=0)
    assert result.complete and (result.variants, result.games) == ((FEW, MANY), ("xor",))
    printed = neatbench("study", "mine.toml", "--repeats", 3, "--out", "out", "--json")[1]
    assert json.loads(printed) == result.to_data() and result.files["report"].is_file()
    gap = result.figures(MANY).score.value - result.figures(FEW.upper(), "XOR").score.value
    assert result.difference(MANY, FEW).score.value == pytest.approx(gap)
    assert result.difference(FEW, MANY).score.value == pytest.approx(-gap)
    for names in ("nobody",), (FEW, "vault"):
        with pytest.raises(NeatbenchError, match="The study has no"):
            result.figures(*names)
