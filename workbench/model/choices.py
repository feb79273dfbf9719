"""The settings that follow when the user picks another game, agent or preset."""

import re
from collections.abc import Mapping
from pathlib import Path

from core.errors import NeatbenchError
from core.execution.agent_file import find_agent, load_agent
from core.games.gymnasium.trust import needs_trust
from core.games.names import is_task
from core.games.vgdl.catalogue import GridSource, entries, find_grid_game
from core.parameters import Value
from core.plugins.parts import CHOOSERS
from core.runs.games import recorded_rules
from core.runs.presets import presets, read_values, resolve
from core.runs.records import Setup
from core.runs.settings import PARAMETERS, TRAINERS, Settings, known_keys
from core.runs.start import agents_for, default_agent

HOLD = "planner.hold"
# On a change to another kind of game, it gets the preset that is best to watch.
_WATCHABLE = {"rhneat": "demo", "hybrid": "quick"}


def released(settings: Settings) -> Settings:
    """Without the hold, which belongs to one tick of one run."""
    return settings.changed({HOLD: False})


def with_game(settings: Settings, preset: str, game: str) -> tuple[Settings, str]:
    """Another game, and its preset. The user's own choices carry over where they still fit."""
    own = {key: settings[key] for key in ("run.seed", "run.episodes")}
    agent, before = default_agent(game), settings.run.agent
    usual = None if needs_trust(settings.run.game) else default_agent(settings.run.game)
    if agent == usual != "neat" and before in agents_for(game):
        plain = with_preset(settings, preset).flat()
        own |= {key: value for key, value in settings.flat().items() if value != plain.get(key)}
        own.pop("training.start", None)  # an agent of the other game
        agent = before
    else:
        preset = _WATCHABLE.get(agent, "paper")
    return resolve(own | {"run.game": game, "run.level": "0", "run.agent": agent}, preset), preset


def agents_on_offer(settings: Settings) -> tuple[str, ...]:
    if needs_trust(settings.run.game):
        return tuple(name for name in TRAINERS if name == settings.run.agent)
    return agents_for(settings.run.game)


def with_agent(settings: Settings, preset: str, agent: str) -> tuple[Settings, str]:
    """Another agent, and its preset. Planning and training have few parameters in common."""
    chosen = settings.changed({"run.agent": agent})
    if not chosen.sections():  # a saved agent brings its own rules and level
        chosen = chosen.given_only(())
    if chosen.plans == settings.plans:
        return chosen, preset
    if chosen.plans_on_atari:
        preset = "paper"
    else:
        preset = _WATCHABLE["rhneat" if chosen.plans else "hybrid"]
    return with_preset(chosen, preset), preset


def training_further(settings: Settings) -> Settings:
    """A training that starts from these settings' saved agent, and goes on as that was trained."""
    agent = load_agent(name := settings.run.agent)
    stored = agent.origin.get("settings")
    own = dict(stored) if isinstance(stored, dict) else {}
    own |= {key: settings[key] for key in PARAMETERS if key.startswith("run.")}
    own |= {"run.agent": "hybrid" if agent.attention else "neat", "training.start": name}
    return resolve({key: own[key] for key in own.keys() & PARAMETERS.keys() - CHOOSERS.keys()})


def presets_for(settings: Settings) -> dict[str, str]:
    """The paper's, and the presets that change something for this agent; with their purposes."""
    paper = with_preset(settings, "paper")
    return {
        name: purpose
        for name, purpose in presets().items()
        if name == "paper" or _differences(with_preset(settings, name), paper)
    }


def nearest_preset(settings: Settings) -> str:
    return min(presets(), key=lambda name: _differences(settings, with_preset(settings, name)))


def _differences(one: Settings, other: Settings) -> int:
    """How many of the parameters that bear on the first's game and agent differ."""
    sections = tuple(f"{section}." for section in one.sections())
    return sum(one[key] != other[key] for key in PARAMETERS if key.startswith(sections))


def first_level(game: str) -> str:
    levels = (entry.levels for entry in entries() if entry.name == game and entry.levels)
    return "0" if is_task(game) else str(next(levels, (0,))[0])


def with_preset(settings: Settings, preset: str) -> Settings:
    """The same game, agent and seed, and its id's rules, with all else as the preset has it."""
    kept = {key: settings[key] for key in PARAMETERS if key.startswith("run.")}
    fresh = resolve(kept | dict(settings.given.id_rules), preset)
    return fresh.model_copy(update={"given": settings.given}).given_only(kept)


def from_file(settings: Settings, file: Path) -> Settings:
    """A file's settings over the paper's, as `--config` gives them. One with no game keeps this."""
    given = read_values(file)
    kept = (
        ["run.episodes"] if "run.game" in given else [k for k in PARAMETERS if k.startswith("run.")]
    )
    return resolve({key: settings[key] for key in kept if key not in given}, config=file)


def game_and_level(file: Path, settings: Settings) -> tuple[str, str | None]:
    """What a VGDL file stands for. A level belongs to the rules beside it, or else to this game."""
    if (named := re.fullmatch(r"(.+)_lvl(\d{1,9})", file.stem, re.IGNORECASE)) is None:
        return str(file), None
    for rules in file.parent.glob("*.*"):
        if rules.stem.lower() == named[1].lower() and rules.suffix.lower() in (".txt", ".vgdl"):
            return str(rules), str(int(named[2]))
    if grid_source(settings) is None:
        raise NeatbenchError(f"{file} is a level, and its game, {named[1]}.txt, is not beside it.")
    return settings.run.game, str(file)


def has_bundled_agent(game: str) -> bool:
    try:
        return is_task(game) and find_agent(game).is_file()
    except NeatbenchError:
        return False


def recorded(values: Mapping[str, Value], setup: Setup | None = None) -> Settings:
    """A recording's settings. Another release may have had parameters that this one lacks."""
    settings = Settings().changed({key: values[key] for key in values.keys() & known_keys(values)})
    rules = setup and recorded_rules(setup)
    return settings.model_copy(update={"atari": rules}) if rules else settings


def grid_source(settings: Settings) -> GridSource | None:
    """The files of these settings' game, if it is a grid game that is on this machine."""
    try:
        return find_grid_game(settings.run.game, settings.run.level)
    except NeatbenchError:
        return None
