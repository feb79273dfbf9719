"""The settings that follow when the user picks another game, agent or preset."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from core.contracts import registry
from core.contracts.family import GameSpec
from core.contracts.method import Method
from core.errors import NeatbenchError
from core.parameters import Value
from core.runs.games import (
    agent_for,
    default_method,
    find_game,
    first_level,
    methods_for,
    trust_warning,
)
from core.runs.network import saved_agent
from core.runs.presets import PAPER, is_foreign_config, presets, read_values, resolve
from core.runs.records import Setup
from core.runs.settings import Settings, recorded_settings
from core.runs.warm_start import learner_for

HOLD = "planner.hold"


def released(settings: Settings) -> Settings:
    """Without the hold, which belongs to one tick of one run."""
    return settings.changed({HOLD: False})


def game_of(settings: Settings) -> GameSpec | None:
    """None if it is not on this machine, or cannot be known without running untrusted code."""
    try:
        return None if trust_warning(settings.run.game) else find_game(settings)
    except NeatbenchError:
        return None


def game_values(settings: Settings) -> dict[str, Value]:
    """Those that say which level or rules the game has."""
    return game.values() if (game := game_of(settings)) else {}


def with_game(settings: Settings, preset: str, game: str) -> tuple[Settings, str]:
    """Another game, and its preset. The user's own choices carry over where they still fit."""
    own = {key: settings[key] for key in ("run.seed", "run.episodes")}
    place = {"run.game": game, "run.level": first_level(game)}
    usual = Settings().changed(place | {"run.agent": default_method(game)})
    method, spec = settings.method, game_of(usual)
    is_alike = usual.family is settings.family and usual.is_pictured == _is_pictured(settings)
    fits = method is not None and spec is not None and not method.refusal(spec)
    if not (fits and (is_alike or any(part.is_method for part in settings.parts))):
        preset = _watch_preset(usual)
        return resolve(own | place | {"run.agent": usual.run.agent}, preset), preset
    if is_alike and usual.is_pictured:  # values that suit one small task seldom suit another
        plain = with_preset(settings, preset).flat()
        own |= {key: value for key, value in settings.flat().items() if value != plain.get(key)}
        own.pop("training.start", None)  # an agent of the other game
    else:
        preset = _watch_preset(settings.changed(place))
    return resolve(own | place | {"run.agent": settings.run.agent}, preset), preset


def _is_pictured(settings: Settings) -> bool:
    return game_of(settings) is not None and settings.is_pictured


def _watch_preset(settings: Settings) -> str:
    """The method's best to watch. Those of planners are made for the games of planning."""
    if settings.method is None or (settings.plans and not settings.family.is_for_planning):
        return PAPER
    bearing = presets(settings)
    return next((name for name in settings.method.watch_presets if name in bearing), PAPER)


def methods_on_offer(settings: Settings) -> list[Method]:
    """Those that can take on the game, with its usual kind first."""
    if (game := game_of(settings)) is None:
        return [settings.method] if settings.method else []
    usual = "planner" if settings.family.is_for_planning else "learner"
    return sorted(methods_for(game), key=lambda method: method.kind != usual)


def with_agent(settings: Settings, preset: str, agent: str) -> tuple[Settings, str]:
    """Another agent, and its preset. A learner with presets of its own starts from those."""
    chosen = settings.changed({"run.agent": agent})
    if chosen.method is None:  # a saved agent brings its own rules and level
        return chosen.given_only(()), preset
    is_alike = settings.method is not None and chosen.method.kind == settings.method.kind
    if is_alike and chosen.plans:  # what the user left as the preset had it follows the preset
        before, after = (with_preset(each, preset).flat() for each in (settings, chosen))
        left = [key for key, value in before.items() if value == settings[key] != after.get(key)]
        return chosen.changed({key: after[key] for key in left if key in after}), preset
    if is_alike and (not chosen.method.presets or agent == settings.run.agent):
        return chosen, preset
    preset = _watch_preset(chosen)
    return with_preset(chosen, preset), preset


def training_further(settings: Settings) -> Settings:
    """A training that starts from these settings' saved agent, and goes on as that was trained."""
    agent = agent_for(name := settings.run.agent, settings)
    stored = agent.origin.get("settings")
    own = dict(stored) if isinstance(stored, dict) else {}
    trainer = registry.method(str(own.get("run.agent", agent.origin.get("method"))))
    asked = Settings().changed({"run.agent": trainer.name} if trainer else {}).given_only(())
    own |= settings.run.values() | {"run.agent": learner_for(agent, asked), "training.start": name}
    known = Settings().changed({"run.agent": own["run.agent"]})
    keys = [key for key in known.flat() if key in own and not known.declared(key).chooses]
    return resolve({key: own[key] for key in keys})


def nearest_preset(settings: Settings) -> str:
    return min(
        presets(settings), key=lambda name: _differences(settings, with_preset(settings, name))
    )


def _differences(one: Settings, other: Settings) -> int:
    """How many of the parameters that bear on the first's game and agent differ."""
    values = other.flat()
    return sum(value != values.get(key, value) for key, value in one.bearing().items())


def with_preset(settings: Settings, preset: str) -> Settings:
    """The same game, agent and seed, and its id's rules, with all else as the preset has it."""
    kept = settings.run.values()
    fresh = resolve(kept | dict(settings.given.implied), preset)
    return replace(fresh, given=settings.given).given_only(kept)


def from_file(settings: Settings, file: Path) -> Settings:
    """A file's settings over the paper's, as `--config` gives them. One with no game keeps this."""
    given = read_values(file)
    kept = ["run.episodes"] if "run.game" in given else settings.run.values()
    values = {key: settings[key] for key in kept}
    if is_foreign_config(file):  # which trains a network, whatever is playing now
        values |= game_values(settings) | {
            "run.agent": default_method(settings.run.game, "learner")
        }
    return resolve({key: each for key, each in values.items() if key not in given}, config=file)


def game_and_level(file: Path, settings: Settings) -> tuple[str, str | None]:
    """What a game's file stands for. A level with no rules beside it belongs to this game."""
    found = (family.game_in(file) for family in registry.families())
    game, level = next(filter(None, found), (str(file), None))
    if not (game or (settings.family.has_levels and game_of(settings))):
        raise NeatbenchError(f"{file} is a level, and its game's rules are not beside it.")
    return game or settings.run.game, level


def recorded(values: Mapping[str, Value], setup: Setup | None = None) -> Settings:
    """A recording's settings. A trained agent played by its own rules, whatever they say."""
    settings = recorded_settings(values)
    if setup is not None and setup.plays_saved_agent:
        return settings.changed(saved_agent(setup).game.values())
    return settings
