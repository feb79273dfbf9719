"""Study files: TOML, bundled or the user's own."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import tomli_w
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    ValidationError,
    field_validator,
    model_validator,
)

from assets import ASSETS
from core.contracts import registry
from core.contracts.settings import RunSettings
from core.errors import NeatbenchError, suggestion
from core.files import expanded
from core.parameters import Value
from core.runs.presets import as_tables, read_toml, read_values
from core.runs.settings import Settings
from core.studies.published import per_game
from core.studies.study import MAX_VARIANTS, Published, Study, Variant

FORMAT_VERSION = 1
_FOLDER = ASSETS / "studies"
_INSTEAD = {
    "run.game": "games",
    "run.level": "levels",
    "run.agent": "agents",
    "run.seed": "first_seed",
    "run.episodes": "repeats",
}


def bundled() -> dict[str, str]:
    """Each bundled study's name and title."""
    return {file.stem: read_toml(file)["title"] for file in sorted(_FOLDER.glob("*.toml"))}


def load_study(
    name: str | Path,
    *,
    preset: str | None = None,
    config: str | Path | None = None,
    values: Mapping[str, object] | None = None,
    games: Sequence[str] = (),
    levels: Sequence[int | str] = (),
    variants: Sequence[str] = (),
    repeats: int | None = None,
    seed: int | None = None,
) -> Study:
    """Read a study, for `run_study`.

    Args:
        name: A bundled study's name, or a study file.
        preset, config, values: As for `resolve`. They override what the variants share, and not
            their own settings.
        games, levels: Play these in place of the study's.
        variants: Keep only the variants of these names.
        repeats, seed: In place of the study's number of repeats and its first seed.

    Raises:
        NeatbenchError: If there is no such study, or a key, a value or a name is wrong.

    Example:
        >>> load_study("small", games=["starfall"], repeats=3)
    """
    study = _read(name, preset, config, values)
    return replace(
        study.narrowed(games, [str(level) for level in levels], variants),
        repeats=study.repeats if repeats is None else repeats,
        first_seed=study.first_seed if seed is None else seed,
    )


def _read(
    name: str | Path,
    preset: str | None,
    config: str | Path | None,
    values: Mapping[str, object] | None,
) -> Study:
    known = {file.stem: file for file in _FOLDER.glob("*.toml")}
    file = known.get(str(name).strip().lower(), expanded(name))
    if not file.suffix and not file.is_file():
        hint = suggestion(str(name), known) or f" The bundled ones are {', '.join(sorted(known))}."
        raise NeatbenchError(f"There is no study {str(name)!r}.{hint}")
    saved = read_values(config) if config else {}
    saved = {key: value for key, value in saved.items() if key not in _INSTEAD}
    overrides = _values(values or {})
    tables = read_toml(file)
    try:
        return _study(_File.model_validate(tables), file, preset, saved, overrides)
    except ValidationError as error:
        problem = error.errors()[0]
        place = " ".join(str(at + 1) if isinstance(at, int) else at for at in problem["loc"])
        given = "" if problem["type"] == "missing" else f", not {problem['input']!r}"
        raise NeatbenchError(f"{file}: {place}: {problem['msg']}{given}.") from None
    except NeatbenchError as error:
        raise NeatbenchError(f"{file}: {error}") from None


def to_toml(study: Study) -> str:
    """A file that gives the same plays as this study."""
    variants = []
    for variant in study.variants:
        facts = {"name": variant.name, "agent": variant.agent, "preset": variant.preset}
        variants.append(facts | {"settings": as_tables(variant.values)})
    keys = ("title", "description", "games", "levels", "repeats", "first_seed")
    given = {key: getattr(study, key) for key in keys}
    return tomli_w.dumps({"format_version": FORMAT_VERSION, **given, "variants": variants})


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given]


_Names = Annotated[list[str], BeforeValidator(_listed)]


class _Table(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        table = {key.strip().lower(): value for key, value in given.items()}
        if len(table) < len(given):
            raise NeatbenchError("A key is given twice, in different letter case.")
        version = table.get("format_version")
        if isinstance(version, str) and version.isdecimal():
            version = table["format_version"] = int(version)
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise NeatbenchError("this study needs a newer neatbench. Upgrade to run it.")
        for key in table:
            if key not in cls.model_fields:
                known = list(cls.model_fields)
                hint = suggestion(key, known) or f" The keys here are: {', '.join(known)}."
                raise NeatbenchError(f"There is no key {key!r}.{hint}")
        return table


class _Variant(_Table):
    name: str = ""
    agent: str = RunSettings().agent
    preset: str = ""
    settings: dict[str, Any] = {}


class _Published(_Table):
    name: str
    win_percent: float | None = Field(None, ge=0, le=100)
    best_scores: StrictInt | None = Field(None, ge=0)
    per_game: str = ""

    @field_validator("per_game")
    @classmethod
    def _is_known(cls, agent: str) -> str:
        if agent.lower() not in per_game():
            raise NeatbenchError(f"per_game must be one of {', '.join(per_game())}, not {agent!r}.")
        return agent.lower()


class _File(_Table):
    format_version: StrictInt = Field(FORMAT_VERSION, ge=1)
    title: str = ""
    description: str = ""
    games: _Names
    levels: _Names = []
    repeats: StrictInt = 20
    first_seed: StrictInt = 0
    agents: _Names = []
    preset: str = "paper"
    settings: dict[str, Any] = {}
    variants: Annotated[list[_Variant], BeforeValidator(_listed)] = []
    grid: dict[str, Any] = {}
    source: str = ""
    published: Annotated[list[_Published], BeforeValidator(_listed)] = []


def _study(
    given: _File,
    file: Path,
    preset: str | None,
    saved: dict[str, Value],
    overrides: dict[str, Value],
) -> Study:
    shared = _values(given.settings)
    listed = [_Variant(agent=agent) for agent in given.agents] + given.variants or [_Variant()]
    study = Study(
        name=file.stem,
        title=given.title or file.stem,
        description=given.description,
        games=tuple(game for name in given.games for game in _games(name, file.parent)),
        levels=tuple(_beside(level, file.parent) for level in given.levels),
        repeats=given.repeats,
        first_seed=given.first_seed,
        variants=tuple(
            Variant(
                each.name or f"{each.agent.lower()} {each.preset}".strip(),
                each.agent.lower(),
                each.preset or preset or given.preset,
                shared | saved | overrides | _values(each.settings),
            )
            for each in listed
        ),
        published=tuple(Published(**each.model_dump()) for each in given.published),
        source=given.source,
    )
    bearing = [_bearing(variant, study) for variant in study.variants]
    for variant, each, keys in zip(study.variants, listed, bearing, strict=True):
        _refuse_idle(_values(each.settings), keys, repr(variant.name))
    grid = _grid(given.grid)
    _refuse_idle(shared | overrides | grid, set().union(*bearing), "any agent of this study")
    points = (_points(*pair, grid) for pair in zip(study.variants, bearing, strict=True))
    return replace(study, variants=tuple(itertools.chain(*points)))


def _games(name: str, folder: Path) -> list[str]:
    for family in registry.families():
        if games := family.collection(name.lower()):
            return games
    return [registry.family_of(name).beside(_beside(name, folder), folder)]


def _beside(name: str, folder: Path) -> str:
    """A path in a study file starts from that file's folder."""
    is_file = Path(name).suffix.lower() in (".txt", ".vgdl")
    return str((folder / expanded(name)).absolute()) if is_file else name


def _leaves(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Dotted keys, whether the file spells them in quotes, with dots or as tables."""
    for key, given in table.items():
        if isinstance(given, dict):
            yield from _leaves(given, f"{prefix}{key}.")
        else:
            yield prefix + key, given


def _checked(key: str, given: object) -> tuple[str, Value]:
    if instead := _INSTEAD.get(key.strip().lower()):
        raise NeatbenchError(f"A study sets {key} for each play; use {instead!r} instead.")
    return Settings.checked(key, given)


def _values(table: Mapping[str, Any]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for key, value in itertools.starmap(_checked, _leaves(table)):
        if values.setdefault(key, value) != value:
            raise NeatbenchError(f"{key} is given twice.")
    return values


def _grid(table: Mapping[str, Any]) -> dict[str, list[Value]]:
    grid: dict[str, list[Value]] = {}
    for spelled, given in _leaves(table):
        if not (checked := [_checked(spelled, value) for value in _listed(given)]):
            raise NeatbenchError(f"The grid gives no values for {spelled}.")
        if (key := checked[0][0]) in grid:
            raise NeatbenchError(f"{key} is given twice.")
        grid[key] = list(dict.fromkeys(value for _, value in checked))
    if (points := math.prod(map(len, grid.values()))) > MAX_VARIANTS:
        raise NeatbenchError(f"The grid has {points:,} points; the limit is {MAX_VARIANTS}.")
    return grid


def _bearing(variant: Variant, study: Study) -> set[str]:
    return {key for game in study.games for key in variant.settings(game).bearing()}


def _refuse_idle(values: Mapping[str, object], bearing: set[str], whom: str) -> None:
    for key in values:
        if key not in bearing:
            raise NeatbenchError(f"{key} has no effect on {whom}.")


def _points(variant: Variant, bearing: set[str], grid: dict[str, list[Value]]) -> list[Variant]:
    """The variant at each point of those axes of the grid that bear on its agent."""
    keys = [key for key in grid if key in bearing]
    points = []
    for values in itertools.product(*(grid[key] for key in keys)):
        point = dict(zip(keys, values, strict=True))
        labels = [f"{key.partition('.')[2]}={str(value).lower()}" for key, value in point.items()]
        name = " ".join([variant.name, *labels])
        points.append(replace(variant, name=name, values={**variant.values, **point}))
    return points
