"""Study files: TOML, bundled or the user's own."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, Literal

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
from core.studies.file_values import INSTEAD, listed, read_lists, read_ranges, single_values
from core.studies.published import per_game
from core.studies.study import MAX_PLAYS, MAX_VARIANTS, Change, Published, Search, Study, Variant
from core.studies.variations import bearing_keys, refuse_idle, varied

FORMAT_VERSION = 1
_FOLDER = ASSETS / "studies"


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
    saved = {key: value for key, value in saved.items() if key not in INSTEAD}
    overrides = single_values(values or {})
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
    for variant in {each.origin.name: each.origin for each in study.variants}.values():
        table: dict[str, Any] = {key: getattr(variant, key) for key in ("name", "agent", "preset")}
        if changes := variant.schedule:
            table["schedule"] = [{"at": each.at, "set": as_tables(each.values)} for each in changes]
        variants.append(table | {"settings": as_tables(variant.values)})
    keys = ("title", "description", "games", "levels", "repeats", "first_seed")
    given = {key: getattr(study, key) for key in keys} | {"variants": variants}
    given |= {key: lists for key in ("grid", "sweep") if (lists := getattr(study, key))}
    if study.search:
        given["search"] = asdict(study.search)
    return tomli_w.dumps({"format_version": FORMAT_VERSION, **given})


_Names = Annotated[list[str], BeforeValidator(listed)]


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


class _Change(_Table):
    at: StrictInt = Field(ge=0)
    set: dict[str, Any]


class _Search(_Table):
    trials: StrictInt = Field(40, ge=1, le=MAX_VARIANTS)
    ranges: dict[str, Any] = {}
    goal: Annotated[Literal["wins", "score"], BeforeValidator(lambda it: str(it).lower())] = "wins"
    fresh_repeats: StrictInt = Field(0, ge=0, le=MAX_PLAYS)
    at_once: StrictInt = Field(Search.at_once, ge=1)


class _Variant(_Table):
    name: str = ""
    agent: str = RunSettings().agent
    preset: str = ""
    settings: dict[str, Any] = {}
    schedule: Annotated[list[_Change], BeforeValidator(listed)] = []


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
    variants: Annotated[list[_Variant], BeforeValidator(listed)] = []
    grid: dict[str, Any] = {}
    sweep: dict[str, Any] = {}
    search: _Search | None = None
    source: str = ""
    published: Annotated[list[_Published], BeforeValidator(listed)] = []


def _study(
    given: _File,
    file: Path,
    preset: str | None,
    saved: dict[str, Value],
    overrides: dict[str, Value],
) -> Study:
    shared = single_values(given.settings)
    entries = [_Variant(agent=agent) for agent in given.agents] + given.variants or [_Variant()]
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
                shared | saved | overrides | single_values(each.settings),
                _schedule(each.schedule),
            )
            for each in entries
        ),
        published=tuple(Published(**each.model_dump()) for each in given.published),
        source=given.source,
        search=_search(given.search) if given.search else None,
    )
    bearing = [bearing_keys(variant, study.games) for variant in study.variants]
    for variant, each, keys in zip(study.variants, entries, bearing, strict=True):
        scheduled = [key for change in variant.schedule for key in change.values]
        refuse_idle([*single_values(each.settings), *scheduled], keys, repr(variant.name))
    searched = study.search.ranges if study.search else {}
    refuse_idle([*shared, *overrides, *searched], set().union(*bearing), "any agent of this study")
    return varied(study, read_lists(given.grid, "grid"), read_lists(given.sweep, "sweep"))


def _search(given: _Search) -> Search:
    return replace(Search(**given.model_dump()), ranges=read_ranges(given.ranges))


def _schedule(changes: list[_Change]) -> tuple[Change, ...]:
    in_order = sorted(changes, key=lambda change: change.at)
    return tuple(Change(change.at, single_values(change.set)) for change in in_order)


def _games(name: str, folder: Path) -> list[str]:
    for family in registry.families():
        if games := family.collection(name.lower()):
            return games
    return [registry.family_of(name).beside(_beside(name, folder), folder)]


def _beside(name: str, folder: Path) -> str:
    """A path in a study file starts from that file's folder."""
    is_file = Path(name).suffix.lower() in (".txt", ".vgdl")
    return str((folder / expanded(name)).absolute()) if is_file else name
