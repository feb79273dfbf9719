"""Turn settings into a run. Nothing slow is imported until a run needs it."""

from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path

from core.errors import NeatbenchError, suggestion
from core.games.atari.rules import rules_notice
from core.games.names import is_atari, is_pictured, is_task, task_id
from core.games.vgdl.catalogue import find_grid_game, names_task
from core.plugins.parts import require_source
from core.runs.games import LEGACY_VIEW, VIEW, has_view
from core.runs.records import Setup
from core.runs.run import Run
from core.runs.settings import TRAINERS, Settings, planners


def start(
    settings: Settings,
    *,
    workers: int | Executor = 1,
    setup: Setup | None = None,
    genomes: bool = True,
) -> Run:
    """Start a run. With the `setup` of an earlier run, the game comes from there, not from disk.

    `workers` is the number of processes that play training episodes or Atari rollouts (0 plays them
    in this one), or an executor to borrow for them. Without `genomes`, a planner leaves them out of
    its moments, which is faster. Neither changes a result.
    """
    agent = settings.run.agent
    for part in settings.parts:
        require_source(part)
    if settings.plans:
        if not (setup and "rules" in setup.files) and names_atari(settings.run.game):
            from core.runs.atari_planning import AtariPlanningRun

            run = AtariPlanningRun(settings, setup, workers, genomes)
            run.notices += (rules_notice(settings.atari),)
            return run
        return _start_planning(settings, setup, genomes)
    if agent in TRAINERS:
        from core.runs.training import TrainingRun

        return TrainingRun(settings, workers=workers, setup=setup and _with_view(setup))
    if setup is None:
        check_saved_agent(agent)
    from core.runs.agent_run import ShowingRun

    return ShowingRun(settings, setup=setup)


def _with_view(setup: Setup) -> Setup:
    """A recording that does not say how its game was seen is from before there was a choice."""
    is_recorded = bool(setup.actions)
    if is_recorded and VIEW not in setup.files and has_view(str(setup.settings["run.game"])):
        return replace(setup, files=setup.files | {VIEW: LEGACY_VIEW})
    return setup


def check_saved_agent(agent: str) -> None:
    """Refuse a name that is neither a file nor a game's id, as a misspelt planner would be."""
    if not (Path(agent).is_file() or is_task(agent)):
        known = (*planners(), *TRAINERS)
        hint = suggestion(agent, known) or f" Give one of {', '.join(known)}, or an agent's file."
        raise NeatbenchError(f"There is no agent {agent!r}.{hint}")


def default_agent(game: str) -> str:
    """rhNEAT on a grid game, Hybrid on any other picture, and plain NEAT on a vector."""
    if not names_task(game):
        return "rhneat"
    return "hybrid" if is_pictured(task_id(game)) else "neat"


def agents_for(game: str) -> tuple[str, ...]:
    """The planners and the method of training that can take on a game."""
    if not names_task(game):
        return (*planners(), "hybrid")
    return (default_agent(game), *(planners() if names_atari(game) else ()))


def names_atari(game: str) -> bool:
    """Whether this is an Atari game's id, however it is spelled."""
    return names_task(game) and is_atari(task_id(game))


def _start_planning(settings: Settings, setup: Setup | None, genomes: bool) -> Run:
    from core.games.vgdl.game import GridGame
    from core.games.vgdl.look import build_look
    from core.runs.grid_planning import GridPlanningRun

    name = settings.run.game
    if setup is not None:
        game = GridGame(setup.files["rules"], setup.files["level"], name=name)
        return GridPlanningRun(settings, game, replace(setup, actions=game.actions), genomes)
    if names_task(name):
        raise NeatbenchError(
            f"{settings.run.agent} plans on copies of a game in play. {task_id(name)} is not a "
            "grid game or an Atari game, so it cannot be copied and has no forward model. Train an "
            f"agent on it: neatbench train {task_id(name)}"
        )
    source = find_grid_game(name, settings.run.level)
    game = source.open()
    files = {"rules": source.rules, "level": source.level}
    setup = Setup(
        settings.stored(), source.title, False, game.actions, build_look(game, source), files
    )
    run = GridPlanningRun(settings, game, setup, genomes)
    run.notices = source.notices()
    return run
