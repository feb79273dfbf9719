"""Go on from a recording: in a new file, or in the same one."""

import operator
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from core import stored
from core.contracts.agent import Agent
from core.errors import NeatbenchError
from core.recording.database import require_unclaimed
from core.recording.migrations import keyframe_state
from core.recording.plain import unpack
from core.recording.reader import Recording, is_sample
from core.recording.recorder import Recorder, Stem
from core.runs.run import Run, Snapshot
from core.runs.settings import Settings, known_keys
from core.runs.start import start


def fork(
    recording: Recording,
    at: int,
    changes: Mapping[str, object] | None = None,
    *,
    path: str | Path | None = None,
    workers: int | Executor = 1,
    repeat_edits: bool | None = None,
    overwrite: bool = False,
) -> tuple[Run, Recorder]:
    """A branch that shares all before tick `at`, or generation `at` in training, and runs on anew.

    Args:
        recording: The original, which stays as it is.
        at: From 0 to its length.
        changes: Parameters to edit there, by key.
        path: The branch's file; by default a new one in the sessions folder.
        workers: As for `start`.
        repeat_edits: Whether the original's later edits are made again; by default, only if
            nothing `changes`.
        overwrite: Whether `path` may replace a file that is not a recording.

    Returns:
        The run and its recorder. Close both.

    Raises:
        NeatbenchError: If `at` is out of range, a change needs a new run, a file is in the way, a
            plugin is not loaded, or this release would not play the recording as it went.

    Example:
        >>> run, recorder = fork(Recording("a.neatbench"), 10, {"rhneat.add_node": 0.9})
        >>> with run, recorder:
        ...     recorder.add(run.step())
    """
    at, end = operator.index(at), recording.time
    if not 0 <= at <= end:
        raise NeatbenchError(
            f"A fork of {recording.path} starts at {recording.setup.unit} 0 to {end}, not {at}."
        )
    with _run_at(recording, at, workers) as (run, moments):
        if repeat_edits or (repeat_edits is None and not changes):
            run.replay(recording.edits(moments))
        _change(run, changes or {})
        stem = Stem(recording, moments, in_place=False)
        return run, Recorder(run, path, stem=stem, overwrite=overwrite)


def resume(
    path: str | Path, changes: Mapping[str, object] | None = None, *, workers: int | Executor = 1
) -> tuple[Run, Recorder]:
    """Go on in the same file, from its last whole tick or training generation.

    Args:
        path: A recording that nothing else is writing.
        changes: Parameters to edit from there on, by key.
        workers: As for `start`.

    Returns:
        The run and its recorder. Close both.

    Raises:
        NeatbenchError: If the file is a sample or is being written, or as `fork` does.

    Example:
        >>> run, recorder = resume("training.neatbench", {"training.generations": 100})
    """
    with Recording(path) as recording:
        if is_sample(recording.path):
            raise NeatbenchError("A sample cannot be changed. Fork it, or save a copy of it first.")
        require_unclaimed(recording.path)
        with _run_at(recording, recording.time, workers) as (run, moments):
            run.replay(recording.edits(moments))
            _change(run, changes or {})
            return run, Recorder(run, path, stem=Stem(recording, moments, in_place=True))


def champion(recording: Recording, at: int | None = None) -> Agent:
    """Training's champion once `at` generations had finished; by default, the last one."""
    if not recording.setup.training:
        raise NeatbenchError(f"{recording.path} is a play, and only training has a champion.")
    with _run_at(recording, recording.time if at is None else at, 0) as (run, _), run:
        if run.agent is None:
            raise NeatbenchError(f"{recording.path} has no champion before its first generation.")
        return run.agent


def _change(run: Run, changes: Mapping[str, object]) -> None:
    for key, value in (Settings.checked(*change) for change in changes.items()):
        if value != run.settings[key]:
            run.edit(key, value)


@contextmanager
def _run_at(recording: Recording, at: int, workers: int | Executor) -> Iterator[tuple[Run, int]]:
    """The run as it stood at a time, and how many moments led there. A failure closes the run."""
    setup, database = recording.setup, recording.database
    with database.reading():
        sql = "SELECT time, stop, data FROM keyframes WHERE time <= ? ORDER BY time DESC LIMIT 1"
        rows = database.execute(sql, at).fetchall()
        keyframes = [(time, stop, unpack(data, writable=True)) for time, stop, data in rows]
    if unknown := sorted(setup.settings.keys() - known_keys(setup.settings)):
        raise _cannot(recording, f"it has the setting {unknown[0]}, which is unknown here")
    run = start(Settings().changed(setup.settings), workers=workers, setup=setup)
    try:
        moments = _restore(run, recording, *keyframes[0]) if keyframes else 0
        if not setup.training and run.tick < at:
            moments = _catch_up(run, recording, moments, at)
        yield run, moments
    except BaseException:
        run.close()
        raise


def _restore(run: Run, recording: Recording, time: Any, stop: Any, snapshot: Any) -> int:
    """Go to a keyframe, if it agrees with the rest of the file. Returns the moments before it."""
    training, unit, index_of = recording.setup.training, recording.setup.unit, recording.at
    try:
        time = stored.whole(time, "its time", high=recording.time)
        last = index_of(time) if time < recording.time else len(recording)
        stop = stored.whole(stop, "its place", index_of(time - 1) + 1 if time else 0, last)
        is_whole = isinstance(snapshot, dict) and isinstance(snapshot.get("state"), dict)
        stored.require(is_whole, "it holds no state")
        stored.whole(snapshot.get(unit), f"its {unit}", time, time)
        if training:
            run.restore(
                snapshot | {"state": keyframe_state(snapshot["state"])}, recording.edits(0, stop)
            )
        else:
            _restore_play(run, recording, snapshot, stop)
    except stored.DamagedState as error:
        fault = str(error).rstrip(".")
        raise _cannot(
            recording, f"its keyframe at {unit} {time} is damaged, or of another release ({fault})"
        ) from error
    return stop


def _restore_play(run: Run, recording: Recording, snapshot: Snapshot, stop: int) -> None:
    """The recorded decisions say how the game got there, and with what score."""
    state, rows = snapshot["state"], recording.tick_rows(0, snapshot["tick"])
    episode = stored.whole(state.get("episode"), "its episode")
    stored.require(not len(rows) or episode == rows["episode"][-1], "it is of another episode")
    rows = rows[rows["episode"] == episode]
    state["played"] = rows["action"].astype(np.int16)  # which older keyframes lack
    run.restore(snapshot | {"state": keyframe_state(state)}, recording.edits(0, stop))
    if len(rows) and not np.array_equal(run.scene.score, rows["score"][-1], equal_nan=True):
        raise _cannot(recording, "this release or platform plays its episode otherwise")


def _catch_up(run: Run, recording: Recording, first: int, at: int) -> int:
    """Play from a keyframe to tick `at`, checking that all goes as it went before."""
    stop = recording.at_tick(at - 1) + 1
    run.replay(recording.edits(first, stop))
    for row in recording.tick_rows(run.tick, at):
        decision = None
        while not (decision or run.finished) and run.generation <= row["generation"]:
            decision = run.step().decision
        played = decision and (decision.action, run.scene.score, run.generation)
        if played != (row["action"], row["score"], row["generation"]):
            raise _cannot(recording, f"this release or platform plays tick {row['tick']} otherwise")
    return stop


def _cannot(recording: Recording, reason: str) -> NeatbenchError:
    return NeatbenchError(f"{recording.path} can be watched, but not continued: {reason}.")
