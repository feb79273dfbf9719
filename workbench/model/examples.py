"""Runs that one click starts: each method's examples, and every bundled agent."""

from dataclasses import dataclass

from assets import ASSETS
from core.contracts import registry
from core.contracts.method import Example, Method
from core.errors import NeatbenchError
from core.execution.agent_file import find_agent, load_agent
from core.plugins.method import method_of
from core.plugins.parts import LOADED, available
from core.runs.games import default_method, find_game, game_title
from core.runs.presets import resolve
from core.runs.settings import Settings
from core.runs.warm_start import learner_for


@dataclass(frozen=True)
class Offer:
    example: Example
    agent: str  # a method, or a trained agent

    def settings(self) -> Settings:
        values = {"run.game": self.example.game, "run.agent": self.agent, "run.episodes": 0}
        return resolve(values, self.example.preset)


def of_methods() -> list[Offer]:
    """The first is the demo."""
    methods = registry.methods().values()
    return [Offer(example, method.name) for method in methods for example in method.examples]


def of_plugins() -> list[Offer]:
    """Tasks, and methods, which declare no examples and so borrow the game of one."""
    offers = [
        Offer(
            Example(name, "A task from a plugin", LOADED[name].meaning, name), default_method(name)
        )
        for name in available("task")
    ]
    for method in (method_of(part) for part in LOADED.values() if part.is_method):
        game = game_for(method)
        title = f"{method.title} on {game_title(game) if registry.is_game_id(game) else game}"
        offers.append(Offer(Example(title, "From a plugin", method.summary, game), method.name))
    return offers


def game_for(method: Method) -> str:
    """The game to open when only a method is named: its own example's, or else a quick one."""
    if method.examples:
        return method.examples[0].game
    alike = [each for each in registry.methods().values() if each.kind == method.kind]
    games = [example.game for other in alike for example in other.examples]
    games.sort(key=lambda game: not registry.family_of(game).is_instant(game))
    specs = ((game, find_game(Settings().changed({"run.game": game}))) for game in games)
    return next((game for game, spec in specs if not method.refusal(spec)), games[0])


def bundled_agents() -> list[Offer]:
    """Those that see pixels come first."""
    agents = {file: load_agent(file) for file in sorted((ASSETS / "agents").glob("*.json"))}
    offers = []
    for file, agent in sorted(agents.items(), key=lambda each: each[1].sensor is None):
        game, method = agent.game, registry.methods()[learner_for(agent, Settings())]
        seen = "patches and " if agent.sensor and agent.sensor.attends else ""
        example = Example(
            game.title,
            f"{method.title}, {agent.parameter_count:,} parameters",
            f"Watch this trained agent play, with its {seen}activations.",
            game.name,
        )
        is_usual = has_bundled_agent(game.name) and find_agent(game.name) == file
        offers.append(Offer(example, game.name if is_usual else str(file)))
    return offers


def has_bundled_agent(game: str) -> bool:
    try:
        return registry.is_game_id(game) and find_agent(game).is_file()
    except NeatbenchError:
        return False
