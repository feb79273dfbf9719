"""Which rules and level a run has: those given, those of its id, or those of its agent."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import gymnasium
import pytest

from core import Recording, Settings, resolve, start
from core.execution.agent_file import load_agent, write_agent
from core.games.atari.settings import AtariSettings
from core.runs.presets import to_toml
from core.studies.file import load_study
from core.studies.plan import Plan
from tests.recording.helpers import drive
from workbench.model import choices

RELEASED = Path(__file__).parents[1] / "games" / "data" / "release-1"
AGENT = str(RELEASED / "breakout.json")  # trained as BreakoutNoFrameskip-v4, for 30 steps
GAME, RAW = "ALE/Breakout-v5", "BreakoutNoFrameskip-v4"
OWN = AtariSettings(max_steps=30)


def played(settings):
    run = start(settings)
    assert run.settings.section(AtariSettings) == run.agent.game.rules
    return run.settings.section(AtariSettings)


@pytest.mark.parametrize("name", ["Breakout-v4", RAW, "BreakoutNoFrameskip-v0"])
def test_an_id_gets_the_rules_that_ale_py_gives_it(name):
    import ale_py  # noqa: F401

    theirs = gymnasium.spec(name).kwargs
    skip = theirs["frameskip"]
    for settings in (resolve({"run.game": name.lower()}), Settings().changed({"run.game": name})):
        rules = settings.section(AtariSettings)
        assert (rules.min_skip, rules.max_skip + 1) == (skip if skip != 1 else (1, 2))
        assert rules.stickiness == theirs["repeat_action_probability"]


def test_other_ids_keep_ours_and_given_rules_win():
    for name in (GAME, "Breakout-v0", "Taxi-v4"):
        assert (
            resolve({"run.game": name, "run.agent": "neat"}).section(AtariSettings)
            == AtariSettings()
        )
    rules = resolve({"atari.stickiness": 0.25, "run.game": RAW}).section(AtariSettings)
    assert (rules.stickiness, rules.max_skip) == (0.25, 1)


def test_a_released_agent_keeps_its_rules_and_a_new_one_takes_the_ids(tmp_path):
    assert played(resolve({"run.game": RAW, "run.agent": AGENT})) == OWN
    agent = load_agent(AGENT)
    file = tmp_path / "new.json"
    file.write_text(write_agent(replace(agent, game=replace(agent.game, legacy=False))))
    assert played(resolve({"run.game": GAME, "run.agent": str(file)})) == OWN
    assert played(resolve({"run.game": RAW, "run.agent": str(file)})).max_skip == 1


def test_a_rule_that_is_given_at_its_default_wins_by_every_route(tmp_path):
    values, given = {"run.game": GAME, "run.agent": AGENT}, {"atari.max_steps": 10_000}
    (file := tmp_path / "saved.toml").write_text(to_toml(resolve(values | given)))
    for settings in (
        resolve(values | given),
        resolve(values).changed(given),
        resolve({}, config=file),
    ):
        assert played(settings) == AtariSettings()
    file.write_text(to_toml(resolve(values)))
    assert played(resolve({}, config=file)) == OWN
    further = {"run.game": GAME, "training.start": AGENT}
    for more, rules in (({}, OWN), (given, AtariSettings())):
        with start(resolve(further | more), workers=0) as run:
            assert run.settings.section(AtariSettings) == rules


def test_level_0_wins_over_an_agents_level(hall, tmp_path):
    values = {"run.game": hall, "run.agent": "hybrid", "run.level": "1", "attention.patches": 1}
    values |= {"training.generations": 1, "training.tune": 0, "training.patience": 3}
    with start(resolve(values, "quick"), workers=0) as run:
        drive(run)
    (file := tmp_path / "agent.json").write_text(write_agent(run.agent))
    values = {"run.game": hall, "run.agent": str(file)}
    assert start(resolve(values)).agent.game.level == "1"
    assert start(resolve(values | {"run.level": 0})).agent.game.level == "0"


def test_a_study_has_its_ids_rules_and_tells_a_given_default_from_none(tmp_path):
    def cell(game, text=""):
        file = tmp_path / "study.toml"
        file.write_text(f'title = "T"\ngames = ["{game}"]\nagents = ["hybrid"]\n[settings]\n{text}')
        return next(Plan(load_study(file)).plays())

    assert cell(RAW).settings["atari.max_skip"] == 1
    begun = f"training.start = {json.dumps(AGENT)}\n"
    own, given = cell(GAME, begun), cell(GAME, begun + "atari.max_steps = 10000")
    assert (own.settings.section(AtariSettings), given.settings.section(AtariSettings)) == (
        OWN,
        AtariSettings(),
    )
    assert own.cell.key != given.cell.key


def test_the_window_keeps_an_ids_rules_and_gives_an_agent_its_own():
    settings = resolve({"run.game": RAW})
    for preset in ("quick", "strong"):
        assert (settings := choices.with_preset(settings, preset)).section(
            AtariSettings
        ).max_skip == 1
    assert (
        choices.with_game(settings, "strong", "ALE/Pong-v5")[0].section(AtariSettings)
        == AtariSettings()
    )
    recorded = choices.recorded(resolve({"run.game": GAME}).stored())
    assert played(choices.with_agent(recorded, "paper", AGENT)[0]) == OWN


@pytest.mark.parametrize("agent", ["random", "hybrid", AGENT])
def test_every_run_says_its_rules(agent):
    with start(
        resolve({"run.game": GAME, "run.agent": agent, "atari.max_steps": 77}), workers=0
    ) as run:
        [notice] = run.step().notices
        assert not run.step().notices
    assert "2 to 4 frames a step, stickiness 0.25" in notice and "77 steps" in notice


def test_evaluate_and_info_say_the_rules(neatbench, tmp_path):
    options = "--episodes", 1, "--no-controls", "--workers", 1, "--json"
    _, output, errors = neatbench("evaluate", AGENT, "--set", "atari.stickiness=0", *options)
    assert json.loads(output)["rules"] == dict(OWN) | {"stickiness": 0} and "30 steps" in errors
    file = shutil.copy(RELEASED / "breakout.neatbench", tmp_path)
    assert "at most 30 steps" in neatbench("info", file)[1]
    with Recording(file) as recording:
        assert (
            played(
                choices.recorded(recording.settings_at(), recording.setup).changed(
                    {"run.agent": AGENT}
                )
            )
            == OWN
        )
