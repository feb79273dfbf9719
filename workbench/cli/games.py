"""`neatbench games`: list the games, and add or forget folders of them."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from core.games import names
from core.games.vgdl import catalogue
from core.games.vgdl.catalogue import Entry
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
    entries, folders = catalogue.entries(), catalogue.added_folders()
    missing = [entry.name for entry in entries if entry.group == "missing"]
    atari = list(dict.fromkeys([*names.PAPER_GAMES, *names.atari_roms()]))
    tasks = [names.XOR, names.CARTPOLE]
    if json:
        print_json(
            {
                "games": [_facts(entry) for entry in entries if entry.group != "missing"],
                "folders": list(map(str, folders)),
                "missing": missing,
                "get_missing": catalogue.GET_GVGAI,
                "atari": atari,
                "tasks": tasks,
            }
        )
        return
    _table("Bundled games", [entry for entry in entries if entry.group == "bundled"])
    if folders:
        _table(f"Added from {_places(folders)}", [e for e in entries if e.group == "added"])
    if missing:
        print(f"The rhNEAT paper's games, not added yet\n{_wrapped(missing)}")
        print(f"  To get them: {catalogue.GET_GVGAI}\n")
    paper = len(names.PAPER_GAMES)
    print(f"Atari games\n{_wrapped(atari[:paper])}")
    print(f"  and {len(atari) - paper} more, named in the same way (--json lists them)\n")
    print(f"Small tasks\n{_wrapped(tasks)}")


@games.command()
def add(context: typer.Context, folder: Folder, json: Json = False) -> None:
    """Make a folder's games playable by name. They stay where they are."""
    added = catalogue.add_folder(folder)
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
    gone = catalogue.remove_folder(folder)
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


def _facts(entry: Entry) -> dict[str, object]:
    return vars(entry) | {"file": str(entry.file)}


def _table(heading: str, entries: list[Entry]) -> None:
    print(heading)
    width = max((len(entry.name) for entry in entries), default=0)
    for entry in entries:
        levels = " " * (len(entry.levels) < 10) + count(len(entry.levels), "level")
        note = f"Cannot be played: {entry.problem}" if entry.problem else entry.description
        print(f"  {entry.name:{width}} {levels:9}  {note}".rstrip())
    print()


def _wrapped(words: list[str]) -> str:
    return textwrap.fill(", ".join(words), 100, initial_indent="  ", subsequent_indent="  ")
