"""The figures of species and of diversity, against slow and obvious versions."""

import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from core import Recorder, Recording, compare, fork
from core.recording.compare import condition
from tests.recording.golden import DATA
from tests.recording.helpers import PLAY, TRAINING, begin, drive


@pytest.mark.parametrize("kind", ["played", "trained"])
def test_species_lives_and_diversity_agree_with_plain_python(kind, request):
    path, moments = request.getfixturevalue(kind)
    with Recording(path) as recording:
        series = recording.series()
    lives, before = {}, set()
    for row, scored in enumerate(moment.scored for moment in moments if moment.scored):
        figures = series.rows[row]
        if not scored.bred:
            assert np.isnan([figures["species_born"], figures["gene_diversity"]]).all()
            continue
        now = set(scored.species.tolist()) - {0}
        assert figures["species_born"] == len(now - before)
        assert figures["species_ended"] == len(before - now)
        before, here = now, series.species[:, 0] == row
        for species, found in zip(series.species[here, 1], series.of_species()[here], strict=True):
            if not species:  # speciation was switched off
                assert np.isnan(found["age"])
                continue
            fitness = scored.fitness[scored.species == species]
            best = max(fitness[np.abs(fitness) < 5e4], default=-math.inf)
            (bests := lives.setdefault(species, [])).append(best)
            assert np.nan_to_num(found["best"], nan=-math.inf) == best
            assert found["age"] == len(bests) - 1
            assert found["stagnation"] == len(bests) - 1 - np.argmax(bests)
        if row % 40 == 1:
            genomes = [dict(g.links[["innovation", "weight"]].tolist()) for g in scored.genomes]
            pairs = list(combinations(genomes, 2))
            apart = np.mean([len(a.keys() ^ b.keys()) for a, b in pairs])
            squares = [(a[k] - b[k]) ** 2 for a, b in pairs for k in a.keys() & b.keys()]
            assert figures["gene_diversity"] == pytest.approx(apart)
            if squares:
                assert figures["weight_diversity"] == pytest.approx(np.mean(squares) ** 0.5, 1e-5)


def test_a_branch_goes_on_with_its_species_lives(played):
    with Recording(played[0]) as original:
        run, recorder = fork(original, 7)
        with run, recorder:
            drive(run, recorder, 12)
        with Recording(recorder.path) as branch:
            ours, theirs = (each.series(0, branch.generations) for each in (branch, original))
    assert ours.of_species().tobytes() == theirs.of_species().tobytes()


def test_an_older_recording_has_no_such_figures_and_not_zeros():
    with Recording(DATA / "training-1.neatbench") as recording:
        series = recording.series()
    for name in ("steps", "species_born", "gene_diversity", "undecided_worst"):
        assert np.isnan(series.rows[name]).all()
    assert np.isnan(series.of_species()["age"]).all()


def test_runs_that_differ_only_in_a_metric_are_seen_to_part(trained, tmp_path):
    for name, late in ("a", 1.0), ("b", 2.0):
        with begin(TRAINING) as run, Recorder(run, tmp_path / name) as recorder:
            while run.generation < 4:
                if scored := (moment := run.step()).scored:
                    scored = replace(scored, metrics={"size": late if scored.number > 1 else 0.0})
                    moment = replace(moment, scored=scored, population=scored)
                recorder.add(moment)
    with Recording(tmp_path / "a") as one, Recording(tmp_path / "b") as other:
        assert compare(one, other).first_difference == 2


def test_only_the_seed_may_differ_within_a_condition(tmp_path):
    def of(name, values, *edit):
        with begin(PLAY | values) as run, Recorder(run, tmp_path / name) as recorder:
            drive(run, recorder, 1)
            if edit:
                run.edit(*edit)
            drive(run, recorder, 2)
        with Recording(tmp_path / name) as recording:
            return condition(recording)

    first = of("a", {})
    assert of("b", {"run.seed": 99}) == first != of("c", {"rhneat.add_node": 0.77})
    assert of("d", {"run.seed": 99}, "rhneat.add_node", 0.77) != first
