"""`neatbench games`: list the games, and add or forget folders of them."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from core.contracts.listing import Entry, Group
from core.runs import listing
from core.words import count
from workbench.cli.options import Json, print_json

games = typer.Typer(rich_markup_mode=None)
Folder = Annotated[Path, typer.Argument(help="A GVGAI checkout, or a folder of VGDL games.")]


@games.callback(invoke_without_command=True)
def show(context: typer.Context, json: Json = False) -> None:
    """List the games, or add a folder of them."""
    context.obj = json  # so that --json may also stand before a subcommand
    if context.invoked_subcommand is not None:
        return
    entries, folders = listing.entries() + listing.further_entries(), listing.added_folders()
    groups = {each: [it for it in entries if it.group == each] for each in listing.groups()}
    if json:
        print_json(_as_data(groups, folders))
    else:
        texts = (_text(group, members, folders) for group, members in groups.items())
        print("\n\n".join(filter(None, texts)))


@games.command()
def add(context: typer.Context, folder: Folder, json: Json = False) -> None:
    """Make a folder's games playable by name. They stay where they are."""
    added = listing.add_folder(folder)
    places = list(map(str, added.folders))
    if json or context.obj:
        print_json({"folders": places, "added": added.names, "refused": added.refused})
        return
    print(f"{added.summary} from {_places(added.folders)}:\n{_wrapped(list(added.names))}")
    reasons: dict[str, list[str]] = {}
    for name, why in added.refused.items():
        reasons.setdefault(why.removeprefix(f"{name} is "), []).append(name)
    for why, refused in reasons.items():
        print(f"Refused: {why}\n{_wrapped(refused)}")


@games.command()
def remove(context: typer.Context, folder: Folder, json: Json = False) -> None:
    """Forget an added folder. Its files stay."""
    gone = listing.remove_folder(folder)
    if json or context.obj:
        print_json({"removed": list(map(str, gone))})
    else:
        print(f"Forgot {_places(gone)}.")


def _places(folders: Sequence[Path]) -> str:
    """Many folders side by side, as GVGAI_GYM has one for each game, are named by their parent."""
    inside = Counter(folder.parent for folder in folders)
    names = []
    for folder in folders:
        many = inside[folder.parent] > 3
        place = folder.parent if many else folder
        name = f"{inside[place]} folders in {place}" if many else str(place)
        names.append(name if place.is_dir() else f"{name} (which is gone)")
    return ", ".join(dict.fromkeys(names))


def _as_data(groups: dict[Group, list[Entry]], folders: list[Path]) -> dict[str, object]:
    """The games that are files are described. Those of any other group are named, under its key."""
    files = [entry for members in groups.values() for entry in members if entry.file]
    data: dict[str, object] = {
        "games": list(map(_facts, files)),
        "folders": list(map(str, folders)),
    }
    for group, members in groups.items():
        if not (group.is_added or any(entry.file for entry in members)):
            data[group.name] = [entry.name for entry in members]
        if group.how_to_get:
            data[f"get_{group.name}"] = group.how_to_get
    return data


def _facts(entry: Entry) -> dict[str, object]:
    return vars(entry) | {"group": entry.group.name, "file": str(entry.file)}


def _text(group: Group, entries: list[Entry], folders: list[Path]) -> str:
    if group.is_added:
        return _table(f"Added from {_places(folders)}", entries) if folders else ""
    if not entries:
        return ""
    if any(entry.file for entry in entries):
        return _table(group.title, entries)
    names = [entry.name for entry in entries if entry.featured]
    if group.how_to_get:
        heading = f"{group.title}, {group.remark}"
        return f"{heading}\n{_wrapped(names)}\n  To get them: {group.how_to_get}"
    more = f"\n  and {len(entries) - len(names)} more, named in the same way (--json lists them)"
    return f"{group.title}\n{_wrapped(names)}" + more * (len(names) < len(entries))


def _table(heading: str, entries: list[Entry]) -> str:
    lines, width = [heading], max((len(entry.name) for entry in entries), default=0)
    for entry in entries:
        levels = " " * (len(entry.levels) < 10) + count(len(entry.levels), "level")
        note = f"Cannot be played: {entry.problem}" if entry.problem else entry.description
        lines.append(f"  {entry.name:{width}} {levels:9}  {note}".rstrip())
    return "\n".join(lines)


def _wrapped(words: list[str]) -> str:
    return textwrap.fill(", ".join(words), 100, initial_indent="  ", subsequent_indent="  ")
