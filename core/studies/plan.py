"""A study laid out as plays, each with its own seed and the key under which it is stored."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.contracts import registry
from core.contracts.family import GameSpec
from core.errors import NeatbenchError
from core.parameters import Value
from core.plugins.snapshot import Snapshot
from core.runs.games import find_game
from core.runs.settings import Settings
from core.runs.sources import gather_sources
from core.streams import derive
from core.studies.fingerprint import fingerprint, libraries_of
from core.studies.study import MAX_PLAYS, Change, Study, Variant
from core.studies.user_code import UserCode, user_code


@dataclass(frozen=True, eq=False)
class Level:
    """A level of a game, or a game that has no levels."""

    spec: GameSpec
    name: str  # the level's number, or its file's name; empty if the game has none
    where: dict[str, str]  # `run.game`, as it was typed, and `run.level`

    @property
    def game(self) -> str:
        return self.spec.name

    @property
    def title(self) -> str:
        return self.spec.title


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
    def scheduled(self) -> list[str]:
        return _scheduled(self.variant)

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
        return self.cell.settings.changed({"run.seed": self.seed})

    def __str__(self) -> str:
        level = self.cell.level
        place = f"{level.title}, level {level.name}" if level.name else level.title
        return f"{self.cell.variant.name} on {place}, seed {self.seed}"


class Plan:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.is_earlier = False  # whether its cells are those of an earlier release's results
        self._snapshot = Snapshot()
        self._user_code: dict[tuple[frozenset[str], tuple[str, ...]], UserCode] = {}
        self.games: dict[str, list[Level]] = {}
        for game in study.games:
            levels = _levels(game, study.levels)
            if self.games.setdefault(levels[0].game, levels) is not levels:
                raise NeatbenchError(f"The study has the game {levels[0].game} twice.")
        firsts = [levels[0] for levels in self.games.values()]
        self.has_levels = any(level.name for level in firsts)
        self.counts_wins = any(level.spec.can_be_won for level in firsts) and not study.training
        self.total = sum(map(len, self.games.values())) * len(study.variants) * study.repeats
        if self.total > MAX_PLAYS:
            raise NeatbenchError(f"The study has {self.total:,} plays; the limit is {MAX_PLAYS:,}.")
        self.cells: dict[Level, list[Cell]] = {level: [] for level in self._levels_in_turn()}
        for levels in self.games.values():
            for variant in study.variants:
                settings = variant.settings(levels[0].where["run.game"])
                check_course(variant, settings)
                for level in levels:
                    self.cells[level].append(self._cell(variant, level, settings))
        if self.counts_wins and not all(level.spec.can_be_won for level in firsts):
            raise NeatbenchError(
                "A study of planners has grid games, which are won, or Atari games, which are "
                "scored, but not both."
            )

    def plays(self) -> Iterator[Play]:
        """Repeat by repeat and level by level, so that any first part of them is balanced."""
        for repeat in self.study.seeds:
            for cells in self.cells.values():
                yield from (Play(cell, repeat) for cell in cells)

    def varying(self) -> list[str]:
        """The parameters whose values differ between variants, or in the course of a play."""
        study = self.study
        keys = [*study.grid, *study.sweep, *(study.search.ranges if study.search else ())]
        for cells in self.cells.values():
            first: dict[str, Value] = {}
            for cell in cells:
                keys += [key for key, it in cell.values.items() if first.setdefault(key, it) != it]
                keys += [key for change in cell.variant.schedule for key in change.values]
        return [key for key in dict.fromkeys(keys) if key != "run.agent"]

    def _cell(self, variant: Variant, level: Level, settings: Settings) -> Cell:
        sources = gather_sources(settings.changed({"run.level": level.where["run.level"]}))
        settings, files, values = sources.settings, sources.files, bearing(sources.settings)
        plugins = tuple(part.source.text for part in settings.parts if part.source)
        if (origin := (frozenset(sources.game.modules()), plugins)) not in self._user_code:
            self._user_code[origin] = user_code(*origin, self._snapshot)
        users, ours = self._user_code[origin], fingerprint(libraries_of(settings))
        key = cell_key(level, files, values, _scheduled(variant))
        code = f"{ours}-{users.digest}".removesuffix("-")
        return Cell(variant, level, settings, files, values, key, code, users, self._snapshot)

    def _levels_in_turn(self) -> Iterator[Level]:
        for turn in range(max(map(len, self.games.values()))):
            yield from (levels[turn] for levels in self.games.values() if turn < len(levels))


def check_course(variant: Variant, settings: Settings) -> None:
    """Refuse now what would stop a play when its time came."""
    for change in (Change(0, {}), *variant.schedule):
        if fixed := [key for key in change.values if settings.declared(key).restart]:
            raise NeatbenchError(f"{fixed[0]} cannot change during a run, so it has no schedule.")
        if (settings := settings.changed(change.values)).planner.hold:
            raise NeatbenchError("With planner.hold on, no play of a study would end.")


def _scheduled(variant: Variant) -> list[str]:
    """A schedule's part of a cell's key."""
    return [json.dumps([each.at, each.values], sort_keys=True) for each in variant.schedule]


def _levels(game: str, asked: tuple[str, ...]) -> list[Level]:
    family, levels = registry.family_of(game), {}
    for level in (asked or map(str, family.levels(game) or [0])) if family.has_levels else ["0"]:
        where = {"run.game": game, "run.level": level}
        (spec := find_game(Settings().changed(where))).require_trusted()
        name = str(int(level)) if level.strip().isdecimal() else Path(level).name
        if name in levels:
            raise NeatbenchError(f"The study has the level {name} twice.")
        levels[name] = Level(spec, name if family.has_levels else "", where)
    return list(levels.values())


def bearing(settings: Settings) -> dict[str, Value]:
    """The agent, and the values that can change what it does."""
    return {"run.agent": settings.run.agent, **settings.bearing()}


def cell_key(
    level: Level, files: dict[str, str], values: dict[str, Value], more: Sequence[str] = ()
) -> str:
    facts = [level.game.lower(), level.name, files, values, *more]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:24]
