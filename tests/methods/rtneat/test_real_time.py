from itertools import pairwise

import numpy as np
import pytest

from core import NeatbenchError, Recorder, Recording, resolve, start
from core.execution.trials import Trial, play
from core.methods.neat.settings import NeatSettings
from core.methods.rtneat.member import Member
from core.methods.rtneat.replacement import SteadyPopulation, positive
from core.streams import derive

SMALL = {"neat.population": 8, "rtneat.minimum_age": 12, "rtneat.ticks": 6}
SMALL |= {"training.episode_steps": 4, "training.generations": 8, "training.patience": 3}


def begun(game="pantry", **values):
    chosen = {key.replace("_", ".", 1): value for key, value in values.items()}
    return start(
        resolve({"run.game": game, "run.agent": "rtneat"} | SMALL | chosen, "quick"), workers=0
    )


def moments_of(run):
    while not run.finished:
        yield run.step()


def generation(run):
    return next(each.scored for each in moments_of(run) if each.scored)


def with_species(species):
    neat = NeatSettings(population=len(species))
    (population := SteadyPopulation(neat, 2, 1, seed=0)).breed(neat, 0)
    population.heads["species"] = species
    return population


def test_the_worst_is_judged_by_fitness_shared_within_its_species():
    population, fitness = with_species([1, 1, 1, 1, 2]), np.array([9.0, 8, 7, 1, 2])
    assert population.worst(fitness, np.arange(5)) == 3
    assert population.worst(fitness, np.array([0, 1, 2, 4])) == 2  # 7/4 is below 2/1
    assert population.worst(np.array([9, np.nan, 7, 1, 2]), np.arange(5)) == 1
    assert positive(np.array([-10.0, 0, np.inf])).tolist() == [1, 11, 0]


def test_a_species_breeds_in_proportion_to_its_mean_and_from_its_best():
    population, fitness = with_species([1, 1, 1, 1, 2]), np.array([5.0, 4, 2, 1, 1])
    pairs = np.array([population.parents(fitness, np.arange(5), 0.2) for _ in range(4000)])
    assert {tuple(each) for each in pairs} == {(0, 0), (0, 1), (1, 0), (1, 1), (4, 4)}
    assert (pairs[:, 0] == 4).mean() == pytest.approx(1 / 4, abs=0.04)


def test_one_adult_is_replaced_in_each_period_and_every_tick_is_recorded(tmp_path):
    with begun() as run, Recorder(run, tmp_path / "a.neatbench") as recorder:
        moments = [*moments_of(run)]
        for moment in moments:
            recorder.add(moment)
    crowds = {each.crowd.ticks: each.crowd for each in moments if each.crowd}
    assert list(crowds) == list(range(1, 49)) and moments[-1].progress.steps == 48 * 8
    for before, after in pairwise(crowds.values()):
        changed = np.flatnonzero(before.ids != after.ids)
        assert len(changed) == after.replaced - before.replaced <= (after.ticks % 3 == 0)
        assert (before.ages[changed] + 1 >= 12).all() and not after.ages[changed].any()
    assert crowds[48].replaced == 13  # in ticks 12, 15, ... 48
    recorded = {n for each in moments if each.scored for n in each.scored.genomes.heads["id"]}
    assert recorded == set(range(8 + 13))
    with Recording(tmp_path / "a.neatbench") as recording:
        stored, live = recording[-1].crowd, moments[-1].crowd
        assert np.array_equal(stored.values, live.values) and stored.pictured == live.pictured
        assert np.array_equal(stored.picture.rgb, live.picture.rgb)


def test_a_member_earns_what_its_episodes_give():
    with begun() as run:
        generation(run)
        agent = run.agent
    member = Member(game := agent.game.open(), Trial(agent, 5, 30), len(agent.game.sprite_types))
    member.begin()
    closeness = 0.0
    for _ in range(60):
        closeness += game.observe_sprites()[game.sprite_names.index("dog closeness")]
        member.tick()
    played = [play(Trial(agent, derive(5, "episode", each), 30)) for each in range(2)]
    assert member.episodes == 2 and member.earned[:2].tolist() == np.sum(played, axis=0).tolist()
    assert member.earned[2 + agent.game.sprite_types.index("dog")] == pytest.approx(closeness)


def test_a_changed_reward_values_past_episodes_anew():
    with begun(rtneat_minimum_age=1000, rtneat_sprite="Cheese") as run:
        near = generation(run).fitness
        assert (near > 0).all() and (near <= 4).all()
        for key, value in ("nearness", 0), ("survival", -0.5):
            run.edit(f"rtneat.{key}", value)
        assert generation(run).fitness.tolist() == [-0.5 * 3] * 8  # patience ends each episode


@pytest.mark.parametrize("size", [3, 11])
def test_the_population_takes_a_new_size(size):
    with begun(rtneat_minimum_age=1000) as run:
        before = generation(run)
        run.edit("neat.population", size)
        ids = generation(run).genomes.heads["id"]
    assert len(set(ids)) == size and before.genomes.heads["id"][before.best] in ids


def test_an_unknown_sprite_is_refused_at_the_start_and_told_later():
    with pytest.raises(NeatbenchError, match="Did you mean 'cheese'"):
        begun(rtneat_sprite="chese")
    with begun() as run:
        generation(run)
        run.edit("rtneat.sprite", "unicorn")
        assert any("There are: wall" in text for each in moments_of(run) for text in each.notices)
    choices = resolve({"run.game": "pantry"}).declared("rtneat.sprite").choices
    assert choices == ("none", "wall", "hole", "cheese", "sneak", "thief", "shy", "dog")


def test_hybrids_links_by_axis_do_not_leave_it_blind():
    with begun(neat_joystick=True, neat_by_axis=True, neat_first_links=1.0) as run:
        assert all(genome.links["enabled"].all() for genome in generation(run).genomes)
