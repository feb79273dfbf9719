import json
import subprocess
import sys

import pytest


def test_play_prints_one_json_object(neatbench, hall):
    code, out, _ = neatbench("play", hall, "--json", "--seed", 2)
    result = json.loads(out)
    assert code == 0
    assert set(result) == {"win", "score", "ticks", "model_calls", "decision_seconds"}
    assert (result["win"], result["score"]) == (True, 1)
    assert 985 * result["ticks"] < result["model_calls"] <= 1000 * result["ticks"]


def test_a_limit_of_ticks_counts_what_the_last_action_did(neatbench, hall):
    whole = json.loads(neatbench("play", hall, "--json")[1])
    cut = json.loads(neatbench("play", hall, "--json", "--ticks", whole["ticks"])[1])
    assert (cut["win"], cut["ticks"]) == (True, whole["ticks"])


def test_options_override_a_settings_file_and_the_play_ends(neatbench, hall, tmp_path):
    (file := tmp_path / "window.toml").write_text(
        '[run]\nepisodes = 0\nlevel = 3\nagent = "rhea"\n[planner]\ncalls = 60\nhold = true'
    )
    code, out, _ = neatbench(
        "play", hall, "--config", file, "--set", "Planner.calls = 30", "--json"
    )
    result = json.loads(out)
    assert (code, result["win"]) == (0, False)
    assert 15 * result["ticks"] < result["model_calls"] <= 30 * result["ticks"]


def test_play_tells_the_result_in_words(neatbench, hall):
    assert neatbench("play", hall, "--agent", "MCTS")[1].startswith("Won with a score of 1 after")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["play", "nonesuch"], "nonesuch"),
        (["play", "starfall", "--level", "99"], "99"),
        (["play", "starfall", "--preset", "papr"], "Did you mean 'paper'"),
        (["play", "starfall", "--set", "threshold"], "section.key=value"),
        (["play", "starfall", "--set", "discount=1"], "Did you mean planner.discount"),
        (["play", "starfall", "--config", "missing.toml"], "Cannot read missing.toml"),
        (["play", "starfall", "--ticks", "0"], "--ticks"),
        (["play", "ALE/Seaquest-v5"], "neatbench train"),
        (["--seed", "1", "play", "starfall"], "after the command"),
    ],
)
def test_a_mistake_ends_with_code_2_and_its_cause(neatbench, arguments, words):
    code, out, error = neatbench(*arguments)
    assert (code, out) == (2, "")
    assert words in error and "Traceback" not in error


def test_the_command_line_loads_neither_qt_nor_numba():
    check = "import sys, workbench.cli; print({'PySide6', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
