"""Trained agents as JSON files. Reading one imports nothing slow and runs nothing.

The game's family, the policy and the sensor each write and read their own part.
"""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from assets import ASSETS
from core.contracts import registry
from core.contracts.agent import Agent, Policy, Sensor, Stored
from core.contracts.family import GameSpec
from core.errors import NeatbenchError
from core.files import read_text

FORMAT, VERSION = "neatbench agent", 2
LEGACY_VERSION = 1  # the same fields, but its agents saw only a part of some observations
MAX_FILE_BYTES = 20_000_000
_BUNDLED = ASSETS / "agents"


class GameNeeded(NeatbenchError):
    """A file holds another tool's network, and no game was given for it."""


class _Head(BaseModel):
    format: str
    version: int
    game: str
    origin: dict[str, Any] = {}


def write_agent(agent: Agent) -> str:
    """The text of an agent's file. Reading it back gives the same numbers exactly."""
    origin = {
        key: None if isinstance(value, float) and not math.isfinite(value) else value
        for key, value in agent.origin.items()
    }
    version = LEGACY_VERSION if agent.game.legacy else VERSION
    data = {"format": FORMAT, "version": version, "game": agent.game.name, "origin": origin}
    data |= agent.game.to_data() | {part.kind: part.to_data() for part in agent.parts}
    return json.dumps(data, indent=1) + "\n"


def read_agent(text: str, game: Callable[[], GameSpec] | None = None) -> Agent:
    """`game` gives that of another tool's network, whose file names none."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise NeatbenchError(f"This is not an agent's file, or it is cut off: {error}.") from None
    if isinstance(data, dict) and (policy := _foreign_network(data)):
        if game is None:
            raise GameNeeded("This is a network alone. Name the game that it is to play.")
        return Agent(game(), policy)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise NeatbenchError("This is JSON, but not an agent's file.")
    if data.get("version") not in (LEGACY_VERSION, VERSION):
        raise NeatbenchError(
            f"The agent's format is version {data.get('version')!r}, and this neatbench reads "
            f"up to version {VERSION}. A newer release may read it."
        )
    with _reading():
        head = _Head.model_validate(data)
    others = {*_Head.model_fields, *(family.data_key for family in registry.families())}
    parts = [_part(key, each) for key, each in data.items() if not (key in others or each is None)]
    policies = [part for part in parts if isinstance(part, Policy)]
    sensors = [part for part in parts if isinstance(part, Sensor)]
    if len(policies) != 1 or len(sensors) > 1:
        raise NeatbenchError("The agent is damaged: it needs one network, and at most one sensor.")
    return Agent(_game(head, data), policies[0], next(iter(sensors), None), head.origin)


def load_agent(name: str | Path, game: Callable[[], GameSpec] | None = None) -> Agent:
    """The agent in a file, or the bundled one for a game's id.

    Raises:
        NeatbenchError: If there is no such agent, or its file is damaged.
    """
    text = read_text(find_agent(name), MAX_FILE_BYTES)
    try:
        return read_agent(text, game)
    except NeatbenchError as error:
        kind = GameNeeded if isinstance(error, GameNeeded) else NeatbenchError
        raise kind(f"{name}: {error}") from None


def find_agent(name: str | Path) -> Path:
    if Path(name).is_file() or not registry.is_game_id(str(name)):
        return Path(name)
    game = registry.family_of(str(name)).spelled(str(name))
    if not (file := _BUNDLED / f"{game.removeprefix('ALE/').lower()}.json").is_file():
        raise NeatbenchError(
            f"No agent for {game} is bundled. Train one: neatbench train {game} --out FILE"
        )
    return file


def _foreign_network(data: dict[str, Any]) -> Policy | None:
    with _reading():
        policies = (method.read_network(data) for method in registry.methods().values())
        return next(filter(None, policies), None)


def _game(head: _Head, data: dict[str, Any]) -> GameSpec:
    for family in registry.families():
        with _reading(family.data_key):
            game = family.from_data(
                head.game, data.get(family.data_key), head.version == LEGACY_VERSION
            )
        if game is not None:
            return game
    raise NeatbenchError(f"There is no game {head.game!r}.")


def _part(key: str, data: Any) -> Stored:
    if (kind := registry.stored_kind(key)) is None:
        raise NeatbenchError(f"The agent is damaged at {key}, or is from a newer release.")
    with _reading(key):
        return kind.from_data(data)


@contextmanager
def _reading(*keys: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, (*keys, *first["loc"])))
        cause = first["msg"].removeprefix("Value error, ").rstrip(".")
        raise NeatbenchError(f"The agent is damaged at {place}: {cause}.") from None
