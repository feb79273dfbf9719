"""A recording's data in other tools' formats."""

import csv
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import numpy as np

from core.contracts.agent import Agent
from core.contracts.game import WON, Acting
from core.contracts.substrate import CPPN_INPUTS, Substrate
from core.errors import NeatbenchError
from core.neat.genome import Genome
from core.outputs import writing
from core.recording import action_log, networks
from core.recording.python_export import to_python
from core.recording.reader import Recording
from core.recording.tables import COUNTS
from core.runs.games import find_game
from core.runs.network import network_of, saved_agent
from core.runs.records import Moment, Setup
from core.words import csv_text

if TYPE_CHECKING:
    from core.contracts.observed_game import ObservedGame

_NETWORKS = {
    ".json": networks.to_json,
    ".graphml": networks.to_graphml,
    ".dot": networks.to_dot,
    ".py": to_python,
}
NETWORK_SUFFIXES = tuple(_NETWORKS)
LOG_SUFFIXES = (".txt", ".log")
DATA_SUFFIXES = (".csv", *NETWORK_SUFFIXES, *LOG_SUFFIXES)
TABLES = ("ticks", "generations")
_STRETCH = 20_000  # rows held at a time


def export_data(
    recording: Recording,
    target: str | Path,
    *,
    table: str | None = None,
    first: int = 0,
    stop: int | None = None,
    index: int = -1,
    genome: int | None = None,
    episode: int | None = None,
) -> None:
    """Write what `target`'s suffix asks for. The file appears whole or not at all.

    .csv: rows `first` to `stop - 1` of a `table`, "ticks" or (in training) "generations".
    .json, .graphml, .dot, .py: the champion of moment `index`, or its genome of the id `genome`.
    .txt, .log: GVGAI's action log of an `episode`, by default the one of moment `index`.
    """
    suffix = Path(target).suffix.lower()
    if suffix not in DATA_SUFFIXES:
        raise NeatbenchError(f"{target}: data is exported as {', '.join(DATA_SUFFIXES)}.")
    if suffix != ".csv" and not len(recording):
        raise NeatbenchError(f"{recording.path} has nothing in it yet.")
    with writing(target) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        if suffix == ".csv":
            _write_table(recording, file, table, first, stop)
        elif suffix in _NETWORKS:
            network = _network(recording, index, genome)
            if suffix == ".py":
                network = replace(network, acting=_recorded_acting(recording.setup))
            file.write(_NETWORKS[suffix](network))
        else:
            file.write(_log(recording, index, episode))


def export_agent(agent: Agent, target: str | Path) -> None:
    """Write a trained agent's network as .json, .graphml, .dot or .py, without its attention."""
    from core.execution.player import fitted_names  # which loads the compiler

    if (suffix := Path(target).suffix.lower()) not in _NETWORKS:
        raise NeatbenchError(f"{target}: an agent is exported as {', '.join(_NETWORKS)}.")
    if (graph := agent.policy.shown) is None:
        raise NeatbenchError("This agent's network is too large to export as a graph.")
    names, kind = fitted_names(agent, game := agent.game.open()), agent.policy.network
    acting = _acting(game, agent.policy.joystick)
    if cppn_names := _cppn_names(agent.policy.substrate):
        names, acting = cppn_names, None
    network = networks.Network(
        graph, *names, agent.game.title, kind.activation, kind.recurrent, acting
    )
    with writing(target) as temporary:
        temporary.write_text(_NETWORKS[suffix](network), "utf-8")


def _acting(game: "ObservedGame", joystick: bool) -> Acting | None:
    """A network that reads attention's inputs, or works a joystick, cannot act by itself."""
    return game.acting if game.observation_names and not joystick else None


def _recorded_acting(setup: Setup) -> Acting | None:
    if setup.substrate:
        return None
    if setup.plays_saved_agent:
        return _acting(saved_agent(setup).game.open(), bool(setup.outputs))
    if not setup.training:
        return None
    return _acting(find_game(setup.first_settings, setup.files).open(), bool(setup.outputs))


def _write_table(
    recording: Recording, file: TextIO, table: str | None, first: int, stop: int | None
) -> None:
    table = (table or ("generations" if recording.setup.training else "ticks")).strip().lower()
    if table not in TABLES:
        raise NeatbenchError(f"There is no table {table!r}; give {' or '.join(TABLES)}.")
    if table == "ticks" and recording.setup.training:
        raise NeatbenchError("Training has a table of generations, and none of ticks.")
    read = recording.tick_table if table == "ticks" else recording.generation_table
    end = recording.ticks if table == "ticks" else recording.generations
    stop = end if stop is None else min(stop, end)
    if first < 0 or (first >= stop and (first or end)):
        raise NeatbenchError(f"That range holds none of the {end:,} {table} of {recording.path}.")
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(read(0, 0))
    for start in range(first, stop, _STRETCH):
        columns = read(start, min(start + _STRETCH, stop))
        cells = [_cells(column, name in COUNTS) for name, column in columns.items()]
        writer.writerows(zip(*cells, strict=True))


def _cells(column: np.ndarray, whole: bool = False) -> list[str]:
    if column.dtype.kind == "U":
        return list(map(csv_text, column))
    shown = np.nan_to_num(column).astype(int) if whole or column.dtype.kind == "b" else column
    return np.where(np.isnan(column), "", shown.astype(str)).tolist()


def _network(recording: Recording, index: int, wanted: int | None) -> networks.Network:
    moment = recording[index]
    if moment.scene and not (moment.decision or moment.scored):  # an episode's end has no network
        moment = recording[max(index % len(recording) - 1, 0)]
    genome = _champion(moment) if wanted is None else _member(moment, wanted)
    shown = moment.scene or moment.episode
    names = shown.input_names if shown else ()
    setup = recording.setup
    kind = network_of(setup, recording.settings_at(index))
    if kind is None:
        raise NeatbenchError(f"{recording.path} is of a method that is unknown here.")
    ends = _cppn_names(setup.substrate) or (names, setup.output_names)
    return networks.Network(genome, *ends, setup.title, kind.activation, kind.recurrent)


def _cppn_names(substrate: Substrate | None) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    return (CPPN_INPUTS, substrate.cppn_outputs) if substrate else None


def _champion(moment: Moment) -> Genome:
    population = moment.population
    if moment.decision and moment.decision.genome:
        return moment.decision.genome
    if moment.episode and moment.episode.genome:
        return moment.episode.genome
    if population and population.genomes is not None:
        return population.genomes[population.best]
    raise NeatbenchError("There is no genome at that moment: only agents with a network have one.")


def _member(moment: Moment, wanted: int) -> Genome:
    population = moment.population.genomes if moment.population else None
    if population is not None and len(places := np.flatnonzero(population.heads["id"] == wanted)):
        return population[places[0]]
    if (champion := _champion(moment)).head["id"] != wanted:
        raise NeatbenchError(f"No genome has the id {wanted} at that moment.")
    return champion


def _log(recording: Recording, index: int, episode: int | None) -> str:
    if recording.setup.training or not recording.setup.files.get("rules"):
        raise NeatbenchError("GVGAI's action log is for a play of a grid game.")
    rows = recording.tick_rows()
    if episode is None and len(rows):
        scene = recording[index].scene
        episode = min(scene.episode if scene else 0, int(rows["episode"][-1]))
    if not len(rows := rows[rows["episode"] == episode]):
        raise NeatbenchError(f"{recording.path} has no action in episode {episode or 0}.")
    last = rows[-1]
    result = action_log.Result.of(last["outcome"] == WON, float(last["score"]), len(rows))
    names = [recording.setup.actions[action] for action in rows["action"]]
    return action_log.to_text(int(last["seed"]), result, names)
