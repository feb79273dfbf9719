import re
import runpy
from pathlib import Path

import pytest

import core
from core.runs.presets import presets

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def test_the_parameter_reference_is_current():
    page = runpy.run_path(str(DOCS / "generate.py"))["page"]()
    assert (DOCS / "parameters.md").read_text("utf-8") == page, "run docs/generate.py"


@pytest.mark.parametrize("page", [ROOT / "README.md", *DOCS.glob("*.md")], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_every_public_name_is_documented():
    text = (DOCS / "python.md").read_text("utf-8")
    assert [name for name in core.__all__ if f"`{name}" not in text] == []
    assert all(getattr(core, name) for name in core.__all__)


def test_every_preset_is_described():
    text = (DOCS / "commands.md").read_text("utf-8")
    assert [name for name in presets() if f"| `{name}` |" not in text] == []
