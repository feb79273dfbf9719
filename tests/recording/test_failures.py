import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest

from core import NeatbenchError, Recorder, Recording, resume
from core.recording import sessions
from core.recording.errors import WriteError
from tests.recording.helpers import PLAY, begin, course, drive, plain
from tests.recording.victim import RUNS


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")
def test_twenty_kills_leave_files_that_open_and_resume(tmp_path):
    chance, resumed = random.Random(0), {kind: [] for kind in RUNS}
    command = [sys.executable, "-m", "tests.recording.victim"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as host:
        for trial, kind in enumerate([*RUNS] * 10):
            print(kind, path := tmp_path / str(trial), file=host.stdin, flush=True)
            victim = int(host.stdout.readline())
            with Recording(path) as watching:
                assert watching.being_written
                wanted = chance.randrange(12)
                while len(watching) < wanted:
                    time.sleep(0.005)
                seen = len(watching)
            time.sleep(chance.uniform(0, 0.05))
            os.kill(victim, signal.SIGKILL)
            assert host.stdout.readline() == "gone\n"

            with Recording(path) as recording:
                assert len(list(recording)) >= seen and not recording.being_written
                end = (recording.ticks if kind == "play" else recording.generations) + 2
            run, recorder = resume(path, workers=0)
            with run, recorder:
                drive(run, recorder, until=end)
            with Recording(path) as recording:
                resumed[kind].append((end, course(recording)))
    for kind, results in resumed.items():
        with begin(RUNS[kind]) as run:
            whole = course(drive(run, until=max(end for end, _ in results)))
        assert all(moments and moments == whole[: len(moments)] for _, moments in results)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(map(str, range(20)))


def test_a_full_disk_loses_nothing(tmp_path):
    with begin(PLAY) as run, Recorder(run, tmp_path / "a") as recorder:
        moments = drive(run, recorder, until=3)
        recorder.flush()
        recorder._database.execute("PRAGMA max_page_count = 1").close()  # no page more than it has
        with pytest.raises(WriteError, match="the disk is full"):
            while True:
                moments.append(run.step())
                recorder.add(moments[-1])
                time.sleep(0.002)
        with pytest.raises(WriteError):
            recorder.close()
        with Recording(recorder.path) as recording:
            assert 3 <= recording.ticks < run.tick
        recorder._database.execute("PRAGMA max_page_count = 1000000").close()
        moments += drive(run, recorder, until=run.tick + 2)
    with Recording(recorder.path) as recording:
        assert plain(list(recording)) == plain(moments)
        assert recording.series().rows["generation"].tolist() == list(range(run.generation))


def test_an_interrupt_after_a_commit_writes_nothing_twice(tmp_path, monkeypatch):
    def interrupted(self, entries):
        write(self, entries)
        monkeypatch.undo()
        raise KeyboardInterrupt

    write = Recorder._write
    with begin(PLAY) as run, pytest.raises(KeyboardInterrupt):
        monkeypatch.setattr("core.recording.recorder.WRITE_SECONDS", 1000)
        with Recorder(run, tmp_path / "a") as recorder:
            drive(run, recorder, until=3, edits={1: ("rhneat.add_node", 1.0)})
            monkeypatch.setattr(Recorder, "_write", interrupted)
            recorder.flush()
    with Recording(tmp_path / "a") as recording:
        assert (len(recording.edits()), len(recording.series().rows)) == (1, run.generation)


def cut(keep):
    return lambda path: path.write_bytes(path.read_bytes()[:keep])


def sql(statement):
    def change(path):
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(statement)

    return change


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (cut(0), "is empty"),
        (cut(100), "cut off"),
        (cut(3 * 4096), "cut off"),
        (cut(-1), "cut off"),
        (cut(-4096), "cut off"),
        (lambda path: path.write_text("tick,score\n1,2\n"), "not a neatbench recording"),
        (sql("PRAGMA application_id = 0"), "not a neatbench recording"),
        (sql("PRAGMA user_version = 99"), "format version 99, from a newer neatbench"),
        (sql("DROP TABLE setup"), "damaged"),
    ],
)
def test_a_bad_file_is_named_for_what_it_is_and_left_alone(played, tmp_path, spoil, cause):
    (path := tmp_path / "bad.neatbench").write_bytes(played[0].read_bytes())
    spoil(path)
    before = path.read_bytes()
    for use in Recording, resume, sessions.keep, lambda path: sessions.rename(path, "x"):
        if use is not sessions.keep or cause != "damaged":
            with pytest.raises(NeatbenchError, match=cause):
                use(path)
    assert cause in sessions.describe(path).problem
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_flipped_bytes_give_a_message_or_the_true_moments(trained, tmp_path):
    chance, data, truth = random.Random(1), trained[0].read_bytes(), plain(trained[1])
    refused = 0
    for trial in range(40):
        spoilt = bytearray(data)
        for _ in range(8):
            spoilt[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        (path := tmp_path / str(trial)).write_bytes(spoilt)
        refused += 1
        with suppress(NeatbenchError), Recording(path) as recording:
            assert plain(list(recording)) == truth
            recording.series(), recording.edits(), recording.at_generation(4)
            refused -= 1
    assert 0 < refused < 40


def test_a_recorder_replaces_no_file(play, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    before = play.path.read_bytes()
    with begin(PLAY) as run:
        for path, cause in (play.path, "exists"), (notes, "exists"), (tmp_path, "folder"):
            with pytest.raises(NeatbenchError, match=cause):
                Recorder(run, path)
        drive(run, until=1)
        with pytest.raises(NeatbenchError, match="first step"):
            Recorder(run, tmp_path / "late")
    assert (play.path.read_bytes(), notes.read_text()) == (before, "mine")
    assert set(tmp_path.iterdir()) == {play.path, notes}
