"""The strong presets: RHEA's carried plans, and networks that rate moves."""

import numpy as np
import pytest

from core import NeatbenchError, Recorder, Recording, fork, resolve, start
from core.explanation.decision import Question, as_rated, explain, replay_decision
from core.methods.rhea.breeding import Rules, breed, shift
from core.streams import new_stream
from tests.runs.test_planning import course, until


def strong(agent, **values):
    values = {key.replace("__", "."): value for key, value in values.items()}
    return start(resolve({"run.game": "pantry", "run.agent": agent} | values, "strong"))


def test_a_mutation_is_one_run_of_about_its_length_and_often_early():
    parents, children = np.full((4000, 40), 9, np.int8), np.empty((4000, 40), np.int8)
    rules = Rules(0, 1, 1, 5, run_length=3.0, early_mutations=0.3, crossover=0.0)
    breed(parents, np.zeros(4000), children, tuple(rules), new_stream(0, "test"))
    changed = children != 9
    for child, genes in zip(children, changed, strict=True):
        assert len(set(child[genes])) == 1 and np.ptp(np.flatnonzero(genes)) == genes.sum() - 1
    assert changed.sum(axis=1).mean() == pytest.approx(2.9, abs=0.2)  # the end cuts some short
    assert changed[:, 0].mean() == pytest.approx(0.3 + 0.7 / 40, abs=0.04)
    before = children.copy()
    shift(children, 5, new_stream(0, "test"))
    assert (children[:, :-1] == before[:, 1:]).all() and set(children[:, -1]) == set(range(5))


def test_rhea_tries_its_last_best_plan_first_in_the_next_tick():
    moments = until(strong("rhea", rhea__retest=False, run__game="vault", planner__search=False), 2)
    last, first = (
        [m.scored for m in moments if m.scored and m.tick == tick][at]
        for tick, at in ((0, -1), (1, 0))
    )
    best = last.rollouts.actions[last.fitness == np.nanmax(last.fitness), 1:]
    assert first.rollouts.actions[0, :-1].tolist() in best.tolist()


@pytest.mark.parametrize("agent", ["rhneat", "rhea"])
@pytest.mark.parametrize("calls", [30, 47, 1000])
def test_every_call_counts_and_a_fork_goes_on_exactly(agent, calls, tmp_path):
    run = strong(agent, planner__calls=calls, planner__rollout_length=15)
    with Recorder(run, path := tmp_path / "a.neatbench") as recorder:
        moments = []
        while run.tick < 6:
            recorder.add(moment := run.step())
            moments.append(moment)
            if moment.tick == 3 and not run.edits:
                run.edit("planner.rollout_length", 9)
        snapshot = run.snapshot()
    assert all(0 < each.decision.model_calls <= calls for each in moments if each.decision)
    rest = course(until(run, 10))
    (again := strong(agent)).restore(snapshot)
    assert course(until(again, 10)) == rest
    with Recording(path) as recording:
        branch, recorder = fork(recording, 6)
        with recorder:
            assert course(until(branch, 10)) == rest


def test_a_stored_plan_with_an_unknown_action_is_refused():
    until(run := strong("rhea"), 2)
    (snapshot := run.snapshot())["state"]["planner"]["plans"][3] = 77
    with pytest.raises(NeatbenchError, match="unknown action"):
        strong("rhea").restore(snapshot)


def test_a_networks_move_is_explained_by_that_moves_inputs():
    run = strong("rhneat")
    played = [each for each in until(run, 15) if each.decision and each.decision.genome]
    assert played and run.setup.output_names == ("rating",)
    for moment in played:
        scene = as_rated(moment.scene, moment.decision)
        forward = replay_decision(scene, moment.decision, "logistic", None)
        why = explain(scene, run.setup, forward, Question(), moment.decision)
        assert why.nodes == (len(scene.inputs),) and not why.is_contest
        is_waiting = scene.inputs[scene.input_names.index("is waiting")]
        assert is_waiting == (run.setup.actions[moment.decision.action] == "ACTION_NIL")


def test_on_atari_strong_keeps_its_clock():
    settings = resolve({"run.game": "ALE/Seaquest-v5", "run.agent": "rhneat"}, "strong")
    assert settings["rhneat.clock_phases"] and not settings["planner.search"]
