"""A study laid out as plays, each with its own seed and the key under which it is stored."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.errors import NeatbenchError
from core.games import names
from core.games.atari.pretrained_attention import attention_files
from core.games.gymnasium.own_module import require_imported
from core.games.vgdl import catalogue
from core.parameters import Value
from core.plugins.snapshot import Snapshot
from core.runs.games import find_task, task_files
from core.runs.settings import TRAINERS, Settings
from core.runs.start import agents_for
from core.runs.warm_start import find_start, fitted, start_files
from core.streams import derive
from core.studies.fingerprint import fingerprint
from core.studies.study import MAX_PLAYS, Study, Variant
from core.studies.user_code import UserCode, user_code


@dataclass(frozen=True, eq=False)
class Level:
    """A level of a grid game, or a task that has no levels."""

    game: str  # the game's name, however it was given
    title: str
    name: str  # the level's number, or its file's name; empty for a task
    where: dict[str, str]  # `run.game` and `run.level`
    files: dict[str, str]  # as in a run's `Setup`


@dataclass(frozen=True, eq=False)
class Cell:
    """One variant on one level. Its plays differ only in their seeds."""

    variant: Variant
    level: Level
    settings: Settings
    files: dict[str, str]  # the level's, and what else its run would read from disk
    values: dict[str, Value]  # the settings that bear on it
    key: str  # a hash of all that decides its results, but for the code
    code: str  # a hash of ours, then a hyphen and one of the user's, if any
    user_code: UserCode
    snapshot: Snapshot  # the user's files, as the plan takes them to be

    @property
    def our_code(self) -> str:
        return self.code.partition("-")[0]


@dataclass(frozen=True)
class Play:
    cell: Cell
    repeat: int  # one of the study's seeds

    @property
    def seed(self) -> int:
        """The run's seed: the same for every variant, and unrelated between levels and games."""
        level = self.cell.level
        return derive(self.repeat, f"play {level.game.lower()} {level.name}") % 2**31

    @property
    def settings(self) -> Settings:
        return self.cell.settings.changed({**self.cell.level.where, "run.seed": self.seed})

    def __str__(self) -> str:
        level = self.cell.level
        place = f"{level.title}, level {level.name}" if level.name else level.title
        return f"{self.cell.variant.name} on {place}, seed {self.seed}"


class Plan:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.is_earlier = False  # whether its cells are those of an earlier release's results
        self._snapshot = Snapshot()
        self._user_code: dict[tuple[str, tuple[str, ...]], UserCode] = {}
        self.games: dict[str, list[Level]] = {}
        for game in study.games:
            levels = _levels(game, study.levels)
            if self.games.setdefault(levels[0].game, levels) is not levels:
                raise NeatbenchError(f"The study has the game {levels[0].game} twice.")
        on_grid = {bool(levels[0].files) for levels in self.games.values()}
        self.has_levels = True in on_grid
        self.counts_wins = self.has_levels and not study.training
        self.total = sum(map(len, self.games.values())) * len(study.variants) * study.repeats
        if self.total > MAX_PLAYS:
            raise NeatbenchError(f"The study has {self.total:,} plays; the limit is {MAX_PLAYS:,}.")
        self.cells: dict[Level, list[Cell]] = {level: [] for level in self._levels_in_turn()}
        for game, levels in zip(study.games, self.games.values(), strict=True):
            for variant in study.variants:
                settings = variant.settings(game)  # as typed, since an id may ask for rules
                if settings.planner.hold:
                    raise NeatbenchError("With planner.hold on, no play of a study would end.")
                _require_fit(settings, levels[0])
                for level in levels:
                    self.cells[level].append(self._cell(variant, level, settings))
        if self.counts_wins and False in on_grid:
            raise NeatbenchError(
                "A study of planners has grid games, which are won, or Atari games, which are "
                "scored, but not both."
            )

    def plays(self) -> Iterator[Play]:
        """Repeat by repeat and level by level, so that any first part of them is balanced."""
        for repeat in self.study.seeds:
            for cells in self.cells.values():
                yield from (Play(cell, repeat) for cell in cells)

    def _cell(self, variant: Variant, level: Level, settings: Settings) -> Cell:
        settings, files = _with_files(variant, level, settings)
        values = bearing(settings)
        plugins = tuple(part.source.text for part in settings.parts if part.source)
        origin = "" if level.files else level.game, plugins
        if origin not in self._user_code:
            self._user_code[origin] = user_code(*origin, self._snapshot)
        users = self._user_code[origin]
        ours = fingerprint(variant.agent, settings.plans_on_atari)
        key, code = cell_key(level, files, values), f"{ours}-{users.digest}".removesuffix("-")
        return Cell(variant, level, settings, files, values, key, code, users, self._snapshot)

    def _levels_in_turn(self) -> Iterator[Level]:
        for turn in range(max(map(len, self.games.values()))):
            yield from (levels[turn] for levels in self.games.values() if turn < len(levels))


def _levels(game: str, asked: tuple[str, ...]) -> list[Level]:
    if catalogue.names_task(game):
        require_imported(task := names.task_id(game))
        return [Level(task, names.task_title(task), "", {"run.game": task}, {})]
    levels: dict[str, Level] = {}
    for level in asked or map(str, catalogue.find_grid_game(game).levels):
        source = catalogue.find_grid_game(game, level)
        name = str(int(level)) if level.strip().isdecimal() else Path(level).name
        if name in levels:
            raise NeatbenchError(f"The study has the level {name} twice.")
        files = {"rules": source.rules, "level": source.level}
        where = {"run.game": game, "run.level": level}
        levels[name] = Level(source.name, source.title, name, where, files)
    return list(levels.values())


def bearing(settings: Settings) -> dict[str, Value]:
    """The agent, and the values that can change what it does."""
    tables = {name: settings.table(name) for name in settings.sections()}
    values = {f"{name}.{key}": table[key] for name, table in tables.items() for key in table}
    return {"run.agent": settings.run.agent, **values}


def _require_fit(settings: Settings, level: Level) -> None:
    agent, game = settings.run.agent, level.where["run.game"]
    if agent not in (fitting := agents_for(game)):
        cause = "it has no forward model" if settings.plans else "it is seen in another way"
        raise NeatbenchError(
            f"{agent} cannot play {level.game}: {cause}. It takes {', '.join(fitting)}."
        )


def cell_key(
    level: Level, files: dict[str, str], values: dict[str, Value], more: Sequence[str] = ()
) -> str:
    facts = [level.game.lower(), level.name, files, values, *more]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:24]


def _with_files(
    variant: Variant, level: Level, settings: Settings
) -> tuple[Settings, dict[str, str]]:
    """The settings as a run would take them, and all that it would read from disk."""
    if level.files and variant.agent in TRAINERS:
        files = task_files(find_task(settings.changed(level.where)))
    else:
        files = level.files | attention_files(settings)
    if variant.agent in TRAINERS:
        files |= start_files(start := find_start(settings, None))
        settings = fitted(settings, start) if start else settings
    return settings, files
