"""A training of Hybrid on Starfall, recorded in format version 1, goes on in this release."""

import shutil

import numpy as np
import pytest

from core import Recording, fork, resume
from core.recording.branches import champion
from tests.recording.golden import DATA
from tests.recording.helpers import drive

STAGES = ["neat", "attention", "neat", "attention", "neat", "tuning", "tuning"]


@pytest.fixture
def old(tmp_path):
    with Recording(shutil.copy(DATA / "hybrid-1.neatbench", tmp_path)) as recording:
        yield recording


def test_its_figures_name_their_stages(old):
    rows = old.series().rows
    assert old.format_version == 1 and rows["stage"].tolist() == STAGES
    assert rows["partial"].tolist() == [stage == "attention" for stage in STAGES]
    assert rows["bred"].tolist() == [each.scored.bred for each in old if each.scored]
    assert np.isnan(rows["links"]).tolist() == rows["partial"].tolist()


@pytest.mark.parametrize("at", [2, 4])
def test_its_keyframes_restore_the_seesaw_and_tuning(old, at):
    then = old[old.at(at - 1)]
    assert champion(old, at).origin["steps"] == then.progress.steps
    assert (champion(old, at).policy.genome.links == then.episode.genome.links).all()
    run, recorder = fork(old, at, workers=0)
    with run, recorder:
        drive(run, recorder)
    with Recording(recorder.path) as branch:
        table = branch.generation_table()
        assert branch.format_version == 2 and table["stage"].tolist() == STAGES
    is_new_tuning = (table["stage"] == "tuning") & (table["generation"] >= at)
    assert (np.isfinite(table["tuning_step_size"]) == is_new_tuning).all()


def test_resuming_it_makes_it_version_2_and_keeps_what_it_held(old):
    before = old.generation_table()
    run, recorder = resume(old.path, {"training.tune": 3}, workers=0)
    with run, recorder:
        drive(run, recorder)
    with Recording(old.path) as resumed:
        assert (resumed.format_version, resumed.generations) == (2, 6)
        for name, column in before.items():
            np.testing.assert_array_equal(resumed.generation_table(0, 5)[name], column)
