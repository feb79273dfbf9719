"""No command drops an option, a file or a character."""

import os
import shutil
import subprocess
import sys

import pytest

from assets import ASSETS, SAMPLES
from core.execution.agent_file import find_agent
from core.recording import sessions

PLAY, TRAINING = (SAMPLES / f"sample-{kind}.neatbench" for kind in ("play", "training"))


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "xor", "--out", "a", "--out", "b"], "--out takes one value"),
        (["play", "vault", "--config", "a", "--config", "b"], "--config takes one value"),
        (["--game", "vault", "--game", "thaw"], "--game takes one value"),
        (["export", PLAY, "x.mp4", "--compare", PLAY], "add --panel fitness"),
        (["export", PLAY, "x.png", "--show", "unused"], "add --panel genome"),
        (["export", PLAY, "x.png", "--genome", 1, "--panel", "game"], "add --panel genome"),
    ],
)
def test_an_option_that_would_be_dropped_is_refused(neatbench, tmp_path, arguments, message):
    code, _, said = neatbench(*arguments)
    assert code == 2 and message in said and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (["vault", "--seed", 1, "--seed", 1, "--level", 1, "--set", "planner.calls=100"], []),
        (["vault", "--agent", "mcts", "--set", "rhneat.population=5"], ["rhneat.population"]),
        (["vault", "--set", "planner.generations=2"], ["planner.budget_unit=generations"]),
        (["vault", "--set", "run.seed=1", "--seed", 2], ["this run has 2"]),
        (["xor", "--agent", "xor", "--level", 1, "--preset", "quick"], ["--level", "--preset"]),
    ],
)
def test_an_option_without_effect_is_named(neatbench, arguments, unused):
    code, _, said = neatbench("play", *arguments, "--ticks", 1)
    assert code == 0 and said.count("no effect") == len(unused)
    assert all(each in said for each in unused)


@pytest.mark.parametrize("source", [PLAY, "xor"])
def test_an_export_replaces_an_export_but_no_work(neatbench, tmp_path, source):
    out = tmp_path / "x.json"
    for work in find_agent("CartPole-v1"), ASSETS / "games/vault.txt", TRAINING:
        shutil.copyfile(work, out)
        assert neatbench("export", source, out)[0] == 2 and out.read_bytes() == work.read_bytes()
        assert neatbench("export", source, out, "--overwrite")[0] == (2 if work == TRAINING else 0)
    assert out.read_bytes() == TRAINING.read_bytes()
    for name in "y.json", "y.dot", "y.graphml":
        assert [neatbench("export", source, name)[0] for _ in range(2)] == [0, 0]


def test_play_records_over_a_file_only_when_told_to(neatbench, tmp_path):
    (out := tmp_path / "x.neatbench").write_text("notes")
    play = "play", "vault", "--agent", "random", "--record", out, "--ticks"
    assert neatbench(*play, 1)[0] == 2 and out.read_text() == "notes"
    assert neatbench(*play, 2, "--overwrite")[0] == 0
    assert neatbench(*play, 3, "--overwrite")[0] == 2 and sessions.describe(out).ticks == 2


def test_redirected_output_takes_any_character(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "workbench.cli", "export", PLAY, "é−遊.csv"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True,
    )  # fmt: skip
    assert done.stdout.decode("cp1252").strip() == "Wrote é-\\u904a.csv."
    assert (tmp_path / "é−遊.csv").exists()
