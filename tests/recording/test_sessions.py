import pytest

from assets import SAMPLES
from core import NeatbenchError, Recorder, Recording, resume
from core.recording import sessions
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
