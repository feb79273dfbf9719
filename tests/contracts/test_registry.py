"""A method or a family is one folder. The examples are those of docs/architecture.md."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from core import NeatbenchError, Settings, resolve, start
from core.contracts import registry
from core.runs.games import methods_for
from core.runs.presets import presets
from tests.games.specs import spec

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Runs a command in a copy of the project to which the page's two folders were added."""
    copy = tmp_path_factory.mktemp("extended")
    for package in ("core", "workbench", "assets"):
        shutil.copytree(ROOT / package, copy / package)
    page = (ROOT / "docs" / "architecture.md").read_text()
    places = "methods/hold/method.py", "games/echo/family.py"
    for place, code in zip(places, re.findall(r"```py\n(.*?)```", page, re.S), strict=True):
        (file := copy / "core" / place).parent.mkdir()
        file.with_name("__init__.py").touch()
        file.write_text(code)

    def run(line):
        command = [sys.executable, "-m", "workbench.cli", *line.split(), "--json"]
        environment = os.environ | {"PYTHONPATH": str(copy)}
        done = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_a_new_method_is_listed_and_plays(extended):
    listed = {each["name"]: each for each in extended("methods")["methods"]}
    assert (listed["hold"]["title"], listed["hold"]["kind"]) == ("Hold", "planner")
    played = extended("play starfall --agent hold --set hold.bonus=0.5 --ticks 3")
    assert played["ticks"] == 3 and 0 < played["model_calls"] <= 3000


def test_a_new_family_trains_in_workers_and_its_agent_is_scored(extended):
    trained = extended("train echo --generations 2 --tune 0 --workers 1 --out echo.json")
    scored = extended("evaluate echo.json --episodes 3 --workers 1 --no-controls")
    assert trained["steps"] == 2 * 64 * 3 * 10 and scored["game"] == "echo"


def test_declarations_are_quick_to_import():
    code = "import sys, core; core.resolve({'run.game': 'xor'}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"numba", "gymnasium", "ale_py", "cma"} & set(loaded)


@pytest.mark.parametrize(
    ("game", "family", "methods"),
    [
        (
            "starfall",
            "vgdl",
            "rhneat rhea mcts random rh_hyperneat hybrid rtneat hyperneat ae_neat",
        ),
        ("Seaquest-v0", "atari", "rhneat rhea mcts random hybrid hyperneat ae_neat"),
        ("ALE/Tetris-v5", "atari", "hybrid hyperneat ae_neat"),
        ("Blackjack-v1", "gymnasium", "neat rtneat hyperneat"),
        ("XOR", "classic", "neat rtneat hyperneat"),
    ],
)
def test_each_method_says_which_games_it_takes(game, family, methods):
    assert registry.family_of(game).name == family
    able = [*methods.split(), "deep_ga", "openai_es"]
    assert [each.name for each in methods_for(spec(game))] == able
    for name in registry.methods().keys() - set(able):
        with pytest.raises(NeatbenchError, match=spec(game).name):
            start(resolve({"run.game": game, "run.agent": name}))


def test_a_games_digest_covers_what_defines_it_and_not_its_spelling(hall):
    seaquest = spec("ALE/Seaquest-v5")
    assert seaquest.digest == spec("seaquest-v0").digest != spec("Seaquest-v4").digest
    assert len({seaquest.digest, spec("ALE/Pong-v5").digest, spec(hall).digest}) == 3
    assert spec("xor").actions == ("a xor b",)


@pytest.mark.parametrize("method", registry.methods().values(), ids=registry.methods())
def test_a_methods_declarations_are_whole(method):
    assert method.stages[0].ends_generation and method.summary.endswith(".")
    own = {each.key for section in method.sections for each in section.parameters()}
    for folder in method.presets:
        for file in folder.glob("*.toml"):
            if "." not in file.stem:  # it is read for every method, so it may set only its own
                settings = resolve({"run.agent": method.name}, config=file)
                assert settings.given.keys - {"run.agent"} <= own
    for example in method.examples:
        settings = resolve({"run.game": example.game, "run.agent": method.name}, example.preset)
        assert example.preset in presets(settings) and not method.refusal(spec(example.game))


def test_a_preset_reaches_the_method_that_is_chosen_afterwards():
    settings = resolve({"run.game": "starfall"}, "quick").changed({"run.agent": "hybrid"})
    assert (settings["neat.population"], settings["attention.candidates"]) == (16, 8)
    assert Settings().changed({"rhneat.population": 10}) == Settings()
