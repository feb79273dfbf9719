import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from assets import SAMPLES
from core import NeatbenchError, Recorder, Recording, fork, resume
from core.execution.agent_file import find_agent
from core.recording import sessions
from core.recording.database import Database
from tests.recording.helpers import PLAY, TRAINING, begin, course, drive


def unsaved(values=PLAY, until=1, crash=False):
    with begin(values) as run, Recorder(run) as recorder:
        drive(run, recorder, until)
        recorder.flush()
        recorder.close(discard=crash)  # as a crash does, this leaves the file marked as open
    return recorder.path


def own():
    return [session.path for session in sessions.listing() if not session.sample]


def test_the_folder_is_the_checkouts_unless_home_is_moved(home, monkeypatch):
    assert sessions.folder() == home / "sessions"
    monkeypatch.delenv("NEATBENCH_HOME")
    assert sessions.folder() == SAMPLES and (SAMPLES.parent / "pyproject.toml").is_file()


def test_listing_renaming_and_deleting():
    first, second = unsaved(until=2), unsaved(TRAINING, until=3)
    sessions.rename(first, "Mine")
    (junk := sessions.folder() / "junk.neatbench").write_text("junk")
    listed = {session.path: session for session in sessions.listing()}
    assert own().index(second) < own().index(first)
    assert (listed[first].name, listed[first].ticks, listed[first].kept) == ("Mine", 2, True)
    assert (listed[second].training, listed[second].generations) == (True, 3)
    assert "not a neatbench recording" in listed[junk].problem
    for path in first, junk:
        sessions.delete(path)
    assert list(sessions.folder().iterdir()) == [second]


def test_pruning_takes_only_old_unsaved_plays(monkeypatch):
    monkeypatch.setattr(sessions, "QUOTA_PLAYS", 2)
    training, crashed = unsaved(TRAINING), unsaved(crash=True)
    kept, marked, watched, old, newer, newest = (unsaved() for _ in range(6))
    empty = unsaved(until=0)
    sessions.keep(kept)
    with Recording(marked) as recording:
        recording.add_bookmark(0, "here")
    with Recording(watched):
        assert set(sessions.prune()) == {old, empty}
    assert [session.path for session in sessions.crashed()] == [crashed]
    sessions.dismiss(crashed)
    assert sessions.crashed() == [] and set(sessions.prune()) == {crashed, watched}
    monkeypatch.setattr(sessions, "QUOTA_BYTES", 1)
    assert sessions.prune() == [newer]
    assert set(own()) == {training, kept, marked, newest}


@pytest.fixture
def no_room(monkeypatch):
    monkeypatch.setattr(sessions, "QUOTA_PLAYS", 0)


def test_pruning_spares_whatever_was_touched(no_room):
    touched = [unsaved(PLAY | {"planner.budget_unit": "milliseconds", "planner.milliseconds": 1})]
    for touch in lambda run: run.edit("rhneat.add_node", 0.9), lambda run: run.act(1):
        with begin(PLAY) as run, Recorder(run) as recorder:
            touch(run)
            drive(run, recorder, 1)
        touched.append(recorder.path)
    with Recording(original := unsaved(until=2)) as recording:
        run, branch = fork(recording, 1)
        with run, branch:
            touched += [original, branch.path]
    touched.append(unsaved().rename(sessions.folder() / "best.neatbench"))
    with closing(Database(released := unsaved())) as database, database.writing():
        database.execute("DELETE FROM about WHERE key = 'file'")  # as the first release wrote it
    idle = unsaved()
    assert sessions.prune() == [idle] and set(own()) == {*touched, released}


def test_pruning_spares_the_last_copy_of_a_game_or_an_agent(no_room, hall, tmp_path):
    for file in Path(hall).parent.glob("hall*"):
        shutil.copy(file, tmp_path)
    rules, agent = tmp_path / "hall.txt", tmp_path / "agent.json"
    shutil.copy(find_agent("CartPole-v1"), agent)
    plays = {"run.game": str(rules)}, {"run.game": "CartPole-v1", "run.agent": str(agent)}
    assert set(map(unsaved, plays)) == set(sessions.prune())
    last_copies = set(map(unsaved, plays))
    rules.write_text(rules.read_text() + "# changed\n")
    shutil.copy(find_agent("xor"), agent)
    assert sessions.prune() == [] and set(own()) == last_copies


def test_pruning_spares_what_another_process_has_open_until_it_ends(no_room):
    code = "import core, sys; held = core.Recording(sys.argv[1]); print(flush=True); input()"
    command = [sys.executable, "-c", code, path := unsaved()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert sessions.prune() == []
        other.kill()
    assert sessions.prune() == [path] and not list(sessions.folder().iterdir())


def test_one_large_play_does_not_push_out_the_others(monkeypatch):
    small = [unsaved() for _ in range(3)]
    large = unsaved()
    with closing(Database(large)) as database, database.writing():
        database.note(padding=bytes(10 * large.stat().st_size))
    monkeypatch.setattr(sessions, "QUOTA_BYTES", large.stat().st_size + 1)
    assert sessions.prune() == []
    small.append(unsaved())
    assert sessions.prune() == [large] and set(own()) == set(small)


def test_a_live_recording_can_be_saved_and_named_but_not_deleted(tmp_path):
    with begin(PLAY) as run, Recorder(run) as recorder:
        assert sessions.prune() == [] and sessions.crashed() == []
        moments = drive(run, recorder, until=3)
        recorder.flush()
        sessions.rename(recorder.path, "Live")
        sessions.save(recorder.path, copy := tmp_path / "copy é#?.neatbench")
        for attempt in sessions.delete, lambda path: sessions.save(copy, path):
            with pytest.raises(NeatbenchError, match="still being written"):
                attempt(recorder.path)
        drive(run, recorder, until=5)
    with Recording(copy) as saved:
        assert (saved.name, course(saved)) == ("Live", course(moments))
    assert not sessions.describe(copy).crashed and sessions.describe(recorder.path).ticks == 5


@pytest.mark.parametrize("kind", ["play", "training"])
def test_the_samples_open_and_stay_as_they_are(kind):
    path = sessions.sample(kind)
    before = path.read_bytes()
    with Recording(path) as recording:
        assert recording.setup.training == (kind == "training")
        assert all(moment.population for moment in recording) and len(recording) > 20
    for attempt in sessions.delete, resume, lambda path: sessions.rename(path, "x"):
        with pytest.raises(NeatbenchError, match="sample"):
            attempt(path)
    assert path.read_bytes() == before
