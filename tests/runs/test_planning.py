import itertools

import numpy as np
import pytest

from core import NeatbenchError, resolve, start
from core.contracts.game import WON
from core.games.vgdl.catalogue import PAPER_GAMES
from core.runs.tally import Tally
from tests.neat.reference import feed_forward

THINKERS = ["rhneat", "rhea", "mcts"]

PLANNERS = ("rhneat", "rhea", "mcts", "random")


@pytest.fixture
def begin(hall):
    def begin(level=1, agent="rhneat", preset="paper", **values):
        values = {key.replace("__", "."): value for key, value in values.items()}
        given = {"run.game": hall, "run.level": level, "run.agent": agent, **values}
        return start(resolve(given, preset))

    return begin


def until(run, tick):
    moments = []
    while run.tick < tick and not run.finished:
        moments.append(run.step())
    return moments


def course(moments):
    """All that two runs must share to count as the same."""
    found = []
    for moment in moments:
        scored = moment.scored
        genes = scored and scored.genomes and scored.genomes.links.tobytes()
        found.append(
            (
                (moment.tick, moment.generation, moment.events, moment.scene.inputs.tobytes()),
                moment.decision and (moment.decision.action, moment.decision.model_calls),
                scored and (scored.fitness.tobytes(), scored.species.tobytes(), genes),
            )
        )
    return found


def result(run):
    tally = Tally()
    while not run.finished:
        tally.add(run.step())
    return tally


def generations(moments):
    return [moment.scored for moment in moments if moment.scored]


def test_leaving_genomes_out_of_the_moments_changes_no_result(hall):
    settings = resolve({"run.game": hall, "run.level": 1})
    full, bare = (until(start(settings, genomes=genomes), 20) for genomes in (True, False))
    assert [step[:2] for step in course(bare)] == [step[:2] for step in course(full)]
    assert all(scored.genomes is None for scored in generations(bare))


@pytest.mark.parametrize("agent", THINKERS)
def test_a_planner_avoids_the_pit_and_reaches_the_goal(begin, agent):
    for seed in range(5):
        tally = result(begin(0, agent, run__seed=seed))
        assert (tally.win, tally.score) == (True, 1)


def test_random_play_tries_every_action_and_spends_nothing(begin):
    decisions = [moment.decision for moment in until(begin(3, "random"), 60)]
    assert {each.action for each in decisions} == set(range(5))
    assert not any(each.model_calls for each in decisions)


@pytest.mark.parametrize("agent", PLANNERS)
def test_one_seed_gives_one_result(begin, agent):
    plays = [course(until(begin(agent=agent, run__seed=seed), 12)) for seed in (0, 0, 1)]
    assert plays[0] == plays[1] != plays[2]


@pytest.mark.parametrize("agent", THINKERS)
@pytest.mark.parametrize("calls", [15, 100, 1000])
def test_the_budget_of_calls_is_hard_and_used(begin, agent, calls):
    decided = [m for m in until(begin(agent=agent, planner__calls=calls), 10) if m.decision]
    assert all(calls - 15 < moment.decision.model_calls <= calls for moment in decided)


def test_a_budget_of_generations(begin):
    moments = until(begin(3, planner__budget_unit="generations", planner__generations=3), 4)
    assert [moment.decision is not None for moment in moments] == [False, False, False, True] * 4


def test_a_budget_of_milliseconds_replays_from_the_calls_it_allowed(begin):
    run = begin(planner__budget_unit="milliseconds", planner__milliseconds=1)
    first = until(run, 10)
    assert [edit.key for edit in run.edits] == ["calls"] * run.tick
    again = begin(planner__budget_unit="milliseconds", planner__milliseconds=1000)
    again.replay(run.edits)
    assert course(until(again, 10)) == course(first)


def test_an_unfinished_generation_does_not_breed_and_the_best_rollout_is_played(begin):
    moments = until(begin(), 25)
    for before, last, ended, following in zip(*(moments[n:] for n in range(4)), strict=False):
        if ended.decision and np.isnan(last.scored.fitness).any() and following.scored:
            latest = np.where(
                np.isnan(fitness := last.scored.fitness), before.scored.fitness, fitness
            )
            genome = ended.decision.genome
            assert genome.head["fitness"] == latest.max()
            values = feed_forward(genome, ended.scene.inputs)
            used = ended.decision.activations > 0  # a node that reaches no output is not computed
            assert used[len(ended.scene.inputs) :][:5].all()
            assert ended.decision.activations[used] == pytest.approx(values[used])
            assert ended.decision.action == values[len(ended.scene.inputs) :][:5].argmax()
            kept = following.scored.genomes.heads["id"] == last.scored.genomes.heads["id"]
            assert kept.sum() == 8


def test_without_carrying_each_tick_starts_from_empty_genomes(begin):
    moments = until(begin(rhneat__carrying=False), 5)
    firsts = [now for then, now in itertools.pairwise(moments) if then.decision]
    assert [moment.scored.genomes.heads["links"].sum() for moment in firsts] == [0] * 4


def test_a_new_category_restarts_the_population(begin):
    moments = until(begin(2), 10)
    (restart,) = [moment for moment in moments if "restart" in moment.events]
    assert len(restart.scene.inputs) == len(moments[0].scene.inputs) + 2
    assert restart.scored.genomes.heads["links"].sum() == 0
    assert set(restart.scored.genomes.heads["inputs"]) == {len(restart.scene.inputs)}


@pytest.mark.parametrize(("memory", "rate"), [("mean", 0.5), ("smoothed", 0.2)])
def test_fitness_over_time_blends_a_survivors_rollouts(begin, memory, rate):
    values = {"planner__novelty": 1, "rhneat__first_links": 10, "rhneat__population": 30}
    plain, blended = begin(**values), begin(**values, rhneat__fitness_memory=memory)
    first, second = plain.step().scored, plain.step().scored
    survived = second.genomes.heads["mate"] < 0
    expected = first.fitness + np.where(survived, rate, 1) * (second.fitness - first.fitness)
    assert (expected != second.fitness).any()
    assert [blended.step() for _ in range(2)][1].scored.fitness == pytest.approx(expected)


def test_an_edit_applies_at_the_next_generation(begin):
    run = begin(3, rhneat__add_node=0)
    assert not any((each.genomes.nodes["split"] >= 0).any() for each in generations(until(run, 3)))
    run.step()
    run.edit("rhneat.add_node", "1")
    run.edit("rhneat.threshold", 0)
    run.edit("rhneat.population", 14)
    moment = run.step()
    assert [(edit.tick, edit.generation) for edit in moment.edits] == [(3, moment.generation)] * 3
    assert len(set(moment.scored.species)) == 14
    assert (run.step().scored.genomes.nodes["split"] >= 0).any()


def test_edits_that_cannot_apply_are_refused_and_change_nothing(begin):
    run = begin()
    for key, value, words in [
        ("rhneat.max_links", 9, "start a new one"),
        ("planner.calls", 3, "at least planner.rollout_length"),
        ("rhneat.threshold", -1, "from 0 to 20"),
    ]:
        with pytest.raises(NeatbenchError, match=words):
            run.edit(key, value)
    assert course(until(run, 3)) == course(until(begin(), 3))


def test_holding_evolves_without_playing(begin):
    run = begin()
    run.edit("planner.hold", True)
    assert len(generations([run.step() for _ in range(30)])) == 30 and run.tick == 0
    run.edit("planner.hold", False)
    assert until(run, 1)[-1].decision.model_calls <= 1000


def test_the_player_takes_a_tick_and_hands_back(begin):
    run = begin(0)
    run.step()
    run.act(1)
    assert run.step().decision.by_player
    assert not until(run, 2)[-1].decision.by_player
    with pytest.raises(NeatbenchError, match="no action number 5"):
        run.act(5)


def test_an_edit_may_follow_the_players_action_before_a_step(begin):
    run = begin(0)
    run.act(1)
    run.edit("planner.calls", 50)
    assert run.step().decision.by_player and run.settings.planner.calls == 50


@pytest.mark.parametrize("agent", PLANNERS)
def test_random_edits_replay_and_any_snapshot_goes_on_exactly(begin, agent):
    choices = {
        "planner.rollout_length": [1, 7, 30],
        "planner.novelty": [0, 0.5],
        "planner.reward": ["last", "discounted"],
        "rhneat.population": [2, 5, 23],
        "rhneat.speciation": [True, False],
        "rhneat.carrying": [True, True, False],
        "rhneat.threshold": [0, 1, 20],
        "rhneat.discard": [0, 0.2, 1],
        "rhneat.fitness_memory": ["last", "mean"],
        "rhneat.clock_phases": [0, 4],
        "rhneat.elites": [0, 3],
        "rhneat.caution": [0, 5],
        "rhea.population": [2, 12],
        "rhea.elites": [0, 50],
    }
    values = {"agent": agent, "run__episodes": 0, "planner__calls": 200}
    run, rng, moments, snapshots = begin(**values), np.random.default_rng(0), [], []
    while run.tick < 170:
        if run.can_snapshot and (run.tick % 20 == 0 or run.scene.outcome >= 0):
            snapshots.append((len(moments), len(run.edits), run.snapshot()))
        if rng.random() < 0.3:
            key = rng.choice(list(choices))
            run.edit(key, choices[key][rng.integers(len(choices[key]))])
        moments.append(run.step())
    assert moments[-1].scene.episode > 0
    for index, made, snapshot in snapshots:
        again = begin(**values)
        again.restore(snapshot, run.edits[:made])
        again.replay(run.edits[made:])
        rest = moments[index : index + 150]
        assert course([again.step() for _ in rest]) == course(rest)


def test_episodes_have_their_own_seeds_and_the_run_ends_after_the_last(begin):
    run = begin(0, run__episodes=3, run__seed=7)
    ends = [moment.scene for moment in until(run, 1000) if moment.scene.outcome == WON]
    assert [scene.episode for scene in ends] == [0, 1, 2]
    assert ends[0].seed == 7 and len({scene.seed for scene in ends}) == 3
    with pytest.raises(NeatbenchError, match="finished"):
        run.step()


def test_the_strong_preset_finds_a_goal_beyond_its_horizon(begin):
    assert all(result(begin(3, preset="strong", run__seed=seed)).win for seed in range(3))


def test_rhneat_wins_aliens(gvgai):
    game = str(gvgai / "games" / "aliens.txt")
    plays = [{"run.game": game, "run.level": n % 5, "run.seed": n} for n in range(10)]
    assert sum(result(start(resolve(play))).win for play in plays) >= 9


@pytest.mark.parametrize("name", PAPER_GAMES)
def test_rhneat_plays_each_of_the_papers_games(gvgai, name):
    run = start(resolve({"run.game": str(gvgai / "games" / f"{name}.txt")}))
    moments = until(run, 10)
    assert all(np.isfinite(moment.scene.inputs).all() for moment in moments)
    assert all(moment.decision.model_calls > 985 for moment in moments if moment.decision)


def test_a_line_that_has_no_effect_is_reported_once(hall, tmp_path):
    (level := tmp_path / "ragged.txt").write_text("Aww\nwwwww\n")
    notices = [
        moment.notices
        for moment in until(start(resolve({"run.game": hall, "run.level": str(level)})), 2)
    ]
    assert "ragged.txt, line 2: cut" in notices[0][0] and not any(notices[1:])


@pytest.mark.parametrize(
    ("part", "field", "value"),
    [
        ("links", "target", 999),
        ("links", "enabled", 7),
        ("heads", "inputs", 2),
        ("nodes", "id", -5),
    ],
)
def test_a_snapshot_with_an_impossible_genome_is_refused(begin, part, field, value):
    until(run := begin(), 5)
    snapshot = run.snapshot()
    snapshot["state"]["planner"]["genomes"][part][field][0] = value
    with pytest.raises(ValueError, match="does not fit"):
        begin().restore(snapshot)


@pytest.mark.parametrize(("threshold", "notices"), [(0.01, 1), (4, 0)])
def test_a_threshold_that_leaves_genomes_alone_is_reported_once(threshold, notices):
    run = start(resolve({"run.game": "starfall", "rhneat.threshold": threshold}))
    told = [text for _ in range(400) for text in run.step().notices]
    assert sum("Raise rhneat.threshold" in text for text in told) == notices
