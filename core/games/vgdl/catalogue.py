"""The grid games there are: bundled, in folders that the user added, or named by a path."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from assets import ASSETS
from core.contracts.listing import Added, Entry, Group
from core.errors import NeatbenchError, suggestion
from core.files import expanded, read_text
from core.folders import data_folder
from core.games.vgdl.notices import level_notices
from core.games.vgdl.parse import parse_rules

if TYPE_CHECKING:
    from core.games.vgdl.game import GridGame

MAX_FILE_BYTES = 1_000_000
DEMO_GAME = "starfall"
GET_GVGAI = (
    "git clone --depth 1 https://github.com/GAIGResearch/GVGAI.git && neatbench games add GVGAI"
)
PAPER_GAMES = {  # the rhNEAT paper's 20, each with its title and what the player does
    "aliens": "Aliens: Shoot a descending fleet from behind crumbling cover.",
    "bait": "Bait: Fill holes with boxes to fetch a key and reach the door.",
    "butterflies": "Butterflies: Catch every butterfly before they open all the cocoons.",
    "camelRace": "Camel Race: Cross the finish line before the other camels.",
    "chase": "Chase: Catch fleeing birds, which turn on you when they find a carcass.",
    "chopper": "Chopper: Collect ammunition and destroy the tanks that shoot at satellites.",
    "crossfire": "Crossfire: Reach the exit through the fire of many turrets.",
    "digdug": "Dig Dug: Tunnel for gems and gold, and clear the cave of monsters.",
    "escape": "Escape: Push boxes aside to reach the cheese, and keep out of the holes.",
    "hungrybirds": "Hungry Birds: Find the way out of a maze before you starve.",
    "infection": "Infection: Catch a virus and pass it to everyone, while doctors cure them.",
    "intersection": "Intersection: Cross busy roads to reach each goal as it appears.",
    "lemmings": "Lemmings: Dig a way to the exit for the lemmings; digging costs points.",
    "missilecommand": "Missile Command: Stop the missiles before they reach the cities.",
    "modality": "Modality: Push a tree into its hole across two kinds of ground.",
    "plaqueattack": "Plaque Attack: Shoot the food before it ruins the teeth.",
    "roguelike": "Roguelike: Find a sword and a key, and fight your way to the exit.",
    "seaquest": "Seaquest: Rescue divers among sharks, and surface for air.",
    "survivezombies": "Survive Zombies: Live on honey and dodge zombies until time is up.",
    "waitforbreakfast": "Wait for Breakfast: Sit down at your table only after it is served.",
}
BUNDLED = Group("bundled", "Bundled games", "for rhNEAT and the other planners", "Bundled", 0)
ADDED = Group("added", "Added games", "from your folders", "GVGAI and added", 10, is_added=True)
MISSING = Group(
    "missing", "The rhNEAT paper's games", "not added yet", ADDED.tab, 40,
    how_to_get=GET_GVGAI,
    why_missing="They are GVGAI's, under the GPL, and do not come with neatbench.",
)  # fmt: skip
_FEATURED = 12  # of the added games
_BUNDLED = ASSETS / "games"
_FORMAT_VERSION = 1
_SPRITE_FOLDERS = (  # from the rules' folder: beside them, then as in GVGAI, GVGAI_GYM and py-vgdl
    "sprites",
    "../../sprites",
    "../../gvgai/sprites",
    "../sprites",
)
_LEVEL = re.compile(r"(.+)_lvl(\d{1,9})\.txt", re.IGNORECASE)
_UNPLAYABLE = {"contphysics": "continuous-physics", "2player": "two-player"}  # in a checkout


@dataclass(frozen=True)
class GridSource:
    """One level of a grid game, as text."""

    name: str
    title: str
    rules: str
    level: str
    rules_file: Path
    level_file: Path
    sprites: Path | None  # the folder of its images, if it has one
    levels: tuple[int, ...]  # the numbers of all the game's levels

    def open(self) -> "GridGame":
        from core.games.vgdl.game import GridGame  # slow to import, and listing needs no engine

        files = str(self.rules_file), str(self.level_file)
        return GridGame(self.rules, self.level, self.name, *files)

    def notices(self) -> tuple[str, ...]:
        return level_notices(self.rules, self.level, self.rules_file.name, self.level_file.name)


def entries() -> list[Entry]:
    """Bundled games with the demo first, added ones with the paper's first, then missing ones."""
    found = [_entry(name, game) for name, game in _known().items()]
    found.sort(key=lambda entry: (entry.group != BUNDLED, entry.name not in PAPER_GAMES))
    shown = sum(entry.group == BUNDLED for entry in found) + _FEATURED
    found[shown:] = [replace(entry, featured=False) for entry in found[shown:]]
    have = {entry.name.lower() for entry in found}
    for name, line in PAPER_GAMES.items():
        if name.lower() not in have:
            found.append(Entry(name, *_heading(name, f"# {line}"), MISSING))
    return found


def is_grid_game(game: str) -> bool:
    """Whether GAME is meant as a grid game's name or file, even one that cannot be played yet."""
    names = {name.lower() for name in (*_known(), *PAPER_GAMES)}
    return game.strip().lower() in names or _is_path(game.strip())


def find_grid_game(game: str | Path, level: int | str | Path = 0) -> GridSource:
    """A level, by number or file, of a game given by name (in any case) or by its rule file."""
    name, found = _locate(str(game).strip())
    rules = _read(found.file)
    level_file = _level_file(name, found, str(level).strip())
    return GridSource(
        name=name,
        title=found.heading(rules)[0],
        rules=rules,
        level=_read(level_file),
        rules_file=found.file,
        level_file=level_file,
        sprites=_sprites_folder(found.file),
        levels=tuple(found.levels),
    )


def levels_of(game: str) -> tuple[int, ...]:
    """The numbers of a game's levels."""
    return tuple(_locate(game.strip())[1].levels)


def level_files(game: str) -> dict[int, Path]:
    return _locate(game.strip())[1].levels


def game_and_level(file: Path) -> tuple[str, str | None]:
    """What a VGDL file stands for. A level belongs to the rules beside it, if there are any."""
    if (named := _LEVEL.fullmatch(f"{file.stem}.txt")) is None:
        return str(file), None
    for rules in file.parent.glob("*.*"):
        if rules.stem.lower() == named[1].lower() and rules.suffix.lower() in (".txt", ".vgdl"):
            return str(rules), str(int(named[2]))
    return "", str(file)


def add_folder(path: str | Path) -> Added:
    """Remember a GVGAI checkout or any folder of VGDL games, so that its games have names."""
    folders = _game_folders(path)
    bundled = {name.lower() for name in _scan(_BUNDLED)}
    names, refused = [], {}
    first: dict[str, Path] = {}
    for name, files in _named(folders):
        if name.lower() in bundled:
            refused[name] = f"A bundled game is called {name}; play this one by its path."
        elif first.setdefault(name.lower(), files.file) != files.file:
            refused[str(files.file)] = f"Another game is called {name}; play this one by its path."
        elif problem := _entry(name, files).problem:
            refused[name] = problem
        else:
            names.append(name)
    if not names:
        raise NeatbenchError(f"No game in {path} can be added. {next(iter(refused.values()))}")
    _store([*folders, *(other for other in added_folders() if other not in folders)])
    refused = _unplayable_beside(folders[0]) | refused
    refused = {name: why for name, why in refused.items() if name not in names}
    return Added(tuple(folders), tuple(names), refused)


def remove_folder(path: str | Path) -> list[Path]:
    """Forget the added folders at or inside `path`, and return them. No file is deleted."""
    given, added = expanded(path).resolve(), added_folders()
    if not (gone := [folder for folder in added if folder.is_relative_to(given)]):
        raise NeatbenchError(f"{path} was not added. `neatbench games` lists the folders.")
    _store([folder for folder in added if folder not in gone])
    return gone


def added_folders() -> list[Path]:
    """The folders that were added, latest first, which is the order in which names are sought."""
    file = data_folder() / "games.json"
    if not file.exists():
        return []
    try:
        stored = json.loads(_read(file))
        if stored["format_version"] > _FORMAT_VERSION:
            raise NeatbenchError(f"{file} was written by a newer neatbench. Upgrade to read it.")
        return [Path(folder) for folder in stored["folders"]]
    except (ValueError, KeyError, TypeError):
        raise NeatbenchError(f"{file} is damaged. Delete it and add your folders again.") from None


@dataclass(frozen=True)
class _Files:
    file: Path
    levels: dict[int, Path]
    variant: str = ""  # what tells it from a game of the same name in a neighbouring folder

    def heading(self, rules: str) -> tuple[str, str]:
        title, description = _heading(self.file.stem, rules)
        return f"{title} ({self.variant})" if self.variant else title, description


def _game_folders(path: str | Path) -> list[Path]:
    """A checkout's grid games; else the folder itself; else its subfolders, two deep."""
    given = expanded(path).resolve()
    if not os.path.isdir(given):  # noqa: PTH112 (Path's raises on a name that is too long)
        raise NeatbenchError(f"There is no folder {path}.")
    for pattern in ("examples/gridphysics", "gridphysics"):
        if _scan(given / pattern):
            return [given / pattern]
    if _scan(given):
        return [given]
    gym = [*given.glob("envs/games/*/"), *given.glob("*/envs/games/*/")]  # GVGAI_GYM's layout
    for folders in (gym, [*given.glob("*/"), *given.glob("*/*/")]):
        if inner := [each for each in sorted(folders) if _scan(each)]:
            return inner
    raise NeatbenchError(
        f"There are no games in {path}. A game is NAME.txt with NAME_lvl0.txt beside it."
    )


def _unplayable_beside(folder: Path) -> dict[str, str]:
    """The other kinds of game in the checkout that a folder belongs to, and why each is refused."""
    return {
        name: f"{name} is a {kind} game, which neatbench does not play."
        for other, kind in _UNPLAYABLE.items()
        for name in _scan(folder.parent / other)
    }


def _store(folders: list[Path]) -> None:
    file = data_folder() / "games.json"
    stored = {"format_version": _FORMAT_VERSION, "folders": [str(each) for each in folders]}
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".new")
        draft.write_text(json.dumps(stored, indent=2), "utf-8")
        draft.replace(file)
    except OSError as error:
        raise NeatbenchError(f"Cannot write {file}: {error.strerror}.") from None


def _texts(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.[tT][xX][tT]"), key=lambda file: file.name.lower())


def _level_files(files: list[Path]) -> dict[str, dict[int, Path]]:
    """The levels among some files, by their game's name in lower case and then by number."""
    levels: dict[str, dict[int, Path]] = {}
    for file in files:
        if match := _LEVEL.fullmatch(file.name):
            levels.setdefault(match[1].lower(), {})[int(match[2])] = file
    return {name: dict(sorted(numbered.items())) for name, numbered in levels.items()}


def _scan(folder: Path) -> dict[str, _Files]:
    """The rule files in a folder that have levels beside them. A folder that is gone has none."""
    files = _texts(folder)
    levels = _level_files(files)
    games = (file for file in files if file.stem.lower() in levels)
    return {file.stem: _Files(file, levels[file.stem.lower()]) for file in games}


def _named(folders: list[Path]) -> Iterator[tuple[str, _Files]]:
    """The folders' games. Of `walk_v0/walk.txt` and `walk_v1/walk.txt`, the second is walk_v1."""
    taken = set()
    for folder in folders:
        for name, files in _scan(folder).items():
            if (place := (folder.parent, name.lower())) in taken:
                variant = folder.name.removeprefix(f"{name}_")
                yield f"{name}_{variant}", _Files(files.file, files.levels, variant)
            else:
                yield name, files
            taken.add(place)


def _known() -> dict[str, _Files]:
    bundled = sorted(_scan(_BUNDLED).items(), key=lambda item: item[0] != DEMO_GAME)
    games: dict[str, tuple[str, _Files]] = {}
    added = sorted(_named(added_folders()), key=lambda item: bool(item[1].variant))
    for name, files in bundled + added:  # a game's own name comes before a made-up one
        games.setdefault(name.lower(), (name, files))
    return dict(games.values())


def _entry(name: str, game: _Files) -> Entry:
    group = BUNDLED if game.file.parent == _BUNDLED else ADDED
    rules = problem = ""
    try:
        parse_rules(rules := _read(game.file), str(game.file))
    except NeatbenchError as error:
        problem = str(error)
    return Entry(name, *game.heading(rules), group, tuple(game.levels), game.file, problem)


def _heading(name: str, rules: str) -> tuple[str, str]:
    """The title and description, from a first line such as `# Title: What to do.`"""
    for line in (rules.lstrip().partition("\n")[0], f"# {PAPER_GAMES.get(name, '')}"):
        if match := re.fullmatch(r"#\s*([^:]{1,40}): +(.{1,200})", line.strip()):
            return match[1].strip(), "" if match[2].startswith("http") else match[2]
    return name[:1].upper() + name[1:], ""


def _is_path(game: str) -> bool:
    return game.lower().endswith((".txt", ".vgdl")) or os.path.isfile(game)  # noqa: PTH113


def _locate(game: str) -> tuple[str, _Files]:
    known = _known()
    for name, files in known.items():
        if name.lower() == game.lower():
            return name, files
    if _is_path(game):
        file = expanded(game).absolute()
        if match := _LEVEL.fullmatch(file.name):
            raise NeatbenchError(f"{game} is a level. Its game is {match[1]}.txt.")
        return file.stem, _Files(file, _level_files(_texts(file.parent)).get(file.stem.lower(), {}))
    if game.lower() in map(str.lower, PAPER_GAMES):
        raise NeatbenchError(
            f"{game} is one of GVGAI's games, which are not added. Run: {GET_GVGAI}"
        )
    for folder in added_folders():
        for name, why in _unplayable_beside(folder).items():
            if name.lower() == game.lower():
                raise NeatbenchError(why)
    hint = suggestion(game, [*known, *PAPER_GAMES]) or (
        " `neatbench games` lists them. A task needs its --plugin."
    )
    raise NeatbenchError(f"There is no game {game!r}.{hint}")


def _level_file(name: str, game: _Files, level: str) -> Path:
    if not re.fullmatch(r"[+-]?\d{1,9}", level):
        return expanded(level).absolute()
    if int(level) in game.levels:
        return game.levels[int(level)]
    if not game.levels:
        raise NeatbenchError(f"{name} has no levels. Put {name}_lvl0.txt beside {game.file}.")
    numbers = ", ".join(map(str, game.levels))
    raise NeatbenchError(f"{name} has no level {level}. Its levels are {numbers}.")


def _sprites_folder(file: Path) -> Path | None:
    places = (Path(os.path.normpath(file.parent / place)) for place in _SPRITE_FOLDERS)
    return next((place for place in places if place.is_dir()), None)


def _read(file: Path) -> str:
    return re.sub(r"\r\n?", "\n", read_text(file, MAX_FILE_BYTES))
