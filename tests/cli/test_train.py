"""The commands train and evaluate."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from core import NeatbenchError, Recording, evaluation, resolve
from core.execution.agent_file import load_agent
from core.recording import sessions
from core.runs.settings import PARAMETERS
from core.runs.training import TrainingRun

SMALL = ["xor", "--seed", "5", "--tune", "0", "--workers", "1", "--set", "neat.population=20"]


class InThreads(ThreadPoolExecutor):
    close = ThreadPoolExecutor.shutdown


@pytest.fixture
def neatbench(neatbench, monkeypatch, tmp_path):
    """Runs a command and gives its JSON, or the line with which it refused."""
    monkeypatch.chdir(tmp_path)
    # A process takes seconds to start.
    monkeypatch.setattr(TrainingRun, "_start_workers", lambda *_: None)
    monkeypatch.setattr(evaluation, "Workers", InThreads)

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


def test_out_replaces_only_its_own_runs_agent(neatbench, tmp_path):
    out = tmp_path / "a.json"
    first = *SMALL, "--generations", 3, "--out", out
    neatbench("train", *first, "--record", "run")
    saved = out.read_bytes()
    assert neatbench("train", *first)["agent"] == str(out) and out.read_bytes() == saved
    other = neatbench("train", "xor", "--generations", 3, "--tune", 0, "--workers", 1)["session"]
    recordings = sessions.listing()
    for arguments in (
        [*first, "--set", "neat.add_node=0.5"],
        [*first, "--from", out],
        ["xor", "--out", out],
        ["--resume", other, "--out", out],
    ):
        assert "agent of another run" in neatbench("train", *arguments, code=2)
    assert out.read_bytes() == saved and sessions.listing() == recordings

    neatbench("train", "--resume", "run", "--tune", 2)  # the file falls behind its run
    for generations in 4, 5:  # and tuning starts again each time
        neatbench("train", "--resume", "run", "--generations", generations, "--out", out)
        assert load_agent(out).origin["generations"] == generations
    assert "agent of another run" in neatbench("train", *first, code=2)
    neatbench("train", *first, "--overwrite")
    assert out.read_bytes() == saved


def test_overwrite_takes_any_file_but_a_recording(neatbench, tmp_path):
    short = "train", *SMALL, "--generations", 1
    for option, name in ("--out", "a"), ("--record", "b"):
        (tmp_path / name).write_text("notes")
        assert "--overwrite" in neatbench(*short, option, name, code=2)
        assert (tmp_path / name).read_text() == "notes"
        neatbench(*short, option, name, "--overwrite")
    for option in "--out", "--record":
        assert "is a recording" in neatbench(*short, option, "b", "--overwrite", code=2)
    neatbench("train", "--resume", "b", "--record", "a", "--overwrite")
    assert sessions.describe("a").generations == sessions.describe("b").generations == 1


def test_the_same_command_keeps_an_agent_that_it_does_not_make_again(neatbench, tmp_path):
    command = "train", *SMALL, "--generations", 2, "--out", (out := tmp_path / "a.json")
    neatbench(*command)
    data = json.loads(out.read_text())
    data["network"]["nodes"][0]["bias"] += 1
    out.write_text(edited := json.dumps(data))
    assert "to save its champion" in neatbench(*command, code=2) and out.read_text() == edited


@pytest.mark.parametrize("fails", [True, False])
def test_a_run_that_ends_early_keeps_the_older_agent(neatbench, tmp_path, monkeypatch, fails):
    command = "train", *SMALL, "--generations", 4, "--out"
    neatbench(*command, out := tmp_path / "a.json")
    saved, step = out.read_bytes(), TrainingRun.step

    def stopping(run):
        if run.generation == 2 and fails:
            raise NeatbenchError("The game broke.")
        if run.generation == 2:
            signal.raise_signal(signal.SIGINT)
        return step(run)

    monkeypatch.setattr(TrainingRun, "step", stopping)
    neatbench(*command, out, *["--overwrite"] * fails, code=2 if fails else 130)
    neatbench(*command, "new.json", code=2 if fails else 130)
    assert out.read_bytes() == saved and load_agent("new.json").origin["generations"] in (2, 3)


def test_a_preset_given_to_a_resumed_run_takes_the_place_of_its_own(neatbench):
    neatbench("train", *SMALL, "--generations", 1, "--record", "run")
    paper, quick = (resolve({"run.game": "xor"}, name) for name in ("paper", "quick"))
    key = next(
        key
        for key, each in PARAMETERS.items()
        if key.startswith("training.") and paper[key] != quick[key] and not each.restart
        and key not in ("training.generations", "training.tune")
    )  # fmt: skip
    neatbench("train", "--resume", "run", "--generations", 2, "--set", f"{key}={quick[key]}")
    neatbench("train", "--resume", "run", "--generations", 3, "--preset", "paper")
    with Recording("run") as recording:
        assert recording.settings_at()[key] == paper[key]


def test_evaluate_takes_a_bundled_agent_and_shows_the_controls(neatbench):
    result = neatbench("evaluate", "cartpole-v1", "--episodes", 6, "--workers", 1)
    assert (result["mean"], result["std"]) == (np.mean(result["scores"]), np.std(result["scores"]))
    assert result["constant_score"] < result["random_score"] < 50 < result["mean"]


def test_one_episode_has_no_interval_and_no_controls_have_no_keys(neatbench):
    result = neatbench("evaluate", "xor", "--episodes", 1, "--no-controls")
    assert result["low"] is result["high"] is result["rules"] is None
    assert "random_score" not in result


def test_a_named_rule_replaces_the_agents_even_at_its_default(neatbench, tmp_path):
    data = json.loads((Path(__file__).parents[1] / "execution/data/agent-v1.json").read_text())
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
