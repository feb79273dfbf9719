"""A play is restored by its actions, and damaged state never reaches a kernel."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from core import NeatbenchError, Recording, fork, resume
from core.execution.agent_file import write_agent
from core.games.atari.game import AtariGame
from core.neat.checks import MAX_GENOMES
from core.recording.plain import pack, unpack
from core.runs.records import Edit
from core.runs.settings import Settings
from tests.recording.helpers import HYBRID, PLAY, TRAINING, begin, course, drive, record

ATARI_PLAY = {"run.game": "ALE/Seaquest-v5", "planner.rollout_length": 2, "planner.calls": 20}
ATARI_PLAY |= {"run.agent": "rhneat", "lookahead.repeat": 2, "atari.max_steps": 14}
CROWD = {"run.game": "xor", "run.agent": "rtneat", "neat.population": 4}
CROWD |= {"rtneat.minimum_age": 6, "rtneat.ticks": 6}
RUNS = {  # settings, and the time of the snapshot
    "neat": (TRAINING, 9),
    "hybrid": (HYBRID | {"atari.max_steps": 4, "attention.patch_size": 3}, 2),
    "deep_ga": ({"run.game": "xor", "run.agent": "deep_ga", "deep_ga.population": 3}, 2),
    "openai_es": ({"run.game": "xor", "run.agent": "openai_es", "openai_es.pairs": 2}, 2),
    "rtneat": (CROWD, 2),
    "rh_hyperneat": (PLAY | {"run.agent": "rh_hyperneat"}, 3),
    "rhneat": (PLAY | {"rhneat.clock_phases": 2, "planner.novelty": 1}, 6),
    "atari planner": (ATARI_PLAY, 4),
    "atari agent": ({"run.game": "ALE/Seaquest-v5", "run.agent": "ALE/Seaquest-v5"}, 5),
    "xor agent": ({"run.game": "xor", "run.agent": "xor"}, 2),
}
WILD = [-1, 0, 2, 7, 999, 2**15 - 1, 2**31 - 1, -(2**31), 2**62, np.nan, np.inf]


@pytest.fixture(scope="module", params=RUNS)
def stopped(request):
    values, time = RUNS[request.param]
    with begin(values) as run:
        drive(run, until=time)
        yield run, pack(run.snapshot())


def places(tree, path=()):
    """The path to each value in a snapshot, but for the settings, which have their own checks."""
    items = tree.items() if isinstance(tree, dict) else enumerate(tree)
    for key, value in items:
        yield (*path, key)
        if isinstance(value, dict | list) and key != "settings":
            yield from places(value, (*path, key))


def holder_of(tree, path):
    for key in path[:-1]:
        tree = tree[key]
    return tree


def damaged(value, draw):
    if isinstance(value, np.ndarray) and value.size and draw(st.integers(0, 3)):
        column = value[draw(st.sampled_from(value.dtype.names))] if value.dtype.names else value
        with np.errstate(all="ignore"):
            wild = np.array(draw(st.sampled_from(WILD))).astype(column.dtype)
        column.flat[draw(st.integers(0, column.size - 1))] = wild
        return value
    if isinstance(value, np.ndarray):
        return draw(st.sampled_from([value[:-1], value[:0], np.append(value, value), value[None]]))
    if isinstance(value, bytes):
        return draw(st.sampled_from([value[:-1], value * 2, b"\xff" * len(value)]))
    return draw(st.sampled_from([*WILD, None, "text", [], {}]))


@settings(max_examples=60, phases=[Phase.generate])  # shrinking would take minutes
@given(st.data())
def test_damaged_state_is_refused_or_else_runs(stopped, data):
    run, packed = stopped
    snapshot = unpack(packed, writable=True)
    path = data.draw(st.sampled_from(list(places(snapshot))))
    holder = holder_of(snapshot, path)
    holder[path[-1]] = damaged(holder[path[-1]], data.draw)
    try:
        run.restore(snapshot)
    except NeatbenchError:
        assert run.finished
        return
    moments = drive(run, until=(run.generation if run.setup.training else run.tick) + 1)
    for genomes in [each.scored.genomes for each in moments if each.scored and each.scored.genomes]:
        for genome in genomes:
            genome.require_shape(genomes.heads["inputs"][0], genomes.heads["outputs"][0])


def rewrite_keyframes(path, change):
    with closing(sqlite3.connect(path)) as connection, connection:
        for time, data in connection.execute("SELECT time, data FROM keyframes").fetchall():
            change((snapshot := unpack(data, writable=True))["state"])
            sql = "UPDATE keyframes SET data = ? WHERE time = ?"
            connection.execute(sql, (pack(snapshot), time))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    record(path := tmp_path_factory.mktemp("training") / "xor.neatbench", TRAINING, until=10)
    return path


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("population", "genomes", 0, "links", 0), 10**6, "number of links"),
        (("population", "genomes", 0, "nodes", -1), -4, "number of nodes"),
        (("population", "genomes", 2, "enabled", 0), 9, "does not fit"),
        (("population", "genomes", 2, "target", 0), 999, "does not fit"),
        (("population", "counters", 2), -1, "counter is out of range"),
        (("population", "counters", 3), 0, "does not fit the counters"),
        (("population", "records", 0, 0), 999, "species are not scored"),
        (("champions", 0, 2, "source", 0), -9, "does not fit"),
        (("champions", 0), None, "no champion"),
        (("counts", 0), -1, "out of range"),
        (("searches", "tuning", "mean"), np.zeros(1), "wrong size"),
        (("activation",), "wobble", "unknown"),
    ],
)
def test_a_damaged_keyframe_is_named_and_its_file_kept(finished, tmp_path, path, value, cause):
    def change(state):
        if state["learner"]["searches"]:
            holder_of(state["learner"], path)[path[-1]] = value

    rewrite_keyframes(copy := shutil.copyfile(finished, tmp_path / "copy"), change)
    before = copy.read_bytes()
    with pytest.raises(NeatbenchError, match=f"keyframe at generation 10 is damaged.*{cause}"):
        resume(copy, workers=0)
    assert copy.read_bytes() == before


def test_a_keyframe_in_the_wrong_place_cuts_nothing_off(finished, tmp_path):
    copy = shutil.copyfile(finished, tmp_path / "copy")
    with closing(sqlite3.connect(copy)) as connection, connection:
        connection.execute("UPDATE keyframes SET stop = 1")
    with pytest.raises(NeatbenchError, match="its place is out of range"):
        resume(copy, workers=0)


def test_a_species_with_two_representatives_is_refused():
    drive(run := begin(PLAY), until=4)
    snapshot = run.snapshot()
    elders = snapshot["state"]["planner"]["elders"]
    assert len(elders["heads"])
    elders |= {name: np.tile(genes, 2) for name, genes in elders.items()}
    with pytest.raises(NeatbenchError, match="species do not fit"):
        run.restore(snapshot)


def test_the_largest_population_can_be_restored():
    for key in ("neat.population", "rhneat.population"):
        with pytest.raises(NeatbenchError, match="must be"):
            Settings.checked(key, MAX_GENOMES + 1)


@pytest.mark.parametrize("edit", [("action", -1), ("action", 99), ("rhneat.max_links", 9)])
def test_an_impossible_edit_is_not_replayed(edit):
    with pytest.raises(NeatbenchError, match=r"out of range|cannot change"):
        begin(PLAY).replay([Edit(0, 0, *edit)])


def saved_agent(game, folder):
    """A barely trained one, which moves with what it sees."""
    brief = {"run.game": game, "atari.max_steps": 2, "training.generations": 1, "training.tune": 0}
    with begin(HYBRID | brief | {"training.unseen_episodes": 1, "neat.population": 2}) as run:
        drive(run)
    task = run.agent.game
    task = replace(task, rules=task.rules.model_copy(update={"max_steps": 130}))
    (file := folder / "agent.json").write_text(write_agent(replace(run.agent, game=task)))
    return {"run.game": game, "run.agent": str(file), "run.episodes": 2}


def as_version_1_was(state):
    del state["played"]
    state["game"] = b"an emulator's memory"


@pytest.mark.parametrize("game", ["ALE/Tetris-v5", "ALE/Qbert-v5", "planner"])
def test_an_unchanged_fork_is_exact_and_no_emulator_gets_stored_state(game, tmp_path, monkeypatch):
    monkeypatch.setattr("core.recording.recorder._KEYFRAME_TICKS", 6)
    if game == "planner":
        values, at = ATARI_PLAY | {"run.episodes": 2}, 23
    else:
        values, at = saved_agent(game, tmp_path), 207
        monkeypatch.delattr(AtariGame, "restore")
    moments = record(path := tmp_path / "play.neatbench", values)
    rewrite_keyframes(path, as_version_1_was)
    with Recording(path) as recording:
        run, recorder = fork(recording, at, workers=0)
        with run, recorder:
            assert course(drive(run)) == course(moments[recording.at_tick(at - 1) + 1 :]) != []
