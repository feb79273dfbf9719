"""Trained agents as JSON files. Reading one imports nothing slow and runs nothing."""

import json
import math
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from assets import ASSETS
from core.contracts.agent import Agent, Task
from core.errors import NeatbenchError
from core.files import read_text
from core.games.atari.settings import AtariSettings
from core.games.names import is_atari, is_task, task_id
from core.games.vgdl.portable import PortableGrid
from core.methods.neat.settings import Activation
from core.neat.genome import HEAD, LINK, NODE, Genome
from core.sensors.settings import SIGHT, AttentionSettings

FORMAT, VERSION = "neatbench agent", 2
LEGACY_VERSION = 1  # the same fields, but its agents saw only a part of some observations
MAX_FILE_BYTES = 20_000_000
_BUNDLED = ASSETS / "agents"
_Id = Annotated[int, Field(ge=0, lt=2**31)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _Node(_Part):
    id: _Id
    depth: float = Field(gt=0, le=1)
    bias: float


class _Link(_Part):
    innovation: _Id
    source: _Id
    target: _Id
    weight: float
    enabled: bool


class _Network(_Part):
    activation: Activation
    recurrent: bool
    joystick: bool = False
    inputs: int = Field(ge=1, le=3000)
    outputs: int = Field(ge=1, le=1000)
    nodes: list[_Node] = Field(max_length=2000)  # the outputs, then the hidden nodes by depth
    links: list[_Link]

    @model_validator(mode="after")
    def _is_a_genome(self) -> "_Network":
        first, ids = self.inputs + self.outputs, [node.id for node in self.nodes]
        if ids[: self.outputs] != list(range(self.inputs, first)):
            raise ValueError(f"the first nodes must be the outputs, {self.inputs} to {first - 1}")
        depths = dict.fromkeys(range(self.inputs), 0.0)
        depths |= {node.id: 1.0 if node.id < first else node.depth for node in self.nodes}
        if len(depths) != self.inputs + len(ids):
            raise ValueError("two nodes have the same id")
        for link in self.links:
            name = f"the link from {link.source} to {link.target}"
            if link.source not in depths or link.target not in depths or link.target < self.inputs:
                raise ValueError(f"{name} names a missing node or leads to an input")
            if not self.recurrent and depths[link.source] >= depths[link.target]:
                raise ValueError(f"{name} leads back, but the network is not recurrent")
        return self


class _Attention(_Part):
    settings: AttentionSettings
    parameters: list[Annotated[float, Field(ge=-1e9, le=1e9)]]  # scores must fit in float32

    @model_validator(mode="after")
    def _is_whole(self) -> "_Attention":
        if len(self.parameters) != (count := self.settings.parameter_count):
            raise ValueError(f"these settings take {count} parameters, not {len(self.parameters)}")
        return self


class _File(_Part):
    format: str
    version: int
    game: str
    origin: dict[str, Any] = {}
    atari: AtariSettings = AtariSettings()
    grid: PortableGrid | None = None
    network: _Network
    attention: _Attention | None = None


def write_agent(agent: Agent) -> str:
    """The text of an agent's file. Reading it back gives the same numbers exactly."""
    genome, inputs = agent.genome, int(agent.genome.head["inputs"])
    ids = genome.nodes["id"].tolist()
    origin = {
        key: None if isinstance(value, float) and not math.isfinite(value) else value
        for key, value in agent.origin.items()
    }
    version = LEGACY_VERSION if agent.task.legacy else VERSION
    data = {"format": FORMAT, "version": version, "game": agent.task.game, "origin": origin}
    if is_atari(agent.task.game):
        data["atari"] = agent.task.rules.model_dump()
    if agent.task.grid is not None:
        data["grid"] = asdict(agent.task.grid)
    genes = genome.links[["innovation", "source", "target", "weight", "enabled"]].tolist()
    data["network"] = {
        "activation": agent.activation,
        "recurrent": agent.recurrent,
        "joystick": agent.joystick,
        "inputs": inputs,
        "outputs": int(genome.head["outputs"]),
        "nodes": [
            dict(zip(_Node.model_fields, node, strict=True))
            for node in genome.nodes[inputs:][list(_Node.model_fields)].tolist()
        ],
        "links": [
            dict(zip(_Link.model_fields, (n, ids[a], ids[b], weight, bool(on)), strict=True))
            for n, a, b, weight, on in genes
        ],
    }
    if agent.attention is not None and agent.attention_parameters is not None:
        data["attention"] = {
            "settings": agent.attention.model_dump(include=SIGHT),
            "parameters": agent.attention_parameters.tolist(),
        }
    return json.dumps(data, indent=1) + "\n"


def read_agent(text: str) -> Agent:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise NeatbenchError(f"This is not an agent's file, or it is cut off: {error}.") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise NeatbenchError("This is JSON, but not an agent's file.")
    if data.get("version") not in (LEGACY_VERSION, VERSION):
        raise NeatbenchError(
            f"The agent's format is version {data.get('version')!r}, and this neatbench reads "
            f"up to version {VERSION}. A newer release may read it."
        )
    try:
        file = _File.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place, cause = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        raise NeatbenchError(f"The agent is damaged at {place}: {cause.rstrip('.')}.") from None
    game = file.game if file.grid else task_id(file.game)
    network, attention = file.network, file.attention
    return Agent(
        Task(game, file.atari, file.grid, file.version == LEGACY_VERSION),
        _genome(network),
        network.activation,
        network.recurrent,
        attention.settings if attention else None,
        np.array(attention.parameters) if attention else None,
        file.origin,
        network.joystick,
    )


def load_agent(name: str | Path) -> Agent:
    """The agent in a file, or the bundled one for a game's id."""
    text = read_text(find_agent(name), MAX_FILE_BYTES)
    try:
        return read_agent(text)
    except NeatbenchError as error:
        raise NeatbenchError(f"{name}: {error}") from None


def find_agent(name: str | Path) -> Path:
    if Path(name).is_file() or not is_task(str(name)):
        return Path(name)
    game = task_id(str(name))
    if not (file := _BUNDLED / f"{game.removeprefix('ALE/').lower()}.json").is_file():
        raise NeatbenchError(
            f"No agent for {game} is bundled. Train one: neatbench train {game} --out FILE"
        )
    return file


def _genome(network: _Network) -> Genome:
    outputs, hidden = network.nodes[: network.outputs], network.nodes[network.outputs :]
    rows = [(0.0, 0.0, place, -1) for place in range(network.inputs)]
    rows += [(1.0, node.bias, node.id, -1) for node in outputs]
    rows += [(n.depth, n.bias, n.id, -1) for n in sorted(hidden, key=lambda node: node.depth)]
    places = {row[2]: place for place, row in enumerate(rows)}
    links = [
        (link.weight, link.innovation, places[link.source], places[link.target], -1, link.enabled)
        for link in sorted(network.links, key=lambda link: link.innovation)
    ]
    head = np.zeros(1, HEAD)[0]
    head["fitness"], head["parent"], head["mate"] = np.nan, -1, -1
    head["inputs"], head["outputs"] = network.inputs, network.outputs
    head["nodes"], head["links"] = len(rows), len(links)
    return Genome(head, np.array(rows, NODE), np.array(links, LINK))
