"""Every page's examples. Python is run; commands and files go through the product's own checks."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

from core import load_plugin, resolve
from core.contracts import registry
from core.games.vgdl.catalogue import PAPER_GAMES, find_grid_game
from core.runs.presets import read_toml
from core.studies.file import load_study
from workbench.cli import app
from workbench.cli.options import settings_from
from workbench.export import choices

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND = re.compile(r"(?:^|&& )(?:uv run )?neatbench(?: (.*))?$", re.MULTILINE)
pytestmark = pytest.mark.usefixtures("no_plugins")


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [text for language, text in found if language in languages]


def pages_with(*languages):
    pages = [page for page in PAGES if blocks(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def commands(block):
    return [shlex.split(line, comments=True) for line in COMMAND.findall(block.replace("\\\n", ""))]


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def check(words):
    """What the command checks before it starts to work, but for files that the page has made."""
    command = typer.main.get_command(app)
    while words and words[0] in getattr(command, "commands", ()):
        command, words = command.commands[words[0]], words[1:]
    context = command.make_context("neatbench", words)
    assert not getattr(context, "_protected_args", ()), "no such command"
    given = context.params.get
    games = given("game") or ()
    for game in [games] if isinstance(games, str) else games:
        if registry.is_game_id(game):
            registry.family_of(game).spelled(game)
        elif game.startswith("examples/") or not (Path(game).suffix or game in PAPER_GAMES):
            find_grid_game(game)
    if "set_" in context.params:
        settings_from(None, given("seed"), given("preset"), None, given("set_"))
    if command.name != "evaluate" and (agent := given("agent")) and not Path(agent).suffix:
        assert agent in registry.methods() or registry.is_game_id(agent)
    if command.name == "study" and (name := given("name")) and name != "mine.toml":
        load_study(name).narrowed(variants=given("variant") or ())
    if command.name == "export":
        choices.checked_panels(given("panel") or ())
        choices.checked_overlays(given("show") or (), given("hide") or ())


@pages_with("sh", "")
def test_commands_are_valid(page):
    for block in blocks(page, "sh"):
        subprocess.run(["bash", "-n"], input=block, text=True, check=True)
    for block in blocks(page, "sh", ""):
        for words in commands(block):
            check(words)


@pytest.mark.parametrize(
    "words",
    [
        "plya starfall",
        "play starfal",
        "play starfall --tick 3",
        "play starfall --agent rheaa",
        "play starfall --set rhneat.people=3",
        "--preset best",
        "study table1",
        "export a.neatbench a.png --panel nothing",
    ],
)
def test_a_wrong_command_would_be_noticed(words):
    with pytest.raises(Exception, match=r"(?i)no such|there is no|rheaa"):
        check(words.split())


@pytest.mark.parametrize(
    ("name", "places"), [("commands.md", [0]), ("recordings.md", [0, 2]), ("plugins.md", [0])]
)
def test_the_quick_commands_run(name, places):
    for place in places:
        for words in commands(blocks(ROOT / "docs" / name, "sh")[place]):
            if words[0] not in ("open", "study") and not words[0].startswith("--"):
                result = CliRunner().invoke(app, words)
                assert result.exit_code == 0, (words, result.output, result.exception)


@pages_with("python")
def test_python_runs(page):
    names = {}
    for code in blocks(page, "python"):
        exec(compile(code, page.name, "exec"), names)


@pages_with("toml")
def test_settings_and_studies_load(page):
    load_plugin("examples/my_idea.py")
    for text in blocks(page, "toml"):
        (file := Path("examples/page.toml")).write_text(text, "utf-8")
        if "games" in read_toml(file):
            study = load_study(file)
            assert all(each.settings(game) for each in study.variants for game in study.games)
        else:
            assert resolve({}, config=file) != resolve({})
