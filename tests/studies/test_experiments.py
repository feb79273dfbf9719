"""Sweeps, schedules and searches, and what their reports hold."""

import json
import re

import pytest

from core import NeatbenchError, load_study, report_study, resolve, run_study, start
from core.runs.tally import Tally
from core.studies.charts import charts
from core.studies.file import to_toml
from core.studies.report import write_report
from core.studies.result import Result
from core.studies.running import StudyMonitor
from core.studies.summary import Summary
from core.studies.tables import as_data
from tests.studies.conftest import PLANNING
from tests.studies.test_report import rows

SWEEP = PLANNING + "[sweep]\nrhneat.add_link = [0.1, 0.5, 0.9]\nplanner.calls = [30]\n"
SCHEDULED = (
    PLANNING.replace('agents = ["rhneat", "random"]', "")
    + """
[[variants]]
name = "plain"
[[variants]]
name = "late"
schedule = [{at = 9999, set = {rhneat.add_node = 0.9}}, {at = 1, set = {planner.calls = 8}}]
"""
)
SEARCH = """\
games = "flies.txt"
agents = "rhea"
repeats = 2
settings.planner = {calls = 12, rollout_length = 1}
[search]
trials = 9
ranges.planner.rollout_length = [1, 16]
ranges.rhea.carrying = [true, false]
"""


def test_a_sweep_varies_one_parameter_at_a_time_against_its_base(plan_of):
    summary = Summary(plan_of(SWEEP), None)
    assert summary.names == [
        "rhneat", "rhneat add_link=0.1", "rhneat add_link=0.9", "rhneat calls=30",
        "random", "random calls=30",
    ]  # fmt: skip
    assert dict(summary.rivals) == {name: name.split()[0] for name in summary.names[1:]} | {
        "random": "rhneat"
    }


@pytest.mark.parametrize("text", [SWEEP, SCHEDULED, SEARCH])
def test_a_study_is_written_as_it_was_read(study_file, text):
    study = load_study(study_file(text))
    assert load_study(study_file(to_toml(study))) == study


def test_equal_wins_do_not_hide_a_rising_score(plan_of, store):
    plan = plan_of(
        "games = 'flies.txt'\nrepeats = 4\n[grid]\n"
        "planner.calls = [20, 40, 90]\nrhneat.carrying = [true, false]"
    )
    for play in plan.plays():
        values = play.cell.values
        score = values["planner.calls"] + 2 * values["rhneat.carrying"] + play.repeat
        store.add(play, Result(True, float(score), 5, 50, 0.1))
    summary = Summary(plan, store)
    drawn = {chart.name: chart for chart in charts(summary)}
    [line] = drawn["score-by-planner.calls"].series
    assert [(x, round(y.value, 6)) for x, y in line.points] == [(20, 22.5), (40, 42.5), (90, 92.5)]
    heat = drawn["score-by-planner.calls-and-rhneat.carrying"]
    assert [[round(y.value, 6) for y in row.y] for row in heat.series] == [
        [21.5, 41.5, 91.5],
        [23.5, 43.5, 93.5],
    ]
    assert as_data(summary)["importance"]["score"] == pytest.approx(
        {"planner.calls": 70, "rhneat.carrying": 2}
    )

    files = write_report(summary, store)
    assert [(row["planner.calls"], row["rhneat.carrying"]) for row in rows(files["csv"])[:2]] == [
        ("20", "true"),
        ("20", "false"),
    ]
    assert {file.stem for file in files["figures"].iterdir()} == drawn.keys()
    assert (files["figures"] / "score.pdf").read_bytes().startswith(b"%PDF")
    assert heat.title not in (files["charts"] / f"{heat.name}.svg").read_text("utf-8")
    # Eight equal differences have p = 2 / 2^8 by their signs, and there are 15 comparisons.
    assert r"$20.0\;[20.0, 20.0]$ & $0.117$" in files["latex"].read_text("utf-8")

    (file := files["figures"] / "score.pdf").write_bytes(file.read_bytes() + b"mine")
    with pytest.raises(NeatbenchError, match=r"score\.pdf"):
        write_report(summary, store)


def test_a_schedule_edits_at_its_time_and_has_plays_of_its_own(plan_of, store, run):
    played = run(plan := plan_of(SCHEDULED), store)
    assert len(played) == 12 and plan.varying() == ["planner.calls", "rhneat.add_node"]
    for play in played[1::2]:
        tally = Tally()
        with start(play.settings) as by_hand:
            while not by_hand.finished:
                if by_hand.tick == 1 and not by_hand.edits:
                    by_hand.edit("planner.calls", 8)
                tally.add(by_hand.step())
        result = store.get(play)
        assert (result.score, result.steps) == (tally.score, tally.model_calls)
        assert result.steps <= 60 + 8 * (result.ticks - 1)


def test_a_schedule_in_training_goes_by_generations(study_file, tmp_path):
    text = """games = "xor"\nrepeats = 1\nsettings.training = {generations = 4, tune = 0}
[[variants]]\nagent = "neat"\nsettings.neat.population = 10
schedule = [{at = 2, set.neat.population = 20}, {at = 50, set.neat.population = 5}]"""
    files = run_study(study_file(text), out=tmp_path, workers=0).files
    assert [int(row["steps"]) for row in rows(files["curves_csv"])] == [40, 80, 160, 240]


class Stopper(StudyMonitor):
    done = 0

    def progress(self, done, planned, text):
        self.done = done

    def should_stop(self):
        return self.done >= 5


def test_a_search_repeats_goes_on_and_scores_its_winner_on_fresh_seeds(
    study_file, tmp_path, neatbench
):
    file = study_file(SEARCH)
    part = run_study(file, out=tmp_path / "a", workers=0, monitor=Stopper())
    assert not part.complete and "best_settings" not in part.files
    whole = run_study(file, out=tmp_path / "a", workers=0)
    code, printed, _ = neatbench("study", file, "--out", tmp_path / "b", "--workers", 2, "--json")
    data = json.loads(printed)
    assert code == 0 and whole.complete and data["complete"]
    assert (tmp_path / "b" / "mine.csv").read_bytes() == whole.files["csv"].read_bytes()

    plays = rows(whole.files["csv"])
    seeds = [
        {row["seed"] for row in plays if row["variant"].startswith("Trial") == side}
        for side in (True, False)
    ]
    assert len(plays) == whole.plays and seeds[0].isdisjoint(seeds[1])
    assert all(1 <= int(row["planner.rollout_length"]) <= 12 for row in plays)  # more is refused
    best = max(data["trials"], key=lambda trial: (trial["wins"], trial["mean_score"]))
    settings = resolve({"run.game": "starfall"}, config=data["best_settings"])
    assert settings.run.agent == "rhea" and settings["planner.calls"] == 12
    assert all(settings[key] == best[key] for key in ("planner.rollout_length", "rhea.carrying"))
    assert whole.difference("Best found", "rhea").pairs == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[sweep]\nrhea.elites = [1]", "no effect"),
        ("[sweep]\nrhneat.add_link = []", "gives no values"),
        ("[sweep]\nrhneat.add_link = [2]", "from 0 to 1"),
        ("grid.rhneat.elites = [1]\nsweep.rhneat.elites = [2]", "in both"),
        (f"sweep.planner.calls = {list(range(100, 400))}", "1 to 200 variants"),
        ("[search]\ntrials = 3", "needs a range"),
        ("search.ranges.planner.calls = [900, 20]", "a low and a higher end"),
        ("search.ranges.planner.calls = [1, 5]", "No trial's values go together"),
        ("agents = ['rhea', 'mcts']\nsearch.ranges.planner.calls = [20, 30]", "one variant"),
        ("[[variants]]\nschedule = {at = -1, set = {}}", "greater than or equal to 0"),
        (
            "[[variants]]\nschedule = {at = 1, set.rhneat.max_links = 9}",
            "cannot change during a run",
        ),
        ("[[variants]]\nschedule = {at = 1, set.planner.calls = 2}", "must be at least"),
        ("[[variants]]\nschedule = {at = 1, set.planner.hold = true}", "planner.hold"),
    ],
)
def test_a_mistake_is_named_before_any_play(study_file, tmp_path, text, message):
    with pytest.raises(NeatbenchError, match=re.escape(message)):
        report_study(study_file(f"games = 'flies.txt'\n{text}"), out=tmp_path)
