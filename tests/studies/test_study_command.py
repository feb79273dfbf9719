import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from core.studies.file import load_study
from core.studies.plan import Plan
from core.studies.store import Store
from core.studies.summary import Summary
from core.studies.tables import play_rows


def test_two_workers_give_what_one_process_does(neatbench, study_file, store, run, tmp_path):
    out = tmp_path / "résultats"
    code, printed, _ = neatbench("study", study_file(), "--workers", 2, "--out", out, "--json")
    data = json.loads(printed)
    assert (code, data["plays"], data["complete"]) == (0, 12, True)
    assert Path(data["report"]) == out / "mine.html" and Path(data["csv"]).is_file()
    run(plan := Plan(load_study(study_file())), store)
    with closing(Store(out)) as theirs:
        assert list(play_rows(plan, theirs)) == list(play_rows(plan, store))

    _, printed, said = neatbench("study", study_file(), "--out", out)
    assert "Stored already: 12 of 12" in said and "rhneat" in printed and "mine.html" in printed


def test_options_choose_which_stored_plays_count(neatbench, study_file, store, run):
    run(Plan(load_study(study_file())), store)

    def counts(*options):
        arguments = "study", study_file(), "--out", store.folder, "--json", "--report", *options
        data = json.loads(neatbench(*arguments)[1])
        return data["plays"], data["planned"]

    assert counts("--repeats", 5) == (12, 20)
    assert counts("--seed", 2) == (4, 12)
    assert counts("--variant", "Random", "--level", 1) == (3, 3)
    assert counts("--set", "rhneat.threshold=1") == (6, 12)
    assert counts("--game", "starfall", "--level", 0) == (0, 6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["xyz"],
            "no study 'xyz'. The bundled ones are ablation, atari, figure5, mutations",
        ),
        (["gone.toml"], "Cannot read gone.toml"),
        (["small", "--repeats", "0"], "repeats must be"),
        (["small", "--preset", "nope"], "no preset 'nope'"),
    ],
)
def test_a_mistake_ends_with_code_2(neatbench, arguments, message):
    code, printed, said = neatbench("study", *arguments)
    assert (code, printed) == (2, "") and message in said


def test_with_no_name_it_lists_the_bundled_studies(neatbench):
    assert "table7" in json.loads(neatbench("study", "--json")[1])["studies"]


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_workers_and_reports(study_file, store, wait_for, number):
    options = "--repeats", "5000", "--workers", "1", "--out", store.folder, "--json"
    with subprocess.Popen(
        [sys.executable, "-m", "workbench.cli", "study", study_file(), *options],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job ignores Ctrl-C, and its children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            plan = Plan(load_study(study_file()))
            wait_for(lambda: Summary(plan, store).done >= 4)
            workers = psutil.Process(process.pid).children()
        finally:
            process.send_signal(number)
        process.send_signal(number)  # as `timeout` does
        printed, said = process.communicate()
    assert process.returncode == 128 + number and "Traceback" not in said
    assert workers and not any(worker.is_running() for worker in workers)
    assert 4 <= json.loads(printed)["plays"] < 20_000
    assert "not finished" in (store.folder / "mine.html").read_text("utf-8")
