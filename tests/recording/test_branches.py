import sqlite3
from contextlib import closing

import pytest

from core import NeatbenchError, Recorder, Recording, Settings, compare, fork, resume, start
from core.execution.agent_file import write_agent
from core.recording.branches import champion
from tests.recording.helpers import HYBRID, PLAY, TRAINING, begin, course, drive, plain, record


def finish(opened, until=None):
    run, recorder = opened
    with run, recorder:
        drive(run, recorder, until)
    return Recording(recorder.path)


def assert_same_run(one, other):
    assert course(one) == course(other)
    assert plain(one.series().rows) == plain(other.series().rows)
    assert one.edits() == other.edits()
    assert [(mark.tick, mark.generation, mark.text) for mark in one.marks(limit=None)] == [
        (mark.tick, mark.generation, mark.text) for mark in other.marks(limit=None)
    ]
    ours, theirs = one.tick_table(), other.tick_table()
    del ours["seconds"], theirs["seconds"]
    assert all(ours[name].tolist() == theirs[name].tolist() for name in ours)


def test_ten_edits_replayed_from_the_seed_give_the_same_actions_and_genomes(played, play):
    assert len(play.edits()) == 10
    with start(Settings().changed(play.setup.settings), setup=play.setup) as run:
        run.replay(play.edits())
        assert course(drive(run, until=130)) == course(played[1])


@pytest.mark.parametrize("at", [0, 11, 100, 117, 130])
def test_a_fork_with_no_change_repeats_the_play(play, at):
    before = play.path.read_bytes()
    with finish(fork(play, at), until=130) as branch:
        assert_same_run(branch, play)
        assert branch.origin == (play.name, at)
        assert compare(play, branch).first_difference is None
    assert play.path.read_bytes() == before


def test_a_fork_with_a_change_parts_where_it_was_made(played, play):
    play.add_bookmark(3, "before")
    play.add_bookmark(-1, "after")
    with finish(fork(play, 20, {"rhneat.add_link": "0.05"}), until=60) as branch:
        shared = play.at_tick(19) + 1
        assert plain(list(branch)[:shared]) == plain(played[1][:shared])
        assert [(edit.tick, edit.key) for edit in branch.edits(shared)] == [(20, "rhneat.add_link")]
        assert [mark.text for mark in branch.bookmarks()] == ["before"]
        comparison = compare(play, branch)
        assert comparison.settings["rhneat.add_link"] == (0.5, 0.05)
        assert "rhneat.threshold" not in comparison.settings
        actions = [[m.decision.action for m in each if m.decision] for each in (play, branch)]
        differs = [ours != theirs for ours, theirs in zip(*actions, strict=False)]
        assert 20 <= comparison.first_difference == differs.index(True)
        assert comparison.shared == 60
        with finish(fork(branch, 30), until=60) as twig:
            assert_same_run(twig, branch)


@pytest.mark.parametrize("at", [0, 3, 8, 10, 12])
def test_a_fork_with_no_change_repeats_training_and_cma_es(training, at):
    with finish(fork(training, at, workers=0)) as branch:
        assert_same_run(branch, training)


def test_the_champion_of_any_generation(training, play):
    for finished, at in (5, 5), (12, None):
        shown = training[training.at_generation(finished - 1)].episode.genome
        assert plain(champion(training, at).policy.genome.links) == plain(shown.links)
    for recording, cause in (training, "before its first"), (play, "only training"):
        with pytest.raises(NeatbenchError, match=cause):
            champion(recording, 0)


def test_compare_finds_the_generation_in_which_training_parts(training, play):
    with finish(fork(training, 5, {"neat.add_node": 1}, workers=0)) as branch:
        comparison = compare(training, branch)
    assert comparison.settings == {"neat.add_node": (training.setup.settings["neat.add_node"], 1)}
    assert comparison.first_difference == 5
    assert compare(training, play).shared == 0


def test_the_seesaw_resumes_inside_a_generation_and_a_saved_agent_forks(tmp_path):
    with begin(HYBRID) as run, Recorder(run, tmp_path / "whole") as recorder:
        drive(run, recorder)
        (agent := tmp_path / "agent.json").write_text(write_agent(run.agent))
    with begin(HYBRID) as run, Recorder(run, tmp_path / "cut") as recorder:
        drive(run, recorder, until=2)
        while not (moment := run.step()).scored:
            recorder.add(moment)
        recorder.add(moment)
        assert moment.scored.stage == "attention"
    with Recording(tmp_path / "whole") as whole, finish(resume(recorder.path, workers=0)) as cut:
        assert_same_run(cut, whole)

    record(tmp_path / "shown", {"run.agent": str(agent), "run.episodes": 0}, until=125)
    agent.unlink()
    with Recording(tmp_path / "shown") as shown, finish(fork(shown, 108), until=125) as branch:
        assert_same_run(branch, shown)


def test_a_play_resumes_from_inside_a_tick_while_it_is_watched(tmp_path):
    with begin(PLAY) as run, Recorder(run, tmp_path / "a") as recorder:
        moments = drive(run, recorder, until=7)
        run.edit("rhneat.add_node", 1.0)
        recorder.add(moment := run.step())
        with pytest.raises(NeatbenchError, match="still being written"):
            resume(recorder.path)
    moments += [moment, *drive(run, until=12)]
    with Recording(recorder.path) as watching:
        assert watching[-1].edits
        finish(resume(recorder.path), until=12).close()
        assert course(watching) == course(moments)
        assert len(watching.edits()) == 1


def test_finished_training_resumes_with_more_generations(tmp_path):
    values = TRAINING | {"training.tune": 0}
    record(tmp_path / "a", values | {"training.generations": 3})
    whole = record(tmp_path / "b", values)
    with finish(resume(tmp_path / "a", {"training.generations": 8}, workers=0)) as longer:
        scorings = [[moment.scored for moment in each if moment.scored] for each in (longer, whole)]
        assert plain(scorings[0]) == plain(scorings[1])


def test_the_players_actions_and_a_clocks_budget_are_repeated(tmp_path):
    values = PLAY | {"planner.budget_unit": "milliseconds", "planner.milliseconds": 2}
    with begin(values) as run, Recorder(run, tmp_path / "a") as recorder:
        for tick in 2, 5, 9:
            drive(run, recorder, until=tick)
            run.act(1)
        drive(run, recorder, until=12)
    with Recording(tmp_path / "a") as original, finish(fork(original, 6), until=12) as branch:
        assert_same_run(branch, original)


@pytest.mark.parametrize(
    ("at", "changes", "cause"),
    [
        (131, {}, "tick 0 to 130, not 131"),
        (5, {"run.seed": 4}, "cannot change during a run"),
        (5, {"rhneat.add_node": 7}, "must be a number from 0 to 1"),
    ],
)
def test_a_refused_fork_leaves_no_file(play, home, at, changes, cause):
    with pytest.raises(NeatbenchError, match=cause):
        fork(play, at, changes)
    assert not list(home.rglob("*.neatbench"))


def test_a_run_that_no_longer_repeats_is_not_continued(play):
    with closing(sqlite3.connect(play.path)) as connection, connection:
        connection.execute("DELETE FROM keyframes")
        connection.execute("UPDATE edits SET value = '3' WHERE key = 'rhneat.population'")
    before = play.path.read_bytes()
    with pytest.raises(NeatbenchError, match="can be watched, but not continued"):
        resume(play.path)
    assert play.path.read_bytes() == before
