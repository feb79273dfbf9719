"""Writes parameters.md from the parameters' declarations: `uv run python docs/generate.py`."""

from pathlib import Path

from core.contracts import registry
from core.contracts.settings import RunSettings
from core.parameters import Parameter, Section, Value

INTRODUCTION = """\
# Parameters

The same keys serve the Parameters panel, `--set section.key=value` and
[settings files](commands.md#settings). A change during a run applies at the next generation, unless
it is marked *restart*. "Paper" is empty where the papers have no such parameter.

This page is written by `uv run python docs/generate.py`.
"""


def _shown(value: Value | None) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _row(each: Parameter) -> str:
    key = f"`{each.key.split('.')[1]}`" + (f" ({each.symbol})" if each.symbol else "")
    allowed = each.allowed.removeprefix("a number from ").removeprefix("a whole number from ")
    meaning = each.meaning + (" *Restart.*" if each.restart else "")
    return f"| {key} | {_shown(each.default)} | {_shown(each.paper)} | {allowed} | {meaning} |"


def page() -> str:
    lines = [INTRODUCTION]
    sections: list[type[Section]] = [RunSettings]
    for method in registry.methods().values():
        sections += [method.shared, *method.sections]
        sections += [*method.number_sections, *method.picture_sections]
    sections += [section for family in registry.families() for section in family.sections]
    tables: dict[str, list[Parameter]] = {}
    for section in dict.fromkeys(sections):
        tables.setdefault(section.table, []).extend(section.parameters())
    for name, parameters in tables.items():
        lines += [f"## `[{name}]` {registry.section_of(parameters[0].key).title()}", ""]
        lines += ["| Key | Default | Paper | Allowed | Meaning |", "|---|---|---|---|---|"]
        lines += [*map(_row, parameters), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    Path(__file__).with_name("parameters.md").write_text(page(), "utf-8")
