"""The commands train and evaluate."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from core import Recording
from core.rollouts import workers
from core.runs.training import TrainingRun
from core.training.agent_file import load_agent

SMALL = ["xor", "--seed", "5", "--tune", "0", "--workers", "1", "--set", "neat.population=20"]


class InThreads(ThreadPoolExecutor):
    close = ThreadPoolExecutor.shutdown


@pytest.fixture
def neatbench(neatbench, monkeypatch, tmp_path):
    """Runs a command and gives its JSON, or the line with which it refused."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(TrainingRun, "_hire", lambda *_: None)  # a process takes seconds to start
    monkeypatch.setattr(workers, "Workers", InThreads)

    def run(*arguments, code=0):
        ended, printed, said = neatbench(*arguments, "--json")
        assert ended == code, said
        return said if code else json.loads(printed)

    return run


def test_train_records_saves_and_resumes_and_evaluate_scores(neatbench):
    whole = neatbench("train", *SMALL, "--generations", 8, "--out", "whole.json")
    assert whole["generations"] == len(whole["best_fitness"]) == 8 and whole["finished"]
    assert whole["steps"] == 8 * 20 * 4 and whole["seconds"] > 0
    with Recording(whole["session"]) as recording:
        assert recording.generations == 8

    neatbench("train", *SMALL, "--generations", 3, "--record", "part")
    branch = neatbench("train", "--resume", "part", "--generations", 8, "--record", "branch")
    with Recording("part") as recording:
        assert recording.generations == 3
    resumed = neatbench("train", *SMALL, "--generations", 8, "--resume", "part")
    for result in (branch, resumed):
        assert (result["best_fitness"], result["steps"]) == (whole["best_fitness"], whole["steps"])

    from_file = neatbench("evaluate", "whole.json", "--episodes", 3, "--workers", 1)
    assert from_file["scores"] == [whole["best_fitness"][-1]] * 3
    assert neatbench("evaluate", "part", "--episodes", 3, "--workers", 1) == from_file

    assert "cannot change" in neatbench("train", "--resume", "part", "--seed", 0, code=2)
    assert "trains on xor" in neatbench("train", "CartPole-v1", "--resume", "part", code=2)
    assert "part" in neatbench("train", *SMALL, "--record", "part", code=2)
    assert "is a recording" in neatbench("train", *SMALL, "--out", "part", code=2)


def test_evaluate_takes_a_bundled_agent_and_shows_the_controls(neatbench):
    result = neatbench("evaluate", "cartpole-v1", "--episodes", 6, "--workers", 1)
    assert (result["mean"], result["std"]) == (np.mean(result["scores"]), np.std(result["scores"]))
    assert result["constant_score"] < result["random_score"] < 50 < result["mean"]


def test_a_named_rule_replaces_the_agents_even_at_its_default(neatbench, tmp_path):
    data = json.loads((Path(__file__).parents[1] / "training/data/agent-v1.json").read_text())
    data["atari"] |= {"min_skip": 1, "max_skip": 1, "max_steps": 200}
    (tmp_path / "slow.json").write_text(json.dumps(data))
    data["atari"]["max_skip"] = 4
    (tmp_path / "fast.json").write_text(json.dumps(data))
    few = "--episodes", 2, "--no-controls"
    changed = neatbench("evaluate", "slow.json", *few, "--set", "atari.max_skip=4")
    assert changed == neatbench("evaluate", "fast.json", *few)
    assert changed != neatbench("evaluate", "slow.json", *few)


def test_a_limit_in_hours_stops_a_run(neatbench):
    result = neatbench("train", *SMALL, "--hours", 1e-9, "--out", "none.json")
    assert (result["finished"], result["generations"], result["agent"]) == (False, 0, None)


def test_ctrl_c_loses_nothing(neatbench, tmp_path):
    session, out = tmp_path / "run", tmp_path / "agent.json"
    command = [sys.executable, "-m", "workbench.cli", "train", *SMALL, "--generations", "100000"]
    with subprocess.Popen(
        [*command, "--record", session, "--out", out, "--json"],
        cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
    ) as process:  # fmt: skip
        process.stderr.readline()  # the first generation has ended
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate()
    assert process.returncode == 130 and "Traceback" not in errors
    assert f"train --resume {session} --out {out}" in errors
    done = json.loads(output)["generations"]
    assert load_agent(out).origin["generations"] == done > 0
    resumed = neatbench("train", "--resume", session, "--generations", done + 2, "--workers", 1)
    assert (
        resumed["best_fitness"]
        == neatbench("train", *SMALL, "--generations", done + 2)["best_fitness"]
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train"], "Give a GAME"),
        (["train", "starfal"], "Did you mean 'starfall'"),
        (["train", "xor", "--generations", -1], "training.generations must be"),
        (["train", "xor", "--hours", "nan"], "--hours"),
        (["train", "xor", "--out", "."], "folder"),
        (["train", "xor", "--out", "a", "--record", "a"], "is the recording"),
        (["train", "xor", "--resume", "missing"], "missing"),
        (["evaluate", "missing.json"], "Cannot read missing.json"),
        (["evaluate", "ALE/Pong-v5"], "No agent for ALE/Pong-v5"),
    ],
)
def test_a_mistake_gets_one_line(neatbench, tmp_path, arguments, message):
    [line] = neatbench(*arguments, code=2).splitlines()
    assert message in line and not list(tmp_path.iterdir())
