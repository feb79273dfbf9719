"""Studies of planners on Atari, and of Hybrid on a grid game's picture."""

import csv

import pytest

from core import NeatbenchError, start
from core.contracts.settings import PlannerSettings
from core.execution.agent_file import read_agent
from core.games.atari.settings import AtariSettings, LookaheadSettings
from core.runs.tally import Tally
from core.studies.file import load_study
from core.studies.fingerprint import fingerprint
from core.studies.plan import Plan
from core.studies.report import write_report
from core.studies.summary import Summary

ATARI = """\
games = ["ALE/Asteroids-v5"]
repeats = 1
agents = ["rhneat", "random"]

[settings]
atari.max_steps = 60
planner.calls = 4
planner.rollout_length = 2
"""
PICTURES = """\
games = ["flies.txt"]
repeats = 1
agents = ["hybrid"]
preset = "quick"

[settings]
attention.patches = 2
neat.population = 6
training.generations = 1
training.tune = 0
"""


def test_planners_on_atari_are_compared_by_score(plan_of, store, run):
    plays = run(plan := plan_of(ATARI), store)
    files = write_report(Summary(plan, store), store)
    assert "Win rate" not in files["report"].read_text("utf-8") + files["latex"].read_text("utf-8")
    assert [file.name for file in files["charts"].iterdir()] == ["score-ALE-Asteroids-v5.svg"]

    tally = Tally()
    with start(plays[0].settings, workers=0) as again:
        while not again.finished:
            tally.add(again.step())
    row = next(csv.DictReader(files["csv"].read_text("utf-8").splitlines()))
    assert "win" not in row and row["ticks"] == "60"
    assert int(row["model_calls"]) == tally.model_calls
    assert float(row["score"]) == tally.score
    assert plays[0].cell.code != fingerprint(())


def test_the_bundled_atari_study_gives_both_planners_one_budget():
    for rhneat, rhea, _ in Plan(load_study("atari")).cells.values():
        for section in (PlannerSettings, LookaheadSettings, AtariSettings):
            assert rhneat.settings.section(section) == rhea.settings.section(section)


def test_hybrid_trains_on_each_level_without_its_files(plan_of, study_file, store, run):
    plan = plan_of(PICTURES)
    for file in study_file().parent.glob("flies*"):
        file.unlink()
    run(plan, store)
    files = write_report(Summary(plan, store), store)
    agents = [read_agent(file.read_text("utf-8")) for file in files["agents"].iterdir()]
    assert sorted(agent.game.level for agent in agents) == ["0", "1"]


@pytest.mark.parametrize(
    ("games", "cause"),
    [
        ("'CartPole-v1'", "rhneat plans on copies .* CartPole-v1 .* has no forward model"),
        ("['flies.txt', 'ALE/Pong-v5']", "but not both"),
        ("'unnamed:Game-v0'", "would run the Python module unnamed"),
    ],
)
def test_a_game_that_does_not_fit_is_refused(plan_of, games, cause):
    with pytest.raises(NeatbenchError, match=cause):
        plan_of(f"games = {games}")
