"""Writes the tables of licences.md from installed metadata: `uv run python docs/licences.py`."""

import tomllib
from importlib.metadata import metadata, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PAGE = Path(__file__).with_suffix(".md")
HEADING = "## Always installed"
PROJECT = tomllib.loads((PAGE.parents[1] / "pyproject.toml").read_text("utf-8"))["project"]


def closure(requirements: list[str]) -> set[str]:
    """The packages that these requirements bring on this platform."""
    asked, seen = [Requirement(each) for each in requirements], set()
    for wanted in asked:
        for extra in ("", *wanted.extras):
            if (key := (canonicalize_name(wanted.name), extra)) not in seen:
                seen.add(key)
                needs = map(Requirement, requires(wanted.name) or ())
                asked += [n for n in needs if not n.marker or n.marker.evaluate({"extra": extra})]
    return {name for name, _ in seen}


def licence(name: str) -> str:
    facts = metadata(name)
    classifiers = [each for each in facts.get_all("Classifier", []) if each.startswith("License")]
    declared = facts.get("License-Expression") or facts.get("License")
    if classifiers and (not declared or "\n" in declared or declared.startswith("Copyright")):
        return classifiers[0].rpartition(" :: ")[2]
    return declared.splitlines()[0]


def table(heading: str, names: set[str]) -> list[str]:
    rows = [f"| {name} | {metadata(name)['Version']} | {licence(name)} |" for name in sorted(names)]
    return [heading, "", "| Package | Version read | Licence |", "|---|---|---|", *rows, ""]


if __name__ == "__main__":
    base = closure(PROJECT["dependencies"])
    lines = table(HEADING, base)
    for extra, requirements in PROJECT["optional-dependencies"].items():
        lines += table(f"## With the `{extra}` extra", closure(requirements) - base)
    lines.append("`uv run --all-extras python docs/licences.py` writes these tables, on Linux.\n")
    PAGE.write_text(PAGE.read_text("utf-8").partition(HEADING)[0] + "\n".join(lines), "utf-8")
