import shutil
import sqlite3
from concurrent.futures import Executor, Future
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from core.errors import NeatbenchError
from core.games.classic.xor import XorGame
from core.runs.start import start
from core.runs.tally import Tally
from core.studies.file import load_study
from core.studies.plan import Plan, Play
from core.studies.result import Result, Training
from core.studies.runner import Runner
from core.studies.store import Store
from core.studies.tables import play_rows


class Idle(Executor):
    def __init__(self):
        self.futures = []

    def submit(self, *_):
        self.futures.append(Future())
        return self.futures[-1]


def test_a_stored_play_is_what_a_run_with_its_settings_does(plan_of, store, run):
    played = run(plan_of(), store)
    assert len(played) == 12 and len({store.get(play).ticks for play in played}) > 2
    for play in played:
        tally, stored = Tally(), store.get(play)
        with start(play.settings) as again:
            while not again.finished:
                tally.add(again.step())
        expected = (tally.win, tally.score, tally.ticks, tally.model_calls)
        assert (stored.win, stored.score, stored.ticks, stored.steps) == expected


def test_a_study_resumes_and_extends_without_playing_anything_twice(plan_of, store, run, tmp_path):
    plan = plan_of()
    short = Plan(replace(plan.study, repeats=2))
    first = len(run(short, store, stop_after=3))
    assert first < 8 and first + len(run(short, store)) == 8
    assert {play.repeat for play in run(plan, store)} == {2}
    assert run(plan, store) == []
    with closing(Store(tmp_path / "at once")) as other:
        run(plan, other)
        assert list(play_rows(plan, other)) == list(play_rows(plan, store))


def test_equal_plays_are_shared_within_and_between_studies(plan_of, store, run):
    twins = plan_of(
        "games = 'flies.txt'\nrepeats = 1\n[[variants]]\nname = 'a'\nagent = 'random'\n"
        "[[variants]]\nname = 'b'\nagent = 'random'\nsettings.planner.calls = 1000"
    )
    assert len(run(twins, store)) == 2 and len(list(play_rows(twins, store))) == 4
    other = plan_of(
        "games = 'flies.txt'\nrepeats = 1\nagents = ['random', 'rhea']\nsettings.rhea.elites = 2"
    )
    assert {play.cell.variant.name for play in run(other, store)} == {"rhea"}


def test_other_settings_game_files_or_code_never_mix(plan_of, study_file, store, run, monkeypatch):
    run(plan_of(), store)
    assert Runner(plan_of(values={"rhneat.threshold": 2}), store, Idle()).done == 6
    (study_file().parent / "flies_lvl1.txt").write_text("wwww\nwAfw\nwwww\n")
    assert Runner(plan_of(), store, Idle()).done == 6
    monkeypatch.setattr("core.studies.plan.fingerprint", lambda *_: "newer")
    runner = Runner(plan_of(), store, Idle())
    assert runner.done == 0
    assert runner.notices == [
        "Stored by another version of the code, and so not used: 6 of 12 plays."
    ]
    with pytest.raises(NeatbenchError, match="A worker runs other code"):
        run(plan_of(), store)


def test_only_a_few_plays_are_in_flight_and_a_failure_loses_no_result(plan_of, store):
    plan, executor = plan_of("games = 'flies.txt'\nrepeats = 100000"), Idle()
    runner = Runner(plan, store, executor)
    assert runner.step(2, timeout=0) == runner.step(2, timeout=0) == []
    assert len(executor.futures) == 4
    executor.futures[0].set_exception(NeatbenchError("Too many sprites."))
    executor.futures[1].set_result(Result(True, 1.0, 2, 3, 0.1))
    with pytest.raises(NeatbenchError, match=r"rhneat on Flies, level 0, seed \d+: Too many"):
        runner.step(2)
    assert Runner(plan, store, executor).done == 1
    assert runner.status.startswith("1 of 200,000 plays, ") and runner.status.endswith(" left")


def test_a_training_run_stores_its_curve_and_controls(training_file, store, run):
    played = run(Plan(load_study(training_file)), store)
    results = [store.get(play) for play in played]
    assert len(results) == 6 and len({result.score for result in results}) > 2
    for result in results:
        steps = [steps for steps, _ in result.training.curve]
        assert len(steps) == 3 and steps == sorted(set(steps))
        assert result.training.curve[-1] == (result.steps, result.score)
        assert result.win is None and result.training.random_score is not None


def test_results_of_format_1_are_read(tmp_path):
    shutil.copy(Path(__file__).with_name("results-1.sqlite"), tmp_path / "results.sqlite")
    cell = SimpleNamespace(key="0123456789abcdef01234567", code="fedcba9876543210")
    with closing(Store(tmp_path)) as store:
        assert store.get(Play(cell, 0)) == Result(True, 56.0, 447, 442530, 0.5)
        training = Training([(100, 1.5), (250, 3.0)], 1.0, None, "{}")
        assert store.get(Play(cell, 1)) == Result(None, 3.0, 2, 250, 0.25, training)
        assert store.count(cell, range(5)) == (2, 0)


def test_seeds_stay_as_they_are(plan_of):
    assert [play.seed for play in plan_of().plays()][:6:2] == [164894952, 167789625, 1562715927]


@pytest.mark.parametrize(
    ("change", "message"),
    [("PRAGMA user_version = 99", "newer neatbench"), ("PRAGMA application_id = 1", "no study's")],
)
def test_a_newer_or_foreign_store_is_refused_and_left_alone(store, change, message):
    with closing(sqlite3.connect(store.file)) as database:
        database.execute(change)
    before = store.file.read_bytes()
    with pytest.raises(NeatbenchError, match=message):
        Store(store.folder)
    assert store.file.read_bytes() == before


def test_a_damaged_store_or_a_file_for_a_folder_gets_a_message(tmp_path):
    (tmp_path / "results.sqlite").write_text("my notes " * 50)
    with pytest.raises(NeatbenchError, match="sqlite: file is not a database"):
        Store(tmp_path)
    with pytest.raises(NeatbenchError, match="Cannot use"):
        Store(tmp_path / "results.sqlite")


def test_training_without_a_finite_score_names_its_play(training_file, store, run, monkeypatch):
    monkeypatch.setattr("core.games.classic.family.XorSpec.is_compiled", False)
    monkeypatch.setattr(XorGame, "score", property(lambda _: float("nan")))
    with pytest.raises(NeatbenchError, match=r"on XOR, seed \d+: No candidate.s score .* finite"):
        run(Plan(load_study(training_file)), store)


def test_training_without_a_finite_champion_names_its_play(training_file, store, run, monkeypatch):
    never_finite = property(lambda _: float("nan"), lambda *_: None)
    monkeypatch.setattr("core.runs.validation.Validation.mean", never_finite, raising=False)
    with pytest.raises(NeatbenchError, match=r"on XOR, seed \d+: No champion had a finite score"):
        run(Plan(load_study(training_file)), store)
