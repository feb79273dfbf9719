from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import psutil
import pytest

from core import NeatbenchError, resolve, start
from core.contracts.game import WON
from core.execution.agent_file import load_agent, write_agent
from core.games.classic.family import XorSpec
from core.games.classic.xor import XorGame
from core.methods.neat.cma_es import forget
from core.recording.plain import pack, unpack
from tests.recording.helpers import course, drive, plain
from tests.runs.scores import evaluate

XOR = {"run.game": "xor", "neat.population": 30, "training.generations": 6, "training.tune": 3}
ATARI = {
    "run.game": "ALE/Asteroids-v5", "run.seed": 2, "atari.max_steps": 60,
    "neat.population": 4, "attention.candidates": 4, "attention.patch_size": 3,
    "training.generations": 3, "training.episodes": 1, "training.unseen_episodes": 1,
    "training.tune": 2, "training.tuning_candidates": 4, "training.covariance": "diagonal",
}  # fmt: skip


def trained(values, workers=0):
    with start(resolve(values), workers=workers) as run:
        return drive(run), run


def scored(moments, stage=None):
    return [m.scored for m in moments if m.scored and stage in (None, m.scored.stage)]


@pytest.fixture(scope="module")
def atari():
    """A whole Hybrid run: its moments, its agent, and a stored snapshot of each generation."""
    moments, snapshots = [], []
    with start(resolve(ATARI), workers=0) as run:
        while not run.finished:
            snapshots.append(pack(run.snapshot()))
            moments += drive(run, until=run.generation + 1)
    return moments, run.agent, snapshots


def test_xor_is_solved_by_growing_networks_in_several_species():
    moments, run = trained({"run.game": "xor", "training.generations": 60})
    last = scored(moments, "neat")[-1]
    assert moments[-1].episode.outcome == WON and last.unseen > 3.8
    assert len(run.agent.policy.genome.nodes) > 3 and len(set(last.species)) >= 3
    assert {len(each.fitness) for each in scored(moments, "neat")} == {150}
    assert scored(moments)[-1].unseen > last.unseen or last.unseen > 3.9999  # tuning helps


def test_cartpole_is_learnt_by_growing_networks_in_several_species():
    """When depends on the seed, so it goes on until a genome balances three episodes out."""
    values = {"run.game": "cartpole-v1", "training.episodes": 3}
    values |= {"training.generations": 100, "training.tune": 0}
    with start(resolve(values), workers=0, episodes=False) as run:
        generations = []
        while not generations or generations[-1].fitness.max() < 500:
            moment = run.step()
            generations += [moment.scored] * (moment.scored is not None)
    assert generations[0].unseen < moment.progress.random_score < 40
    assert evaluate(run.agent, 20).mean() >= 250
    assert max(len(set(each.species)) for each in generations) >= 2
    assert generations[0].genomes.heads["links"].max() == 0 < len(run.agent.policy.genome.links)


def test_the_seesaw_then_tuning(atari):
    moments, agent, _ = atari
    assert [(each.number, each.stage) for each in scored(moments)] == [
        (0, "neat"), (1, "attention"), (1, "neat"), (2, "attention"), (2, "neat"),
        (3, "tuning"), (4, "tuning"),
    ]  # fmt: skip
    assert any(len(set(each.fitness)) > 1 for each in scored(moments, "attention"))
    before = scored(moments, "neat")[-1]
    champion, structure = before.genomes[before.best], ["source", "target", "enabled"]
    for tuned in scored(moments, "tuning")[-1].genomes:
        assert (tuned.links[structure] == champion.links[structure]).all()
        assert 0 < np.abs(tuned.links["weight"] - champion.links["weight"]).mean() < 0.3
    fractions = [moment.progress.fraction for moment in moments]
    assert fractions == sorted(fractions) and (fractions[0], fractions[-1]) == (0, 1)
    assert moments[-1].progress.steps == agent.origin["steps"] == 7 * 4 * 60
    assert "finished" in moments[-1].notices[-1]


def test_there_is_something_to_watch_before_the_first_generation(atari):
    moments = atari[0]
    assert len(moments[0].population.genomes) == 4
    preview = next(moment for moment in moments if moment.episode)
    assert preview.scored is None and np.isnan(preview.episode.mean)
    for moment in moments:
        if moment.scored and moment.scored.stage != "attention":
            assert moment.episode.score == moment.episode.mean == moment.scored.unseen


def test_two_workers_give_the_same_run_even_if_they_are_killed(atari):
    with start(resolve(ATARI), workers=2) as run:
        moments = [*drive(run, until=2), run.step()]
        pids = [pid for workers in run._own_workers for pid in workers.pids]
        for pid in pids[1:]:  # one that plays, and the one that holds CMA-ES
            psutil.Process(pid).kill()
        moments += drive(run)
        pids += [pid for workers in run._own_workers for pid in workers.pids]
    assert course(moments) == course(atari[0])
    assert write_agent(run.agent) == write_agent(atari[1])
    assert not any(map(psutil.pid_exists, pids))


def test_a_borrowed_executor_gives_the_same_run_and_stays_open():
    with ThreadPoolExecutor(3) as executor:
        assert course(trained(XOR, executor)[0]) == course(trained(XOR)[0])
        assert executor.submit(abs, -1).result() == 1
    assert course(trained(XOR | {"run.seed": 1})[0]) != course(trained(XOR)[0])


@pytest.mark.parametrize("generation", [2, 4])
def test_a_snapshot_resumes_exactly_in_the_seesaw_and_in_tuning(atari, generation):
    moments, agent, snapshots = atari
    forget()
    with start(resolve(ATARI), workers=0) as run:
        run.restore(unpack(snapshots[generation]))
        resumed = drive(run)
    later = [moment for moment in moments if moment.generation >= generation]
    assert course(resumed) == course(later) and write_agent(run.agent) == write_agent(agent)
    ends = [
        replace(m, progress=replace(m.progress, turns=m.progress.turns[-1:]))
        for m in (resumed[-1], later[-1])
    ]
    assert plain(ends[0]) == plain(ends[1])  # the seesaw's earlier turns are not in a snapshot


def test_a_search_that_does_not_replay_restarts_from_its_mean_and_says_so(atari):
    snapshot = unpack(atari[2][4])
    search = snapshot["state"]["learner"]["searches"]["tuning"]
    search["seed"] += 1
    with start(resolve(ATARI), workers=0) as run:
        run.restore(snapshot)
        assert any("stored mean" in text for moment in drive(run) for text in moment.notices)
        assert (
            run.snapshot()["state"]["learner"]["searches"]["tuning"]["start"] == search["mean"]
        ).all()


@pytest.mark.parametrize("passes_on", ["best", "mean"])
def test_attention_passes_on_the_best_candidate_or_the_mean(atari, passes_on):
    with start(resolve(ATARI), workers=0) as run:
        run.restore(unpack(atari[2][1]))
        first = run.agent.sensor.parameters
        run.edit("attention.passes_on", passes_on)
        drive(run, until=2)
        mean = run.snapshot()["state"]["learner"]["searches"]["attention"]["mean"]
    assert (run.agent.sensor.parameters != first).all()
    assert (run.agent.sensor.parameters == mean).all() == (passes_on == "mean")


def test_edits_apply_at_the_next_generation_and_can_be_replayed():
    with start(resolve(XOR), workers=0) as run:
        moments = [run.step()]
        for key, value in {"neat.population": 45, "neat.threshold": 0, "neat.add_node": 1}.items():
            run.edit(key, value)
        moments += drive(run, until=7)
        run.edit("training.tuning_candidates", 5)
        moments += drive(run)
    assert [len(each.fitness) for each in scored(moments)] == [30, *[45] * 5, 32, 5, 5]
    assert len(set(scored(moments)[1].species)) == 45
    assert [edit.generation for edit in run.edits] == [1, 1, 1, 7]
    with start(resolve(XOR), workers=0) as again:
        again.replay(run.edits)
        assert course(drive(again)) == course(moments)


def test_a_finished_run_can_go_further_as_if_it_had_been_longer():
    with start(resolve(XOR), workers=0) as run:
        moments = drive(run)
        run.edit("training.generations", 9)
        moments += drive(run)
    longer = scored(trained(XOR | {"training.generations": 9})[0])
    extended = scored(moments, "neat") + scored(moments)[-3:]
    assert [each.fitness.tolist() for each in extended] == [e.fitness.tolist() for e in longer]


def test_fewer_generations_than_are_done_end_the_run():
    with start(resolve(XOR | {"training.tune": 0}), workers=0) as run:
        drive(run, until=3)
        run.edit("training.generations", 1)
        [last] = drive(run)
    assert last.progress.stage == "done" and last.edits and run.generation == 3


def test_scores_that_are_not_numbers_rank_last_and_are_reported_once(monkeypatch):
    score = property(lambda game: game._score if game._score > 2 else np.nan)
    monkeypatch.setattr(XorGame, "score", score)
    monkeypatch.setattr(XorSpec, "is_compiled", False)
    moments, _ = trained(XOR)
    assert np.isnan(scored(moments)[0].fitness).any()
    assert all(each.fitness[each.best] == np.nanmax(each.fitness) for each in scored(moments))
    assert sum("rank last" in text for moment in moments for text in moment.notices) == 1


@pytest.mark.parametrize("reward", [np.nan, np.inf, -np.inf])
def test_a_game_with_no_finite_score_is_neither_trained_on_nor_evaluated(reward, monkeypatch):
    monkeypatch.setattr(XorGame, "score", reward)
    monkeypatch.setattr(XorSpec, "is_compiled", False)
    for values in (XOR, XOR | {"training.start": "xor", "training.generations": 0}):
        with start(resolve(values), workers=0) as run:
            with pytest.raises(NeatbenchError, match="never NaN or infinite"):
                drive(run)
            assert run.agent is None
    with pytest.raises(NeatbenchError, match="In 3 of 3 episodes the score in xor is not"):
        evaluate(load_agent("xor"), 3)


@pytest.mark.parametrize(("threshold", "notices"), [(0.01, 1), (3, 0)])
def test_a_threshold_that_leaves_genomes_alone_is_reported_once(threshold, notices):
    moments, _ = trained(XOR | {"neat.threshold": threshold})
    assert sum("Raise neat.threshold" in text for m in moments for text in m.notices) == notices


def test_the_activation_is_a_parameter_and_episodes_can_be_left_out():
    with start(resolve(XOR | {"neat.activation": "relu"}), workers=0, episodes=False) as run:
        moments = drive(run)
    assert run.agent.policy.activation == "relu" and not any(moment.episode for moment in moments)
    assert course(moments) != course(trained(XOR)[0])


@pytest.mark.parametrize(
    ("game", "agent", "message"),
    [
        ("xor", "hybrid", "Give the agent neat"),
        ("ALE/Pong-v5", "neat", "Give the agent hybrid"),
        ("starfall", "neat", "is seen as a picture"),
        ("pong", "hybrid", "Did you mean 'ALE/Pong-v5'"),
    ],
)
def test_a_wrong_pairing_is_refused(game, agent, message):
    with pytest.raises(NeatbenchError, match=message):
        start(resolve({"run.game": game, "run.agent": agent}))
