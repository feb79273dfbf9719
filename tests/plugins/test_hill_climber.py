"""The example learner stays short, learns, and works with every command."""

import csv
import json
from pathlib import Path

import pytest

from core import Recording, compare, fork, load_agent
from core.plugins.loading import forget_plugins

pytestmark = pytest.mark.usefixtures("no_plugins")

PLUGIN = Path(__file__).parents[2] / "examples" / "hill_climber.py"
LOADED = "--plugin", PLUGIN, "--workers", 1, "--json"


@pytest.fixture
def command(neatbench, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code, output, errors = neatbench(*arguments)
        assert not code, errors
        return json.loads(output) if "--json" in arguments else output

    return run


@pytest.fixture
def train(command):
    def run(generations, *options, game="xor"):
        chosen = "--agent", "hill_climber", "--generations", generations
        return command("train", game, *LOADED, *chosen, "--set", "training.episodes=1", *options)

    return run


def rows_of(file):
    return list(csv.DictReader(Path(file).read_text().splitlines()))


def test_it_has_under_sixty_lines():
    assert len(PLUGIN.read_text().splitlines()) < 60


@pytest.mark.parametrize("seed", range(3))
def test_it_learns_xor_and_its_agent_needs_no_plugin(command, train, seed):
    train(50, "--seed", seed, "--out", "agent.json")
    forget_plugins()
    result = command("evaluate", "agent.json", "--episodes", 2, "--workers", 1, "--json")
    assert result["mean"] > 3.75  # One answer on the wrong side of 1/2 would lose a quarter.
    assert command("play", "xor", "--agent", "agent.json", "--json")["win"]


def test_a_resumed_run_exports_as_an_unbroken_one(command, train):
    train(4, "--record", "whole.neatbench")
    train(2, "--record", "parts.neatbench")
    forget_plugins()
    command("train", "--resume", "parts.neatbench", "--generations", 4, *LOADED)
    forget_plugins()
    for name in "whole", "parts":
        command("export", f"{name}.neatbench", f"{name}.csv")
    rows = rows_of("parts.csv")
    assert rows == rows_of("whole.csv")
    assert len(rows) == 4 and {row["stage"] for row in rows} == {"search"}
    assert len({row["step_size"] for row in rows}) > 1
    assert all(0 <= float(row["better_share"]) <= 1 for row in rows)

    command("export", "whole.neatbench", "network.json")
    nodes = json.loads(Path("network.json").read_text())["nodes"]
    assert sum(node["type"] == "hidden" for node in nodes) == 6


@pytest.mark.parametrize(("changes", "parts_at"), [({}, None), ({"hill_climber.neighbours": 5}, 2)])
def test_a_fork_differs_only_by_its_edit(train, changes, parts_at):
    train(4, "--record", "run.neatbench")
    with Recording("run.neatbench") as original:
        run, recorder = fork(original, 2, changes, path="branch.neatbench", workers=0)
        with run, recorder:
            while not run.finished:
                recorder.add(run.step())
        with Recording("branch.neatbench") as branch:
            found = compare(original, branch)
    assert (found.first_difference, found.shared) == (parts_at, 4)


def test_it_goes_on_from_an_agent(train):
    first = train(3, "--set", "hill_climber.hidden=3", "--out", "first.json")
    second = train(1, "--from", "first.json", "--out", "second.json")
    assert second["best_fitness"][0] >= first["best_fitness"][-1] - 1e-6
    assert load_agent("second.json").parameter_count == load_agent("first.json").parameter_count


def test_it_runs_on_atari(train):
    brief = "hill_climber.neighbours=2", "training.patience=5", "training.unseen_episodes=1"
    options = [word for setting in brief for word in ("--set", setting)]
    assert train(2, *options, game="ALE/Seaquest-v5")["generations"] == 2


def test_it_runs_in_a_study_beside_neat(command):
    Path("both.toml").write_text(
        'games = ["xor"]\nagents = ["neat", "hill_climber"]\nrepeats = 1\n'
        "[settings]\ntraining.generations = 2\ntraining.tune = 0\ntraining.episodes = 1\n"
    )
    result = command("study", "both.toml", "--out", "results", *LOADED)
    assert result["complete"] and result["plays"] == 2
    assert {row["variant"] for row in rows_of("results/both.csv")} == {"neat", "hill_climber"}
