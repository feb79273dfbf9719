"""From a name or from settings to a game, and to the methods that can take it on."""

from functools import partial
from pathlib import Path

from core.contracts import registry
from core.contracts.agent import Agent
from core.contracts.family import Files, GameSpec
from core.contracts.method import Method
from core.errors import NeatbenchError
from core.execution.agent_file import load_agent
from core.parameters import Value
from core.runs.settings import Settings


def find_game(settings: Settings, files: Files | None = None) -> GameSpec:
    """With the `files` of an earlier run's setup, the game comes from them, not from disk."""
    for family in registry.families() if files is not None else ():
        if game := family.restore(settings, files or {}):
            return game
    return settings.family.resolve(settings)


def agent_for(name: str | Path, settings: Settings) -> Agent:
    """A saved agent. Another tool's network is given the game of these settings."""
    return load_agent(name, partial(_game_for_agents, settings) if settings.run.game else None)


def _game_for_agents(settings: Settings) -> GameSpec:
    return find_game(settings).for_agents()


def methods_for(game: GameSpec) -> list[Method]:
    return [method for method in registry.methods().values() if not method.refusal(game)]


def default_method(name: str, kind: str = "") -> str:
    """The first method, of this kind or else of its family's usual one, that supports a game."""
    family = registry.family_of(name)
    kind = kind or ("planner" if family.is_for_planning else "learner")
    methods = [method for method in registry.methods().values() if method.kind == kind]
    if kind == "planner":  # which any game with a forward model can take
        return methods[0].name
    game = family.resolve(Settings().changed({"run.game": name, "run.level": first_level(name)}))
    return next((method for method in methods if not method.refusal(game)), methods[0]).name


def first_level(name: str) -> str:
    return str(next(iter(registry.family_of(name).levels(name)), 0))


def require_support(method: Method, game: GameSpec) -> None:
    if refusal := method.refusal(game):
        others = [each.name for each in methods_for(game) if each.kind == method.kind]
        raise NeatbenchError(refusal + f" Give the agent {' or '.join(others)}." * bool(others))


def game_title(name: str) -> str:
    return registry.family_of(name).title(name)


def rules_of(game: GameSpec) -> dict[str, Value] | None:
    """By their names within their section; None if it has no rules to set."""
    if not game.rules_in_words:
        return None
    return {key.partition(".")[2]: value for key, value in game.values().items()}


def trust_game(name: str) -> None:
    """Run the user's code that a game's name needs. Never call it on a stored name unasked."""
    registry.family_of(name).trust(name)


def trust_warning(name: str) -> str:
    """What to tell the user before `trust_game`; nothing if that would run no new code."""
    return registry.family_of(name).trust_warning(name)


def is_same_game(asked: str, game: str) -> bool:
    """Whether two names mean one game. A game's file stands for the game of its name."""
    if registry.is_game_id(asked) and registry.is_game_id(game):
        one, other = (registry.family_of(each).spelled(each) for each in (asked, game))
        return one == other
    one, other = (Path(each.strip().lower()).name.removesuffix(".txt") for each in (asked, game))
    return other in (one, Path(one).stem)


def require_game(game: GameSpec, asked: str | None, agent: str) -> None:
    if asked and not is_same_game(asked, game.name):
        raise NeatbenchError(f"{agent} is an agent for {game.name}, not for {asked}.")
