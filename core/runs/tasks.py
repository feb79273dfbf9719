"""From settings to the game that an agent trains on or plays."""

from collections.abc import Container, Mapping
from dataclasses import asdict, fields, replace
from pathlib import Path

from core.errors import NeatbenchError
from core.games.catalogue import find_grid_game, is_grid_game, names_task
from core.games.names import is_task, task_hint, task_id
from core.games.settings import AtariSettings
from core.games.vgdl.portable import PortableGrid, pack_grid
from core.rollouts.agent import Agent, Task
from core.runs.settings import Settings


def find_task(settings: Settings, files: Mapping[str, str] | None = None) -> Task:
    """With the `files` of an earlier run's setup, a grid game comes from them, not from disk."""
    game = settings.run.game
    if files and "tiles" in files:
        grid = PortableGrid(*(files[field.name] for field in fields(PortableGrid)))
        return Task(files["name"], grid=grid)
    if names_task(game):
        return Task(task_id(game), settings.atari)
    if not is_grid_game(game) and (hint := task_hint(game)):
        raise NeatbenchError(f"There is no game {game!r}.{hint}")
    source = find_grid_game(game, settings.run.level)
    return Task(source.name, grid=pack_grid(source, settings.run.level))


def task_files(task: Task) -> dict[str, str]:
    """What a setup keeps of a task, beside the settings."""
    return {"name": task.game, **asdict(task.grid)} if task.grid else {}


def is_same_game(asked: str, game: str) -> bool:
    """Whether two names mean one game. A grid game's file stands for the game of its name."""
    if is_task(asked) and is_task(game):
        return task_id(asked) == task_id(game)
    one, other = (Path(each.strip().lower()).name.removesuffix(".txt") for each in (asked, game))
    return other in (one, Path(one).stem)


def require_game(task: Task, asked: str | None, agent: str) -> None:
    if asked and not is_same_game(asked, task.game):
        raise NeatbenchError(f"{agent} is an agent for {task.game}, not for {asked}.")


def under_rules(agent: Agent, settings: Settings, named: Container[str] = ()) -> Agent:
    """An agent keeps its own rules and level, but for those `named` or not at their default."""
    if grid := agent.task.grid:
        level = settings.run.level.strip()
        if level == grid.level_name or (level == "0" and "run.level" not in named):
            return agent
        return replace(agent, task=find_task(settings))
    usual = AtariSettings()
    changes = {
        f"atari.{key}": value
        for key, value in settings.atari
        if value != getattr(usual, key) or f"atari.{key}" in named
    }
    rules = Settings(atari=agent.task.rules).changed(changes).atari
    return replace(agent, task=Task(agent.task.game, rules))
