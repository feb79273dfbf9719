from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.errors import NeatbenchError
from core.games.vgdl.catalogue import add_folder
from core.studies.file import bundled, load_study, to_toml
from core.studies.plan import Plan
from core.studies.published import references

CLEAN = """\
format_version = 1
games = ["flies.txt"]
levels = [1]
repeats = 2
first_seed = 7

[settings]
planner.calls = 100

[[variants]]
name = "Wide"
agent = "rhea"
settings.rhea.population = 20
"""
AS_SAVED = """\ufeff# mine\r
\r
Format_Version = "1"\r
Games\t= "flies.txt"\r
LEVELS = ["1"]\r
Repeats = 2\r
first_seed = 7\r
[Settings.Planner]\r
Calls = "100"\r
\r
[variants]\r
Name = " Wide "\r
Agent = "RHEA"\r
settings = { "rhea.population" = 20 }"""


def keys(plan):
    return [(play.cell.key, play.seed) for play in plan.plays()]


def test_a_file_as_users_save_it_is_the_same_study(study_file):
    assert load_study(study_file(AS_SAVED)) == load_study(study_file(CLEAN))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("repeets = 2", "no key 'repeets'. Did you mean 'repeats'"),
        ("[[variants]]\nzzz = 1", "no key 'zzz'. The keys here are: name, agent"),
        ("format_version = 2\nnovelty = 1", "newer neatbench"),
        ("format_version = '2'", "newer neatbench"),
        ("repeats = 0", "repeats must be from 1"),
        ("repeats = 2.5", "repeats: .*integer, not 2.5"),
        ("repeats = 1000000", "2,000,000 plays; the limit is 1,000,000"),
        ("first_seed = -1", "first seed must be from 0"),
        ("levels = [9]", "no level 9"),
        ("levels = [1, '01']", "level 1 twice"),
        ("agents = ['mtcs']", "Did you mean 'mcts'"),
        ("agents = ['rhea', 'RHEA']", "Two variants are named 'rhea'"),
        ("agents = ['rhea', 'neat']", "not both"),
        ("agents = ['neat']", "seen as a picture.* Give the agent hybrid"),
        ("preset = 'papre'", "Did you mean 'paper'"),
        ("settings.rhneat.treshold = 1", "Did you mean 'rhneat.threshold'"),
        ("settings.run.seed = 1", "use 'first_seed' instead"),
        ("settings.planner.hold = true", "no play of a study would end"),
        ("settings.rhea.elites = 2", "rhea.elites has no effect on any agent"),
        ("[[variants]]\nsettings.rhea.elites = 2", "no effect on 'rhneat'"),
        ("grid.rhneat.threshold = [1, 99]", "from 0 to 20, not 99"),
        ("grid.rhneat.threshold = []", "no values for rhneat.threshold"),
        (f"grid.planner.calls = {list(range(100, 400))}", "300 points; the limit is 200"),
        ("[[published]]\nname = 'x'\nper_game = 'me'", "per_game must be one of"),
        ("[[published]]", "published 1 name: Field required"),
        ("repeats = ", "mine.toml.*line 2"),
    ],
)
def test_a_mistake_names_itself(plan_of, lines, message):
    with pytest.raises(NeatbenchError, match=message):
        plan_of(f"games = ['flies.txt']\n{lines}\n")


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(CLEAN)), st.integers(0, 12), st.text("[]{}=.\"'\n 1a-", max_size=4))
def test_a_damaged_file_is_a_study_or_a_clear_error(plan_of, at, cut, put):
    try:
        assert plan_of(CLEAN[:at] + put + CLEAN[at + cut :]).total > 0
    except NeatbenchError as error:
        assert "\n" not in str(error)


def test_the_grid_multiplies_only_the_agents_that_it_bears_on(plan_of):
    plan = plan_of(
        "games = 'flies.txt'\nagents = ['rhneat', 'mcts']\n"
        "[grid]\nrhneat.carrying = [true, false]\nplanner.calls = [50, 90]"
    )
    cells = next(iter(plan.cells.values()))
    assert [(cell.variant.name, cell.settings.planner.calls) for cell in cells] == [
        ("rhneat carrying=true calls=50", 50),
        ("rhneat carrying=true calls=90", 90),
        ("rhneat carrying=false calls=50", 50),
        ("rhneat carrying=false calls=90", 90),
        ("mcts calls=50", 50),
        ("mcts calls=90", 90),
    ]


def test_options_override_what_variants_share_but_not_their_own(study_file):
    config = study_file("[run]\nseed = 3\n[planner]\ncalls = 70\ndiscount = 0.5", "config")
    values = {"rhea.population": "5", "planner.discount": "0.25"}
    study = load_study(study_file(CLEAN), config=config, values=values)
    found = study.variants[0].settings("starfall")
    assert (found.planner.calls, found.planner.discount, found["rhea.population"]) == (70, 0.25, 20)


def test_a_written_study_gives_the_same_plays(plan_of):
    plan = plan_of(CLEAN + "[grid]\nrhea.elites = [0, 2]")
    assert keys(plan_of(to_toml(plan.study))) == keys(plan)


def test_plays_are_paired_across_variants_and_share_no_seed_otherwise(plan_of):
    plan = plan_of("games = ['starfall', 'flies.txt']\nagents = ['rhea', 'mcts']\nrepeats = 4")
    plays = list(plan.plays())
    rhea, mcts = [play.seed for play in plays[::2]], [play.seed for play in plays[1::2]]
    assert rhea == mcts and len(set(rhea)) == plan.total // 2
    assert [play.repeat for play in plays] == sorted(play.repeat for play in plays)
    assert [play.cell.level.game for play in plays[:8:2]] == ["starfall", "flies"] * 2
    later = Plan(replace(plan.study, first_seed=3, repeats=1))
    assert keys(later) == keys(plan)[-later.total :]


def test_the_papers_tables_share_their_base_and_agree_with_the_raw_results(gvgai):
    add_folder(gvgai / "games")
    bases, others = set(), []
    for number in range(2, 8):
        plan = Plan(load_study(f"Table{number}"))
        assert plan.total == 2000 * len(plan.study.variants)
        base, *rest = next(iter(plan.cells.values()))
        bases.add(base.key)
        others += [cell.key for cell in rest]
        for each in (each for each in plan.study.published if each.per_game):
            raw = references(replace(each, win_percent=None), list(plan.games))[None]
            assert raw.win_percent == pytest.approx(each.win_percent, abs=0.35)
    assert len(bases) == 1 and len(bases | set(others)) == 14


def test_the_small_study_needs_no_download_and_the_others_say_what_they_need():
    assert Plan(load_study("small")).total >= 12
    assert "strong" in bundled()
    with pytest.raises(NeatbenchError, match="neatbench games add"):
        Plan(load_study("table7"))
    with pytest.raises(NeatbenchError, match="Did you mean 'small'"):
        load_study("smal")


def test_a_narrowed_study_drops_the_published_totals_that_no_longer_fit():
    study = load_study("table7").narrowed(games=["aliens", "bait"], variants=["rhea"])
    assert [each.name for each in study.published] == ["RHEA", "RHEA's records"]
    assert references(study.published[1], ["aliens", "bait"])[None].win_percent == 60
    with pytest.raises(NeatbenchError, match=r"no variant 'x'\. There are: 'RHEA'"):
        study.narrowed(variants=["x"])


@pytest.mark.parametrize("game", ["ale/seaquest-v5", "SeaquestNoFrameskip-v4"])
def test_training_takes_ataris_settings_however_the_game_is_spelled(study_file, game):
    text = f"games = '{game}'\nagents = 'hybrid'\nsettings.atari.max_steps = 60"
    [variant] = load_study(study_file(text)).variants
    assert variant.settings(game)["atari.max_steps"] == 60


def test_a_name_may_begin_with_a_tilde_that_is_no_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~old copy.toml").write_text('games = ["starfall"]\nrepeats = 7\n')
    assert load_study("~old copy.toml").repeats == 7
