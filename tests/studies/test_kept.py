"""A study keeps the user's files, and the results of an earlier release."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from core.studies.earlier import earlier_plan
from core.studies.file import load_study
from core.studies.plan import Plan, Play
from core.studies.result import Result
from core.studies.store import Store, default_folder
from core.studies.summary import Summary
from workbench.dialogs.study.window import StudyWindow

RELEASED = Path(__file__).with_name("format-1")  # studies, and what the first release made of them
RECORDING = Path(__file__).parents[1] / "recording" / "data" / "play-1.neatbench"


@pytest.fixture
def folder():
    return Path(shutil.copytree(RELEASED, default_folder()))


@pytest.fixture
def study(neatbench, folder):
    return lambda name, *options: neatbench("study", folder / f"{name}.toml", *options)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(("name", "plays"), [("old", 4), ("oldtrain", 2), ("oldatari", 2)])
def test_earlier_results_are_reported_and_labelled_in_every_output(study, folder, name, plays):
    code, printed, said = study(name, "--report", "--json")
    data = json.loads(printed)
    assert (code, data["plays"], data["earlier_release"]) == (0, plays, True)
    files = [Path(data[key]) for key in ("report", "csv", "summary_csv", "latex")]
    texts = [file.read_text("utf-8") for file in (*files, *Path(data["charts"]).iterdir())]
    assert all("earlier release" in text for text in (*texts, said, study(name, "--report")[1]))
    assert (folder / "results.sqlite").read_bytes() == (RELEASED / "results.sqlite").read_bytes()


def test_earlier_results_are_found_under_an_id_that_now_asks_for_other_rules(study):
    printed = study("oldatari", "--report", "--json", "--game", "AsteroidsNoFrameskip-v4")[1]
    assert json.loads(printed)["plays"] == 2


def test_two_earlier_releases_are_not_mixed_with_each_other(plan_of, store):
    plan = plan_of("games = 'CartPole-v1'\nagents = 'neat'\nrepeats = 3")
    for play, code in zip(plan.plays(), ("a-x", "b-y", "b-y"), strict=True):
        store.add(Play(replace(play.cell, code=code), play.repeat), Result(None, 1.0, 1, 1, 0.1))
    assert (Summary(plan, store).done, Summary(earlier_plan(plan, store), store).done) == (0, 2)


def test_earlier_results_stay_whole_and_apart_from_new_plays(study, folder, run):
    assert json.loads(study("old", "--report", "--json", "--set", "rhea.elites=2")[1])["plays"] == 2
    with closing(Store(folder)) as store:
        assert len(run(Plan(load_study(folder / "old.toml")), store)) == 4
    _, printed, said = study("old", "--report", "--json", "--repeats", 3)
    assert not json.loads(printed)["earlier_release"] and "--earlier" in said
    study("old", "--earlier")
    rows = [line.rpartition(",")[0] for line in (folder / "old.csv").read_text().splitlines()]
    assert rows == (RELEASED / "old.csv").read_text().splitlines()
    with closing(sqlite3.connect(folder / "results.sqlite")) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (2,)
    assert study("old", "--earlier", "--seed", 9)[0] == 2


@pytest.mark.parametrize(
    "name",
    [
        ".tex",
        ".html",
        ".csv",
        ".summary.csv",
        ".charts/learning-xor.svg",
        ".agents/1-neat-XOR-1.json",
    ],
)
def test_a_file_of_the_user_is_refused_before_any_play(study, folder, name):
    (file := folder / f"oldtrain{name}").write_text(file.read_text("utf-8") + "mine", "utf-8")
    before = contents(folder)
    code, _, said = study("oldtrain")
    assert code == 2 and file.name in said and "--overwrite" in said
    shutil.copy(RECORDING, file)
    code, _, said = study("oldtrain", "--overwrite")
    assert code == 2 and "recording" in said
    assert contents(folder) == before | {file: RECORDING.read_bytes()}


def test_a_study_replaces_its_own_files_until_they_are_edited(study, folder):
    assert study("oldtrain", "--hours", 0)[0] == study("oldtrain", "--hours", 0)[0] == 0
    assert not list((folder / "oldtrain.charts").iterdir())  # that chart was of other plays
    file = folder / "oldtrain.tex"
    file.write_text(edited := file.read_text().replace("XOR", "Ours"))
    assert study("oldtrain", "--report")[0] == 2 and file.read_text() == edited
    assert study("oldtrain", "--report", "--overwrite")[0] == 0 and "XOR" in file.read_text()


def test_the_window_reads_earlier_results_and_asks_before_replacing(
    qtbot, folder, tmp_path, monkeypatch
):
    qtbot.addWidget(window := StudyWindow())
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(folder / "old.toml"), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    window.other_button.menu().actions()[-1].trigger()
    window.earlier_button.click()
    qtbot.waitUntil(window.export_button.isEnabled, timeout=60_000)
    assert window.status.text() == "Results of an earlier release: 4 of 4 plays"
    assert "earlier release" in window.variants.model().text()

    (paper := tmp_path / "old.tex").write_text("my paper")
    for answer in ("Cancel", "Replace"):
        monkeypatch.setattr(
            QMessageBox,
            "exec",
            lambda box, text=answer: next(b for b in box.buttons() if text in b.text()).click(),
        )
        window.export_button.click()
        is_replaced = "tabular" in paper.read_text()
        assert is_replaced == (tmp_path / "old.csv").exists() == (answer == "Replace")
