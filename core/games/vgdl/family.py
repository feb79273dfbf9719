"""The family of grid games, written in VGDL."""

from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from core.contracts.extensions import Extensions
from core.contracts.family import Files, GameFamily, GameSpec, Sensed
from core.contracts.game import Look
from core.contracts.listing import THUMBNAIL_SIZE, Added, Entry
from core.contracts.records import Scene
from core.contracts.registry import game_titles, register
from core.contracts.settings import SettingsView
from core.errors import NeatbenchError
from core.games.vgdl import catalogue
from core.games.vgdl.catalogue import GridSource, find_grid_game, game_and_level
from core.games.vgdl.notices import level_notices
from core.games.vgdl.tile_codec import pack_tiles
from core.parameters import Value
from core.stored import FileModel

if TYPE_CHECKING:
    from core.contracts.forward_model import ForwardModel
    from core.contracts.observed_game import ObservedGame
    from core.games.vgdl.game import GridGame


class _Grid(FileModel):
    """A level as an agent's file and a training's setup hold it."""

    title: str
    level_name: str  # as `run.level` gave it
    rules: str
    level: str
    tiles: str


@dataclass(frozen=True)
class GridSpec(GameSpec):
    """One level, as text. A planner plays it as it is; an agent needs its `tiles` too."""

    is_pictured = can_be_won = has_sprites = True
    copy_refusal = ""

    name: str
    shown_as: str
    level: str = "0"
    rules_text: str = ""
    level_text: str = ""
    tiles: str = ""
    source: GridSource | None = field(default=None, compare=False)  # if it was just read from disk

    @property
    def title(self) -> str:
        return self.shown_as

    @property
    def sprite_types(self) -> tuple[str, ...]:
        from core.games.vgdl.inputs import sensed_types
        from core.games.vgdl.parse import parse_rules

        return tuple(sensed_types(parse_rules(self.rules_text, self.name)))

    def open(self) -> "ObservedGame":
        from core.games.vgdl.pictured import PicturedGame

        return PicturedGame(self._open_engine(), self.for_agents().tiles)

    def open_model(
        self,
        settings: SettingsView,
        files: Files,
        stream: np.ndarray,
        extensions: Extensions,
        executor: Executor | None,
        reads_inputs: bool,
    ) -> "ForwardModel":
        from core.games.vgdl.forward_model import GridModel

        return GridModel(self._open_engine, stream, extensions)

    def values(self) -> dict[str, Value]:
        return {"run.level": self.level}

    def files(self) -> dict[str, str]:
        if self.tiles:
            return {"name": self.name, **self.to_data()[GridFamily.data_key]}
        return {"rules": self.rules_text, "level": self.level_text}

    def paths(self) -> tuple[Path, ...]:
        return (self.source.rules_file, self.source.level_file) if self.source else ()

    def copy_into(self, folder: Path) -> tuple[str, str]:
        from core.games.vgdl.copying import copy_game

        assert self.source is not None
        return copy_game(self.source, folder)

    def look(self, model: "ForwardModel") -> Look | None:
        from core.games.vgdl.look import build_look

        game: Any = model.game
        return build_look(game, self.source) if self.source else None

    def notices(self) -> tuple[str, ...]:
        if self.source:
            return self.source.notices()
        return level_notices(self.rules_text, self.level_text, self.name, f"level {self.level}")

    def for_agents(self) -> Self:
        return replace(self, tiles=pack_tiles(self.source), source=None) if self.source else self

    def under(self, settings: SettingsView) -> GameSpec:
        if "run.level" not in settings.given.keys or settings.run.level.strip() == self.level:
            return self
        return _read(settings.run.game or self.name, settings.run.level).for_agents()

    def to_data(self) -> dict[str, Any]:
        texts = {"rules": self.rules_text, "level": self.level_text, "tiles": self.tiles}
        return {GridFamily.data_key: {"title": self.title, "level_name": self.level, **texts}}

    def _open_engine(self) -> "GridGame":
        from core.games.vgdl.game import GridGame

        if self.source:  # whose messages name its files
            return self.source.open()
        return GridGame(self.rules_text, self.level_text, self.name)


class GridFamily(GameFamily):
    name = "vgdl"
    order = 0  # a grid game's name may look like another family's
    example = catalogue.DEMO_GAME
    has_levels = is_for_planning = is_fallback = has_action_logs = True
    groups = catalogue.BUNDLED, catalogue.ADDED, catalogue.MISSING
    data_key = "grid"

    def claims(self, name: str) -> bool:
        return catalogue.is_grid_game(name)

    def resolve(self, settings: SettingsView) -> GameSpec:
        return _read(settings.run.game, settings.run.level)

    def restore(self, settings: SettingsView, files: Files) -> GameSpec | None:
        if "tiles" in files:
            grid = {key: files[key] for key in _Grid.model_fields}
            return self.from_data(files["name"], grid, False)
        if "rules" not in files:
            return None
        name, level = settings.run.game, settings.run.level
        return GridSpec(name, name, level, files["rules"], files["level"])

    def from_data(self, name: str, data: Any, legacy: bool) -> GameSpec | None:
        if data is None:
            return None
        grid = _Grid.model_validate(data)
        return GridSpec(name, grid.title, grid.level_name, grid.rules, grid.level, grid.tiles)

    def sensed(self, scene: Scene, look: Look | None, files: Files) -> list[Sensed]:
        from core.games.vgdl.inputs import sensed

        return sensed(scene, look, files.get("rules", ""))

    def input_meaning(self, name: str, input_name: str, look: Look | None) -> str:
        from core.games.vgdl.inputs import meaning

        return meaning(input_name, look)

    def levels(self, name: str) -> tuple[int, ...]:
        return catalogue.levels_of(name)

    def suites(self) -> dict[str, tuple[str, ...]]:
        suites = {"The bundled games": tuple(self.collection("bundled"))}
        if all(entry.group != catalogue.MISSING for entry in catalogue.entries()):
            suites["The paper's 20 games"] = tuple(catalogue.PAPER_GAMES)
        return suites

    def game_in(self, file: Path) -> tuple[str, str | None]:
        return game_and_level(file)

    def collection(self, name: str) -> list[str]:
        if name == "bundled":
            return [entry.name for entry in catalogue.entries() if entry.group.name == name]
        return list(catalogue.PAPER_GAMES) if name == "paper" else []

    def entries(self) -> list[Entry]:
        return catalogue.entries()

    def thumbnail(self, name: str) -> np.ndarray:
        from core.games.vgdl.preview import preview

        return preview(find_grid_game(name, next(iter(self.levels(name)), 0)), *THUMBNAIL_SIZE)

    def added_folders(self) -> list[Path]:
        return catalogue.added_folders()

    def add_folder(self, path: str | Path) -> Added:
        return catalogue.add_folder(path)

    def remove_folder(self, path: str | Path) -> list[Path]:
        return catalogue.remove_folder(path)


def _read(name: str, level: str) -> GridSpec:
    if not catalogue.is_grid_game(name) and (meant := _game_with_title(name)):
        raise NeatbenchError(f"There is no game {name!r}. Did you mean {meant!r}?")
    source = find_grid_game(name, level)
    texts = source.rules, source.level
    return GridSpec(source.name, source.title, level.strip(), *texts, source=source)


def _game_with_title(title: str) -> str:
    """Another family's game for a bare name such as "space invaders", unless ours is as close."""
    names = {each.lower(): name for name, each in game_titles().items()}
    names |= {entry.name.lower(): "" for entry in catalogue.entries()}
    close = get_close_matches(title.strip().lower(), names, n=1, cutoff=0.8)
    return names[close[0]] if close else ""


register(GridFamily())
