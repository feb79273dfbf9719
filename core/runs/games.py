"""From settings to the game that an agent trains on or plays."""

from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.contracts.agent import Agent, Task
from core.errors import NeatbenchError
from core.execution.agent_file import read_agent
from core.games.atari.rules import rules_notice
from core.games.atari.settings import AtariSettings
from core.games.names import XOR, is_atari, is_task, task_hint, task_id
from core.games.vgdl.catalogue import find_grid_game, is_grid_game, names_task
from core.games.vgdl.portable import PortableGrid, pack_grid
from core.parameters import Value
from core.runs.records import Setup
from core.runs.settings import PARAMETERS, Settings

if TYPE_CHECKING:
    from core.contracts.observed_game import ObservedGame

VIEW, WHOLE_VIEW, LEGACY_VIEW = "view", "whole", "legacy"  # among a training's files


def find_task(
    settings: Settings, files: Mapping[str, str] | None = None, start: Agent | None = None
) -> Task:
    """With the `files` of an earlier run's setup, a grid game comes from them, not from disk.

    The game is seen as that run saw it, or as the agent to `start` from does.
    """
    game = settings.run.game
    if files and "tiles" in files:
        grid = PortableGrid(*(files[field.name] for field in fields(PortableGrid)))
        return Task(files["name"], grid=grid)
    if names_task(game):
        legacy = start.task.legacy if start else (files or {}).get(VIEW) == LEGACY_VIEW
        return Task(name := task_id(game), settings.atari, legacy=legacy and has_view(name))
    if not is_grid_game(game) and (hint := task_hint(game)):
        raise NeatbenchError(f"There is no game {game!r}.{hint}")
    source = find_grid_game(game, settings.run.level)
    return Task(source.name, grid=pack_grid(source, settings.run.level))


def task_files(task: Task) -> dict[str, str]:
    """What a setup keeps of a task, beside the settings."""
    if task.grid:
        return {"name": task.game, **asdict(task.grid)}
    return {VIEW: LEGACY_VIEW if task.legacy else WHOLE_VIEW} if has_view(task.game) else {}


def has_view(game: str) -> bool:
    """Whether its observation comes from Gymnasium, and so can be read in either way."""
    return names_task(game) and not is_atari(game) and game != XOR


def task_notices(task: Task, game: "ObservedGame") -> tuple[str, ...]:
    """What a run says at its start: the rules, and what is left out of the observation."""
    return (rules_notice(task.rules),) if is_atari(task.game) else game.notices


def is_same_game(asked: str, game: str) -> bool:
    """Whether two names mean one game. A grid game's file stands for the game of its name."""
    if is_task(asked) and is_task(game):
        return task_id(asked) == task_id(game)
    one, other = (Path(each.strip().lower()).name.removesuffix(".txt") for each in (asked, game))
    return other in (one, Path(one).stem)


def require_game(task: Task, asked: str | None, agent: str) -> None:
    if asked and not is_same_game(asked, task.game):
        raise NeatbenchError(f"{agent} is an agent for {task.game}, not for {asked}.")


def under_rules(agent: Agent, settings: Settings) -> Agent:
    """An agent keeps its own rules and level, but for those that are given.

    The rules that an id asks for count as given, unless the agent plays by that kind already, or
    is from before ids had rules: it may have been trained under that very id.
    """
    task, given = agent.task, settings.given
    if task.grid:
        if "run.level" not in given.keys or settings.run.level.strip() == task.grid.level_name:
            return agent
        return replace(agent, task=find_task(settings))
    own = Settings(atari=task.rules)
    differs = any(own[key] != it for key, it in given.id_rules.items() if key != "atari.max_steps")
    changes = dict(given.id_rules) if differs and not task.legacy else {}
    changes |= {key: settings[key] for key in given.keys if key.startswith("atari.")}
    return replace(agent, task=replace(task, rules=own.changed(changes).atari))


def recorded_rules(setup: Setup) -> AtariSettings | None:
    """Those of an Atari run. The settings of an older recording need not be its saved agent's."""
    if "rules" in setup.files or not is_atari(str(setup.settings.get("run.game"))):
        return None
    if setup.plays_saved_agent:
        return read_agent(setup.files["agent"]).task.rules
    known = {key for key in setup.settings if key in PARAMETERS and key.startswith("atari.")}
    return Settings().changed({key: setup.settings[key] for key in known}).atari


def rule_values(task: Task) -> dict[str, Value]:
    """The settings that say which rules or level a task has."""
    if task.grid:
        return {"run.level": task.grid.level_name}
    return {f"atari.{key}": value for key, value in task.rules}
