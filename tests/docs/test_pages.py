import re
import runpy
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import core
from core.runs.presets import presets
from workbench.cli import app

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def test_the_parameter_reference_is_current():
    page = runpy.run_path(str(DOCS / "generate.py"))["page"]()
    assert (DOCS / "parameters.md").read_text("utf-8") == page, "run docs/generate.py"


@pytest.mark.parametrize("page", [ROOT / "README.md", *DOCS.glob("*.md")], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_python_example_runs():
    (code,), names = blocks("python.md", "python"), {}
    exec(code, names)
    assert [edit.key for edit in names["edits"]] == ["rhneat.add_node"]


def test_every_public_name_is_documented():
    text = (DOCS / "python.md").read_text("utf-8")
    assert [name for name in core.__all__ if f"`{name}" not in text] == []
    assert all(getattr(core, name) for name in core.__all__)


def test_the_example_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in blocks("commands.md", "sh")[0].splitlines():
        result = CliRunner().invoke(app, shlex.split(line)[1:])
        assert result.exit_code == 0, (line, result.output, result.exception)


def test_the_example_settings_load(tmp_path):
    (tmp_path / "a.toml").write_text(blocks("commands.md", "toml")[0])
    assert core.resolve({}, config=tmp_path / "a.toml")["rhneat.population"] == 20


def test_every_preset_is_described():
    text = (DOCS / "commands.md").read_text("utf-8")
    assert [name for name in presets() if f"| `{name}` |" not in text] == []
