"""`neatbench info`: what a recording holds."""

from pathlib import Path
from typing import Annotated, Any

import typer

from core.contracts.family import GameSpec
from core.execution.agent_file import read_agent
from core.runs.games import find_game, rules_of
from core.runs.records import Setup
from core.words import count, printable
from workbench.cli.options import Json, print_json

_LISTED = 20  # edits or bookmarks; --json has them all


def info(
    session: Annotated[Path, typer.Argument(help="A recording.")], as_json: Json = False
) -> None:
    """Say what a recording holds."""
    from core.recording.reader import Recording

    with Recording(session) as recording:
        setup, origin = recording.setup, recording.origin
        game = _game_with_rules(setup)
        edits = [edit for edit in recording.edits() if edit.is_parameter]
        facts: dict[str, Any] = {
            "format_version": recording.format_version,
            "name": recording.name,
            "game": setup.title,
            "agent": setup.settings.get("run.agent"),
            "seed": setup.settings.get("run.seed"),
            "rules": game and rules_of(game),
            "training": setup.training,
            "being_written": recording.being_written,
            "ticks": recording.ticks,
            "generations": recording.generations,
            "edits": len(edits),
            "bytes": session.stat().st_size,
            "branch_of": origin and {"name": origin[0], "at": origin[1]},
            "settings": setup.settings,
            "edit_list": [vars(edit) for edit in edits],
            "bookmarks": [
                {"tick": mark.tick, "generation": mark.generation, "name": mark.text}
                for mark in recording.bookmarks()
            ],
        }
    if as_json:
        print_json(facts)
    else:
        lines = _lines(facts, setup.unit, game.rules_in_words if game else "")
        print("\n".join(printable(line, "?") for line in lines))


def _game_with_rules(setup: Setup) -> GameSpec | None:
    """The settings of an older recording need not be those of its saved agent."""
    if not setup.first_settings.family.rules:
        return None
    if setup.plays_saved_agent:
        return read_agent(setup.files["agent"]).game
    return find_game(setup.first_settings, setup.files)


def _lines(facts: dict[str, Any], unit: str, rules: str) -> list[str]:
    length = count(facts["generations"], "generation")
    rows = {
        "Game": facts["game"],
        "Agent": facts["agent"],
        "Seed": facts["seed"],
        "Length": length if facts["training"] else f"{count(facts['ticks'], 'tick')}, {length}",
        "File": f"{facts['bytes'] / 1e6:.2f} MB, format version {facts['format_version']}"
        + (", still being written" if facts["being_written"] else ""),
    }
    if rules:
        rows["Rules"] = rules
    if origin := facts["branch_of"]:
        rows["Branch of"] = f"{origin['name']}, at {unit} {origin['at']:,}"
    lines = [facts["name"], *(f"{label:<11}{value}" for label, value in rows.items())]
    lists = {
        "Edits": [(each[unit], f"{each['key']} = {each['value']}") for each in facts["edit_list"]],
        "Bookmarks": [(each[unit], each["name"]) for each in facts["bookmarks"]],
    }
    for label, entries in lists.items():
        lines.append(f"{label:<11}{len(entries):,}")
        lines += [f"  {unit} {when:,}: {text}" for when, text in entries[:_LISTED]]
        lines += [f"  and {len(entries) - _LISTED:,} more"] * (len(entries) > _LISTED)
    return lines
