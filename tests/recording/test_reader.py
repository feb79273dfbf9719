import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from core import NeatbenchError, Recorder, Recording
from core.execution.agent_file import write_agent
from core.recording import recorder as recorder_module
from core.runs.history import History
from tests.recording.helpers import HYBRID, PLAY, TRAINING, begin, drive, plain, record


@pytest.mark.parametrize("kind", ["played", "trained"])
def test_every_moment_comes_back_in_any_order(kind, request):
    path, moments = request.getfixturevalue(kind)
    with Recording(path) as recording:
        assert plain(list(recording)) == plain(moments)
        for index in np.random.default_rng(0).integers(-len(moments), len(moments), 20):
            assert plain(recording[index]) == plain(moments[index])
        with pytest.raises(IndexError):
            recording[len(moments)]


@pytest.mark.parametrize(
    "values", [PLAY | {"run.agent": agent} for agent in ("rhneat", "rhea", "mcts", "random")]
)
def test_a_chunk_may_end_at_any_moment(values, tmp_path, monkeypatch):
    monkeypatch.setattr(recorder_module, "_CHUNK_MOMENTS", 3)
    with begin(values) as run, Recorder(run, tmp_path / "a") as recorder:
        moments = drive(run, recorder, until=6)
    with Recording(tmp_path / "a") as recording:
        assert plain(list(recording)) == plain(moments)
        assert plain(recording.setup) == plain(run.setup)
        assert (recording.ticks, recording.generations) == (6, run.generation)


def test_atari_training_and_its_agent_at_play_come_back(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder_module, "_CHUNK_MOMENTS", 2)
    with begin(HYBRID) as run, Recorder(run, tmp_path / "training") as recorder:
        moments = drive(run, recorder)
        (tmp_path / "agent.json").write_text(write_agent(run.agent))
    with Recording(tmp_path / "training") as recording:
        assert plain(list(recording)) == plain(moments)
        stages = recording.generation_table()["stage"].tolist()
        assert stages == ["neat", "attention", "neat", "attention", "neat", "tuning"]
        assert recording[recording.at_generation(1)].scored.stage == "neat"
        assert recording[-1].episode[33][0].frame.rgb.shape == (210, 160, 3)

    monkeypatch.undo()
    moments = record(tmp_path / "play", {"run.agent": str(tmp_path / "agent.json")})
    with Recording(tmp_path / "play") as recording:
        assert recording.ticks == 36
        assert plain(list(recording)) == plain(moments)


def test_seeks_agree_with_a_search_of_all_moments(played, play):
    moments = played[1]
    decisions = [index for index, moment in enumerate(moments) if moment.decision]
    scorings = [index for index, moment in enumerate(moments) if moment.scored]
    assert [play.at_tick(tick) for tick in range(130)] == decisions
    assert [play.at_generation(number) for number in range(play.generations)] == scorings
    assert (play.at_tick(-5), play.at_tick(10**30)) == (decisions[0], len(moments) - 1)
    stops = [index for index, moment in enumerate(moments) if not moment.scored]
    for index in range(0, len(moments), 37):
        later = [stop for stop in stops if stop > index] + [len(moments) - 1] * 100
        earlier = [stop for stop in reversed(stops) if stop < index] + [0] * 100
        for by in 1, 2, 100:
            assert play.step(index, "tick", by) == later[by - 1]
            assert play.step(index, "tick", -by) == earlier[by - 1]
        assert play.step(index, "generation", -1) == max(index - 1, 0)


def test_training_steps_from_one_finished_generation_to_the_next(training):
    index, numbers = 0, []
    while (following := training.step(index, "generation", 1)) != index:
        numbers.append(training[index := following].scored.number)
    assert numbers == list(range(12))
    assert training[training.step(index, "generation", -10)].scored.number == 1
    assert training.step(index, "generation", -100) == 0


@pytest.mark.parametrize("kind", ["played", "trained"])
def test_the_stored_series_is_the_live_one(kind, request):
    path, moments = request.getfixturevalue(kind)
    history = History()
    for moment in moments:
        history.add(moment)
    with Recording(path) as recording:
        stored, live = recording.series(), history.series(10_000)
    assert plain(replace(stored, marks=())) == plain(replace(live, marks=()))
    assert set(stored.marks) == set(live.marks)


def test_figures_agree_with_plain_numpy(played, play):
    scorings = [moment.scored for moment in played[1] if moment.scored]
    table = play.generation_table()
    for row, scored in enumerate(scorings):
        fitness, heads = scored.fitness[~np.isnan(scored.fitness)], scored.genomes.heads
        expected = {
            "best": fitness.max(),
            "mean": fitness.mean(),
            "spread": fitness.std(),
            "tied": np.mean([(fitness == value).sum() > 1 for value in fitness]),
            "lost": np.mean(fitness <= -5e4),
            "links": heads["links"].mean(),
            "species": len(set(scored.species)),
            "add_node": sum(
                "add node" in genome.mutations and genome.head["born"] == scored.number
                for genome in scored.genomes
            ),
        }
        assert {name: table[name][row] for name in expected} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("first", "stop", "limit"), [(0, None, 50), (7, 300, 9), (250, 270, 600)])
def test_a_limited_series_is_an_even_sample(play, first, stop, limit):
    whole, sample = play.series(), play.series(first, stop, limit=limit)
    numbers = sample.rows["generation"]
    assert min(limit, (stop or 10**9) - first) // 2 <= len(numbers) <= limit
    assert len(set(np.diff(numbers))) == 1
    assert first <= numbers[0] < numbers[-1] < (stop or play.generations)
    chosen = whole.where(np.isin(whole.rows["generation"], numbers))
    assert plain([sample.rows, sample.species]) == plain([chosen.rows, chosen.species])


def test_marks_are_thinned_kind_by_kind(play):
    edits = [mark for mark in play.marks(limit=None) if mark.kind == "edit"]
    assert len(edits) == 10
    assert (edits[0].index, edits[0].text) == (5, "rhneat.add_node = 0.9")
    few = [mark for mark in play.marks(limit=3) if mark.kind == "edit"]
    assert len(few) in (2, 3) and few[0] == edits[0] and set(few) < set(edits)
    assert few[1].index >= len(play) / 3
    assert [mark.index for mark in play.marks(18, 77) if mark.kind == "edit"] == [18, 43]


def test_settings_follow_the_edits(play):
    assert [play.settings_at(at)["rhneat.population"] for at in (42, 43, -1)] == [10, 14, 8]


def test_bookmarks_and_names_are_kept_as_text(play):
    name = "<b>50%</b> '); DROP TABLE marks; -- é"
    play.add_bookmark(9, "first")
    play.add_bookmark(9, name)
    play.add_bookmark(-1, "last")
    play.add_bookmark(20, "gone")
    play.remove_bookmark(20)
    play.add_bookmark(-2, "gone too")
    play.remove_bookmark(-2)
    play.rename(name)
    with pytest.raises(NeatbenchError, match="1 to 200 characters"):
        play.rename("  ")
    with Recording(play.path) as again:
        assert again.name == name
        found = [(mark.index, mark.tick, mark.text) for mark in again.bookmarks()]
        assert found == [(9, play[9].tick, name), (len(play) - 1, 129, "last")]
        assert set(again.bookmarks()) < set(again.marks(limit=1))


def test_a_reader_follows_a_run_that_nobody_flushes(tmp_path):
    with begin(TRAINING) as run, Recorder(run, tmp_path / "a") as recorder:
        recording = Recording(recorder.path)
        assert recording.being_written and len(recording) == 0
        assert len(recording.series().rows) == 0 and recording.at_generation(3) == 0
        moments = drive(run, recorder, until=2)
        while len(recording) < len(moments):
            time.sleep(0.02)
        assert recording.generations == 2 and plain(recording[-1]) == plain(moments[-1])
        drive(run, recorder, until=5)
    assert recording.generations == 5 and not recording.being_written
    recording.close()


def test_reading_loads_nothing_slow(played):
    code = (
        "import sys, core, core.recording.exports; recording = core.Recording(sys.argv[1]);"
        "core.Recorder, core.fork, list(recording), recording.series();"
        "print({'numba', 'PySide6', 'gymnasium', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, played[0]]).strip() == b"set()"
