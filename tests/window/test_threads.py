"""What the window's thread and the background thread must not do to each other."""

import threading
from contextlib import contextmanager

import pytest

from core.execution.agent_file import load_agent
from core.recording import recorder, sessions
from core.recording.recorder import Recorder
from tests.window.user import PLAY, XOR, headless


@contextmanager
def held_up(user):
    """The background thread is busy until the block ends."""
    busy, done = threading.Event(), threading.Event()
    user.bench.in_background(lambda: busy.set() or (done.wait(60) and None))
    assert busy.wait(60)
    try:
        yield
    finally:
        done.set()


@pytest.mark.parametrize("move", ["step", "seek", "seek_time", "fork"])
def test_moving_to_an_unwritten_moment_writes_nothing_on_the_windows_thread(
    user, monkeypatch, move
):
    writers, write = set(), Recorder._write
    monkeypatch.setattr(recorder, "WRITE_SECONDS", 600)
    monkeypatch.setattr(
        Recorder, "_write", lambda *given: writers.add(threading.get_ident()) or write(*given)
    )
    user.start(PLAY, 1.0)
    user.wait(lambda: user.moment.tick >= 3)
    bench = user.bench
    with held_up(user):
        index, moment = bench.playhead.place()
        assert len(bench.recording) <= index
        if move == "fork":
            bench.runs.fork()
        else:
            given = {"step": ("generation", -1), "seek": (index - 1,), "seek_time": (2,)}
            getattr(bench.playback, move)(*given[move])
    if move == "fork":
        user.wait(lambda: not bench.opening)
        assert bench.recording.origin[1] == moment.tick
    else:
        user.wait(lambda: bench.playhead.past)
        assert bench.playhead.index == (bench.recording.at(2) if move == "seek_time" else index - 1)
    assert writers and threading.get_ident() not in writers


def test_an_agent_is_saved_even_if_its_recording_is_closed_first(user, tmp_path):
    user.start(XOR)
    user.wait(lambda: user.state == "Finished")
    user.scrub(2)
    user.window.notices.dismiss_all()
    with held_up(user):
        user.command("save_agent", tmp_path / "early")
        user.bench.runs.open_recording(sessions.sample("play"))
    user.wait(lambda: user.notices)
    assert user.notices == [f"Saved the champion as {tmp_path / 'early.json'}."]
    unseen = [moment.scored.unseen for moment in headless(XOR) if moment.scored][2]
    assert load_agent(tmp_path / "early.json").origin["unseen_score"] == unseen
