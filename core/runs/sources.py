"""All that a run reads from disk, gathered before it starts so that it needs no disk after."""

from dataclasses import dataclass

from core.contracts.family import GameSpec
from core.contracts.method import PlannerMethod
from core.runs.games import find_game, require_support
from core.runs.settings import Settings
from core.runs.warm_start import fitted, load_start, start_files


@dataclass(frozen=True, eq=False)
class Sources:
    settings: Settings  # as the run takes them
    game: GameSpec
    files: dict[str, str]  # as in its `Setup`


def gather_sources(settings: Settings) -> Sources:
    """For a planner or a learner, which is refused here if it does not support the game."""
    if start := load_start(settings) if settings.learns else None:
        settings = fitted(settings, start)
    game, method = find_game(settings), settings.method
    game = game.seen_as(start.game) if start else game
    assert method is not None
    require_support(method, game)
    if not settings.family.has_levels:  # otherwise its path says where its other levels are
        settings = settings.changed({"run.game": game.name})
    if isinstance(method, PlannerMethod):
        return Sources(
            settings, game, game.files() | game.model_files(settings, method.reads_inputs)
        )
    game = game.for_agents()
    return Sources(settings, game, game.files() | start_files(start))
