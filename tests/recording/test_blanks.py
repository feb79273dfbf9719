"""Where there is no value, a table holds none."""

import json
import shutil

import numpy as np
import pytest

from core import Recorder, Recording, compare, resolve, start
from core.execution.agent_file import load_agent, write_agent
from core.recording import tables
from core.recording.exports import export_agent, export_data
from core.runs import history
from tests.recording.golden import DATA
from tests.recording.helpers import HYBRID, PLAY, begin, drive, record
from tests.recording.test_exports import rows_of

OF_GENOMES = {"nodes", "links", *tables.COUNTS}
BLANK = {"neat": set(), "tuning": set(tables.COUNTS), "attention": OF_GENOMES, "plans": OF_GENOMES}


def blanks(path):
    """The empty cells about genomes in each stage's rows, which the arrays must agree with."""
    with Recording(path) as recording:
        export_data(recording, out := path.with_suffix(".csv"), table="generations")
        table = recording.generation_table()
    found = {}
    for place, row in enumerate(rows_of(out)):
        empty = {name for name in OF_GENOMES if not row[name]}
        assert empty == {name for name in OF_GENOMES if np.isnan(table[name][place])}
        assert all(row[name].isdecimal() for name in set(tables.COUNTS) - empty)
        assert found.setdefault(row["stage"], empty) == empty
    return found


def test_the_stages_of_hybrid(tmp_path):
    record(path := tmp_path / "a.neatbench", HYBRID)
    assert blanks(path) == {stage: BLANK[stage] for stage in ("attention", "neat", "tuning")}


@pytest.mark.parametrize("agent", ["rhea", "mcts"])
def test_a_planner_without_genomes(tmp_path, agent):
    record(path := tmp_path / "a.neatbench", PLAY | {"run.agent": agent}, 2)
    assert blanks(path) == {"plans": OF_GENOMES}


def test_a_recording_that_holds_zeros_for_them(tmp_path):
    path = shutil.copy(DATA / "rhea-1.neatbench", tmp_path / "old.neatbench")
    assert blanks(path) == {"plans": OF_GENOMES}


def test_a_run_that_leaves_its_genomes_out(tmp_path):
    path = tmp_path / "a.neatbench"
    with start(resolve(PLAY), workers=0, genomes=False) as run, Recorder(run, path) as recorder:
        assert not history.figures(drive(run, recorder, 2)).rows["bred"].any()
    assert blanks(path) == {"neat": OF_GENOMES - {"species"}}


def test_an_agents_file_gives_its_genome_no_species_and_no_birth(tmp_path):
    export_agent(load_agent("xor"), out := tmp_path / "network.json")
    assert not {"species", "born", "fitness"} & json.loads(out.read_text())["metadata"].keys()


def test_continuous_actions_have_no_name_and_are_compared_by_amount(tmp_path):
    values = {"run.game": "Pendulum-v1", "neat.population": 6, "neat.elites": 1}
    values |= {"training.episodes": 1, "training.unseen_episodes": 1}
    with begin(values) as run:
        drive(run, until=1)
        (agent := tmp_path / "agent.json").write_text(write_agent(run.agent))
    paths = [tmp_path / f"{seed}.neatbench" for seed in range(2)]
    for seed, path in enumerate(paths):
        record(path, {"run.game": "Pendulum-v1", "run.agent": str(agent), "run.seed": seed}, 3)
    with Recording(paths[0]) as one, Recording(paths[1]) as other:
        export_data(one, out := tmp_path / "ticks.csv")
        assert [row["action"] for row in rows_of(out)] == [""] * 3
        assert compare(one, other).first_difference == 0
        assert compare(one, one).first_difference is None


def test_thinned_marks_keep_all_edits_of_a_moment(tmp_path):
    with begin(PLAY) as run, Recorder(run, path := tmp_path / "a.neatbench") as recorder:
        for step in range(1, 9):
            for key in ("add_node", "add_link", "threshold"):
                run.edit(f"rhneat.{key}", step / 11)
            recorder.add(run.step())
    with Recording(path) as recording:
        moments = [mark.index for mark in recording.marks(limit=2) if mark.kind == "edit"]
    assert moments == [0, 0, 0, 4, 4, 4]
